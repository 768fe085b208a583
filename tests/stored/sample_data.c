/* Samples of the files of data, and of positions in datasets that between them have every kind of stage. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "loaders/review_cache.h"
#include "stored/families.h"
#include "stored/ledger.h"

enum { ROWS = 6, SIDE = 8, ITEMS_PASSED = 8, MOST_VALUES = 256 };

static const int64_t NUMBERS[ROWS] = {3, 1, -4, 15, 92, 65};
static const char *const TEXTS[ROWS] = {"plain", "a, b", "say \"so\"", "two\nlines", "größe", "last"};
static const tpk_array COLUMN_OF_NUMBERS = {NUMBERS, TPK_INT64, {1, {ROWS}}};
static const char *const IMAGES[] = {"images/a/0.png", "images/a/1.png", "images/b/2.png", "grey.jpg"};

static void write_table(void) {
    tpk_csv_writer *table = NULL;
    assert_ok(tpk_csv_writer_new("table.csv", NULL, &table));
    const char *const header[] = {"number", "text", "label"};
    for (size_t i = 0; i < TPK_COUNT(header); i++)
        tpk_csv_write_text(table, header[i]);
    tpk_csv_end_row(table);
    for (int i = 0; i < ROWS; i++) {
        tpk_csv_write_number(table, (double)NUMBERS[i] / 4);
        tpk_csv_write_text(table, TEXTS[i]);
        tpk_csv_write_text(table, i % 2 ? "yes" : "no");
        tpk_csv_end_row(table);
    }
    assert_ok(tpk_csv_writer_finish(table));
    tpk_csv_writer_free(table);
}

static void check_table(void) {
    tpk_csv *table = NULL;
    bool has_row = false;
    assert_ok(tpk_csv_open("table.csv", TPK_OPTS(csv, .columns = TPK_NAMES("number", "text")), &table));
    for (int i = 0; i < ROWS; i++) {
        double number = 0;
        assert_ok(tpk_csv_next(table, &has_row));
        assert_ok(tpk_csv_number(table, 0, &number));
        assert_near(number, (double)NUMBERS[i] / 4, 0);
        assert_string_equal(tpk_csv_text(table, 1), TEXTS[i]);
    }
    assert_ok(tpk_csv_next(table, &has_row));
    assert_false(has_row);
    tpk_csv_free(table);
}

static void write_records(const char *path) {
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(path, NULL, &writer));
    for (int i = 0; i < ROWS; i++) {
        const float half = (float)NUMBERS[i] / 2;
        const tpk_array values[] = {TPK_ARRAY(&NUMBERS[i], TPK_INT64, 1), TPK_ARRAY(&half, TPK_FLOAT32, 1),
                                    TPK_ARRAY(TEXTS[i], TPK_UINT8, (int64_t)strlen(TEXTS[i]))};
        assert_ok(tpk_tfrecord_write_example(writer, TPK_NAMES("number", "half", "text"), values));
    }
    assert_ok(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
}

static tpk_dataset *examples_in(tpk_dataset *paths, int64_t at_once) {
    return tpk_dataset_parse_example(
        tpk_dataset_read_tfrecord(paths, TPK_OPTS(tfrecord, .num_parallel_reads = at_once)),
        TPK_FEATURES({.name = "number", .dtype = TPK_INT64}, {.name = "half", .dtype = TPK_FLOAT32},
                     {.name = "text", .dtype = TPK_UINT8}));
}

static void check_records(const char *path) {
    tpk_dataset *examples = examples_in(tpk_dataset_from_strings(TPK_NAMES(path)), 1);
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    assert_ok(tpk_iterator_new(examples, NULL, &iterator));
    for (int i = 0; i <= ROWS; i++) {
        assert_ok(tpk_iterator_next(iterator, &item));
        assert_int_equal(item != NULL, i < ROWS);
        if (i == ROWS)
            break;
        const tpk_array *arrays = tpk_item_arrays(item);
        assert_int_equal(*(const int64_t *)arrays[0].data, NUMBERS[i]);
        assert_near(*(const float *)arrays[1].data, (double)NUMBERS[i] / 2, 0);
        assert_string_equal(arrays[2].data, TEXTS[i]);
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(examples);
}

static void expect_array(const tpk_array *got, const tpk_array *expected) {
    assert_int_equal(got->dtype, expected->dtype);
    assert_true(tpk_shape_equal(&got->shape, &expected->shape));
    assert_memory_equal(got->data, expected->data, tpk_array_bytes(expected));
}

static void check_arrays(const char *path, const char *name, const tpk_array *expected) {
    tpk_npz *archive = NULL;
    tpk_npy *array = NULL;
    assert_ok(name ? tpk_npz_open(path, &archive) : tpk_npy_load(path, &array));
    assert_ok(name ? tpk_npz_load(archive, name, &array) : TPK_OK);
    expect_array(tpk_npy_array(array), expected);
    tpk_npy_free(array);
    tpk_npz_free(archive);
}

/* Of one grey, which a JPEG keeps too. */
static tpk_array image_of(size_t index) {
    static uint8_t pixels[SIDE * SIDE];
    return TPK_ARRAY(memset(pixels, 32 * (int)(index + 1), sizeof pixels), TPK_UINT8, SIDE, SIDE, 1);
}

static void check_image(size_t index) {
    tpk_image *image = NULL;
    const tpk_array expected = image_of(index);
    assert_ok(tpk_image_load(IMAGES[index], TPK_OPTS(image_decode, .channels = 1), &image));
    expect_array(tpk_image_array(image), &expected);
    tpk_image_free(image);
}

#define REVIEW_OPTIONS TPK_OPTS(imdb, .num_words = 6, .maxlen = 3)

static void write_reviews(void) {
    packed_reviews reviews = {
        .splits = {{2, 5, 2, (float[]){1, 0}, (uint32_t[]){3, 2}, (uint16_t[]){1, 4, 5, 1, 2}},
                   {1, 2, 2, (float[]){1}, (uint32_t[]){2}, (uint16_t[]){1, 5}}}};
    assert_ok(tpk_vocabulary_new(TPK_NAMES("film", "good"), &reviews.vocabulary));
    assert_ok(
        tpk_review_cache_write("imdb-6x3.cache", REVIEW_OPTIONS, &(gzip_identity){.size = 1}, &reviews));
    tpk_vocabulary_free(reviews.vocabulary);
}

/* There is no archive from which the cache could be rebuilt. */
static void check_reviews(void) {
    tpk_imdb *imdb = NULL;
    setenv("TPUKERAS_OFFLINE", "1", true);
    setenv("TPUKERAS_DATA_DIR", ".", true);
    setenv("TPUKERAS_CACHE_DIR", ".", true);
    assert_ok(tpk_imdb_load(REVIEW_OPTIONS, &imdb));
    expect_array(tpk_imdb_x_train(imdb), &TPK_ARRAY(((int32_t[]){1, 4, 5, 0, 1, 2}), TPK_INT32, 2, 3));
    expect_array(tpk_imdb_y_train(imdb), &TPK_ARRAY(((float[]){1, 0}), TPK_FLOAT32, 2));
    expect_array(tpk_imdb_x_test(imdb), &TPK_ARRAY(((int32_t[]){0, 1, 5}), TPK_INT32, 1, 3));
    expect_array(tpk_imdb_y_test(imdb), &TPK_ARRAY(((float[]){1}), TPK_FLOAT32, 1));
    assert_string_equal(tpk_vocabulary_word(tpk_imdb_vocabulary(imdb), 5), "good");
    tpk_imdb_free(imdb);
}

static int64_t first_number(const tpk_item *item) {
    return *(const int64_t *)tpk_item_arrays(item)->data;
}

static tpk_status add_noise(const tpk_item *input, tpk_item *output, void *user_data) {
    (void)user_data;
    const int64_t noisy = 100 * first_number(input) + (int64_t)(tpk_item_seed(input) % 100);
    return tpk_item_add(output, &(tpk_array){.data = &noisy, .dtype = TPK_INT64});
}

static tpk_status keep_most(const tpk_item *input, bool *keep, void *user_data) {
    (void)user_data;
    *keep = tpk_item_seed(input) % 4 != 0;
    return TPK_OK;
}

static tpk_status squares(int64_t index, tpk_item *output, void *user_data) {
    (void)user_data;
    return index < ROWS
               ? tpk_item_add(output, &(tpk_array){.data = &(int64_t){index * index}, .dtype = TPK_INT64})
               : TPK_OK;
}

static tpk_dataset *count_to_it(const tpk_item *input, void *user_data) {
    (void)user_data;
    return tpk_dataset_range(first_number(input) % 5);
}

static tpk_dataset *of_arrays(void) {
    tpk_dataset *rows = tpk_dataset_cache(tpk_dataset_from_arrays(&COLUMN_OF_NUMBERS, 1, NULL), NULL);
    rows = tpk_dataset_map(tpk_dataset_shuffle(rows, 4, TPK_OPTS(shuffle, .seed = 1)), add_noise,
                           TPK_OPTS(map, .seed = 2));
    return tpk_dataset_prefetch(tpk_dataset_batch(rows, 2, TPK_OPTS(batch, .drop_remainder = true)), 2);
}

static tpk_dataset *of_a_range(void) {
    tpk_dataset *numbers = tpk_dataset_shard(tpk_dataset_skip(tpk_dataset_range(40), 3), 3, 1);
    return tpk_dataset_ignore_errors(tpk_dataset_filter(tpk_dataset_take(numbers, 7), keep_most, NULL));
}

static tpk_dataset *of_a_generator(void) {
    return tpk_dataset_interleave(tpk_dataset_from_generator(squares, NULL), count_to_it,
                                  TPK_OPTS(interleave, .cycle_length = 2, .block_length = 2));
}

static tpk_dataset *of_npy(void) {
    return tpk_dataset_from_npy(TPK_NAMES("numbers.npy"));
}

static tpk_dataset *of_csv(void) {
    return tpk_dataset_read_csv(tpk_dataset_from_strings(TPK_NAMES("table.csv")),
                                TPK_CSV_FIELDS({TPK_NAMES("number"), TPK_FLOAT32}), NULL);
}

static tpk_dataset *of_records(void) {
    return examples_in(tpk_dataset_list_files("records.*", TPK_OPTS(list_files, .seed = 3)), 2);
}

static tpk_dataset *of_images(void) {
    return tpk_image_dataset_from_directory("images", TPK_OPTS(image_dataset, .color_mode = "grayscale",
                                                               .batch_size = TPK_SET(1),
                                                               .image_size = TPK_SHAPE(1, 1), .seed = 4));
}

static const struct dataset_kind {
    const char *name;
    tpk_dataset *(*make)(void);
} DATASETS[] = {{"arrays", of_arrays}, {"range", of_a_range}, {"generator", of_a_generator},
                {"npy", of_npy},       {"csv", of_csv},       {"records", of_records},
                {"images", of_images}};

static tpk_iterator *iterate(const struct dataset_kind *kind, const tpk_iterator_options *options) {
    tpk_dataset *dataset = tpk_dataset_repeat(kind->make(), 5);
    tpk_iterator *iterator = NULL;
    assert_ok(tpk_iterator_new(dataset, options, &iterator));
    tpk_dataset_free(dataset);
    return iterator;
}

/* The first array of each item that is left. Frees the iterator. */
static void note_rest(const struct dataset_kind *kind, tpk_iterator *iterator) {
    float values[MOST_VALUES];
    int64_t count = 0;
    for (const tpk_item *item = NULL; assert_ok(tpk_iterator_next(iterator, &item)), item;) {
        const tpk_array *first = tpk_item_arrays(item);
        const int64_t more = tpk_shape_elements(&first->shape);
        assert_in_range(count + more, 1, MOST_VALUES);
        tpk_to_float32(values + count, first->data, first->dtype, more);
        count += more;
    }
    assert_true(count > 0);
    note_values("positions", kind->name, values, count, 0);
    tpk_iterator_free(iterator);
}

static void write_position(const struct dataset_kind *kind) {
    tpk_iterator *iterator = iterate(kind, NULL);
    const tpk_item *item = NULL;
    const void *position = NULL;
    size_t size = 0;
    for (int i = 0; i < ITEMS_PASSED; i++)
        assert_ok(tpk_iterator_next(iterator, &item));
    assert_ok(tpk_iterator_position(iterator, &position, &size));
    assert_ok(tpk_write_file(join_path("positions", kind->name).text, position, size));
    note_rest(kind, iterator);
}

static void check_position(const struct dataset_kind *kind) {
    void *position = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(join_path("positions", kind->name).text, &position, &size));
    note_rest(kind, iterate(kind, TPK_OPTS(iterator, .position = position, .position_size = size)));
    tpk_release(position);
}

void write_data(void) {
    const char *const folders[] = {"images", "images/a", "images/b", "positions"};
    const tpk_array arrays[] = {*sample_ids(), *sample_classes()};
    for (size_t i = 0; i < TPK_COUNT(folders); i++)
        assert_int_equal(mkdir(folders[i], 0777), 0);
    write_table();
    write_records("records.tfrecord");
    write_records("records.tfrecord.gz");
    assert_ok(tpk_npy_save("numbers.npy", &COLUMN_OF_NUMBERS));
    assert_ok(tpk_npy_save("ids.npy", sample_ids()));
    assert_ok(tpk_npy_save("classes.npy", sample_classes()));
    assert_ok(tpk_npz_save("stored.npz", TPK_NAMES("x", "y"), arrays, NULL));
    assert_ok(
        tpk_npz_save("deflated.npz", TPK_NAMES("x", "y"), arrays, TPK_OPTS(npz_save, .compressed = true)));
    for (size_t i = 0; i < TPK_COUNT(IMAGES); i++) {
        const tpk_array image = image_of(i);
        assert_ok(tpk_image_save(IMAGES[i], &image, NULL));
    }
    write_reviews();
    for (size_t i = 0; i < TPK_COUNT(DATASETS); i++)
        write_position(&DATASETS[i]);
}

void check_data(void) {
    check_table();
    check_records("records.tfrecord");
    check_records("records.tfrecord.gz");
    check_arrays("numbers.npy", NULL, &COLUMN_OF_NUMBERS);
    check_arrays("ids.npy", NULL, sample_ids());
    check_arrays("stored.npz", "x", sample_ids());
    check_arrays("deflated.npz", "y", sample_classes());
    for (size_t i = 0; i < TPK_COUNT(IMAGES); i++)
        check_image(i);
    check_reviews();
    for (size_t i = 0; i < TPK_COUNT(DATASETS); i++)
        check_position(&DATASETS[i]);
}
