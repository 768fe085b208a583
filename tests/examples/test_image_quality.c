/* The quality that unet and transfer reach, and transfer on a user's own folders. An argument is a pattern
 * for the tests to run. */
#include <libgen.h>
#include <sys/stat.h>

#include "examples/examples.h"
#include "support/image_files.h"
#include "support/pretrained.h"
#include "tpukeras/tpukeras.h"

/* A third of the default's steps keeps the run short. */
TEST(unet_reaches_an_iou_of_90_percent_in_mixed_bf16) {
    char *folder = make_folder();
    const child_result run = RUN_PROGRAM(NULL, UNET, "--steps", "100", "--precision", "mixed_bf16",
                                         "--output", join_path(folder, "unet.png").text);
    assert_reaches(&run, "mask IoU", 0.9);
    remove_folder(folder);
}

TEST(transfer_reaches_85_percent) {
    require_resnet18();
    require_flowers();
    const child_result run = RUN_PROGRAM(NULL, TRANSFER);
    assert_reaches(&run, "cross-validated accuracy", 0.85);
    assert_contains(run.output, "class 4, tulips: 60 photographs", "Fold 5, of 60 photographs");
}

static void assert_classifies(tpk_model *model, const char *path, int label) {
    static uint8_t pixels[224 * 224 * 3];
    tpk_image *image = NULL;
    assert_ok(tpk_image_load(path, TPK_OPTS(image_decode, .channels = 3), &image));
    assert_ok(tpk_image_resize(tpk_image_array(image),
                               TPK_OPTS(image_resize, .height = 224, .width = 224, .interpolation = "bicubic",
                                        .crop_to_aspect_ratio = true, .dtype = TPK_UINT8),
                               pixels, sizeof pixels));
    tpk_image_free(image);
    float scores[2];
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(pixels, TPK_UINT8, 1, 224, 224, 3)), NULL,
                                &(tpk_buffer){scores, 2}, 1));
    assert_true(scores[label] > 0.6F);
}

TEST(transfer_saves_a_model_of_ones_own_photographs) {
    path_text weights = require_resnet18();
    char *folder = make_folder();
    const path_text colour = join_path(folder, "colour"), grey = join_path(folder, "grey"),
                    saved = join_path(folder, "a.keras");
    assert_int_equal(mkdir(colour.text, 0700) | mkdir(grey.text, 0700), 0);
    const path_text first = write_image_file(colour.text, "rgb.png"),
                    second = write_image_file(grey.text, "grey.png");
    write_image_file(colour.text, "rgba.png");
    write_image_file(grey.text, "grey16.png");
    write_text(grey.text, "broken.jpg", "\xff\xd8\xff");
    const child_result run = RUN_PROGRAM(NULL, TRANSFER, "--photos", folder, "--backbone",
                                         dirname(weights.text), "--folds", "2", "--output", saved.text);
    final_figure(&run, "cross-validated accuracy");
    assert_contains(run.errors, "broken.jpg is damaged at byte 3");
    assert_contains(run.output, "class 1, grey: 2 photographs");
    tpk_model *model = NULL;
    assert_ok(tpk_model_load(saved.text, NULL, &model));
    assert_classifies(model, first.text, 0);
    assert_classifies(model, second.text, 1);
    tpk_model_free(model);
    remove_folder(folder);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unet_reaches_an_iou_of_90_percent_in_mixed_bf16),
        cmocka_unit_test(transfer_reaches_85_percent),
        cmocka_unit_test(transfer_saves_a_model_of_ones_own_photographs),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
