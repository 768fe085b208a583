/* Reads the losses and metrics that a model was compiled with, in any version of Keras. */
#include "formats/parse_training.h"

#include <stdio.h>

#include "base/config_json.h"
#include "training/measures.h"

const char *tpk_problem(training_reader *reader, const char *format, ...) {
    char text[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *clause = tpk_arena_format(reader->builder.memory, "%s", text);
    reader->builder.failed |= !clause;
    return clause ? clause : "";
}

/* Whether a setting that we do not have is at the value that we always take. */
static bool is_neutral(const config *item) {
    if (text_is(item->key, "reduction"))
        return text_is(item->string, "auto") || text_is(item->string, "sum_over_batch_size") ||
               text_is(item->string, "mean");
    if (text_is(item->key, "summation_method"))
        return text_is(item->string, "interpolation");
    if (text_is(item->key, "axis"))
        return item->integer == -1;
    return item->kind == CONFIG_NULL || (item->kind == CONFIG_BOOL && !item->integer);
}

const char *tpk_read_settings(training_reader *reader, const config *object, setting_table table,
                              void *options, const char *const *handled) {
    const config *settings = tpk_config_get(object, "config");
    for (const config *item = config_is(settings, CONFIG_OBJECT) ? settings->first : NULL; item;
         item = item->next) {
        const char *const *key = handled;
        while (*key && !text_is(item->key, *key))
            key++;
        if (!*key && !tpk_read_setting(table, options, item, &reader->builder) && !is_neutral(item))
            return item->key;
    }
    return NULL;
}

static const config *unwrap_function(const config *object) {
    const char *name = tpk_object_name(object);
    const config *function = setting_of(object, "fn");
    return function && (text_is(name, "MeanMetricWrapper") || text_is(name, "LossFunctionWrapper")) ? function
                                                                                                    : object;
}

static const char *measure_name(const config *object) {
    const char *name = tpk_object_name(unwrap_function(object));
    return name ? name : "?";
}

static bool is_collection(const config *value) {
    return config_is(value, CONFIG_LIST) || (config_is(value, CONFIG_OBJECT) && !tpk_object_name(value));
}

/* Gives what is wrong with it, as a clause that follows its name, or NULL. */
static const char *read_measure(training_reader *reader, const config *stored, bool as_loss,
                                tpk_measure_options **made) {
    static const char *const handled[] = {"name", "dtype", "fn", NULL};
    tpk_measure_options *options = *made = tpk_arena_allocate(reader->builder.memory, 1, sizeof *options);
    reader->builder.failed |= !options;
    if (!options)
        return "";
    *options = (tpk_measure_options){.struct_size = sizeof *options, .name = measure_name(stored)};
    /* As a function or an object, Keras's accuracy tests for equality. */
    if (!as_loss && tpk_is_any_accuracy(stored->string))
        return NULL;
    const bool custom = tpk_is_custom_object(stored) || tpk_is_custom_object(unwrap_function(stored));
    const measure_class *class = custom ? NULL : tpk_find_measure(options->name, as_loss);
    if (!class)
        return "is not supported";
    const char *foreign = tpk_read_settings(reader, stored, tpk_measure_settings(class), options, handled);
    return foreign ? tpk_problem(reader, "sets %s, which is not supported", foreign) : NULL;
}

static const char *output_name(const model_spec *model, int output) {
    return model->layers[model->outputs[output].layer].name;
}

/* The output that an item of a list or dictionary is for; -1 if there is none. Keras numbers the later
 * outputs of one layer. */
static int output_for(const model_spec *model, const config *item, int position) {
    for (int i = 0; item->key && i < model->output_count; i++) {
        int earlier = 0;
        for (int j = 0; j < i; j++)
            earlier += model->outputs[j].layer == model->outputs[i].layer;
        char suffix[16] = "";
        if (earlier > 0)
            snprintf(suffix, sizeof suffix, "_%d", earlier);
        const size_t length = strlen(output_name(model, i));
        if (strncmp(item->key, output_name(model, i), length) == 0 && text_is(item->key + length, suffix))
            return i;
    }
    return !item->key && position < model->output_count ? position : -1;
}

/* Gives each output its item of a list or dictionary, or NULL; anything else is every output's. */
static const char *spread_over_outputs(training_reader *reader, const config *stored, const char *what,
                                       const config **items) {
    const model_spec *model = reader->model;
    for (int i = 0; i < model->output_count; i++)
        items[i] = is_collection(stored) ? NULL : stored;
    if (config_is(stored, CONFIG_LIST) && config_count(stored) != model->output_count)
        return tpk_problem(reader, "it does not have one %s for each output", what);
    int position = 0;
    for (const config *item = is_collection(stored) ? stored->first : NULL; item; item = item->next) {
        const int output = output_for(model, item, position++);
        if (output < 0)
            return tpk_problem(reader, "it has a %s for \"%s\", which is not an output's name", what,
                               item->key);
        items[output] = item;
    }
    return NULL;
}

/* These two give a problem, or NULL. `items` has room for one for each output. */
static const char *read_losses(training_reader *reader, const config *stored, const config **items) {
    const size_t count = (size_t)reader->model->output_count;
    const tpk_loss_options **losses =
        tpk_arena_allocate(reader->builder.memory, count, sizeof(tpk_loss_options *));
    reader->builder.failed |= !losses;
    const char *problem = losses ? spread_over_outputs(reader, stored, "loss", items) : "";
    for (size_t i = 0; !problem && i < count; i++) {
        tpk_loss_options *loss = NULL;
        if (items[i] && items[i]->kind != CONFIG_NULL)
            problem = read_measure(reader, items[i], true, &loss);
        if (problem)
            return tpk_problem(reader, "its loss \"%s\" %s", measure_name(items[i]), problem);
        losses[i] = loss;
    }
    reader->training->losses = (tpk_measures){losses, count};
    return problem;
}

static const char *read_loss_weights(training_reader *reader, const config *stored, const config **items) {
    if (!stored || stored->kind == CONFIG_NULL || (is_collection(stored) && !stored->first))
        return NULL;
    const size_t count = (size_t)reader->model->output_count;
    double *weights = tpk_arena_allocate(reader->builder.memory, count, sizeof *weights);
    reader->builder.failed |= !weights;
    const char *problem = weights ? spread_over_outputs(reader, stored, "loss weight", items) : "";
    for (size_t i = 0; !problem && i < count; i++) {
        weights[i] = config_is_number(items[i]) ? items[i]->real : 1;
        if (items[i] && items[i]->kind != CONFIG_NULL && !config_is_number(items[i]))
            problem = "its loss_weights are not numbers";
    }
    reader->training->loss_weights = (tpk_numbers){weights, count};
    return problem;
}

/* The name under which Keras reported it, less the output's, which Keras 2 saves as part of it. */
static const char *label_of(const training_reader *reader, const config *stored, int output) {
    const char *label = string_setting_of(stored, "name");
    const char *prefix = output_name(reader->model, output);
    const size_t length = strlen(prefix);
    if (label && reader->version < KERAS_3 && reader->model->output_count > 1 &&
        strncmp(label, prefix, length) == 0 && label[length] == '_')
        return label + length + 1;
    return label;
}

static bool means(const tpk_measure_options *options, const char *name) {
    return !tpk_is_any_accuracy(options->name) && text_is(tpk_find_measure(options->name, false)->name, name);
}

static void settle_accuracy(const training_reader *reader, const config *stored, tpk_metric_options *metric) {
    const tpk_measures losses = reader->training->losses;
    const tpk_loss_options *loss = losses.count ? losses.items[metric->output.value] : NULL;
    /* We and Keras 2 save "accuracy" as what it stood for, which another loss may change. */
    if (tpk_is_any_accuracy(metric->label) &&
        (means(metric, "categorical_accuracy") || means(metric, "sparse_categorical_accuracy")))
        metric->name = metric->label;
    /* Early versions choose by the loss, even for an output of several units. */
    if (tpk_is_any_accuracy(stored->string) && (reader->standalone || reader->version < KERAS_2_3) && loss &&
        means(loss, "binary_crossentropy")) {
        metric->label = metric->name;
        metric->name = "binary_accuracy";
    }
}

typedef struct {
    const tpk_metric_options **items;
    size_t count;
    bool weighted; /* Those that are being read. */
} metric_list;

static void read_output_metrics(training_reader *reader, const config *stored, int output,
                                metric_list *list) {
    for (const config *item = is_collection(stored) ? stored->first : NULL; item; item = item->next)
        read_output_metrics(reader, item, output, list);
    if (is_collection(stored) || tpk_config_is_false(stored) || reader->builder.failed)
        return;
    tpk_metric_options *metric = NULL;
    const char *problem = read_measure(reader, stored, false, &metric);
    if (problem) {
        tpk_note(reader->left_out, "the %smetric \"%s\" %s, and is left out",
                 list->weighted ? "weighted " : "", measure_name(stored), problem);
        return;
    }
    metric->output = (tpk_optional_int64){output, true};
    metric->weighted = list->weighted;
    metric->label = label_of(reader, stored, output);
    settle_accuracy(reader, stored, metric);
    list->items =
        tpk_arena_grow(reader->builder.memory, list->items, list->count, sizeof(tpk_metric_options *));
    reader->builder.failed |= !list->items;
    if (list->items)
        list->items[list->count++] = metric;
}

/* A flat list is every output's, but in Keras 3 it has one metric for each of several outputs. */
static void read_metrics(training_reader *reader, const config *stored, const config **items,
                         metric_list *list) {
    const int outputs = reader->model->output_count;
    if (tpk_config_is_false(stored))
        return;
    bool by_output =
        stored->kind != CONFIG_LIST || (reader->version >= KERAS_3 && config_count(stored) == outputs);
    for (const config *item = stored->first; item && outputs > 1; item = item->next)
        by_output |= is_collection(item);
    const char *problem = by_output ? spread_over_outputs(reader, stored, "metric", items) : NULL;
    if (problem)
        tpk_note(reader->left_out, "its metrics are left out: %s", problem);
    for (int i = 0; !problem && i < outputs; i++)
        read_output_metrics(reader, by_output ? items[i] : stored, i, list);
}

static void read_goals(training_reader *reader, const config *stored, const config **items) {
    training_spec *training = reader->training;
    const config *loss = tpk_config_get(stored, "loss");
    if (tpk_config_is_false(loss))
        return;
    training->loss_problem = read_losses(reader, loss, items);
    if (!training->loss_problem)
        training->loss_problem = read_loss_weights(reader, tpk_config_get(stored, "loss_weights"), items);
    if (training->loss_problem)
        training->losses.count = training->loss_weights.count = 0;
    metric_list list = {NULL, 0, false};
    read_metrics(reader, tpk_config_get(stored, "metrics"), items, &list);
    list.weighted = true;
    read_metrics(reader, tpk_config_get(stored, "weighted_metrics"), items, &list);
    training->metrics = (tpk_measures){list.items, list.count};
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
    reader.standalone = file->container == CONTAINER_H5 && reader.version < KERAS_2_4 &&
                        !(file->keras_version && strstr(file->keras_version, "-tf"));
    const config **items =
        tpk_arena_allocate(&file->memory, (size_t)model->output_count + 1, sizeof(config *));
    if (!items)
        return TPK_OUT_OF_MEMORY();
    read_goals(&reader, stored, items);
    const config *updater =
        tpk_config_get(stored, tpk_config_get(stored, "optimizer_config") ? "optimizer_config" : "optimizer");
    if (!tpk_config_is_false(updater))
        training->optimizer_problem = tpk_parse_optimizer(&reader, updater);
    return reader.builder.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}
