/* tpukeras evaluate. */
#include "command.h"
#include "quoting.h"

static void print_lines(const tpk_logs *logs) {
    for (size_t i = 0; i < tpk_logs_count(logs); i++)
        printf("%s: %.7g\n", tpk_logs_name(logs, i), tpk_logs_get(logs, tpk_logs_name(logs, i)));
}

static void print_json(const tpk_logs *logs) {
    putchar('{');
    for (size_t i = 0; i < tpk_logs_count(logs); i++) {
        fputs(i ? ", " : "", stdout);
        print_json_string(tpk_logs_name(logs, i));
        fputs(": ", stdout);
        print_json_number(tpk_logs_get(logs, tpk_logs_name(logs, i)));
    }
    puts("}");
}

static outcome run(session *self) {
    TRY(open_model(self, RESTORE_SETTINGS | APPLY_FLAGS | EXPECT_WEIGHTS));
    tpk_data data;
    TRY(load_data(self, &data));
    tpk_logs *logs = NULL;
    const tpk_evaluate_options *options = TPK_OPTS(evaluate, .batch_size = batch_size(self));
    TRY(check_with_loss(tpk_model_evaluate(self->model, &data, options, &logs)));
    if (has_flag(&self->given, FLAG_JSON))
        print_json(logs);
    else
        print_lines(logs);
    tpk_logs_free(logs);
    return SUCCEEDED;
}

const command evaluate_command = {
    .name = "evaluate",
    .purpose = "Print a model's loss and metrics on the given rows",
    .details = "They are those that the model was saved with, unless flags give others.\n",
    .under_mpirun = ON_RANKS_WITH_CORES,
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_X) | BIT(FLAG_Y),
              .optional = BIT(FLAG_JSON) | BIT(FLAG_LOSS) | BIT(FLAG_FROM_LOGITS) | BIT(FLAG_METRICS) |
                          BIT(FLAG_PJRT),
              .repeatable = BIT(FLAG_X) | BIT(FLAG_Y) | BIT(FLAG_METRICS)},
    .run = run,
    .text_form = &evaluate_text_command,
};
