/* tpukeras predict and tpukeras evaluate, on the texts of a CSV file. */
#include <stdlib.h>
#include <string.h>

#include "class_report.h"
#include "command.h"
#include "text_table.h"

typedef struct {
    text_table table;
    tpk_array *probabilities;
    tpk_csv_writer *writer;
} classification;

/* A model that has no names for its classes, as none of Keras's has, numbers them from 0. */
static outcome name_classes(tpk_model *model) {
    if (tpk_model_class_names(model).count > 0)
        return SUCCEEDED;
    const tpk_shape shape = tpk_node_shape(tpk_model_outputs(model).items[0]);
    const size_t count = shape.dims[shape.rank - 1] < 2 ? 2 : (size_t)shape.dims[shape.rank - 1];
    char(*numbers)[24] = calloc(count, sizeof *numbers);
    const char **names = calloc(count, sizeof *names);
    for (size_t i = 0; numbers && names && i < count; i++) {
        snprintf(numbers[i], sizeof numbers[i], "%zu", i);
        names[i] = numbers[i];
    }
    const outcome result = numbers && names
                               ? check(tpk_model_set_class_names(model, (tpk_names){names, count}))
                               : FAIL("out of memory");
    free(numbers);
    free(names);
    return result;
}

static outcome classify(session *self, classification *work) {
    const arguments *given = &self->given;
    TRY(open_model(self, RESTORE_SETTINGS | APPLY_FLAGS | EXPECT_WEIGHTS));
    if (!tpk_model_vectorizer(self->model))
        return FAIL("%s has no vectorizer, so it cannot take text; give it arrays with --x",
                    given->operands[0]);
    TRY(name_classes(self->model));
    const bool has_labels = has_flag(given, FLAG_LABEL_COLUMN);
    TRY(read_text_table(given, has_labels ? tpk_model_class_names(self->model) : (tpk_names){NULL, 0},
                        &work->table));
    const tpk_status status = tpk_model_classify(
        self->model, texts_of(&work->table, 0, work->table.count),
        TPK_OPTS(classify, .batch_size = batch_size(self), .from_logits = has_flag(given, FLAG_FROM_LOGITS)),
        &work->probabilities);
    const outcome result = check(status);
    if (status == TPK_ERROR_STATE)
        report("note", "a model that gives logits needs --from-logits");
    return result;
}

/* The writer keeps its first error until it finishes. */
static outcome write_predictions(const session *self, classification *work) {
    const tpk_names names = tpk_model_class_names(self->model);
    const float *probabilities = work->probabilities->data;
    tpk_csv_writer *writer = work->writer;
    tpk_csv_write_text(writer, "row");
    tpk_csv_write_text(writer, "label");
    tpk_csv_write_text(writer, "score");
    tpk_csv_end_row(writer);
    for (size_t row = 0; row < work->table.count; row++) {
        const size_t class = likeliest_class(work->probabilities, row);
        tpk_csv_write_number(writer, (double)row + 1);
        tpk_csv_write_text(writer, names.items[class]);
        tpk_csv_write_number(writer, probabilities[row * names.count + class]);
        tpk_csv_end_row(writer);
    }
    return check(tpk_csv_writer_finish(writer));
}

static outcome predict(session *self, classification *work) {
    const char *path = flag_text(&self->given, FLAG_OUT);
    TRY(check(tpk_csv_writer_new(path, TPK_OPTS(csv_writer, .stream = path ? NULL : stdout), &work->writer)));
    TRY(classify(self, work));
    return write_predictions(self, work);
}

static outcome evaluate(session *self, classification *work) {
    TRY(classify(self, work));
    return print_class_report(work->probabilities, work->table.classes, class_names_of(&work->table),
                              has_flag(&self->given, FLAG_JSON));
}

static outcome run(session *self) {
    classification work = {0};
    const outcome result = (has_flag(&self->given, FLAG_LABEL_COLUMN) ? evaluate : predict)(self, &work);
    tpk_csv_writer_free(work.writer);
    tpk_array_free(work.probabilities);
    free_text_table(&work.table);
    return result;
}

const command predict_text_command = {
    .name = "predict",
    .purpose = "Classify the texts of a CSV file",
    .details = "It writes CSV, on stdout or to --out: each row's number from 1, its likeliest\n"
               "label, and that label's probability.\n",
    .under_mpirun = ON_RANKS_WITH_CORES,
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_CSV) | BIT(FLAG_TEXT_COLUMN),
              .optional = TABLE_FLAGS | BIT(FLAG_OUT) | BIT(FLAG_FROM_LOGITS) | BIT(FLAG_PJRT)},
    .run = run,
};

const command evaluate_text_command = {
    .name = "evaluate",
    .purpose = "Print accuracy, AUC and a confusion matrix for the texts of a CSV file",
    .details = "",
    .under_mpirun = ON_RANKS_WITH_CORES,
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_CSV) | BIT(FLAG_TEXT_COLUMN) | BIT(FLAG_LABEL_COLUMN),
              .optional = TABLE_FLAGS | BIT(FLAG_JSON) | BIT(FLAG_FROM_LOGITS) | BIT(FLAG_PJRT)},
    .run = run,
};
