/* Datasets against tf.data: the stages, TFRecords in both directions, files that others wrote, and a folder
 * of images. datasets.py makes each result again from what its file's name says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/sizes.h"
#include "python.h"
#include "support/pipelines.h"
#include "tpukeras/tpukeras.h"

static void record_stages(const char *folder) {
    static const char *const recipes[] = {
        "range:23 fan:1:1",
        "range:23 fan:3:1",
        "range:23 fan:3:2",
        "range:6 fan:8:3",
        "range:23 odd fan:2:5 batch:4",
        "range:10 batch:4",
        "range:10 whole:4",
        "range:3 whole:4",
        "range:9 batch:2 whole:2 double",
        "range:8 ragged pad:3",
        "range:4 repeat:3 batch:5",
        "range:4 batch:3 repeat:2",
        "range:4 repeat:0",
        "range:0 repeat:-1",
        "range:3 repeat:-1 take:8",
        "range:10 shard:3:1",
        "range:10 shard:3:2 skip:1",
        "range:10 skip:12",
        "range:5 take:9",
        "range:5 take:-1",
        "count:7 double cache repeat:2 prefetch:2",
        "count:7 skip:2 take:3",
        "range:12 spoil:5 ignore_errors batch:4",
    };
    FILE *file = fopen(join_path(folder, "stages.txt").text, "w");
    assert_non_null(file);
    for (size_t i = 0; i < TPK_COUNT(recipes); i++) {
        tpk_dataset *dataset = make_pipeline(recipes[i]);
        fprintf(file, "%s|%lld|%s\n", recipes[i], (long long)tpk_dataset_length(dataset),
                read_dataset(dataset, NULL, 99).text);
        tpk_dataset_free(dataset);
    }
    assert_int_equal(fclose(file), 0);
}

/* Saves each array of the first batch as "<label> <index>.npy", and frees the dataset. */
static void record_batch(const char *folder, const char *label, tpk_dataset *dataset) {
    tpk_iterator *iterator = NULL;
    const tpk_item *batch = NULL;
    assert_ok(tpk_iterator_new(dataset, NULL, &iterator));
    assert_ok(tpk_iterator_next(iterator, &batch));
    for (size_t i = 0; i < tpk_item_count(batch); i++) {
        char name[128];
        snprintf(name, sizeof name, "%s %zu.npy", label, i);
        assert_ok(tpk_npy_save(join_path(folder, name).text, &tpk_item_arrays(batch)[i]));
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
}

static tpk_dataset *all_examples(const char *folder, const char *pattern, tpk_features features) {
    tpk_dataset *read = tpk_dataset_list_files(join_path(folder, pattern).text,
                                               TPK_OPTS(list_files, .shuffle = TPK_SET(false)));
    read = tpk_dataset_parse_example(
        tpk_dataset_read_tfrecord(read, TPK_OPTS(tfrecord, .num_parallel_reads = 2)), features);
    return tpk_dataset_batch(read, 100000, TPK_OPTS(batch, .pad = true));
}

static void record_published_files(const char *folder, const char *data) {
    const struct {
        const char *name;
        tpk_features features;
    } files[] = {
        {"images.tfrecord", TPK_FEATURES({"image_raw", .dtype = TPK_UINT8}, {"height", .dtype = TPK_INT64})},
        {"scalars.tfrecord", TPK_FEATURES({"feature1", .dtype = TPK_INT64}, {"feature2", .dtype = TPK_UINT8},
                                          {"feature3", .dtype = TPK_FLOAT32})},
        {"mnist.tfrecord",
         TPK_FEATURES({"image_floats", .shape = TPK_SHAPE(28, 28)}, {"image_class", .dtype = TPK_INT64})},
        {"penguins.tfrecord.gz",
         TPK_FEATURES({"body_mass_g", .shape = TPK_SHAPE(1)}, {"species", .dtype = TPK_INT64})},
        {"taxi.tfrecord.gz",
         TPK_FEATURES({"company", TPK_UINT8, .default_value = &TPK_ARRAY("none", TPK_UINT8, 4)},
                      {"dropoff_latitude", .default_value = &(tpk_array){.data = &(float){-1}}},
                      {"dropoff_longitude", .shape = TPK_SHAPE(TPK_ANY)})},
    };
    for (size_t i = 0; i < TPK_COUNT(files); i++)
        record_batch(folder, files[i].name,
                     all_examples(join_path(data, "tfrecord").text, files[i].name, files[i].features));
}

static void record_flowers(const char *folder, const char *data) {
    const tpk_optional_bool no = TPK_SET(false);
    const path_text flowers = join_path(data, "flowers");
    record_batch(folder, "all",
                 tpk_image_dataset_from_directory(flowers.text,
                                                  TPK_OPTS(image_dataset, .batch_size = TPK_SET(300),
                                                           .image_size = TPK_SHAPE(12, 20), .shuffle = no)));
    record_batch(
        folder, "chosen",
        tpk_image_dataset_from_directory(
            flowers.text, TPK_OPTS(image_dataset, .label_mode = "binary",
                                   .class_names = TPK_NAMES("tulips", "daisy"), .color_mode = "grayscale",
                                   .validation_split = 0.07, .subset = "validation", .shuffle = no)));
    record_batch(folder, "cropped",
                 tpk_image_dataset_from_directory(
                     flowers.text,
                     TPK_OPTS(image_dataset, .label_mode = "categorical", .image_size = TPK_SHAPE(30, 10),
                              .interpolation = "bicubic", .crop_to_aspect_ratio = true, .shuffle = no)));
}

enum { EXAMPLES = 7 };

/* Examples `first`, first + 2 and so on, as datasets.py's `example` describes them. */
static void write_examples(const char *folder, const char *name, int first) {
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(join_path(folder, name).text, NULL, &writer));
    for (int i = first; i < EXAMPLES; i += 2) {
        const tpk_array values[] = {TPK_ARRAY(((double[]){i, i + 0.5}), TPK_FLOAT64, 2),
                                    TPK_ARRAY(((int64_t[]){-i, INT64_MAX - i, 300}), TPK_INT64, i % 4),
                                    TPK_ARRAY("a\0b\377cde", TPK_UINT8, i),
                                    TPK_ARRAY("abcdef", TPK_UINT8, i % 3, 3)};
        assert_ok(
            tpk_tfrecord_write_example(writer, TPK_NAMES("floats", "integers", "text", "words"), values));
    }
    assert_ok(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
}

static void assert_same_files(const char *folder, const char *first, const char *second, int index) {
    tpk_npy *files[2];
    for (int i = 0; i < 2; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s %d.npy", i ? second : first, index);
        assert_ok(tpk_npy_load(join_path(folder, name).text, &files[i]));
    }
    const tpk_array *a = tpk_npy_array(files[0]), *b = tpk_npy_array(files[1]);
    assert_true(tpk_shape_equal(&a->shape, &b->shape) && a->shape.dims[0] == EXAMPLES);
    assert_memory_equal(a->data, b->data, (size_t)tpk_shape_elements(&a->shape) * tpk_dtype_size(a->dtype));
    tpk_npy_free(files[0]);
    tpk_npy_free(files[1]);
}

TEST(tensorflow_gives_the_same_items_and_each_reads_the_others_records) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, "tfrecord").text, R_OK) != 0 ||
        access(join_path(data, "flowers").text, R_OK) != 0)
        skip_without("tfrecord/ and flowers/ in TPUKERAS_DATA_DIR");
    const tpk_features features =
        TPK_FEATURES({"floats", .shape = TPK_SHAPE(2)}, {"integers", TPK_INT64, .shape = TPK_SHAPE(TPK_ANY)},
                     {"text", .dtype = TPK_UINT8}, {"words", TPK_UINT8, .shape = TPK_SHAPE(TPK_ANY)});
    char *folder = make_folder();
    record_stages(folder);
    record_published_files(folder, data);
    record_flowers(folder, data);
    write_examples(folder, "ours-0", 0);
    write_examples(folder, "ours-1.gz", 1);
    record_batch(folder, "ours", all_examples(folder, "ours-*", features));
    assert_true(finish_script(start_script("datasets.py", folder, 3, NULL)));
    const char *const theirs[] = {"plain-*", "GZIP-*", "ZLIB-*"};
    for (size_t i = 0; i < TPK_COUNT(theirs); i++) {
        record_batch(folder, "theirs", all_examples(folder, theirs[i], features));
        for (int j = 0; j < (int)features.count; j++)
            assert_same_files(folder, "ours", "theirs", j);
    }
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tensorflow_gives_the_same_items_and_each_reads_the_others_records)};
    return has_python() ? cmocka_run_group_tests(tests, NULL, NULL) : skip_all_without_python();
}
