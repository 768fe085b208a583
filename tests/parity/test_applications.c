/* Whole image models predict as in Keras: its own applications, and files as Keras 1, Theano and TensorFlow 1
 * left them. applications.py makes them. */
#include <string.h>

#include "python.h"
#include "records.h"

static char *root;

static int make_files(void **state) {
    (void)state;
    root = make_folder();
    const pid_t keras2 = start_script("applications.py", root, 2, NULL);
    const bool succeeded = finish_script(start_script("applications.py", root, 3, NULL));
    return finish_script(keras2) && succeeded ? 0 : -1;
}

static int remove_files(void **state) {
    (void)state;
    remove_folder(root);
    return 0;
}

static void predicts_as_keras_does(void **state) {
    const char *name = *state;
    const path_text folder = join_path(root, name);
    assert_keras_succeeded(folder.text);
    tpk_model *model = NULL;
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load(join_path(folder.text, strstr(name, "keras2") ? "model.h5" : "model.keras").text,
                             TPK_OPTS(load, .isolation = TPK_ISOLATED), &model));
    const note expected = read_note(folder.text, "warning");
    assert_contains(warnings, expected.text);
    assert_true(*expected.text || !*warnings);
    compare_outputs(model, folder.text, "saved");
    if (strcmp(name, "tf1.keras2") == 0)
        assert_fails(tpk_model_save(model, join_path(root, "new.h5").text, NULL), TPK_ERROR_UNSUPPORTED,
                     "tf1_bilinear");
    tpk_model_free(model);
}

int main(void) {
    static char names[][32] = {"ResNet50.keras2",
                               "ResNet50.keras3",
                               "MobileNetV2.keras2",
                               "MobileNetV2.keras3",
                               "EfficientNetB0.keras2",
                               "EfficientNetB0.keras3",
                               "th.keras2",
                               "tf.keras2",
                               "theano.keras2",
                               "tf1.keras2",
                               "adapted.keras2",
                               "constants.keras2",
                               "constants.keras3"};
    struct CMUnitTest tests[sizeof names / sizeof *names];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        tests[i] = (struct CMUnitTest){
            .name = names[i], .test_func = predicts_as_keras_does, .initial_state = names[i]};
    return has_python() ? cmocka_run_group_tests(tests, make_files, remove_files) : skip_all_without_python();
}
