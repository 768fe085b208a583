/* Saving whole models and weights. */
#include "model/save.h"

#include "files/output_stream.h"
#include "formats/dialect.h"
#include "formats/keras3_order.h"
#include "formats/text_parts.h"
#include "model/compile.h"
#include "model/spec.h"
#include "tpukeras/saving.h"

enum { FIRST_WORD_ID = 4 };

typedef struct {
    save_target target;
    bool with_training;
    const tpk_vocabulary *vocabulary;
    path_writer put;
} save_request;

static tpk_status give_values(const tpk_model *model, const weight_pair *pair, bool with_state) {
    TPK_TRY(tpk_weight_initialize(pair->weight));
    pair->spec->values = pair->weight->values;
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        float *slot = NULL;
        if (with_state && pair->spec->trainable && model->compiled->optimizer.slots[kind].name)
            TPK_TRY(tpk_find_slot(model, tpk_weight_index(model, pair->weight), kind, &slot));
        pair->spec->slots[kind] = slot;
    }
    return TPK_OK;
}

static tpk_status describe_training(const compilation *compiled, arena *memory, training_spec *training) {
    settled_metric *settled = tpk_arena_allocate(memory, compiled->metrics.count + 1, sizeof *settled);
    if (!settled)
        return TPK_OUT_OF_MEMORY();
    *training = (training_spec){.losses = compiled->losses,
                                .loss_weights = compiled->loss_weights,
                                .metrics = compiled->metrics,
                                .optimizer = compiled->optimizer.options,
                                .iterations = compiled->iterations,
                                .settled = settled,
                                .replicas = compiled->host.replicas};
    for (const statistic *own = compiled->statistics; own < compiled->statistics + compiled->statistic_count;
         own++)
        if (own->term && !own->term->is_loss)
            *settled++ = (settled_metric){own->term->measure.class->name, own->name};
    return TPK_OK;
}

static tpk_status give_vocabulary(const tpk_model *model, const tpk_vocabulary *vocabulary,
                                  keras_file *file) {
    file->words = model->words;
    file->word_count = model->word_count;
    if (!vocabulary)
        return TPK_OK;
    file->word_count = (size_t)(tpk_vocabulary_size(vocabulary) - FIRST_WORD_ID);
    file->words = tpk_arena_allocate(&file->memory, file->word_count, sizeof(char *));
    if (!file->words)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < file->word_count; i++)
        file->words[i] = tpk_vocabulary_word(vocabulary, FIRST_WORD_ID + (int64_t)i);
    return TPK_OK;
}

/* Settings that came from a file and could not be restored are not passed off as our defaults. */
static bool has_training(const tpk_model *model, const char *path) {
    const compilation *compiled = model->compiled;
    const char *problem = !compiled                ? NULL
                          : compiled->loss_problem ? compiled->loss_problem
                                                   : compiled->optimizer_problem;
    if (problem)
        tpk_warn(false, "%s is saved without the original file's compile settings and optimizer state: %s",
                 path, problem);
    return compiled && compiled->goals && !problem;
}

/* The reader alone knows what counts toward its limits, so it is asked. */
static tpk_status check_loadable(const keras_file *file) {
    keras_file trial = {.container = file->container,
                        .keras_version = file->keras_version,
                        .model_config = file->model_config};
    model_spec *spec = NULL;
    const tpk_status status = tpk_parse_model(&trial, &spec, &(notes){0});
    tpk_arena_clear(&trial.memory);
    if (status == TPK_OK || status == TPK_ERROR_MEMORY)
        return status;
    return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "it would not load again, since %s; save the weights alone",
                    tpk_last_error());
}

static tpk_status compose(const tpk_model *model, const save_request *asked, arena *memory,
                          keras_file *file) {
    const compilation *compiled = model->compiled;
    paired_spec paired = {.memory = memory};
    TPK_TRY(tpk_describe_model(model, &paired));
    if (asked->target.keras == 3)
        TPK_TRY(tpk_order_for_keras3(memory, paired.spec));
    if (paired.pair_count > model->weight_count)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "two nested models share a layer, which a file cannot express");
    for (int i = 0; i < paired.pair_count; i++)
        TPK_TRY(give_values(model, &paired.pairs[i], asked->with_training));
    training_spec training = {0};
    if (asked->with_training)
        TPK_TRY(describe_training(compiled, memory, &training));
    TPK_TRY(tpk_compose_file(paired.spec, asked->with_training ? &training : NULL, asked->target, file));
    if (!asked->target.weights_only) {
        TPK_TRY(tpk_add_text_parts(file, tpk_model_class_names(model), model->vectorizer));
        TPK_TRY(check_loadable(file));
    }
    return give_vocabulary(model, asked->vocabulary, file);
}

static tpk_status write_file(const tpk_model *model, const char *path, save_request asked) {
    arena memory = {0};
    keras_file file = {.container = asked.target.container};
    asked.with_training = asked.with_training && has_training(model, path);
    tpk_status status = compose(model, &asked, &memory, &file);
    if (status == TPK_OK)
        status = tpk_write_keras_file_with(asked.put, path, &file);
    else
        tpk_set_error("cannot save %s: %s", path, tpk_last_error());
    tpk_arena_clear(&file.memory);
    tpk_arena_clear(&memory);
    return status;
}

/* In a pod the chief writes, even after a rank is lost, and all return when the file is there. */
static tpk_status save(const tpk_model *model, const char *path, save_request asked) {
    pod *ranks = pod_of(model);
    if (is_chief(ranks) && tpk_pod_status(ranks) != TPK_OK)
        return write_file(model, path, asked);
    tpk_pod_begin_call(ranks);
    return tpk_pod_end_call(ranks, "the end of a save",
                            is_chief(ranks) ? write_file(model, path, asked) : TPK_OK);
}

static tpk_status check_call(const tpk_model *model, const char *path, const char *caller) {
    TPK_TRY(check_model(model, caller));
    return path && *path ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the path of the file is empty");
}

static tpk_status request_weights(const char *path, const tpk_save_weights_options *options,
                                  save_request *asked) {
    tpk_save_weights_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_save_weights_options"));
    if (ends_with(path, ".keras"))
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "%s names a whole model; use tpk_model_save, or end the name with .h5", path);
    const bool keras3 = ends_with(path, ".weights.h5");
    const save_target target = {keras3 ? CONTAINER_WEIGHTS_H5 : CONTAINER_H5, keras3 ? 3 : 2, true};
    *asked = (save_request){target, keras3, given.vocabulary, tpk_write_path};
    return TPK_OK;
}

static tpk_status request_model(const char *path, const tpk_save_options *options, save_request *asked) {
    tpk_save_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_save_options"));
    save_target target = {CONTAINER_H5, given.keras ? given.keras : 2, false};
    if (given.keras != 0 && given.keras != 2 && given.keras != 3)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "keras is %d; it must be 2 or 3", given.keras);
    if (ends_with(path, ".weights.h5"))
        target = (save_target){CONTAINER_WEIGHTS_H5, 3, true};
    else if (ends_with(path, ".keras"))
        target = (save_target){CONTAINER_KERAS, 3, false};
    else if (!ends_with(path, ".h5") && !ends_with(path, ".hdf5"))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s does not end with .keras, .h5, .hdf5 or .weights.h5", path);
    if (given.keras == 2 && target.keras != 2)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s would be in Keras 3's dialect; for Keras 2, save a plain .h5",
                        path);
    *asked = (save_request){target, bool_or(given.include_optimizer, true), given.vocabulary, tpk_write_path};
    return TPK_OK;
}

tpk_status tpk_model_save_weights(tpk_model *model, const char *path,
                                  const tpk_save_weights_options *options) {
    save_request asked;
    TPK_TRY(check_call(model, path, __func__));
    TPK_TRY(request_weights(path, options, &asked));
    return save(model, path, asked);
}

tpk_status tpk_model_save(tpk_model *model, const char *path, const tpk_save_options *options) {
    save_request asked;
    TPK_TRY(check_call(model, path, __func__));
    TPK_TRY(request_model(path, options, &asked));
    return save(model, path, asked);
}

tpk_status tpk_save_alone(const tpk_model *model, const char *path, bool weights_only, path_writer put) {
    save_request asked;
    TPK_TRY(weights_only ? request_weights(path, NULL, &asked) : request_model(path, NULL, &asked));
    asked.put = put;
    return write_file(model, path, asked);
}
