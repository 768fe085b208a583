/* Loading whole models and weights. */
#include <string.h>

#include "base/memory.h"
#include "formats/dialect.h"
#include "formats/keras3_order.h"
#include "formats/text_parts.h"
#include "model/compile.h"
#include "model/spec.h"
#include "tpukeras/saving.h"

static tpk_status path_source(const char *path, file_source *source) {
    *source = (file_source){.name = path, .path = path};
    return path && *path ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the path of the file is empty");
}

static tpk_status memory_source(const void *bytes, size_t size, file_source *source) {
    *source = (file_source){.name = "the file in memory", .bytes = bytes, .size = size};
    return bytes ? TPK_OK : TPK_FAIL(TPK_ERROR_ARGUMENT, "the pointer to the file's bytes is NULL");
}

static tpk_status read_source(file_source source, const tpk_isolation_options *isolation, keras_file *file) {
    tpk_isolation_options limits;
    TPK_TRY(tpk_read_options(&limits, sizeof limits, isolation, "tpk_isolation_options"));
    TPK_TRY(tpk_check_between(limits.max_bytes, 0, INT64_MAX, "the isolation's max_bytes"));
    if (!(limits.timeout_seconds >= 0))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the isolation's timeout_seconds is %g; it must not be negative",
                        limits.timeout_seconds);
    return tpk_read_keras_file(
        source, (read_limits){isolation != NULL, (uint64_t)limits.max_bytes, limits.timeout_seconds}, file);
}

/* Frees the file, and puts its name in front of an error or of the warnings. */
static tpk_status finish(keras_file *file, const char *name, tpk_status status, const notes *warnings) {
    if (status != TPK_OK)
        tpk_set_error("%s: %s", name, tpk_last_error());
    else if (warnings->count > 0)
        tpk_warn(false, "%s:%s", name, warnings->text);
    tpk_arena_clear(&file->memory);
    return status;
}

/* With `copy` false it only allocates, so that with `copy` true nothing can fail. */
static tpk_status take_values(const tpk_model *model, const weight_pair *pair, bool copy) {
    const size_t bytes = (size_t)tpk_shape_elements(&pair->weight->shape) * sizeof(float);
    const float *const *slots = pair->spec->slots;
    const int index = tpk_weight_index(model, pair->weight);
    if (pair->spec->values) {
        TPK_TRY(tpk_weight_allocate(pair->weight));
        if (copy) {
            memcpy(tpk_about_to_fill(pair->weight->values, bytes), pair->spec->values, bytes);
            pair->weight->version++;
        }
    }
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        float *slot = NULL;
        if (!slots[kind] || index < 0)
            continue;
        TPK_TRY(tpk_find_slot(model, index, kind, &slot));
        if (copy)
            memcpy(slot, slots[kind], bytes);
    }
    return TPK_OK;
}

/* `training` is NULL unless the optimizer's state is wanted. */
static tpk_status take_state(const tpk_model *model, keras_file *file, const paired_spec *paired,
                             training_spec *training, notes *warnings) {
    if (training)
        TPK_TRY(tpk_match_optimizer(file, paired->spec, training, warnings));
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < paired->pair_count; i++)
            TPK_TRY(take_values(model, &paired->pairs[i], pass == 1));
    if (training && training->iterations > 0)
        model->compiled->iterations = training->iterations;
    return TPK_OK;
}

static tpk_status take_weights(tpk_model *model, keras_file *file, const tpk_load_weights_options *given,
                               notes *warnings) {
    if (file->container == CONTAINER_JSON)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it is an architecture, and holds no weights");
    paired_spec paired = {.memory = &file->memory};
    notes left_out = {.listener = given->left_out, .user_data = given->user_data};
    TPK_TRY(tpk_describe_model(model, &paired));
    if (tpk_keras_version(file, NULL) >= KERAS_3)
        TPK_TRY(tpk_order_for_keras3(&file->memory, paired.spec));
    TPK_TRY(tpk_match_weights(file, paired.spec, (match_rules){given->by_name, given->skip_mismatch},
                              given->left_out ? &left_out : warnings, warnings));
    int found = 0;
    for (int i = 0; i < paired.pair_count; i++)
        found += paired.pairs[i].spec->values != NULL;
    if (found == 0 && paired.pair_count > 0)
        return TPK_FAIL(TPK_ERROR_NOT_FOUND, "none of its layers matches one of the model's%s%s",
                        warnings->count ? ":" : "", warnings->text);
    const compilation *compiled = model->compiled;
    if (file->container != CONTAINER_WEIGHTS_H5 || !bool_or(given->include_optimizer, true) || !compiled ||
        !compiled->goals || compiled->optimizer_problem)
        return take_state(model, file, &paired, NULL, warnings);
    return take_state(model, file, &paired, &(training_spec){.optimizer = compiled->optimizer.options},
                      warnings);
}

static tpk_status load_weights(tpk_model *model, file_source source,
                               const tpk_load_weights_options *options) {
    tpk_load_weights_options given;
    keras_file file;
    notes warnings = {0};
    TPK_TRY(check_model(model, "tpk_model_load_weights"));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_load_weights_options"));
    TPK_TRY(read_source(source, given.isolation, &file));
    tpk_vocabulary *stored = NULL;
    tpk_status status = given.vocabulary && file.words
                            ? tpk_vocabulary_new((tpk_names){file.words, file.word_count}, &stored)
                            : TPK_OK;
    if (status == TPK_OK)
        status = take_weights(model, &file, &given, &warnings);
    if (status == TPK_OK && given.vocabulary)
        *given.vocabulary = stored;
    else
        tpk_vocabulary_free(stored);
    return finish(&file, source.name, status, &warnings);
}

tpk_status tpk_model_load_weights(tpk_model *model, const char *path,
                                  const tpk_load_weights_options *options) {
    file_source source;
    TPK_TRY(path_source(path, &source));
    return load_weights(model, source, options);
}

tpk_status tpk_model_load_weights_from_memory(tpk_model *model, const void *bytes, size_t size,
                                              const tpk_load_weights_options *options) {
    file_source source;
    TPK_TRY(memory_source(bytes, size, &source));
    return load_weights(model, source, options);
}

static tpk_compile_options options_of(const training_spec *training) {
    return (tpk_compile_options){.struct_size = sizeof(tpk_compile_options),
                                 .optimizer = training->optimizer.name ? &training->optimizer : NULL,
                                 .losses = training->losses,
                                 .loss_weights = training->loss_weights,
                                 .metric_options = training->metrics};
}

static tpk_status try_goals(const tpk_model *model, const training_spec *training) {
    const tpk_compile_options options = options_of(training);
    compilation trial = {.goals = NULL};
    const tpk_status status = tpk_choose_goals(model, &options, &trial);
    tpk_arena_clear(&trial.memory);
    return status;
}

/* Settings that the model cannot be compiled with must not keep it from predicting. */
static tpk_status keep_usable_goals(tpk_model *model, arena *memory, training_spec *training,
                                    notes *warnings) {
    const tpk_measures stored = training->metrics;
    const tpk_metric_options **kept =
        tpk_arena_allocate(memory, stored.count + 1, sizeof(tpk_metric_options *));
    if (!kept)
        return TPK_OUT_OF_MEMORY();
    training->metrics = (tpk_measures){kept, 0};
    tpk_status status = try_goals(model, training);
    if (status != TPK_OK && status != TPK_ERROR_MEMORY) {
        training->losses.count = training->loss_weights.count = 0;
        training->loss_problem = tpk_arena_format(memory, "%s", tpk_last_error());
        return training->loss_problem ? TPK_OK : TPK_OUT_OF_MEMORY();
    }
    for (size_t i = 0; status != TPK_ERROR_MEMORY && training->losses.count > 0 && i < stored.count; i++) {
        if (i == MAX_LISTED) {
            tpk_note(warnings, "the metrics after the first %d are left out", MAX_LISTED);
            break;
        }
        kept[training->metrics.count++] = stored.items[i];
        status = try_goals(model, training);
        if (status != TPK_OK) {
            training->metrics.count--;
            tpk_note(warnings, "a metric is left out: %s", tpk_last_error());
        }
    }
    return status == TPK_ERROR_MEMORY ? status : TPK_OK;
}

static tpk_status compile_as_saved(tpk_model *model, arena *memory, training_spec *training,
                                   notes *warnings) {
    TPK_TRY(keep_usable_goals(model, memory, training, warnings));
    if (!training->optimizer.name && !training->optimizer_problem)
        training->optimizer_problem = "it names no optimizer";
    const tpk_compile_options options = options_of(training);
    TPK_TRY(tpk_model_compile(model, &options));
    return tpk_set_problems(model->compiled, training->loss_problem, training->optimizer_problem);
}

static tpk_status keep_vocabulary(tpk_model *model, const keras_file *file) {
    if (!file->words)
        return TPK_OK;
    model->words = tpk_arena_allocate(&model->memory, file->word_count, sizeof(char *));
    for (; model->words && model->word_count < file->word_count; model->word_count++) {
        model->words[model->word_count] =
            tpk_arena_format(&model->memory, "%s", file->words[model->word_count]);
        if (!model->words[model->word_count])
            return TPK_OUT_OF_MEMORY();
    }
    return model->words ? TPK_OK : TPK_OUT_OF_MEMORY();
}

/* On failure *model may be partly made. */
static tpk_status take_model(keras_file *file, const tpk_load_options *given, notes *warnings,
                             tpk_model **model) {
    if (!file->model_config)
        return TPK_FAIL(
            TPK_ERROR_FORMAT,
            "it holds weights alone; load it as the weights of a model or of a JSON architecture");
    paired_spec paired = {.memory = &file->memory};
    notes unsupported = {0};
    TPK_TRY(tpk_parse_model(file, &paired.spec, &unsupported));
    if (paired.spec)
        TPK_TRY(tpk_check_spec(&paired, &unsupported));
    if (unsupported.count > 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "the model has parts that are not supported:%s",
                        unsupported.text);
    TPK_TRY(tpk_rebuild_model(&paired, given->seed, model));
    TPK_TRY(keep_vocabulary(*model, file));
    tpk_names class_names;
    TPK_TRY(tpk_read_text_parts(file, &class_names, &(*model)->vectorizer));
    TPK_TRY(tpk_model_set_class_names(*model, class_names));
    training_spec training = {0};
    if (bool_or(given->compile, true))
        TPK_TRY(tpk_parse_training(file, paired.spec, &training, warnings));
    if (training.losses.count > 0 || training.loss_problem || training.optimizer.name ||
        training.optimizer_problem)
        TPK_TRY(compile_as_saved(*model, &file->memory, &training, warnings));
    if (file->container == CONTAINER_JSON)
        return TPK_OK;
    TPK_TRY(tpk_match_weights(file, paired.spec, (match_rules){false, false}, warnings, warnings));
    return take_state(*model, file, &paired, training.optimizer.name ? &training : NULL, warnings);
}

static tpk_status load_model(file_source source, const tpk_load_options *options, tpk_model **model) {
    tpk_load_options given;
    keras_file file;
    notes warnings = {0};
    tpk_model *made = NULL;
    if (!model)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_load needs a place for the model");
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_load_options"));
    TPK_TRY(read_source(source, given.isolation, &file));
    const tpk_status status =
        finish(&file, source.name, take_model(&file, &given, &warnings, &made), &warnings);
    if (status == TPK_OK)
        *model = made;
    else
        tpk_model_free(made);
    return status;
}

tpk_status tpk_model_load(const char *path, const tpk_load_options *options, tpk_model **model) {
    file_source source;
    TPK_TRY(path_source(path, &source));
    return load_model(source, options, model);
}

tpk_status tpk_model_load_from_memory(const void *bytes, size_t size, const tpk_load_options *options,
                                      tpk_model **model) {
    file_source source;
    TPK_TRY(memory_source(bytes, size, &source));
    return load_model(source, options, model);
}

tpk_status tpk_vocabulary_load(const char *path, const tpk_isolation_options *isolation,
                               tpk_vocabulary **vocabulary) {
    file_source source;
    keras_file file;
    TPK_TRY(path_source(path, &source));
    if (!vocabulary)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_vocabulary_load needs a place for the vocabulary");
    TPK_TRY(read_source(source, isolation, &file));
    const tpk_status status = file.words
                                  ? tpk_vocabulary_new((tpk_names){file.words, file.word_count}, vocabulary)
                                  : TPK_FAIL(TPK_ERROR_NOT_FOUND, "%s holds no vocabulary", path);
    tpk_arena_clear(&file.memory);
    return status;
}
