/* tpukeras fit. */
#include "command.h"
#include "fitting.h"
#include "saving.h"

static outcome freeze_layers(const session *self) {
    const flag_values *names = &self->given.of[FLAG_FREEZE];
    for (size_t i = 0; i < names->count; i++) {
        tpk_layer *layer = tpk_model_find_layer(self->model, names->items[i]);
        if (!layer)
            return FAIL("--freeze %s: %s", names->items[i], tpk_last_error());
        TRY(check(tpk_layer_set_trainable(layer, false)));
    }
    return SUCCEEDED;
}

static outcome run(session *self) {
    const arguments *given = &self->given;
    const char *path = flag_text(given, FLAG_OUT);
    TRY(check_fitting_flags(self));
    TRY(check_model_destination(self, path));
    TRY(open_model(self, RESTORE_SETTINGS | APPLY_FLAGS));
    TRY(freeze_layers(self));
    tpk_data data;
    TRY(load_data(self, &data));
    TRY(rehearse_save(self, path));
    if (has_flag(given, FLAG_MONITOR) || has_flag(given, FLAG_TRACE))
        TRY(check(tpk_tpu_monitor_new(TPK_OPTS(tpu_monitor, .trace_path = flag_text(given, FLAG_TRACE)),
                                      &self->monitor)));
    const tpk_fit_options options = {
        .struct_size = sizeof options,
        .batch_size = batch_size(self),
        .epochs = (int64_t)given->of[FLAG_EPOCHS].whole,
        .validation_split = given->of[FLAG_VALIDATION_SPLIT].real,
        .shuffle = TPK_SET(!has_flag(given, FLAG_NO_SHUFFLE)),
        .verbose = 1,
        .callbacks = {&self->monitor, self->monitor != NULL},
    };
    TRY(fit_with_flags(self, &data, &options));
    return save_model(self, path);
}

const command fit_command = {
    .name = "fit",
    .purpose = "Train a model and save the result",
    .details = "It goes on with the saved loss, metrics and optimizer, except as flags say.\n"
               "It takes one epoch by default, and --validation-split takes the last rows.\n"
               "--out ends with .h5, .hdf5, .keras or .weights.h5.\n",
    .under_mpirun = ON_ALL_RANKS,
    .out_is_model = true,
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_X) | BIT(FLAG_Y) | BIT(FLAG_OUT),
              .optional = FITTING_FLAGS | BIT(FLAG_TPU) | BIT(FLAG_MONITOR) | BIT(FLAG_TRACE) |
                          BIT(FLAG_KERAS) | BIT(FLAG_NO_OPTIMIZER) | BIT(FLAG_LOSS) | BIT(FLAG_FROM_LOGITS) |
                          BIT(FLAG_METRICS) | BIT(FLAG_OPTIMIZER) | BIT(FLAG_LEARNING_RATE) |
                          BIT(FLAG_MOMENTUM) | BIT(FLAG_EPOCHS) | BIT(FLAG_NO_SHUFFLE) | BIT(FLAG_SEED) |
                          BIT(FLAG_VALIDATION_SPLIT) | BIT(FLAG_FREEZE) | BIT(FLAG_PJRT),
              .repeatable = BIT(FLAG_X) | BIT(FLAG_Y) | BIT(FLAG_METRICS) | BIT(FLAG_FREEZE)},
    .run = run,
    .text_form = &fit_template_command,
};
