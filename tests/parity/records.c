/* Running our model on a folder's batches, and comparing the results with a record of Keras's. */
#include "records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

static const double PREDICTION_TOLERANCE = 1e-4; /* Absolute. */
static const double GRADIENT_TOLERANCE = 1e-4;   /* Of each tensor's norm. */
static const double LOSS_TOLERANCE = 1e-4;       /* Of each step's loss. */
/* Of the norm of each tensor's change over all the steps, which is coarser than a gradient because each step
 * is rounded to the weight's precision. The losses alone would barely show a fault in rare words' rows. */
static const double CHANGE_TOLERANCE = 1e-3;

/* Predictions that hardly differ from row to row would agree whatever the model did with its input. */
static const float LEAST_SPREAD = 0.1F;

enum { MAX_ARRAYS = 512 };

typedef struct {
    size_t count;
    tpk_npy **files;
    tpk_array *items;
} arrays;

static arrays read_arrays(const char *folder, const char *record, const char *stem) {
    arrays list = {0, allocate(MAX_ARRAYS, sizeof(tpk_npy *)), allocate(MAX_ARRAYS, sizeof(tpk_array))};
    for (; list.count < MAX_ARRAYS; list.count++) {
        char name[256];
        snprintf(name, sizeof name, "%s/%s%zu.npy", record, stem, list.count);
        const path_text path = join_path(folder, name);
        if (access(path.text, F_OK) != 0)
            break;
        assert_ok(tpk_npy_load(path.text, &list.files[list.count]));
        list.items[list.count] = *tpk_npy_array(list.files[list.count]);
    }
    return list;
}

static void free_arrays(arrays list) {
    for (size_t i = 0; i < list.count; i++)
        tpk_npy_free(list.files[i]);
    free(list.files);
    free(list.items);
}

/* Every array of a batch has four bytes a value. */
static arrays read_step(const char *folder, const char *stem, int step) {
    const arrays list = read_arrays(folder, ".", stem);
    for (tpk_array *array = list.items; array < list.items + list.count; array++) {
        assert_true(step < array->shape.dims[0]);
        array->shape.rank--;
        memmove(array->shape.dims, array->shape.dims + 1, (size_t)array->shape.rank * sizeof(int64_t));
        array->data = (const char *)array->data + 4 * tpk_shape_elements(&array->shape) * step;
    }
    return list;
}

note read_note(const char *folder, const char *name) {
    note read = {""};
    FILE *file = fopen(join_path(folder, name).text, "r");
    if (file) {
        read.text[fread(read.text, 1, sizeof read.text - 1, file)] = '\0';
        fclose(file);
    }
    return read;
}

bool has_file(const char *folder, const char *name) {
    return access(join_path(folder, name).text, F_OK) == 0;
}

void assert_keras_succeeded(const char *folder) {
    const note failure = read_note(folder, "failure");
    if (*failure.text)
        fail_test("Keras failed:\n%s", failure.text);
}

tpk_status train_on_step(tpk_model *model, const char *folder, int step, double *loss) {
    const arrays x = read_step(folder, "x", step), y = read_step(folder, "y", step);
    const arrays weights = read_step(folder, "sample_weight", step);
    tpk_logs *logs = NULL;
    const tpk_status status =
        tpk_model_train_on_batch(model,
                                 TPK_DATA(.x = x.items, .x_count = x.count, .y = y.items, .y_count = y.count,
                                          .sample_weight = weights.count ? weights.items : NULL),
                                 &logs);
    if (loss)
        *loss = tpk_logs_get(logs, "loss");
    tpk_logs_free(logs);
    free_arrays(x);
    free_arrays(y);
    free_arrays(weights);
    return status;
}

/* Gives the larger of `worst` and `error`. */
static double check_error(double worst, double error, double tolerance, const char *what) {
    if (!(error <= tolerance))
        fail_test("%s is off from Keras's by %.3g, and may be by %g", what, error, tolerance);
    return fmax(worst, error);
}

static arrays read_weights(tpk_model *model, const char *folder, const char *record) {
    const arrays theirs = read_arrays(folder, record, "weight");
    assert_int_equal(theirs.count, tpk_model_weight_count(model));
    for (size_t i = 0; i < theirs.count; i++) {
        tpk_array ours;
        assert_ok(tpk_model_get_weight(model, i, &ours));
        if (!tpk_shape_equal(&ours.shape, &theirs.items[i].shape))
            fail_test("%s does not have the shape of Keras's weight %zu", tpk_model_weight_name(model, i), i);
    }
    return theirs;
}

static float spread_over_rows(const tpk_array *array) {
    const float *values = array->data;
    const int64_t count = tpk_shape_elements(&array->shape), width = count / array->shape.dims[0];
    float spread = 0;
    for (int64_t i = width; i < count; i++)
        spread = fmaxf(spread, fabsf(values[i] - values[i % width]));
    return spread;
}

static double largest_error(tpk_model *model, arrays x, arrays theirs, int64_t batch_size) {
    tpk_buffer *ours = allocate((int64_t)theirs.count, sizeof *ours);
    for (size_t i = 0; i < theirs.count; i++) {
        const int64_t count = tpk_shape_elements(&theirs.items[i].shape);
        ours[i] = (tpk_buffer){allocate(count, sizeof(float)), (size_t)count};
    }
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = x.items, .x_count = x.count),
                                TPK_OPTS(predict, .batch_size = batch_size), ours, theirs.count));
    double worst = 0;
    for (size_t i = 0; i < theirs.count; i++) {
        const float *expected = theirs.items[i].data;
        assert_true(spread_over_rows(&theirs.items[i]) > LEAST_SPREAD);
        for (size_t j = 0; j < ours[i].capacity; j++)
            worst = check_error(worst, fabs((double)ours[i].data[j] - (double)expected[j]),
                                PREDICTION_TOLERANCE, "an output");
        free(ours[i].data);
    }
    free(ours);
    return worst;
}

void compare_predictions(tpk_model *model, const char *folder, const char *record) {
    assert_ok(tpk_model_reset_states(model));
    const arrays weights = read_weights(model, folder, record);
    for (size_t i = 0; i < weights.count; i++)
        if (memcmp(weight_values(model, i), weights.items[i].data,
                   (size_t)weight_size(model, i) * sizeof(float)) != 0)
            fail_test("%s is not Keras's weight %zu", tpk_model_weight_name(model, i), i);
    free_arrays(weights);
    compare_outputs(model, folder, record);
}

void compare_outputs(tpk_model *model, const char *folder, const char *record) {
    const arrays x = read_step(folder, "x", 0), theirs = read_arrays(folder, record, "output");
    assert_true(x.count > 0 && theirs.count > 0);
    /* A single row has a path of its own. */
    const double whole = largest_error(model, x, theirs, x.items[0].shape.dims[0]);
    const double single = has_file(folder, "static_batch") ? 0 : largest_error(model, x, theirs, 1);
    print_message("largest error: %.2g in an output\n", fmax(whole, single));
    free_arrays(x);
    free_arrays(theirs);
}

/* All the weights, end to end. */
static float *copy_weights(tpk_model *model) {
    float *copy = allocate(tpk_model_count_params(model), sizeof *copy), *end = copy;
    for (size_t i = 0; i < tpk_model_weight_count(model); end += weight_size(model, i++))
        memcpy(end, weight_values(model, i), (size_t)weight_size(model, i) * sizeof *copy);
    return copy;
}

/* An attention key's bias shifts all of a query's scores alike. So its gradient is only the rounding of terms
 * as large as those of its kernel, the weight before it, and is measured against that one's change. */
static bool is_only_rounding(const tpk_model *model, size_t index) {
    return strstr(tpk_model_weight_name(model, index), "/key/bias") != NULL;
}

/* The largest error in a weight's change from `old`, which must be none where Keras's is none. With a `rate`
 * the record has gradients, and the change is that of one step of SGD. */
static double compare_changes(tpk_model *model, const float *old, arrays record, float rate) {
    double worst = 0, last_norm = 0;
    bool has_changed = false;
    for (size_t index = 0; index < record.count; old += weight_size(model, index++)) {
        const int64_t count = weight_size(model, index);
        const float *new = weight_values(model, index), *recorded = record.items[index].data;
        float *ours = allocate(count, sizeof *ours), *theirs = allocate(count, sizeof *theirs);
        double squares = 0, squared_errors = 0;
        for (int64_t i = 0; i < count; i++) {
            ours[i] = new[i] - old[i];
            theirs[i] = rate > 0 ? -rate * recorded[i] : recorded[i] - old[i];
            has_changed |= theirs[i] != 0;
            squares += pow((double)theirs[i], 2);
            squared_errors += pow((double)(ours[i] - theirs[i]), 2);
        }
        const double error = is_only_rounding(model, index) && last_norm > 0
                                 ? sqrt(squared_errors) / last_norm
                                 : relative_error(ours, theirs, count);
        last_norm = sqrt(squares);
        free(ours);
        free(theirs);
        worst = check_error(worst, error, rate > 0 ? GRADIENT_TOLERANCE : CHANGE_TOLERANCE,
                            tpk_model_weight_name(model, index));
    }
    assert_true(has_changed);
    return worst;
}

void compare_training(tpk_model *model, const char *folder, const char *record, int first_step, int steps) {
    assert_ok(tpk_model_reset_states(model));
    const arrays losses = read_arrays(folder, record, "loss"), weights = read_weights(model, folder, record);
    assert_true(losses.count == 1 && losses.items[0].shape.dims[0] == steps);
    float *old = copy_weights(model);
    double worst = 0;
    for (int step = 0; step < steps; step++) {
        double loss = 0;
        assert_ok(train_on_step(model, folder, first_step + step, &loss));
        worst = check_error(worst, fabs(loss / (double)((const float *)losses.items[0].data)[step] - 1),
                            LOSS_TOLERANCE, step == 0 ? "the first loss" : "a later loss");
    }
    print_message("largest error: %.2g in a loss, %.2g in a weight's change\n", worst,
                  compare_changes(model, old, weights, 0));
    free(old);
    free_arrays(losses);
    free_arrays(weights);
}

/* A step of SGD at a huge power of two leaves the gradient in the weight, with none of its digits lost. */
void compare_gradients(tpk_model *model, const char *folder, const char *record, const char *loss,
                       int64_t cores) {
    const double rate = 0x1p60;
    const arrays gradients = read_weights(model, folder, record);
    float *old = copy_weights(model);
    COMPILE(model, cores, .optimizer = SGD(rate), .loss = loss, .precision = TPK_PRECISION_F32);
    assert_ok(train_on_step(model, folder, 0, NULL));
    print_message("largest error: %.2g in a gradient\n", compare_changes(model, old, gradients, (float)rate));
    free(old);
    free_arrays(gradients);
}
