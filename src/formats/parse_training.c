/* Reads the loss, metrics and optimizer that a model was compiled with, in any version of Keras. */
#include <strings.h>

#include "formats/config_json.h"
#include "formats/dialect.h"

typedef enum {
    CROSSENTROPY,
    SQUARED_ERROR,
    BINARY_ACCURACY,
    ACCURACY,
    SHORT_ACCURACY,
    SHORT_ERROR,
    MEASURES
} measure;

/* The first name of each is ours. */
static const char *const measure_names[MEASURES][4] = {
    [CROSSENTROPY] = {"binary_crossentropy", "BinaryCrossentropy", "bce", "BCE"},
    [SQUARED_ERROR] = {"mean_squared_error", "MeanSquaredError", "MSE"},
    [BINARY_ACCURACY] = {"binary_accuracy", "BinaryAccuracy"},
    [ACCURACY] = {"accuracy"},
    [SHORT_ACCURACY] = {"acc"},
    [SHORT_ERROR] = {"mse"},
};

/* The settings of a loss, metric or optimizer that we read, or that change nothing once the rest are off. Any
 * other must be false. */
static const char *const harmless_keys[] = {
    "name", "dtype",   "fn",           "learning_rate",           "lr",          "momentum",
    "rho",  "epsilon", "ema_momentum", "ema_overwrite_frequency", "jit_compile", "is_legacy_optimizer",
};

typedef struct {
    config_builder builder;
    const model_spec *model;
    training_spec *training;
    notes *left_out;
    int version;
    measure metrics[MEASURES]; /* In the order in which they first appear. */
    int metric_count, uses[MEASURES];
} training_reader;

/* Takes a clause that tpk_arena_format made. */
static const char *kept(training_reader *reader, const char *clause) {
    reader->builder.failed |= !clause;
    return clause ? clause : "";
}

static bool is_harmless(const config *setting) {
    for (size_t i = 0; i < sizeof harmless_keys / sizeof *harmless_keys; i++)
        if (text_is(setting->key, harmless_keys[i]))
            return true;
    if (text_is(setting->key, "reduction"))
        return text_is(setting->string, "auto") || text_is(setting->string, "sum_over_batch_size") ||
               text_is(setting->string, "mean");
    if (text_is(setting->key, "threshold"))
        return setting->real == 0.5;
    return text_is(setting->key, "axis") ? setting->integer == -1 : tpk_config_is_false(setting);
}

/* The key of the first setting that we would not obey; NULL if there is none. */
static const char *foreign_setting(const config *object) {
    const config *settings = tpk_config_get(object, "config");
    for (const config *item = config_is(settings, CONFIG_OBJECT) ? settings->first : NULL; item;
         item = item->next)
        if (!is_harmless(item))
            return item->key;
    return NULL;
}

static const config *unwrap_function(const config *object) {
    const char *name = tpk_object_name(object);
    const config *function = tpk_config_get(tpk_config_get(object, "config"), "fn");
    return function && (text_is(name, "MeanMetricWrapper") || text_is(name, "LossFunctionWrapper")) ? function
                                                                                                    : object;
}

static const char *measure_name(const config *object) {
    const char *name = tpk_object_name(unwrap_function(object));
    return name ? name : "?";
}

/* MEASURES if it is none of ours. */
static measure find_measure(const config *object) {
    if (tpk_is_custom_object(object) || tpk_is_custom_object(unwrap_function(object)))
        return MEASURES;
    for (measure kind = 0; kind < MEASURES; kind++)
        for (int i = 0; i < 4 && measure_names[kind][i]; i++)
            if (text_is(measure_name(object), measure_names[kind][i]))
                return kind;
    return MEASURES;
}

static bool is_collection(const config *value) {
    return config_is(value, CONFIG_LIST) || (config_is(value, CONFIG_OBJECT) && !tpk_object_name(value));
}

/* These give a problem, or NULL. */
static const char *read_one_loss(training_reader *reader, const config *stored, const char **loss) {
    arena *memory = reader->builder.memory;
    if (stored->kind == CONFIG_NULL)
        return "one of its outputs has no loss";
    const measure found = find_measure(stored), kind = found == SHORT_ERROR ? SQUARED_ERROR : found;
    if (kind != CROSSENTROPY && kind != SQUARED_ERROR)
        return kept(reader,
                    tpk_arena_format(memory, "its loss \"%s\" is not supported", measure_name(stored)));
    if (foreign_setting(stored))
        return kept(reader, tpk_arena_format(memory, "its loss sets %s, which is not supported",
                                             foreign_setting(stored)));
    if (*loss && *loss != measure_names[kind][0])
        return "its outputs have different losses, which is not supported";
    *loss = measure_names[kind][0];
    return NULL;
}

static bool is_all_ones(const config *weights) {
    for (const config *item = weights->first; item; item = item->next)
        if (!is_all_ones(item))
            return false;
    return weights->kind == CONFIG_NULL || is_collection(weights) || weights->real == 1;
}

static const char *read_loss(training_reader *reader, const config *stored, const config *weights,
                             const char **loss) {
    if (weights && !is_all_ones(weights))
        return "it has loss_weights, which are not supported";
    if (!is_collection(stored))
        return read_one_loss(reader, stored, loss);
    for (const config *item = stored->first; item; item = item->next) {
        const char *problem = read_one_loss(reader, item, loss);
        if (problem)
            return problem;
    }
    return config_count(stored) == reader->model->output_count ? NULL
                                                               : "it does not have one loss for each output";
}

/* Keras's "accuracy" is categorical for an output of several units. */
static bool has_wide_output(const model_spec *model) {
    for (int i = 0; i < model->output_count; i++) {
        const layer_spec *layer = &model->layers[model->outputs[i].layer];
        const config *units = tpk_config_get(layer->options, "units");
        if (layer->nested ? has_wide_output(layer->nested) : units && units->integer > 1)
            return true;
    }
    return false;
}

/* Keras 2 saves "accuracy" as the function that it stood for, under the name that the user gave. */
static measure as_given(measure kind, const config *stored, bool wide) {
    const char *name = tpk_config_get_string(tpk_config_get(stored, "config"), "name");
    if (kind == BINARY_ACCURACY && !wide && name && unwrap_function(stored) != stored &&
        !strstr(name, "binary_"))
        return text_is(name, "acc") ? SHORT_ACCURACY : ACCURACY;
    return kind == SQUARED_ERROR && text_is(name, "mse") ? SHORT_ERROR : kind;
}

/* `outputs` is how many outputs this part of the config applies to. */
static void read_metrics(training_reader *reader, const config *stored, int outputs) {
    if (is_collection(stored)) {
        for (const config *item = stored->first; item; item = item->next)
            read_metrics(reader, item, item->key || is_collection(item) ? 1 : outputs);
        return;
    }
    if (tpk_config_is_false(stored))
        return;
    const bool wide = has_wide_output(reader->model);
    const measure found = find_measure(stored), kind = as_given(found, stored, wide);
    /* As a function or an object, Keras's accuracy tests for equality. */
    const bool other_accuracy = (found == ACCURACY || found == SHORT_ACCURACY) && (wide || !stored->string);
    if (kind == MEASURES || kind == CROSSENTROPY || other_accuracy || foreign_setting(stored)) {
        tpk_note(reader->left_out, "the metric \"%s\" is not supported, and is left out",
                 measure_name(stored));
        return;
    }
    if (reader->uses[kind] == 0)
        reader->metrics[reader->metric_count++] = kind;
    if (reader->uses[kind] <= reader->model->output_count)
        reader->uses[kind] += outputs > 0 ? outputs : 1;
}

static void note_weighted_metrics(training_reader *reader, const config *stored) {
    if (is_collection(stored))
        for (const config *item = stored->first; item; item = item->next)
            note_weighted_metrics(reader, item);
    else if (!tpk_config_is_false(stored))
        tpk_note(reader->left_out, "the weighted metric \"%s\" is not supported, and is left out",
                 measure_name(stored));
}

static void keep_metrics(training_reader *reader) {
    training_spec *training = reader->training;
    training->metrics = (const char **)tpk_arena_allocate(reader->builder.memory, MEASURES, sizeof(char *));
    reader->builder.failed |= !training->metrics;
    for (int i = 0; training->metrics && i < reader->metric_count; i++) {
        const char *name = measure_names[reader->metrics[i]][0];
        if (reader->uses[reader->metrics[i]] < reader->model->output_count)
            tpk_note(reader->left_out, "the metric \"%s\", which only some outputs have, is left out", name);
        else
            training->metrics[training->metric_count++] = name;
    }
}

/* False if the key holds something other than a number, as it does for a schedule. */
static bool read_number(const config *settings, const char *key, double *number) {
    const config *value = tpk_config_get(settings, key);
    const bool is_number = config_is(value, CONFIG_REAL) || config_is(value, CONFIG_INTEGER);
    if (is_number)
        *number = value->real;
    return is_number || !value || value->kind == CONFIG_NULL;
}

/* Keras 2.11 to 2.19 have both kinds of optimizer, and take a config that does not say for a legacy one. */
static bool is_legacy(const config *settings, int version) {
    const config *flag = tpk_config_get(settings, "is_legacy_optimizer");
    if (flag)
        return !tpk_config_is_false(flag);
    return version < KERAS_3 && settings && !tpk_config_get(settings, "use_ema");
}

static const char *read_optimizer(training_reader *reader, const config *stored) {
    arena *memory = reader->builder.memory;
    const config *settings = tpk_config_get(stored, "config");
    const char *name = tpk_object_name(stored) ? tpk_object_name(stored) : "?";
    /* Keras 2.11 and later register their own optimizers as custom objects. */
    if (!is_legacy(settings, reader->version) && reader->version < KERAS_3 &&
        strncmp(name, "Custom>", strlen("Custom>")) == 0)
        name += strlen("Custom>");
    const bool rmsprop = strcasecmp(name, "rmsprop") == 0;
    if ((!rmsprop && strcasecmp(name, "sgd") != 0) || tpk_is_custom_object(stored))
        return kept(reader, tpk_arena_format(memory, "its optimizer \"%s\" is not supported", name));
    if (foreign_setting(stored))
        return kept(reader, tpk_arena_format(memory, "its optimizer sets %s, which is not supported",
                                             foreign_setting(stored)));
    tpk_optimizer_options options = {
        .struct_size = sizeof options, .name = "sgd", .learning_rate = TPK_SET(0.01)};
    if (rmsprop) {
        options.name = "rmsprop";
        options.variant = is_legacy(settings, reader->version) ? TPK_RMSPROP_KERAS_LEGACY : TPK_RMSPROP_KERAS;
        options.learning_rate.value = 0.001;
        options.rho = (tpk_optional_double)TPK_SET(0.9);
        options.epsilon = (tpk_optional_double)TPK_SET(reader->version < KERAS_2_1_3 ? 1e-8 : 1e-7);
    }
    if (!read_number(settings, "learning_rate", &options.learning_rate.value) ||
        !read_number(settings, "lr", &options.learning_rate.value))
        return "its learning rate follows a schedule, which is not supported";
    if (!read_number(settings, "momentum", &options.momentum.value) ||
        (rmsprop && (!read_number(settings, "rho", &options.rho.value) ||
                     !read_number(settings, "epsilon", &options.epsilon.value))))
        return "its optimizer's momentum, rho or epsilon is not a number";
    reader->training->optimizer = options;
    return NULL;
}

tpk_status tpk_parse_training(keras_file *file, const model_spec *model, training_spec *training,
                              notes *left_out) {
    *training = (training_spec){0};
    const char *text = file->training_config ? file->training_config : file->model_config;
    if (!text)
        return TPK_OK;
    config *root = NULL;
    TPK_TRY(tpk_config_from_json(&file->memory, text,
                                 file->training_config ? "the training config" : "the model config", &root));
    const config *stored = file->training_config ? root : tpk_config_get(root, "compile_config");
    if (tpk_config_is_false(stored))
        return TPK_OK;
    if (stored->kind != CONFIG_OBJECT)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the training config is not a JSON object");
    training_reader reader = {.builder = {.memory = &file->memory},
                              .model = model,
                              .training = training,
                              .left_out = left_out,
                              .version = tpk_keras_version(file, root)};
    const config *loss = tpk_config_get(stored, "loss"),
                 *optimizer = tpk_config_get(stored, "optimizer_config");
    if (!tpk_config_is_false(loss))
        training->loss_problem =
            read_loss(&reader, loss, tpk_config_get(stored, "loss_weights"), &training->loss);
    if (training->loss_problem)
        training->loss = NULL;
    read_metrics(&reader, tpk_config_get(stored, "metrics"), model->output_count);
    note_weighted_metrics(&reader, tpk_config_get(stored, "weighted_metrics"));
    keep_metrics(&reader);
    if (!optimizer)
        optimizer = tpk_config_get(stored, "optimizer");
    if (!tpk_config_is_false(optimizer))
        training->optimizer_problem = read_optimizer(&reader, optimizer);
    return reader.builder.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}
