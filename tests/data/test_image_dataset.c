/* A folder of images as a dataset: which files it takes, its split, its random changes and its errors.
 * parity/datasets compares its pixels and labels with Keras's. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "support/mock_bucket.h"
#include "support/pipelines.h"
#include "tpukeras/image.h"
#include "tpukeras/image_dataset.h"

/* In Keras's order. Image i is the grey row 10 i, 10 i + 1, 10 i + 2. */
static const char *const FILES[] = {"a/1.png",         "a/Z.PNG",   "a/z.png",
                                    "a/deep/er/0.png", "a b/2.png", "cat/3.png"};

#define ROWS(...)                                                                     \
    TPK_OPTS(image_dataset, .color_mode = "grayscale", .image_size = TPK_SHAPE(1, 3), \
             .batch_size = TPK_SET(0), __VA_ARGS__)

static void write_image(const char *top, const char *name, int first) {
    path_text path = join_path(top, name);
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path.text, 0700);
        *slash = '/';
    }
    assert_ok(tpk_image_save(path.text,
                             &TPK_ARRAY(((int32_t[]){first, first + 1, first + 2}), TPK_INT32, 1, 3, 1),
                             TPK_OPTS(image_save, .format = "png")));
}

typedef struct {
    char *folder;
    path_text top;
} photos;

static int write_photos(void **state) {
    static photos made;
    made.folder = make_folder();
    made.top = join_path(made.folder, "photos [1]*\\/");
    for (size_t i = 0; i < TPK_COUNT(FILES); i++)
        write_image(made.top.text, FILES[i], 10 * (int)i);
    const char *const others[] = {"top.png", "a/._1.png", "a/notes.txt", ".cache/4.png"};
    for (size_t i = 0; i < TPK_COUNT(others); i++)
        write_image(made.top.text, others[i], 200);
    *state = &made;
    return mkdir(join_path(made.top.text, "bare").text, 0700);
}

static int remove_photos(void **state) {
    remove_folder(((photos *)*state)->folder);
    return 0;
}

static items_text read_folder(void **state, const tpk_image_dataset_options *options, int64_t round) {
    tpk_dataset *dataset = tpk_image_dataset_from_directory(((photos *)*state)->top.text, options);
    const items_text out = read_dataset(dataset, TPK_OPTS(iterator, .round = round), 99);
    tpk_dataset_free(dataset);
    return out;
}

static void classes_are_the_folders_and_hidden_files_are_left_out(void **state) {
    tpk_dataset *dataset = tpk_image_dataset_from_directory(
        ((photos *)*state)->top.text, TPK_OPTS(image_dataset, .shuffle = TPK_SET(false), .dtype = TPK_UINT8));
    const tpk_names classes = tpk_dataset_class_names(dataset), paths = tpk_dataset_file_paths(dataset);
    assert_int_equal(classes.count, 4);
    assert_string_equal(classes.items[2], "bare");
    assert_int_equal(paths.count, TPK_COUNT(FILES));
    for (size_t i = 0; i < paths.count; i++)
        assert_contains(paths.items[i], FILES[i]);
    tpk_iterator *iterator = NULL;
    const tpk_item *batch = NULL;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    assert_ok(tpk_iterator_next(iterator, &batch));
    assert_int_equal(tpk_item_arrays(batch)[0].dtype, TPK_UINT8);
    assert_memory_equal(tpk_item_arrays(batch)[0].shape.dims, ((int64_t[]){6, 256, 256, 3}),
                        4 * sizeof(int64_t));
    assert_memory_equal(tpk_item_arrays(batch)[1].data, ((int32_t[]){0, 0, 0, 0, 1, 3}), 6 * sizeof(int32_t));
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    assert_contains(read_folder(state, ROWS(.label_mode = "none", .shuffle = TPK_SET(false)), 0).text,
                    "200,201,202 0,1,2 ");
}

static void the_subsets_part_the_files_and_only_training_is_reshuffled(void **state) {
    const tpk_image_dataset_options *training =
                                        ROWS(.validation_split = 0.4, .subset = "training", .seed = 3),
                                    *validation =
                                        ROWS(.validation_split = 0.4, .subset = "validation", .seed = 3);
    const items_text held_out = read_folder(state, validation, 0);
    assert_string_equal(held_out.text, read_folder(state, validation, 1).text);
    assert_string_not_equal(held_out.text, "40,41,42 50,51,52 ");
    assert_string_not_equal(read_folder(state, training, 0).text, read_folder(state, training, 1).text);
    int count = 0;
    for (int i = 0; i < (int)TPK_COUNT(FILES); i++) {
        char row[32];
        snprintf(row, sizeof row, "%d,%d,", 10 * i, 10 * i + 1);
        count += strstr(held_out.text, row) != NULL;
        assert_true(!strstr(held_out.text, row) != !strstr(read_folder(state, training, i).text, row));
    }
    assert_int_equal(count, 2);
}

static void each_round_has_its_own_flips_and_crops(void **state) {
    const char *const ways[] = {"50,51 ", "51,52 ", "51,50 ", "52,51 "};
    const tpk_image_dataset_options *options =
        ROWS(.class_names = TPK_NAMES("cat"), .random_flip = "horizontal", .random_crop = TPK_SHAPE(1, 2));
    int counts[4] = {0};
    for (int round = 0; round < 40; round++)
        for (int i = 0; i < 4; i++)
            counts[i] += strcmp(read_folder(state, options, round).text, ways[i]) == 0;
    assert_int_equal(counts[0] + counts[1] + counts[2] + counts[3], 40);
    assert_true(counts[0] && counts[1] && counts[2] && counts[3]);
}

TEST(the_folder_may_be_in_a_bucket) {
    mock_bucket *bucket = start_bucket();
    const char *const paths[] = {"gs://bucket/set[1]/b/deep/0.png", "gs://bucket/set[1]/a/1.png",
                                 "gs://bucket/set[1]/a/._1.png"};
    for (size_t i = 0; i < TPK_COUNT(paths); i++)
        assert_ok(tpk_image_save(paths[i], &TPK_ARRAY(&(int32_t){(int32_t)i}, TPK_INT32, 1, 1, 1), NULL));
    tpk_dataset *dataset =
        tpk_image_dataset_from_directory("gs://bucket/set[1]", ROWS(.shuffle = TPK_SET(false)));
    assert_string_equal(read_dataset(dataset, NULL, 9).text, "1,1,1 0,0,0 ");
    assert_int_equal(tpk_dataset_class_names(dataset).count, 2);
    tpk_dataset_free(dataset);
    stop_bucket(bucket);
}

static void mistakes_are_named(void **state) {
    const char *top = ((photos *)*state)->top.text;
    const struct {
        const char *below;
        const tpk_image_dataset_options *options;
        tpk_status status;
        const char *message;
    } cases[] = {
        {"dog", NULL, TPK_ERROR_NOT_FOUND, "there is no folder"},
        {"cat", NULL, TPK_ERROR_NOT_FOUND, "set label_mode to \"none\""},
        {"", ROWS(.class_names = TPK_NAMES("dog")), TPK_ERROR_NOT_FOUND, "class_names has \"dog\""},
        {"", ROWS(.class_names = TPK_NAMES("a", "a")), TPK_ERROR_ARGUMENT, "twice"},
        {"", ROWS(.label_mode = "binary"), TPK_ERROR_ARGUMENT, "needs two classes"},
        {"", ROWS(.label_mode = "sparse"), TPK_ERROR_ARGUMENT, "categorical"},
        {"", ROWS(.subset = "training"), TPK_ERROR_ARGUMENT, "both or neither"},
        {"", ROWS(.subset = "training", .validation_split = 0.1), TPK_ERROR_ARGUMENT, "none of the 6"},
        {"", ROWS(.random_crop = TPK_SHAPE(2, 2)), TPK_ERROR_ARGUMENT, "to (1, 3)"},
        {"", ROWS(.interpolation = "smooth"), TPK_ERROR_ARGUMENT, "bilinear"},
    };
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        tpk_dataset *dataset =
            tpk_image_dataset_from_directory(join_path(top, cases[i].below).text, cases[i].options);
        assert_fails(tpk_dataset_status(dataset), cases[i].status, cases[i].message);
        assert_int_equal(tpk_dataset_class_names(dataset).count, 0);
        tpk_dataset_free(dataset);
    }
}

static void a_damaged_image_is_named_or_skipped(void **state) {
    const char *top = ((photos *)*state)->top.text;
    assert_int_equal(truncate(join_path(top, "a/z.png").text, 45), 0);
    tpk_dataset *dataset = tpk_image_dataset_from_directory(top, NULL);
    tpk_iterator *iterator = NULL;
    const tpk_item *batch = NULL;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    assert_fails(tpk_iterator_next(iterator, &batch), TPK_ERROR_FORMAT, "a/z.png is damaged at byte");
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    dataset = tpk_image_dataset_from_directory(top, ROWS(.ignore_errors = true, .shuffle = TPK_SET(false)));
    assert_contains(read_dataset(dataset, NULL, 9).text, "10,11,12 30,31,32 ");
    assert_int_equal(tpk_dataset_ignored_count(dataset), 1);
    tpk_dataset_free(dataset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classes_are_the_folders_and_hidden_files_are_left_out),
        cmocka_unit_test(the_subsets_part_the_files_and_only_training_is_reshuffled),
        cmocka_unit_test(each_round_has_its_own_flips_and_crops),
        cmocka_unit_test(the_folder_may_be_in_a_bucket),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_damaged_image_is_named_or_skipped),
    };
    return cmocka_run_group_tests(tests, write_photos, remove_photos);
}
