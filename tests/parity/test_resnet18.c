/* The pretrained ResNet-18 of the examples, on real photographs. resnet18.py checks the logits. */
#include <glob.h>
#include <stdlib.h>

#include "../../examples/resnet18.h"
#include "python.h"
#include "support/pretrained.h"

enum { PHOTOS = 5, PHOTO_BYTES = RESNET18_SIDE * RESNET18_SIDE * 3 };

/* Evenly spaced, which gives one of each kind of flower. */
static void read_photos(uint8_t *pixels) {
    glob_t found;
    assert_int_equal(glob(join_path(require_flowers().text, "*/*.jpg").text, 0, NULL, &found), 0);
    for (size_t i = 0; i < PHOTOS; i++) {
        tpk_image *image = NULL;
        assert_ok(tpk_image_load(found.gl_pathv[i * found.gl_pathc / PHOTOS], NULL, &image));
        assert_ok(tpk_image_resize(tpk_image_array(image),
                                   TPK_OPTS(image_resize, .height = RESNET18_SIDE, .width = RESNET18_SIDE,
                                            .crop_to_aspect_ratio = true, .dtype = TPK_UINT8),
                                   pixels + i * PHOTO_BYTES, PHOTO_BYTES));
        tpk_image_free(image);
    }
    globfree(&found);
}

static tpk_model *load_network(const char *path) {
    tpk_graph *g = tpk_graph_new(NULL);
    tpk_node *pixels = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(RESNET18_SIDE, RESNET18_SIDE, 3)));
    tpk_node *logits = resnet18(g, resnet18_normalize(g, pixels));
    tpk_model *model = NULL;
    assert_ok(
        tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(pixels), .outputs = TPK_NODES(logits)), &model));
    tpk_graph_free(g);
    tpk_safetensors *weights = NULL;
    assert_ok(tpk_safetensors_load(path, &weights));
    assert_ok(resnet18_load(model, weights));
    tpk_safetensors_free(weights);
    return model;
}

TEST(the_logits_are_those_of_the_published_network) {
    static uint8_t pixels[PHOTOS * PHOTO_BYTES];
    static float logits[PHOTOS * RESNET18_CLASSES];
    path_text weights = require_resnet18();
    read_photos(pixels);
    tpk_model *model = load_network(weights.text);
    assert_int_equal(tpk_model_count_trainable_params(model), 11689512); /* As torchvision publishes. */
    const tpk_array x = TPK_ARRAY(pixels, TPK_UINT8, PHOTOS, RESNET18_SIDE, RESNET18_SIDE, 3);
    assert_ok(tpk_model_predict(model, TPK_DATA(.x = &x), NULL,
                                &(tpk_buffer){logits, sizeof logits / sizeof *logits}, 1));
    tpk_model_free(model);
    char *folder = make_folder();
    assert_ok(tpk_npy_save(join_path(folder, "pixels.npy").text, &x));
    assert_ok(tpk_npy_save(join_path(folder, "logits.npy").text,
                           &TPK_ARRAY(logits, TPK_FLOAT32, PHOTOS, RESNET18_CLASSES)));
    assert_true(finish_script(start_script("resnet18.py", folder, 3, (char *[]){weights.text, NULL})));
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_logits_are_those_of_the_published_network)};
    return has_python() ? cmocka_run_group_tests(tests, NULL, NULL) : skip_all_without_python();
}
