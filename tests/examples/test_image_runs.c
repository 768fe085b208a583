/* unet for a step, and what unet and transfer refuse. */
#include <string.h>

#include "examples/examples.h"
#include "tpukeras/image.h"

TEST(unet_times_its_sections_and_draws_its_picture) {
    char *folder = make_folder_without_data();
    const path_text path = join_path(folder, "unet.png");
    const child_result run = RUN_PROGRAM(NULL, UNET, "--steps", "1", "--batch", "8", "--skips", "add",
                                         "--precision", "mixed_bf16", "--output", path.text);
    final_figure(&run, "mask IoU");
    /* The outputs' kernels start at zero, so every pixel has a probability of a half. */
    assert_contains(run.output, "/device:TPU:7 ", "mask_loss: 0.693", "  data ", "  forward and backward ",
                    "  all-reduce ", "  update ");
    tpk_image *picture = NULL;
    assert_ok(tpk_image_load(path.text, NULL, &picture));
    assert_int_equal(tpk_image_array(picture)->shape.dims[0], 504);
    assert_int_equal(tpk_image_array(picture)->shape.dims[1], 804);
    tpk_image_free(picture);
    remove_folder(folder);
}

TEST(mistakes_are_named_before_any_training) {
    char *folder = make_folder_without_data();
    write_text(folder, "model.safetensors", "version https://git-lfs.github.com/spec/v1");
    const struct {
        const char *program, *flag, *value, *reason;
        int status;
    } mistakes[] = {
        {UNET, "--skips", "both", "concat or add", 2},
        {UNET, "--batch", "12", "does not divide among 8 cores", 2},
        {UNET, "--output", "unet.gif", "must end with .png", 2},
        {UNET, "--output", "absent/unet.png", "cannot write", 1},
        {TRANSFER, "--stages", "6", "from 1 to 5", 2},
        {TRANSFER, "--fetch", NULL, "TPUKERAS_OFFLINE forbids", 1},
        {TRANSFER, "--backbone", "owner/model", "needs its sha256", 1},
        {TRANSFER, "--backbone", folder, "Git LFS pointer", 1},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const child_result run = RUN_PROGRAM(NULL, mistakes[i].program, mistakes[i].flag, mistakes[i].value);
        assert_int_equal(run.status, mistakes[i].status);
        assert_contains(run.errors, mistakes[i].reason);
        assert_null(strstr(run.output, "Training"));
    }
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unet_times_its_sections_and_draws_its_picture),
        cmocka_unit_test(mistakes_are_named_before_any_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
