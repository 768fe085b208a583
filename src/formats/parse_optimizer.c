/* Reads an optimizer's config, with the meaning that its version of Keras gave it. */
#include "base/options.h"
#include "base/text.h"
#include "formats/parse_training.h"
#include "training/optimizer.h"

/* Keras 2.11 to 2.19 have both kinds of optimizer, and take a config that does not say for a legacy one. */
static bool is_legacy(const config *settings, int version) {
    const config *flag = tpk_config_get(settings, "is_legacy_optimizer");
    if (flag)
        return !tpk_config_is_false(flag);
    return version < KERAS_3 && settings && !tpk_config_get(settings, "use_ema");
}

static const char *read_schedule(training_reader *reader, const config *stored,
                                 tpk_optimizer_options *options) {
    static const char *const handled[] = {"name", "initial_learning_rate", NULL};
    const char *name = tpk_object_name(stored) ? tpk_object_name(stored) : "?";
    const schedule_class *class = tpk_is_custom_object(stored) ? NULL : tpk_find_keras_schedule(name);
    if (!class)
        return tpk_problem(reader, "its learning rate follows the schedule \"%s\", which is not supported",
                           name);
    tpk_schedule_options *schedule = tpk_arena_allocate(reader->builder.memory, 1, sizeof *schedule);
    reader->builder.failed |= !schedule;
    if (!schedule)
        return "";
    *schedule = (tpk_schedule_options){.struct_size = sizeof *schedule, .name = class->name};
    const char *foreign = tpk_read_settings(reader, stored, tpk_schedule_settings(class), schedule, handled);
    const config *initial = setting_of(stored, "initial_learning_rate");
    if (foreign)
        return tpk_problem(reader, "its schedule %s has a value of %s that is not supported", name, foreign);
    if (tpk_schedule_has_initial_rate(class) != config_is_number(initial))
        return tpk_problem(reader, "its schedule %s has no valid initial_learning_rate", name);
    if (config_is_number(initial))
        options->learning_rate = (tpk_optional_double){initial->real, true};
    if (!schedule->warmup_target.is_set) /* Without one, Keras does not warm up. */
        schedule->warmup_steps = 0;
    options->schedule = schedule;
    return NULL;
}

static const char *read_rate(training_reader *reader, const config *settings,
                             tpk_optimizer_options *options) {
    const config *rate = tpk_config_get(settings, tpk_config_get(settings, "lr") ? "lr" : "learning_rate");
    if (config_is_number(rate))
        options->learning_rate = (tpk_optional_double){rate->real, true};
    else if (rate && rate->kind != CONFIG_NULL)
        return read_schedule(reader, rate, options);
    return NULL;
}

static void follow_legacy(const training_reader *reader, const optimizer_class *class,
                          tpk_optimizer_options *options) {
    options->variant = class->legacy_variant;
    if (!options->epsilon.is_set && reader->version < KERAS_2_1_3 && !text_is(class->name, "sgd"))
        options->epsilon = (tpk_optional_double){1e-8, true};
    /* The versions that do not save this option start at zero. */
    if (options->variant == TPK_ADAGRAD_KERAS_LEGACY)
        options->initial_accumulator_value.is_set = true;
    if (reader->standalone && options->clipnorm > 0) {
        options->global_clipnorm = options->clipnorm;
        options->clipnorm = 0;
    }
}

const char *tpk_parse_optimizer(training_reader *reader, const config *stored) {
    /* The two of the moving average mean nothing without use_ema. */
    static const char *const handled[] = {"name",
                                          "lr",
                                          "learning_rate",
                                          "ema_momentum",
                                          "ema_overwrite_frequency",
                                          "jit_compile",
                                          "is_legacy_optimizer",
                                          NULL};
    const config *settings = tpk_config_get(stored, "config");
    const bool legacy = is_legacy(settings, reader->version);
    const char *name = tpk_object_name(stored) ? tpk_object_name(stored) : "?";
    /* Keras 2.11 and later register their own optimizers as custom objects. */
    if (!legacy && reader->version < KERAS_3 && starts_with(name, "Custom>"))
        name += strlen("Custom>");
    const optimizer_class *class = tpk_is_custom_object(stored) ? NULL : tpk_find_optimizer(name);
    /* A legacy AdamW is some other package's, whose decay does not follow the rate. */
    if (!class || (legacy && text_is(class->name, "adamw")))
        return tpk_problem(reader, "its optimizer \"%s\" is not supported", name);
    tpk_optimizer_options options = {.struct_size = sizeof options, .name = class->name};
    const char *foreign = tpk_read_settings(reader, stored, tpk_optimizer_settings(class), &options, handled);
    if (foreign)
        return tpk_problem(reader, "its optimizer sets %s, which is not supported", foreign);
    const char *problem = read_rate(reader, settings, &options);
    if (problem)
        return problem;
    if (legacy)
        follow_legacy(reader, class, &options);
    optimizer checked;
    const tpk_status status = tpk_read_optimizer(&options, reader->builder.memory, &checked);
    reader->builder.failed |= status == TPK_ERROR_MEMORY;
    if (status != TPK_OK)
        return tpk_problem(reader, "%s", tpk_last_error());
    reader->training->optimizer = checked.options;
    reader->training->legacy_state = legacy;
    return NULL;
}
