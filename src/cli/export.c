/* tpukeras export. */
#include "command.h"

static outcome check_flags(const arguments *given, tpk_step step) {
    const bool has_x = has_flag(given, FLAG_X), has_y = has_flag(given, FLAG_Y);
    if (has_y && !has_x)
        return MISUSE("--y needs --x");
    if (has_x && !has_y && step != TPK_STEP_PREDICT)
        return MISUSE("--step %s needs --y with --x", flag_text(given, FLAG_STEP));
    if (has_x && has_flag(given, FLAG_OPEN_SIZE))
        return MISUSE("--x gives every size, so it cannot go with --open-size");
    return SUCCEEDED;
}

static outcome run(session *self) {
    const arguments *given = &self->given;
    const tpk_step step = step_named(flag_text(given, FLAG_STEP));
    const bool has_data = has_flag(given, FLAG_X);
    TRY(check_flags(given, step));
    const bool has_loss = step != TPK_STEP_PREDICT;
    self->runs_nothing = true;
    TRY(open_model(self, APPLY_FLAGS | (has_loss ? RESTORE_SETTINGS : 0) | (has_data ? EXPECT_WEIGHTS : 0)));
    tpk_data data;
    if (has_data)
        TRY(load_data(self, &data));
    const tpk_export_stablehlo_options options = {
        .struct_size = sizeof options,
        .step = step,
        .batch_size = batch_size(self),
        .data = has_data ? &data : NULL,
        .open_size = (int64_t)given->of[FLAG_OPEN_SIZE].whole,
    };
    const tpk_status status =
        tpk_model_export_stablehlo(self->model, flag_text(given, FLAG_STABLEHLO), &options);
    const outcome result = check_with_loss(status);
    if (needs_open_size(status))
        report("note", "such a model needs --open-size or --x");
    return result;
}

const command export_command = {
    .name = "export",
    .purpose = "Write one core's program for a step, as StableHLO",
    .details = "The folder gets module.mlir and signature.json. With --x, and --y for a step that has a\n"
               "loss, it also gets inputs.npz: the weights, the optimizer's state and the first batch.\n",
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_STABLEHLO) | BIT(FLAG_STEP),
              .optional = BIT(FLAG_X) | BIT(FLAG_Y) | BIT(FLAG_OPEN_SIZE) | BIT(FLAG_LOSS) |
                          BIT(FLAG_FROM_LOGITS) | BIT(FLAG_METRICS) | BIT(FLAG_OPTIMIZER) |
                          BIT(FLAG_LEARNING_RATE) | BIT(FLAG_MOMENTUM) | BIT(FLAG_SEED),
              .repeatable = BIT(FLAG_X) | BIT(FLAG_Y) | BIT(FLAG_METRICS)},
    .run = run,
};
