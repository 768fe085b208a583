/* The identity of a run of fit. */
#include "fit/run_identity.h"

#include "base/config_json.h"
#include "base/crc.h"
#include "base/number_text.h"
#include "data/iterator.h"
#include "fit/callback.h"
#include "formats/dialect.h"
#include "model/spec.h"

/* Keeps its first error. */
typedef struct {
    byte_buffer *facts;
    config_builder builder;
    tpk_status status;
} fact_list;

static const char *or_failure(fact_list *list, const char *text) {
    if (!text && list->status == TPK_OK)
        list->status = TPK_OUT_OF_MEMORY();
    return text ? text : "";
}

#define TEXT(list, ...) or_failure(list, tpk_arena_format((list)->builder.memory, __VA_ARGS__))

static void add(fact_list *list, const char *name, const char *value) {
    if (list->status == TPK_OK)
        list->status = append_bytes(list->facts, name, strlen(name) + 1);
    if (list->status == TPK_OK)
        list->status = append_bytes(list->facts, value, strlen(value) + 1);
}

static void add_count(fact_list *list, const char *name, int64_t count) {
    add(list, name, TEXT(list, "%lld", (long long)count));
}

/* The item whose key follows that of `previous`, or the first for NULL. */
static const config *next_by_key(const config *options, const config *previous) {
    const config *next = NULL;
    for (const config *item = options ? options->first : NULL; item; item = item->next)
        if ((!previous || strcmp(item->key, previous->key) > 0) &&
            (!next || strcmp(item->key, next->key) < 0))
            next = item;
    return next;
}

static void add_option(fact_list *list, const char *owner, const config *item) {
    const char *value = NULL;
    if (list->status == TPK_OK)
        list->status = tpk_config_to_json(&list->builder, item, &value);
    if (list->status == TPK_OK)
        add(list, TEXT(list, "%s of %s", item->key, owner), value);
}

/* Options go by name and without those at their defaults, so that a release with more has the same facts. */
static void add_options(fact_list *list, const char *owner, const char *class_name, const config *options) {
    const layer_class *class = tpk_find_layer_class(class_name);
    for (const config *item = next_by_key(options, NULL); item; item = next_by_key(options, item)) {
        const char *wrapped =
            ends_with(item->key, "layer") ? tpk_config_get_string(item, "class_name") : NULL;
        if (wrapped) {
            const char *inner = TEXT(list, "the %s of %s", item->key, owner);
            add(list, inner, wrapped);
            add_options(list, inner, wrapped, tpk_config_get(item, "config"));
        } else if (!tpk_option_is_default(&list->builder, class, item)) {
            add_option(list, owner, item);
        }
    }
}

/* Likewise. The learning rate is the origin's to give. */
static void add_settings(fact_list *list, const char *owner, setting_table table, const void *options) {
    config *settings = tpk_config_new(&list->builder, CONFIG_OBJECT);
    tpk_write_settings(table, options, settings, &list->builder);
    tpk_config_remove(settings, "learning_rate");
    for (const config *item = next_by_key(settings, NULL); item; item = next_by_key(settings, item))
        if (!tpk_setting_is_default(table, item))
            add_option(list, owner, item);
}

static void add_tensors(fact_list *list, const char *name, const model_spec *model, const tensor_ref *tensors,
                        int count) {
    for (int i = 0; i < count; i++)
        add(list, name,
            TEXT(list, "output %d of call %d of \"%s\"", tensors[i].output, tensors[i].call,
                 model->layers[tensors[i].layer].name));
}

static void add_layers(fact_list *list, const model_spec *model) {
    add_count(list, "the number of layers", model->layer_count);
    for (const layer_spec *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        const char *owner = TEXT(list, "layer \"%s\"", layer->name);
        add(list, TEXT(list, "layer %d", (int)(layer - model->layers)),
            TEXT(list, "%s \"%s\"", layer->class_name, layer->name));
        if (layer->nested)
            add_layers(list, layer->nested);
        else
            add_options(list, owner, layer->class_name, layer->options);
        for (int i = 0; i < layer->weight_count; i++)
            add(list, TEXT(list, "the shape of %s of %s", layer->weights[i].name, owner),
                tpk_shape_text(&layer->weights[i].shape).text);
        for (const call_spec *call = layer->calls; call < layer->calls + layer->call_count; call++) {
            add_tensors(list, TEXT(list, "an input of %s", owner), model, call->inputs, call->input_count);
            if (call->arguments.use_causal_mask)
                add(list, TEXT(list, "use_causal_mask of %s", owner), "true");
            if (call->arguments.training.is_set)
                add_count(list, TEXT(list, "training of %s", owner), call->arguments.training.value);
        }
    }
    add_tensors(list, "an output of the model", model, model->outputs, model->output_count);
}

static void add_training(fact_list *list, const tpk_model *model) {
    const compilation *compiled = model->compiled;
    const optimizer *updater = &compiled->optimizer;
    add(list, "the optimizer", updater->class->class_name);
    add_count(list, "the optimizer's variant", updater->options.variant);
    add_settings(list, "the optimizer", tpk_optimizer_settings(updater->class), &updater->options);
    add(list, "the schedule", updater->schedule->class->name);
    add_settings(list, "the schedule", tpk_schedule_settings(updater->schedule->class),
                 &updater->schedule->options);
    add_count(list, "the number of losses and metrics", compiled->term_count);
    for (const term *own = compiled->terms; own < compiled->terms + compiled->term_count; own++) {
        const char *owner =
            TEXT(list, "%s of output %d", own->is_loss ? "the loss" : "a metric", own->output);
        add(list, owner, own->measure.class->name);
        add_settings(list, owner, tpk_measure_settings(own->measure.class), &own->measure.options);
    }
    for (int i = 0; i < model->output_count; i++)
        add(list, TEXT(list, "the loss weight of output %d", i),
            tpk_number_text(compiled->goals[i].loss_weight).text);
}

static void add_fit(fact_list *list, const fit_run *run) {
    const tpk_fit_options *given = &run->given;
    add(list, "the seed", TEXT(list, "%llu", (unsigned long long)run->model->graph->seed));
    add_count(list, "batch_size", run->training.batch_size);
    add(list, "validation_split", tpk_number_text(given->validation_split).text);
    add_count(list, "the number of training rows", run->training.rows.count);
    add_count(list, "steps_per_epoch", run->cycles ? given->steps_per_epoch : 0);
    add(list, "shuffle", run->order ? "true" : "false");
    add_count(list, "initial_epoch", given->initial_epoch);
    add_count(list, "validation_steps", given->validation_steps);
    add_count(list, "validation_freq", given->validation_freq);
    const char *kinds = "";
    for (size_t i = 0; i < given->callbacks.count; i++)
        kinds = TEXT(list, "%s%s%s", kinds, i > 0 ? ", " : "", given->callbacks.items[i]->kind->name);
    add(list, "the list of callbacks", kinds);
    for (size_t i = 0; i < given->callbacks.count; i++) {
        const tpk_callback *own = given->callbacks.items[i];
        add(list, TEXT(list, "what callbacks[%zu] keeps", i), own->keeps ? own->keeps : "nothing more");
        if (own->watched.name)
            add(list, TEXT(list, "what callbacks[%zu] monitors", i),
                TEXT(list, "the %s %s", own->watched.maximizes ? "highest" : "lowest", own->watched.name));
    }
    for (size_t i = 0; i < run->logs->count; i++)
        add(list, "a name in the logs", run->logs->entries[i].name);
}

static void add_origin(fact_list *list, const run_origin *origin, run_identity *identity) {
    add(list, "the first learning rate", tpk_number_text(origin->learning_rate).text);
    add(list, "the checksum of which layers are frozen", TEXT(list, "%08x", origin->frozen));
    list->facts = &identity->parts[IDENTITY_WEIGHTS];
    add(list, "the checksum of the weights that it started from", TEXT(list, "%08x", origin->weights));
    list->facts = &identity->parts[IDENTITY_WEIGHT_SOURCES];
    add(list, "the checksum of where those came from", TEXT(list, "%08x", origin->sources));
}

static void add_arrays(fact_list *list, const char *name, const tpk_array *arrays, size_t count) {
    for (size_t i = 0; arrays && i < count; i++) {
        const size_t bytes = (size_t)tpk_shape_elements(&arrays[i].shape) * tpk_dtype_size(arrays[i].dtype);
        if (arrays[i].data)
            add(list, TEXT(list, "%s[%zu]", name, i),
                TEXT(list, "%s with the checksum %08x", tpk_shape_text(&arrays[i].shape).text,
                     tpk_crc32c((uint32_t)arrays[i].dtype, arrays[i].data, bytes)));
    }
}

/* A fingerprint knows files by their names alone, and nothing of what a function does. */
static void add_dataset(fact_list *list, const char *role, const tpk_dataset *dataset) {
    add(list, TEXT(list, "the fingerprint of the %s dataset's stages, seeds and sources", role),
        TEXT(list, "%016llx", (unsigned long long)tpk_dataset_fingerprint(dataset)));
    tpk_dataset *first = tpk_dataset_take(tpk_dataset_share(dataset), 1);
    tpk_iterator *iterator = NULL;
    const tpk_item *batch = NULL;
    if (list->status == TPK_OK)
        list->status = tpk_iterator_new(first, NULL, &iterator);
    if (list->status == TPK_OK)
        list->status = tpk_iterator_next(iterator, &batch);
    if (batch)
        add_arrays(list, TEXT(list, "the first %s batch", role), tpk_item_arrays(batch),
                   tpk_item_count(batch));
    tpk_iterator_free(iterator);
    tpk_dataset_free(first);
}

static void add_data(fact_list *list, const tpk_model *model, const char *role, const pass *work) {
    const checked_data *data = work->data;
    const tpk_numbers classes = work->feed.dataset ? work->feed.class_weight : data->class_weight;
    if (work->feed.dataset) {
        add_dataset(list, role, work->feed.dataset);
    } else {
        add_arrays(list, TEXT(list, "the %s data's x", role), data->x, (size_t)model->input_count);
        add_arrays(list, TEXT(list, "the %s data's y", role), data->y, (size_t)model->output_count);
        add_arrays(list, TEXT(list, "the %s data's sample_weight", role), data->sample_weight,
                   data->sample_weight_count);
    }
    for (size_t i = 0; work->kind == TPK_STEP_TRAIN && i < classes.count; i++)
        add(list, TEXT(list, "class_weight[%zu]", i), tpk_number_text(classes.items[i]).text);
}

static void add_arithmetic(fact_list *list, const tpk_model *model) {
    const compilation *compiled = model->compiled;
    add_count(list, "the number of cores", compiled->host.replicas);
    add(list, "the precision", precision_name(model));
    add(list, "the kernel set", compiled->devices ? "a PJRT plugin's" : compiled->host.kernels->name);
}

tpk_status tpk_take_origin(const tpk_model *model, run_origin *origin) {
    *origin = (run_origin){.learning_rate = model->compiled->optimizer.options.learning_rate.value};
    for (const model_weight *own = model->weights; own < model->weights + model->weight_count; own++) {
        weight *first = own->weight;
        TPK_TRY(tpk_weight_initialize(first));
        const uint32_t values =
            tpk_crc32c(0, first->values, (size_t)tpk_shape_elements(&first->shape) * sizeof(float));
        const uint64_t key[] = {first->key.seed, first->key.stream};
        origin->weights = tpk_crc32c(origin->weights, &values, sizeof values);
        origin->sources = first->was_drawn && first->version == 1
                              ? tpk_crc32c(origin->sources, key, sizeof key)
                              : tpk_crc32c(origin->sources, &values, sizeof values);
        origin->frozen = tpk_crc32c(origin->frozen, own->layer->frozen ? "1" : "0", 1);
    }
    return TPK_OK;
}

tpk_status tpk_identify_run(const fit_run *run, const run_origin *origin, bool reads_data,
                            run_identity *identity) {
    arena memory = {0};
    paired_spec paired = {.memory = &memory};
    fact_list list = {
        &identity->parts[IDENTITY_RUN], {&memory, false}, tpk_describe_model(run->model, &paired)};
    if (list.status == TPK_OK)
        add_layers(&list, paired.spec);
    add_training(&list, run->model);
    add_fit(&list, run);
    add_origin(&list, origin, identity);
    list.facts = &identity->parts[IDENTITY_DATA];
    if (reads_data)
        add_data(&list, run->model, "training", &run->training);
    if (reads_data && run->given.validation_data)
        add_data(&list, run->model, "validation", &run->validation);
    list.facts = &identity->parts[IDENTITY_ARITHMETIC];
    add_arithmetic(&list, run->model);
    tpk_arena_clear(&memory);
    return list.status == TPK_OK && list.builder.failed ? TPK_OUT_OF_MEMORY() : list.status;
}

void tpk_identity_clear(run_identity *identity) {
    for (int i = 0; i < IDENTITY_PARTS; i++)
        tpk_release(identity->parts[i].bytes);
    *identity = (run_identity){0};
}

typedef struct {
    const char *next;
    size_t left;
} fact_reader;

/* NULL at the end. */
static const char *next_text(fact_reader *reader) {
    const char *text = reader->next, *end = reader->left ? memchr(text, '\0', reader->left) : NULL;
    if (!end)
        return NULL;
    *reader = (fact_reader){end + 1, reader->left - (size_t)(end + 1 - text)};
    return text;
}

static bool has_fact(fact_reader reader, const char *name) {
    for (const char *own = next_text(&reader); own; next_text(&reader), own = next_text(&reader))
        if (strcmp(own, name) == 0)
            return true;
    return false;
}

tpk_status tpk_compare_facts(const byte_buffer *ours, const char *stored, size_t size) {
    for (fact_reader here = {ours->bytes, ours->size}, there = {stored, size};;) {
        const char *name = next_text(&here), *value = next_text(&here);
        const char *old_name = next_text(&there), *old_value = next_text(&there);
        if (!value && !old_value)
            return TPK_OK;
        const bool same_name = value && old_value && strcmp(name, old_name) == 0;
        if (same_name && strcmp(value, old_value) == 0)
            continue;
        const bool is_gone = !same_name && old_value && (!value || has_fact(there, name));
        return TPK_FAIL(TPK_ERROR_STATE, "%.500s was %.500s, and is now %.500s", is_gone ? old_name : name,
                        same_name || is_gone ? old_value : "not given", is_gone ? "not given" : value);
    }
}
