/* Compares each model of cases.c with Keras 2: files both ways, predictions, gradients and training. */
#include <math.h>
#include <stdlib.h>

#include "batch.h"
#include "models.h"
#include "reference.h"

static const double PREDICTION_TOLERANCE = 1e-4; /* Absolute. */
static const double GRADIENT_TOLERANCE = 1e-4;   /* Of each tensor's norm. */
static const double LOSS_TOLERANCE = 1e-4;       /* Of each step's loss. */
/* Of the norm of each tensor's change over all the steps, which is coarser than a gradient because each step
 * is rounded to the weight's precision. The losses alone would barely show a fault in rare words' rows. */
static const double CHANGE_TOLERANCE = 1e-3;

/* Predictions that hardly differ from row to row would agree whatever the model did with its input. */
static const float LEAST_SPREAD = 0.1F;

static char *folder;

typedef struct {
    char name[128];
    const parity_case *spec;
    const char *file; /* Whose weights it starts from. */
    int64_t cores;
    const optimizer_row *optimizer;
} comparison;

static tpk_model *load_model(const comparison *test, tpk_shape output_shapes[MAX_ENDS]) {
    tpk_model *model = build_model(test->spec, output_shapes);
    assert_ok(tpk_model_load_weights(model, case_file(folder, test->spec, test->file).text, NULL));
    return model;
}

/* The weights that ours.h5 was saved from, so that a fault shared by our writer and reader cannot cancel. */
static tpk_model *starting_model(const comparison *test, tpk_shape output_shapes[MAX_ENDS]) {
    tpk_model *model = build_model(test->spec, output_shapes);
    perturb_weights(model);
    return model;
}

/* Gives the larger of `worst` and `error`. */
static double check_error(double worst, double error, double tolerance, const char *what) {
    if (!(error <= tolerance))
        fail_test("%s is off from Keras's by %.3g, and may be by %g", what, error, tolerance);
    return fmax(worst, error);
}

static float spread_over_rows(const float *values, int64_t rows, int64_t width) {
    float spread = 0;
    for (int64_t i = width; i < rows * width; i++)
        spread = fmaxf(spread, fabsf(values[i] - values[i % width]));
    return spread;
}

static void predictions_agree(void **state) {
    const comparison *test = *state;
    const parity_case *spec = test->spec;
    tpk_shape shapes[MAX_ENDS];
    tpk_model *model = test->file ? load_model(test, shapes) : starting_model(test, shapes);
    batch *rows = make_batch(spec, shapes, 0);
    const size_t outputs = rows->data.y_count;
    tpk_buffer ours[MAX_ENDS];
    for (size_t i = 0; i < outputs; i++) {
        const int64_t count = count_values(&rows->y[i].shape);
        ours[i] = (tpk_buffer){allocate(count, sizeof(float)), (size_t)count};
    }
    double worst = 0;
    const int64_t batch_sizes[] = {spec->rows, 1}; /* A single row has a path of its own. */
    for (size_t size = 0; size < sizeof batch_sizes / sizeof *batch_sizes; size++) {
        assert_ok(tpk_model_predict(model, &rows->data, TPK_OPTS(predict, .batch_size = batch_sizes[size]),
                                    ours, outputs));
        for (size_t i = 0; i < outputs; i++) {
            const int64_t count = (int64_t)ours[i].capacity;
            float *theirs =
                read_answer(folder, spec, count, "%s.output_%zu", test->file ? test->file : "ours.h5", i);
            assert_true(spread_over_rows(theirs, spec->rows, count / spec->rows) > LEAST_SPREAD);
            for (int64_t j = 0; j < count; j++) {
                worst = check_error(worst, fabs((double)ours[i].data[j] - (double)theirs[j]),
                                    PREDICTION_TOLERANCE, spec->outputs[i]);
                ours[i].data[j] = NAN;
            }
            free(theirs);
        }
    }
    print_message("largest error: %.2g\n", worst);
    for (size_t i = 0; i < outputs; i++)
        free(ours[i].data);
    free_batch(rows);
    tpk_model_free(model);
}

/* Gives the largest error of a tensor's (after - before) * scale. Keras's answers are that already if there
 * is no optimizer, and otherwise its weights. */
static double compare_changes(const comparison *test, tpk_model *after, float scale, double tolerance) {
    tpk_model *before = starting_model(test, NULL);
    double worst = 0;
    for (size_t index = 0; index < tpk_model_weight_count(after); index++) {
        const char *name = tpk_model_weight_name(after, index);
        const tpk_array start = view_weight(before, index);
        const float *old = start.data, *new = view_weight(after, index).data;
        const int64_t count = count_values(&start.shape);
        float *ours = allocate(count, sizeof *ours);
        float *theirs = read_answer(folder, test->spec, count, "%s/%zu/%s",
                                    test->optimizer ? test->optimizer->name : "gradient", index, name);
        bool has_changed = false;
        for (int64_t i = 0; i < count; i++) {
            ours[i] = (new[i] - old[i]) * scale;
            theirs[i] -= test->optimizer ? old[i] : 0;
            has_changed |= theirs[i] != 0;
        }
        assert_true(has_changed);
        worst = check_error(worst, relative_error(ours, theirs, count), tolerance, name);
        free(ours);
        free(theirs);
    }
    tpk_model_free(before);
    return worst;
}

/* A step of SGD at a huge power of two leaves the gradient in the weight, with none of its digits lost. */
static void gradients_agree(void **state) {
    const comparison *test = *state;
    const double rate = 0x1p60;
    tpk_shape shapes[MAX_ENDS];
    tpk_model *model = starting_model(test, shapes);
    compile_model(model, test->spec, TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(rate)),
                  test->cores);
    batch *rows = make_batch(test->spec, shapes, 0);
    assert_ok(tpk_model_train_on_batch(model, &rows->data, NULL));
    print_message("largest error: %.2g\n",
                  compare_changes(test, model, (float)(-1 / rate), GRADIENT_TOLERANCE));
    free_batch(rows);
    tpk_model_free(model);
}

static void training_agrees(void **state) {
    const comparison *test = *state;
    tpk_shape shapes[MAX_ENDS];
    tpk_model *model = starting_model(test, shapes);
    compile_model(model, test->spec, &test->optimizer->options, test->cores);
    float *losses = read_answer(folder, test->spec, STEPS, "%s/losses", test->optimizer->name);
    double worst = 0;
    for (int step = 0; step < STEPS; step++) {
        batch *rows = make_batch(test->spec, shapes, step);
        tpk_logs *logs = NULL;
        assert_ok(tpk_model_train_on_batch(model, &rows->data, &logs));
        char what[32];
        snprintf(what, sizeof what, "the loss of step %d", step + 1);
        worst = check_error(worst, fabs(tpk_logs_get(logs, "loss") / (double)losses[step] - 1),
                            LOSS_TOLERANCE, what);
        tpk_logs_free(logs);
        free_batch(rows);
    }
    print_message("largest error: %.2g in a loss, %.2g in a weight's change\n", worst,
                  compare_changes(test, model, 1, CHANGE_TOLERANCE));
    free(losses);
    tpk_model_free(model);
}

static const struct {
    const char *name;
    CMUnitTestFunction run;
    const char *file;
    int64_t cores;
} checks[] = {
    {"keras_loads_our_weights", predictions_agree, NULL, 1},
    {"we_load_its_weights", predictions_agree, "theirs.h5", 1},
    {"we_load_its_whole_model", predictions_agree, "their_model.h5", 1},
    {"gradients_on_1_core", gradients_agree, NULL, 1},
    {"gradients_on_8_cores", gradients_agree, NULL, 8},
};
enum { CHECKS = sizeof checks / sizeof *checks };

static struct CMUnitTest make_test(comparison *test, const char *name, CMUnitTestFunction run) {
    snprintf(test->name, sizeof test->name, "%s/%s", test->spec->name, name);
    return (struct CMUnitTest){.name = test->name, .test_func = run, .initial_state = test};
}

static int set_up(void **state) {
    (void)state;
    folder = make_folder();
    ask_keras(getenv("TPUKERAS_PYTHON"), folder);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    remove_folder(folder);
    return 0;
}

TEST(models_agree_with_keras) {
    skip_without("TPUKERAS_PYTHON to name a Python that has tensorflow and tf_keras");
}

int main(void) {
    const char *python = getenv("TPUKERAS_PYTHON");
    if (!python || !*python) {
        const struct CMUnitTest skipped[] = {cmocka_unit_test(models_agree_with_keras)};
        return cmocka_run_group_tests(skipped, NULL, NULL);
    }
    const int64_t capacity = (int64_t)case_count * (CHECKS + MAX_OPTIMIZERS);
    comparison *comparisons = allocate(capacity, sizeof *comparisons);
    struct CMUnitTest *tests = allocate(capacity, sizeof *tests);
    size_t count = 0;
    for (const parity_case *spec = cases; spec < cases + case_count; spec++) {
        for (size_t i = 0; i < CHECKS; i++, count++) {
            comparisons[count] = (comparison){.spec = spec, .file = checks[i].file, .cores = checks[i].cores};
            tests[count] = make_test(&comparisons[count], checks[i].name, checks[i].run);
        }
        for (size_t i = 0; spec->optimizers[i]; i++, count++) {
            comparisons[count] = (comparison){.spec = spec, .cores = 8, .optimizer = spec->optimizers[i]};
            tests[count] = make_test(&comparisons[count], spec->optimizers[i]->name, training_agrees);
        }
    }
    /* The macro around this function takes only an array of fixed size. */
    const int failures = _cmocka_run_group_tests("keras", tests, count, set_up, tear_down);
    free(tests);
    free(comparisons);
    return failures != 0;
}
