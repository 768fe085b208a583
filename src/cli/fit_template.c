/* tpukeras fit --template: from a CSV file of labelled texts to a saved classifier. docs/text.md gives the
 * recipe. */
#include <stdlib.h>
#include <string.h>

#include "class_report.h"
#include "command.h"
#include "destination.h"
#include "fitting.h"
#include "held_out.h"
#include "saving.h"

enum { MAX_TOKENS = 20000, SHORTEST = 64, LONGEST = 512, FEATURES = 32, UNITS = 32 };

/* A small file holds out a larger share, and still takes enough steps between two validations to learn from.
 */
enum { SMALL_FILE = 2000, LEAST_HELD_OUT = 10, LEAST_STEPS = 20, LEAST_DECAY_STEPS = 300 };
enum { PATIENCE_STEPS = 100, MAX_EPOCHS = 30 };

static const double LEARNING_RATE = 0.008, DECAY_RATE = 3, LOSS_SHARE = 0.1, LEAST_GAIN = 0.005;

typedef struct {
    table_part rows;
    tpk_array *ids;
    float *weights;
    tpk_array classes, weight_array;
    tpk_data data;
} encoded_part;

typedef struct {
    text_table table;
    encoded_part training, held;
    tpk_vectorizer *vectorizer;
    int64_t batch, pass_steps, epoch_steps;
    tpk_callback *callbacks[2];
    tpk_array *probabilities;
} template_run;

static int64_t steps_for(int64_t count, int64_t each) {
    return (count + each - 1) / each;
}

static outcome check_classes(const text_table *table) {
    if (table->class_count == 1)
        return FAIL("every row of %s has the label \"%.80s\"; there must be two classes or more", table->path,
                    table->names[0]);
    if (table->class_count > LEAST_HELD_OUT && 2 * table->class_count > table->count)
        return FAIL("%s has %zu different labels in %zu rows; is --label-column the column of classes?",
                    table->path, table->class_count, table->count);
    for (size_t i = 0; i < table->class_count; i++)
        for (size_t j = 0; j < i; j++)
            if (strcasecmp(table->names[i], table->names[j]) == 0)
                report("warning", "the labels \"%s\" and \"%s\" differ only in case, and are two classes",
                       table->names[j], table->names[i]);
    return SUCCEEDED;
}

static void split_rows(const session *self, template_run *work) {
    const arguments *given = &self->given;
    const text_table *table = &work->table;
    const bool is_given = has_flag(given, FLAG_VALIDATION_SPLIT);
    const double share = is_given                    ? given->of[FLAG_VALIDATION_SPLIT].real
                         : table->count < SMALL_FILE ? 0.2
                                                     : 0.1;
    const table_part *training = &work->training.rows, *held = &work->held.rows;
    hold_out(&work->table, share, is_given ? 1 : LEAST_HELD_OUT, seed_of(self), &work->training.rows,
             &work->held.rows);
    if (held->count == 0 && share > 0)
        report("warning",
               "%zu rows are too few to hold any out, so nothing shows how the model does on new texts",
               table->count);
    for (size_t i = 0; held->count > 0 && i < table->class_count; i++)
        if (held->by_class[i] == 0)
            report("warning", "only one row has the label \"%s\", so none is held out", table->names[i]);
    printf("%zu classes; training on %zu rows, and holding out %zu\n", table->class_count, training->count,
           held->count);
}

/* Room for the longest text, within bounds. */
static int64_t choose_length(tpk_names texts) {
    static const char spaces[] = " \t\n\v\f\r";
    int64_t length = SHORTEST;
    for (size_t i = 0; i < texts.count && length < LONGEST; i++) {
        int64_t words = 0;
        for (const char *at = texts.items[i] + strspn(texts.items[i], spaces); *at;
             at += strspn(at, spaces), words++)
            at += strcspn(at, spaces);
        while (length < words && length < LONGEST)
            length *= 2;
    }
    return length;
}

/* Each class weighs the same in all, in validation too, so that a rare one counts in both the loss and the
 * stop. */
static outcome encode(const template_run *work, encoded_part *part) {
    const table_part *rows = &part->rows;
    const int32_t *classes = work->table.classes + rows->first;
    TRY(check(tpk_vectorizer_encode(work->vectorizer, texts_of(&work->table, rows->first, rows->count),
                                    &part->ids)));
    part->weights = calloc(rows->count + 1, sizeof *part->weights);
    if (!part->weights)
        return FAIL("out of memory");
    size_t present = 0;
    for (size_t i = 0; i < work->table.class_count; i++)
        present += rows->by_class[i] > 0;
    for (size_t row = 0; row < rows->count; row++)
        part->weights[row] = (float)rows->count / (float)(present * rows->by_class[classes[row]]);
    part->classes = TPK_ARRAY(classes, TPK_INT32, (int64_t)rows->count);
    part->weight_array = TPK_ARRAY(part->weights, TPK_FLOAT32, (int64_t)rows->count);
    part->data = *TPK_DATA(.x = part->ids, .y = &part->classes, .sample_weight = &part->weight_array);
    return SUCCEEDED;
}

/* The vocabulary is the training rows' alone, so the held-out ones meet unknown words as new texts will. */
static outcome prepare_rows(template_run *work) {
    const tpk_names texts = texts_of(&work->table, 0, work->training.rows.count);
    TRY(check(tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .max_tokens = MAX_TOKENS,
                                                  .output_sequence_length = choose_length(texts)),
                                         &work->vectorizer)));
    if (tpk_vectorizer_adapt(work->vectorizer, texts) != TPK_OK)
        return FAIL("%s: %s", work->table.path, tpk_last_error());
    TRY(encode(work, &work->training));
    return encode(work, &work->held);
}

/* The maximum over the steps, unlike the last state, trains from the first steps on long texts. Unlike the
 * mean, it is finite in Keras for an empty one. */
static outcome make_model(session *self, const template_run *work) {
    const bool is_binary = work->table.class_count == 2;
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = seed_of(self)));
    tpk_node *ids = tpk_input(g, TPK_OPTS(input, .name = "tokens",
                                          .shape = TPK_SHAPE(tpk_vectorizer_width(work->vectorizer)),
                                          .dtype = TPK_INT32));
    tpk_node *x = tpk_embedding(
        g, ids,
        TPK_OPTS(embedding, .input_dim = (int64_t)tpk_vectorizer_vocabulary(work->vectorizer).count,
                 .output_dim = FEATURES, .mask_zero = true));
    x = tpk_lstm(g, x, TPK_OPTS(lstm, .units = UNITS, .return_sequences = true));
    x = tpk_global_max_pooling_1d(g, x, NULL);
    x = tpk_dense(g, x,
                  TPK_OPTS(dense, .units = is_binary ? 1 : (int64_t)work->table.class_count,
                           .activation = is_binary ? "sigmoid" : "softmax"));
    const tpk_status status = tpk_model_new(g,
                                            TPK_OPTS(model, .name = "text_lstm", .inputs = TPK_NODES(ids),
                                                     .outputs = TPK_NODES(x), .sequential = true),
                                            &self->model);
    tpk_graph_free(g);
    TRY(check(status));
    TRY(check(tpk_model_set_vectorizer(self->model, work->vectorizer)));
    return check(tpk_model_set_class_names(self->model, class_names_of(&work->table)));
}

static void plan_steps(const session *self, template_run *work) {
    const int64_t cores = has_flag(&self->given, FLAG_CORES) ? (int64_t)self->given.of[FLAG_CORES].whole : 1;
    const int64_t usual_batch = work->table.count < SMALL_FILE ? 32 : 64;
    work->batch = batch_size(self) ? batch_size(self) : steps_for(usual_batch, cores) * cores;
    work->pass_steps = steps_for((int64_t)work->training.rows.count, work->batch);
    work->epoch_steps = work->pass_steps < LEAST_STEPS ? LEAST_STEPS : work->pass_steps;
}

/* Under the rows' weights, accuracy is the mean of each class's recall. */
static outcome compile(session *self, const template_run *work) {
    const tpk_schedule_options *schedule =
        TPK_OPTS(schedule, .name = "inverse_time_decay", .decay_rate = TPK_SET(DECAY_RATE),
                 .decay_steps = work->pass_steps < LEAST_DECAY_STEPS ? LEAST_DECAY_STEPS : work->pass_steps);
    const tpk_compile_options options = {
        .struct_size = sizeof options,
        .optimizer = TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(LEARNING_RATE),
                              .schedule = schedule),
        .loss = work->table.class_count == 2 ? "binary_crossentropy" : "sparse_categorical_crossentropy",
        .metric_options = TPK_MEASURES(
            TPK_OPTS(metric, .name = "accuracy", .label = "balanced_accuracy", .weighted = true)),
    };
    TRY(check(tpk_model_compile(self->model, &options)));
    return apply_flags(self);
}

/* On a small file a model grows sure of itself before it grows right, so the loss alone would favour an epoch
 * that has learnt nothing. Accuracy alone would favour the first that is right, however unsure. */
static tpk_status add_score(tpk_fit_event *event) {
    const double accuracy = tpk_logs_get(event->logs, "val_balanced_accuracy");
    return tpk_logs_set(event->logs, "val_score",
                        accuracy - LOSS_SHARE * tpk_logs_get(event->logs, "val_loss"));
}

static outcome train(session *self, template_run *work) {
    const arguments *given = &self->given;
    const bool validates = work->held.rows.count > 0;
    const int64_t patience = steps_for(PATIENCE_STEPS, work->epoch_steps);
    TRY(check(
        tpk_callback_new(TPK_OPTS(callback, .on_epoch_end = add_score, .log_names = TPK_NAMES("val_score")),
                         &work->callbacks[0])));
    TRY(check(tpk_early_stopping_new(TPK_OPTS(early_stopping, .monitor = "val_score", .mode = "max",
                                              .patience = patience, .min_delta = LEAST_GAIN,
                                              .restore_best_weights = true, .verbose = true),
                                     &work->callbacks[1])));
    const tpk_fit_options options = {
        .struct_size = sizeof options,
        .batch_size = work->batch,
        .epochs = has_flag(given, FLAG_EPOCHS) ? (int64_t)given->of[FLAG_EPOCHS].whole
                  : validates                  ? MAX_EPOCHS
                                               : patience + 1,
        .steps_per_epoch = work->epoch_steps == work->pass_steps ? 0 : work->epoch_steps,
        .validation_data = validates ? &work->held.data : NULL,
        .callbacks = {work->callbacks, validates ? 2 : 0},
        .verbose = 1,
    };
    return fit_with_flags(self, &work->training.data, &options);
}

static outcome print_report(session *self, template_run *work) {
    const table_part *rows = work->held.rows.count > 0 ? &work->held.rows : &work->training.rows;
    TRY(check(tpk_model_classify(self->model, texts_of(&work->table, rows->first, rows->count), NULL,
                                 &work->probabilities)));
    printf("\nOn the %zu rows %s:\n", rows->count,
           rows == &work->held.rows ? "that were held out" : "that it was trained on, which flatters it");
    return print_class_report(work->probabilities, work->table.classes + rows->first,
                              class_names_of(&work->table), false);
}

static outcome fit_template(session *self, template_run *work) {
    const arguments *given = &self->given;
    const char *path = flag_text(given, FLAG_OUT);
    if (has_flag(given, FLAG_WEIGHTS))
        return MISUSE("--template makes a new model, and takes no --weights");
    if (ends_with(path, ".weights.h5"))
        return MISUSE("%s would hold neither the vocabulary nor the classes; end it with .keras", path);
    TRY(check_fitting_flags(self));
    TRY(check_model_destination(self, path));
    TRY(read_text_table(given, (tpk_names){NULL, 0}, &work->table));
    TRY(check_classes(&work->table));
    split_rows(self, work);
    TRY(prepare_rows(work));
    TRY(make_model(self, work));
    plan_steps(self, work);
    TRY(compile(self, work));
    TRY(rehearse_save(self, path));
    TRY(train(self, work));
    TRY(save_model(self, path));
    return print_report(self, work);
}

static outcome run(session *self) {
    template_run work = {0};
    const outcome result = fit_template(self, &work);
    tpk_array_free(work.training.ids);
    tpk_array_free(work.held.ids);
    tpk_array_free(work.probabilities);
    free(work.training.weights);
    free(work.held.weights);
    tpk_callback_free(work.callbacks[0]);
    tpk_callback_free(work.callbacks[1]);
    tpk_vectorizer_free(work.vectorizer);
    free_text_table(&work.table);
    return result;
}

const command fit_template_command = {
    .name = "fit",
    .purpose = "Train a new classifier on the texts of a CSV file",
    .details = "It learns a vocabulary, holds out rows of each class at random, stops when they\n"
               "no longer improve or after --epochs (30), and reports on them. --out ends with\n"
               ".keras or .h5, and holds the vocabulary and the labels too.\n",
    .under_mpirun = ON_ALL_RANKS,
    .out_is_model = true,
    .rules = {.required = BIT(FLAG_TEMPLATE) | BIT(FLAG_CSV) | BIT(FLAG_TEXT_COLUMN) |
                          BIT(FLAG_LABEL_COLUMN) | BIT(FLAG_OUT),
              .optional = FITTING_FLAGS | TABLE_FLAGS | BIT(FLAG_KERAS) | BIT(FLAG_NO_OPTIMIZER) |
                          BIT(FLAG_LEARNING_RATE) | BIT(FLAG_EPOCHS) | BIT(FLAG_SEED) |
                          BIT(FLAG_VALIDATION_SPLIT) | BIT(FLAG_PJRT)},
    .run = run,
};
