/* tpukeras profile. */
#include "profile.h"

#include <errno.h>
#include <string.h>

#include "command.h"
#include "destination.h"

/* An architecture has no loss or optimizer, and a file may have one that we lack. Either costs little beside
 * the layers, so the common ones stand in. */
static outcome make_profile(const session *self, tpk_profile **profile) {
    const arguments *given = &self->given;
    const char *precision = flag_text(given, FLAG_PRECISION), *step = flag_text(given, FLAG_STEP);
    const tpk_profile_options options = {
        .struct_size = sizeof options,
        .batch_size = batch_size(self),
        .steps_per_execution = (int64_t)given->of[FLAG_STEPS_PER_EXECUTION].whole,
        .open_size = (int64_t)given->of[FLAG_OPEN_SIZE].whole,
        .step = step ? step_named(step) : TPK_STEP_TRAIN,
        .precision = precision ? precision_named(precision) : TPK_PRECISION_BF16,
    };
    tpk_status status = tpk_model_profile(self->model, &options, profile);
    if (needs_loss(status)) {
        report("note", "without --loss, mean_squared_error is assumed");
        TRY(check(
            tpk_model_compile(self->model, TPK_OPTS(compile, .amend = true, .loss = "mean_squared_error"))));
        status = tpk_model_profile(self->model, &options, profile);
    }
    if (needs_optimizer(status)) {
        report("note", "without --optimizer, rmsprop is assumed");
        TRY(check(
            tpk_model_compile(self->model, TPK_OPTS(compile, .amend = true,
                                                    .optimizer = TPK_OPTS(optimizer, .name = "rmsprop")))));
        status = tpk_model_profile(self->model, &options, profile);
    }
    const outcome result = check(status);
    if (needs_weights_to_train(status))
        report("note", "such a model needs --step predict");
    if (needs_open_size(status))
        report("note", "such a model needs --open-size");
    return result;
}

static outcome write_page(destination *place, const char *model_name, const tpk_profile *profile) {
    TRY(begin_draft(place, ".html"));
    FILE *page = fopen(place->draft, "we");
    bool written = page != NULL;
    if (page) {
        print_profile_page(page, model_name, profile);
        written = !ferror(page);
        written &= fclose(page) == 0;
    }
    const outcome result =
        written ? commit_draft(place) : FAIL("cannot write %s: %s", place->path, strerror(errno));
    discard_draft(place);
    return result;
}

static outcome run(session *self) {
    const char *page_path = flag_text(&self->given, FLAG_HTML);
    destination page = {.path = ""};
    if (page_path)
        TRY(find_destination(page_path, &page));
    self->runs_nothing = true;
    TRY(open_model(self, RESTORE_SETTINGS | APPLY_FLAGS));
    tpk_profile *profile = NULL;
    TRY(make_profile(self, &profile));
    const outcome result = page_path ? write_page(&page, tpk_model_name(self->model), profile) : SUCCEEDED;
    if (result == SUCCEEDED && has_flag(&self->given, FLAG_JSON))
        print_profile_json(profile);
    else if (result == SUCCEEDED)
        print_profile_text(tpk_model_name(self->model), profile);
    tpk_profile_free(profile);
    return result;
}

const command profile_command = {
    .name = "profile",
    .purpose = "Say whether a model would fit on a TPU, how fast it would be, and what to change",
    .details = "The figures are modelled from shapes alone, so MODEL may be a JSON architecture. Here\n"
               "--tpu is v2-8, --step train and --precision bf16 unless they are given. A model that\n"
               "would not fit is no error.\n",
    .rules = {.operands = {"MODEL"},
              .optional = BIT(FLAG_TPU) | BIT(FLAG_JSON) | BIT(FLAG_HTML) | BIT(FLAG_STEP) |
                          BIT(FLAG_OPEN_SIZE) | BIT(FLAG_STEPS_PER_EXECUTION) | BIT(FLAG_LOSS) |
                          BIT(FLAG_FROM_LOGITS) | BIT(FLAG_OPTIMIZER) | BIT(FLAG_MOMENTUM)},
    .run = run,
};
