/* test_models [LINE|FILE...]: exchanges each model of models/ with Keras 2 and Keras 3, in every format. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "python.h"
#include "records.h"

/* As in keras_saves.py. */
enum { STEPS = 3, ROWS = 20, CORES = 8, STATIC_CORES = 4 };
static const double RESTART_RATE = 0.125;

static const sentiment_sizes C_SIZES = {.words = 30, .steps = 6, .features = 9, .units = 12};

typedef struct {
    const char *name;
    const char *model, *weights; /* Loaded in turn; the second may be NULL. */
    int keras;
    bool has_state; /* The optimizer's. */
    bool is_usual;  /* Every line goes through it. */
} format;

static const format their_formats[] = {
    {"h5", "model.h5", NULL, 2, true, true},
    {"saved_model", "saved_model", NULL, 2, true, false},
    {"weights_h5", "blank.h5", "weights.h5", 2, false, false},
    {"json", "model.json", "weights.h5", 2, false, false},
    {"keras", "model.keras", NULL, 3, true, true},
    {"h5", "model.h5", NULL, 3, true, true},
    {"weights_h5", "blank.keras", "model.weights.h5", 3, true, false},
    {"json", "model.json", "model.weights.h5", 3, false, false},
};

/* Here `has_state` is whether Keras can use it. */
static const format our_formats[] = {
    {"keras2_h5", "for_keras2.h5", NULL, 2, true, true},
    {"keras3_h5", "for_keras3.h5", NULL, 3, false, false},
    {"keras", "for_keras3.keras", NULL, 3, true, true},
    {"weights_h5", NULL, "for_keras3.weights.h5", 3, true, false},
};

enum {
    THEIR_FORMATS = sizeof their_formats / sizeof *their_formats,
    OUR_FORMATS = sizeof our_formats / sizeof *our_formats,
    BUILT_IN_C = 0 /* In place of a version of Keras. */
};

typedef struct {
    char name[384];
    path_text folder;
    int origin; /* The Keras that made the model. */
    const format *format;
} exchange;

static void compile_for_restart(tpk_model *model, int64_t cores) {
    COMPILE(model, cores, .amend = true, .optimizer = SGD(RESTART_RATE), .loss = "mse",
            .precision = TPK_PRECISION_F32);
}

static tpk_model *load(const char *folder, const format *from) {
    assert_keras_succeeded(folder);
    tpk_model *model = NULL;
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load(join_path(folder, from->model).text, TPK_OPTS(load, .seed = 1), &model));
    if (from->weights)
        assert_ok(tpk_model_load_weights(model, join_path(folder, from->weights).text, NULL));
    assert_string_equal(warnings, "");
    return model;
}

static const char *training_record(const char *folder, bool continues, int64_t cores) {
    if (cores > 1 && has_file(folder, "continued.sharded"))
        return continues ? "continued.sharded" : "restarted.sharded";
    return continues ? "continued" : "restarted";
}

static void we_load_theirs(void **state) {
    const exchange *test = *state;
    const char *folder = test->folder.text;
    const note unsupported = read_note(folder, "unsupported");
    if (*unsupported.text) {
        assert_keras_succeeded(folder);
        assert_fails(tpk_model_load(join_path(folder, test->format->model).text, NULL, &(tpk_model *){NULL}),
                     TPK_ERROR_UNSUPPORTED, unsupported.text);
        return;
    }
    const note needs_amending = read_note(folder, "needs_amending");
    const note untrainable = read_note(folder, "untrainable");
    const bool continues = test->format->has_state && !*needs_amending.text;
    const int64_t most_cores = has_file(folder, "static_batch") ? STATIC_CORES : CORES;
    for (int64_t cores = 1; cores <= most_cores; cores += most_cores - 1) {
        tpk_model *model = load(folder, test->format);
        if (cores == 1)
            compare_predictions(model, folder, "saved");
        if (*needs_amending.text && test->format->has_state)
            assert_fails(train_on_step(model, folder, 0, NULL), TPK_ERROR_STATE, needs_amending.text);
        if (continues)
            COMPILE(model, cores, .amend = true, .precision = TPK_PRECISION_F32);
        else
            compile_for_restart(model, cores);
        if (*untrainable.text)
            assert_fails(train_on_step(model, folder, 0, NULL), TPK_ERROR_UNSUPPORTED, untrainable.text);
        else
            compare_training(model, folder, training_record(folder, continues, cores), 0, STEPS);
        tpk_model_free(model);
    }
}

static void write_batches_for_c_model(const char *folder) {
    assert_int_equal(mkdir(folder, 0700), 0);
    labelled_rows reviews = make_reviews(C_SIZES, 2 * STEPS * ROWS);
    assert_ok(tpk_npy_save(join_path(folder, "x0.npy").text,
                           &TPK_ARRAY(reviews.ids, TPK_INT32, 2 * STEPS, ROWS, C_SIZES.steps)));
    assert_ok(tpk_npy_save(join_path(folder, "y0.npy").text,
                           &TPK_ARRAY(reviews.labels, TPK_FLOAT32, 2 * STEPS, ROWS, 1)));
    free_reviews(&reviews);
}

static tpk_model *build_in_c(void) {
    tpk_model *model = sentiment_model(C_SIZES, 0, 1);
    scramble_weights(model);
    COMPILE(model, 0, .loss = "binary_crossentropy", .metrics = TPK_NAMES("acc"),
            .optimizer =
                TPK_OPTS(optimizer, .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01)));
    return model;
}

/* The model that we hand to Keras, with weights and a state of our own making. Each call gives the same bits.
 */
static tpk_model *train_ours(const exchange *test) {
    const char *folder = test->folder.text;
    const format whole = {.model = test->origin == 2 ? "model.h5" : "model.keras"};
    tpk_model *model = test->origin == BUILT_IN_C ? build_in_c() : load(folder, &whole);
    if (*read_note(folder, "needs_amending").text)
        compile_for_restart(model, 0);
    for (int step = 0; step < STEPS && !*read_note(folder, "untrainable").text; step++)
        assert_ok(train_on_step(model, folder, step, NULL));
    return model;
}

static const char *file_of(const format *target) {
    return target->model ? target->model : target->weights;
}

/* Empty if we may save the model for that Keras. */
static note refusal_of(const exchange *test) {
    const bool is_keras3_h5 = test->format->model && strcmp(test->format->model, "for_keras3.h5") == 0;
    if (is_keras3_h5 && has_file(test->folder.text, "several_axes"))
        return (note){"several axes"};
    return test->format->keras == test->origin ? (note){""}
                                               : read_note(test->folder.text, "other_keras_refusal");
}

static void we_save(void **state) {
    const exchange *test = *state;
    const note refusal = refusal_of(test);
    tpk_model *model = train_ours(test);
    const tpk_status status = tpk_model_save(model, join_path(test->folder.text, file_of(test->format)).text,
                                             TPK_OPTS(save, .keras = test->format->keras));
    if (*refusal.text)
        assert_fails(status, TPK_ERROR_UNSUPPORTED, refusal.text);
    else
        assert_ok(status);
    tpk_model_free(model);
}

static void keras_loads_ours(void **state) {
    const exchange *test = *state;
    const char *folder = test->folder.text;
    char loaded[64], resumed[64];
    snprintf(loaded, sizeof loaded, "%s.loaded", file_of(test->format));
    snprintf(resumed, sizeof resumed, "%s.resumed", file_of(test->format));
    assert_keras_succeeded(join_path(folder, loaded).text);
    tpk_model *model = train_ours(test);
    compare_predictions(model, folder, loaded);
    const bool trains_alike = test->format->keras == test->origin || !has_file(folder, "own_keras_only");
    if (test->format->has_state && trains_alike && !*read_note(folder, "untrainable").text)
        compare_training(model, folder, resumed, STEPS, STEPS);
    tpk_model_free(model);
}

static bool is_of_its_origin(const exchange *test) {
    return test->format->keras == test->origin;
}

static bool is_loaded(const exchange *test) {
    return !*read_note(test->folder.text, "unsupported").text;
}

/* A file of weights alone says nothing of what is computed, so it is never refused. */
static bool is_saved_or_refused(const exchange *test) {
    return is_loaded(test) && (test->format->model || !*refusal_of(test).text);
}

static bool is_saved(const exchange *test) {
    return is_loaded(test) && !*refusal_of(test).text;
}

typedef struct {
    const char *name;
    CMUnitTestFunction run;
    const format *formats;
    int format_count;
    bool (*applies)(const exchange *test);
} stage;

static int is_model_folder(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/* Runs a test for each model and format, and counts the failures. */
static int run_stage(const char *root, stage step) {
    struct dirent **entries = NULL;
    const int models = scandir(root, &entries, is_model_folder, alphasort);
    exchange *exchanges = allocate((int64_t)models * step.format_count, sizeof *exchanges);
    struct CMUnitTest *tests = allocate((int64_t)models * step.format_count, sizeof *tests);
    size_t count = 0;
    for (int i = 0; i < models; i++) {
        const char *name = entries[i]->d_name, *ending = strstr(name, ".keras");
        for (const format *kind = step.formats; kind < step.formats + step.format_count; kind++) {
            exchange *test = &exchanges[count];
            *test = (exchange){.folder = join_path(root, name),
                               .origin = ending ? ending[strlen(".keras")] - '0' : BUILT_IN_C,
                               .format = kind};
            snprintf(test->name, sizeof test->name, "%s/%s/%s", name, step.name, kind->name);
            if (step.applies(test) &&
                (kind->is_usual || !ending || has_file(test->folder.text, "every_format")))
                tests[count++] =
                    (struct CMUnitTest){.name = test->name, .test_func = step.run, .initial_state = test};
        }
        free(entries[i]);
    }
    /* The macro around this function takes only an array of fixed size. */
    const int failures = count > 0 ? _cmocka_run_group_tests(step.name, tests, count, NULL, NULL) : 1;
    if (count == 0)
        print_error("models/ has no such line or file\n");
    free(tests);
    free(exchanges);
    free(entries);
    return failures;
}

/* The two versions run side by side. Counts the failures. */
static int run_in_each_keras(const char *script, const char *root, char *const *lines) {
    const pid_t keras2 = start_script(script, root, 2, lines), keras3 = start_script(script, root, 3, lines);
    const int failures = !finish_script(keras2);
    return failures + !finish_script(keras3);
}

int main(int argument_count, char **arguments) {
    (void)argument_count;
    if (!has_python())
        return skip_all_without_python();
    char *root = make_folder();
    int failures = run_in_each_keras("keras_saves.py", root, arguments + 1);
    failures +=
        run_stage(root, (stage){"we_load", we_load_theirs, their_formats, THEIR_FORMATS, is_of_its_origin});
    write_batches_for_c_model(join_path(root, "built_in_c").text);
    failures += run_stage(root, (stage){"we_save", we_save, our_formats, OUR_FORMATS, is_saved_or_refused});
    failures += run_in_each_keras("keras_loads.py", root, NULL);
    failures += run_stage(root, (stage){"keras_loads", keras_loads_ours, our_formats, OUR_FORMATS, is_saved});
    if (failures > 0) {
        print_error("The files are kept in %s\n", root);
        free(root);
    } else {
        remove_folder(root);
    }
    return failures > 0;
}
