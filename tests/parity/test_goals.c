/* Compares losses, metrics and their weights with Keras's evaluate and train_on_batch. goals.py has the
 * cases. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "python.h"
#include "records.h"

enum { MOST_OUTPUTS = 2, MOST_WEIGHTS = 8 };

static const char *const cases[] = {"binary", "labels", "classes", "masked_steps", "heads", "unjudged"};
static const struct {
    const char *name;
    int keras;
} our_files[] = {{"for_keras2.h5", 2}, {"for_keras3.h5", 3}, {"for_keras3.keras", 3}};

static char *root;

typedef struct {
    path_text folder;
    tpk_model *model;
    tpk_npy *files[2 * MOST_OUTPUTS + MOST_WEIGHTS + 2];
    int file_count;
    tpk_array x, y[MOST_OUTPUTS], sample_weight[MOST_OUTPUTS];
    tpk_data data;
} scene;

/* Views STEM0.npy and those after it. With `one_step` it drops their first dimension. */
static size_t read_arrays(scene *self, const char *stem, bool one_step, tpk_array *arrays, size_t most) {
    for (size_t count = 0;; count++) {
        char name[64];
        snprintf(name, sizeof name, "%s%zu.npy", stem, count);
        const path_text path = join_path(self->folder.text, name);
        if (count == most || access(path.text, F_OK) != 0)
            return count;
        assert_ok(tpk_npy_load(path.text, &self->files[self->file_count]));
        tpk_array *array = &arrays[count];
        *array = *tpk_npy_array(self->files[self->file_count++]);
        if (one_step)
            memmove(array->shape.dims, array->shape.dims + 1, (size_t)--array->shape.rank * sizeof(int64_t));
    }
}

/* The cases of Keras 2, and then those of Keras 3. */
static void open_scene(scene *self, size_t number, int64_t cores) {
    const int keras = number < TPK_COUNT(cases) ? 2 : 3;
    char name[64];
    snprintf(name, sizeof name, "%s.keras%d", cases[number % TPK_COUNT(cases)], keras);
    *self = (scene){.folder = join_path(root, name), .data = *TPK_DATA(.x = &self->x, .y = self->y)};
    assert_keras_succeeded(self->folder.text);
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load(join_path(self->folder.text, keras == 2 ? "model.h5" : "model.keras").text, NULL,
                             &self->model));
    assert_string_equal(warnings, "");
    COMPILE(self->model, cores, .amend = true, .precision = TPK_PRECISION_F32);
    read_arrays(self, "x", true, &self->x, 1);
    self->data.y_count = read_arrays(self, "y", true, self->y, MOST_OUTPUTS);
    self->data.sample_weight_count =
        read_arrays(self, "sample_weight", true, self->sample_weight, MOST_OUTPUTS);
    self->data.sample_weight = self->data.sample_weight_count ? self->sample_weight : NULL;
    tpk_array by_class;
    if (read_arrays(self, "class_weight", false, &by_class, 1))
        self->data.class_weight = (tpk_numbers){by_class.data, (size_t)by_class.shape.dims[0]};
}

static void close_scene(scene *self) {
    for (int i = 0; i < self->file_count; i++)
        tpk_npy_free(self->files[i]);
    tpk_model_free(self->model);
}

/* Keras 3 reports no loss for an output that alone has one, so we may have that name more. Frees the logs. */
static void compare_logs(tpk_logs *logs, const char *folder, const char *file) {
    note theirs = read_note(folder, file);
    size_t count = 0;
    char *rest = NULL;
    for (const char *name = strtok_r(theirs.text, " \n", &rest); name;
         name = strtok_r(NULL, " \n", &rest), count++) {
        const double expected = strtod(rest, &rest), got = tpk_logs_get(logs, name);
        if (!(fabs(got - expected) <= 1e-5 * fabs(expected)))
            fail_test("%s/%s: %s is %.9g, and %.9g in Keras; we have %s", folder, file, name, got, expected,
                      log_names(logs).text);
    }
    assert_in_range(tpk_logs_count(logs), count, count + (strstr(folder, "unjudged") != NULL));
    tpk_logs_free(logs);
}

static tpk_logs *evaluate(scene *self, int64_t batch_size) {
    tpk_logs *logs = NULL;
    assert_ok(
        tpk_model_evaluate(self->model, &self->data, TPK_OPTS(evaluate, .batch_size = batch_size), &logs));
    return logs;
}

/* Keras took all the rows as one batch. */
TEST(evaluate_agrees_at_any_batch_size_and_on_any_cores) {
    for (size_t i = 0; i < 4 * TPK_COUNT(cases); i++) {
        scene one;
        open_scene(&one, i / 2, i % 2 ? 8 : 0);
        compare_logs(evaluate(&one, 64), one.folder.text, "evaluated");
        compare_logs(evaluate(&one, 8), one.folder.text, "evaluated");
        close_scene(&one);
    }
}

static void compare_change(const scene *after, const scene *before, size_t index, const tpk_array *theirs) {
    const int64_t count = weight_size(after->model, index);
    float *changes = allocate(2 * count, sizeof *changes);
    for (int64_t i = 0; i < count; i++) {
        changes[i] = weight_values(after->model, index)[i] - weight_values(before->model, index)[i];
        changes[count + i] = ((const float *)theirs->data)[i] - weight_values(before->model, index)[i];
    }
    assert_near(relative_error(changes, changes + count, count), 0, 1e-3);
    free(changes);
}

TEST(train_on_batch_agrees) {
    for (size_t i = 0; i < 4 * TPK_COUNT(cases); i++) {
        scene one, before;
        tpk_logs *logs = NULL;
        tpk_array weights[MOST_WEIGHTS];
        open_scene(&one, i / 2, i % 2 ? 8 : 0);
        open_scene(&before, i / 2, 0);
        assert_ok(tpk_model_train_on_batch(one.model, &one.data, &logs));
        compare_logs(logs, one.folder.text, "trained");
        const size_t count = read_arrays(&one, "weight", false, weights, MOST_WEIGHTS);
        assert_int_equal(count, tpk_model_weight_count(one.model));
        for (size_t j = 0; j < count; j++)
            compare_change(&one, &before, j, &weights[j]);
        close_scene(&one);
        close_scene(&before);
    }
}

static bool run_both_versions(const char *action) {
    char argument[8];
    snprintf(argument, sizeof argument, "%s", action);
    char *const extra[] = {argument, NULL};
    const pid_t second = start_script("goals.py", root, 2, extra),
                third = start_script("goals.py", root, 3, extra);
    const bool first_succeeded = finish_script(second);
    return finish_script(third) && first_succeeded;
}

TEST(keras_reports_the_same_from_our_files) {
    scene one;
    for (size_t i = 0; i < 2 * TPK_COUNT(cases); i++) {
        open_scene(&one, i, 0);
        for (size_t j = 0; j < TPK_COUNT(our_files); j++)
            assert_ok(tpk_model_save(one.model, join_path(one.folder.text, our_files[j].name).text,
                                     TPK_OPTS(save, .keras = our_files[j].keras)));
        close_scene(&one);
    }
    assert_true(run_both_versions("load"));
    for (size_t i = 0; i < 2 * TPK_COUNT(cases); i++) {
        open_scene(&one, i, 0);
        for (size_t j = 0; j < TPK_COUNT(our_files); j++) {
            char name[64];
            snprintf(name, sizeof name, "%s.loaded", our_files[j].name);
            const path_text loaded = join_path(one.folder.text, name);
            assert_keras_succeeded(loaded.text);
            compare_logs(evaluate(&one, 64), loaded.text, "evaluated");
        }
        close_scene(&one);
    }
}

static int ask_keras(void **state) {
    (void)state;
    root = make_folder();
    return run_both_versions("save") ? 0 : -1;
}

static int remove_answers(void **state) {
    (void)state;
    remove_folder(root);
    return 0;
}

int main(void) {
    if (!has_python())
        return skip_all_without_python();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(evaluate_agrees_at_any_batch_size_and_on_any_cores),
        cmocka_unit_test(train_on_batch_agrees),
        cmocka_unit_test(keras_reports_the_same_from_our_files),
    };
    return cmocka_run_group_tests(tests, ask_keras, remove_answers);
}
