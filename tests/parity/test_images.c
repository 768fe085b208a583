/* Decoding, saving and resizing images, against TensorFlow. Each result goes into a .npy file whose name says
 * how it was made, and images.py makes it again. */
#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "python.h"
#include "support/image_files.h"
#include "tpukeras/image.h"
#include "tpukeras/npy.h"

static void decode_every_way(const char *folder, const char *name) {
    const path_text path = write_image_file(folder, name);
    for (int way = 0; way < 4 * 5; way++) {
        const int channels = way / 4, bits = way % 2 ? 16 : 8;
        const char *dct = way / 2 % 2 ? "integer_accurate" : "integer_fast";
        tpk_image *image = NULL;
        assert_ok(tpk_image_load(
            path.text, TPK_OPTS(image_decode, .channels = channels, .bits = bits, .dct_method = dct),
            &image));
        char record[128];
        snprintf(record, sizeof record, "decode %s %d %d %s.npy", name, channels, bits, dct);
        assert_ok(tpk_npy_save(join_path(folder, record).text, tpk_image_array(image)));
        tpk_image_free(image);
    }
}

enum { KERAS_METHODS = 6 }; /* Keras's resize, which alone can crop, has only the first few. */

static void resize_every_way(const char *folder, const char *name, const tpk_array *image, int height,
                             int width) {
    static const char *const methods[] = {"nearest",  "bilinear", "bicubic",  "area",
                                          "lanczos3", "lanczos5", "gaussian", "mitchellcubic"};
    const int64_t channels = image->shape.dims[2], count = channels * height * width;
    float *out = allocate(count, sizeof *out);
    for (size_t way = 0; way < 3 * TPK_COUNT(methods); way++) {
        if (way % 3 == 2 && way / 3 >= KERAS_METHODS)
            continue;
        const bool antialias = way % 3 == 1, crop = way % 3 == 2;
        assert_ok(tpk_image_resize(image,
                                   TPK_OPTS(image_resize, .height = height, .width = width,
                                            .interpolation = methods[way / 3], .antialias = antialias,
                                            .crop_to_aspect_ratio = crop),
                                   out, (size_t)count * sizeof *out));
        char record[128];
        snprintf(record, sizeof record, "resize %s %d %d %s %d %d.npy", name, height, width, methods[way / 3],
                 antialias, crop);
        assert_ok(tpk_npy_save(join_path(folder, record).text,
                               &TPK_ARRAY(out, TPK_FLOAT32, height, width, channels)));
    }
    free(out);
}

static void resize_noise(const char *folder) {
    static const struct {
        int height, width, channels, new_height, new_width;
    } cases[] = {{37, 51, 3, 64, 96}, {37, 51, 3, 37, 51}, {48, 36, 1, 16, 18}, {7, 9, 6, 21, 18},
                 {1, 2, 4, 5, 1},     {500, 9, 2, 224, 4}, {5, 333, 3, 3, 512}, {3, 4000, 1, 2, 299}};
    uint64_t seed = 7;
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        const int64_t count = (int64_t)cases[i].height * cases[i].width * cases[i].channels;
        void *values = allocate(count, sizeof(float));
        if (i % 2)
            for (int64_t j = 0; j < count; j++)
                ((float *)values)[j] = 255 * next_float(&seed);
        else
            next_bytes(&seed, values, (size_t)count);
        const tpk_array image = TPK_ARRAY(values, i % 2 ? TPK_FLOAT32 : TPK_UINT8, cases[i].height,
                                          cases[i].width, cases[i].channels);
        char name[32];
        snprintf(name, sizeof name, "noise%zu.npy", i);
        assert_ok(tpk_npy_save(join_path(folder, name).text, &image));
        resize_every_way(folder, name, &image, cases[i].new_height, cases[i].new_width);
        free(values);
    }
}

static void save_every_way(const char *folder) {
    static const char *const names[] = {"saved1.png", "saved2.png", "saved3.png",
                                        "saved4.png", "saved1.jpg", "saved3.JPEG"};
    enum { SIDE = 120 };
    static float values[SIDE * SIDE * 4];
    uint64_t seed = 3;
    for (size_t i = 0; i < TPK_COUNT(values); i++)
        values[i] = 128 + 150 * next_float(&seed);
    for (size_t i = 0; i < TPK_COUNT(names); i++) {
        const tpk_array image = TPK_ARRAY(values, TPK_FLOAT32, SIDE, SIDE - 1, names[i][5] - '0');
        assert_ok(tpk_image_save(join_path(folder, names[i]).text, &image, NULL));
        char record[64];
        snprintf(record, sizeof record, "save %s.npy", names[i]);
        assert_ok(tpk_npy_save(join_path(folder, record).text, &image));
    }
}

TEST(tensorflow_gives_the_same_pixels) {
    char *folder = make_folder();
    for (size_t kind = 0; image_file_name(kind); kind++)
        decode_every_way(folder, image_file_name(kind));
    resize_noise(folder);
    save_every_way(folder);
    if (!finish_script(start_script("images.py", folder, 3, NULL)))
        fail_test("the files are kept in %s", folder);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(tensorflow_gives_the_same_pixels)};
    return has_python() ? cmocka_run_group_tests(tests, NULL, NULL) : skip_all_without_python();
}
