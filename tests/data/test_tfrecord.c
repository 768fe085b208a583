/* TFRecord files that are damaged or unusual, and Examples that do not fit their description. parity/datasets
 * checks sound ones against TensorFlow. */
#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "support/mock_bucket.h"
#include "support/model_process.h"
#include "support/pipelines.h"
#include "tpukeras/tfrecord.h"

/* Record i is the two bytes i and i. */
enum { RECORDS = 4, FRAME = 12 + 2 + 4 };

static void write_records(const char *path, int count) {
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(path, NULL, &writer));
    for (int i = 0; i < count; i++)
        assert_ok(tpk_tfrecord_write(writer, (uint8_t[]){(uint8_t)i, (uint8_t)i}, 2));
    assert_ok(tpk_tfrecord_writer_finish(writer));
    assert_fails(tpk_tfrecord_write(writer, "", 0), TPK_ERROR_STATE, "closed");
    tpk_tfrecord_writer_free(writer);
}

static tpk_dataset *records_of(const char *path) {
    return tpk_dataset_read_tfrecord(tpk_dataset_from_strings(TPK_NAMES(path)), NULL);
}

/* Frees the dataset. */
static tpk_status read_to_the_end(tpk_dataset *dataset) {
    tpk_iterator *iterator = NULL;
    tpk_status status = tpk_iterator_new(dataset, NULL, &iterator);
    for (const tpk_item *item = NULL;
         status == TPK_OK && (status = tpk_iterator_next(iterator, &item)) == TPK_OK && item;) {
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    return status;
}

static void assert_loses(const char *path, size_t first, size_t end, bool damaged) {
    char expected[64] = "", place[64];
    for (size_t i = 0; i < RECORDS; i++)
        if (i < first || i >= end)
            snprintf(expected + strlen(expected), 8, "%zu,%zu ", i, i);
    snprintf(place, sizeof place, ", record at offset %zu: ", first * FRAME);
    if (damaged)
        assert_fails(read_to_the_end(records_of(path)), TPK_ERROR_FORMAT, path, place);
    tpk_dataset *dataset = tpk_dataset_ignore_errors(records_of(path));
    assert_string_equal(read_dataset(dataset, NULL, 9).text, expected);
    assert_int_equal(tpk_dataset_ignored_count(dataset), damaged);
    tpk_dataset_free(dataset);
}

static void overwrite(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

TEST(damage_to_any_byte_costs_only_its_record_and_a_cut_only_the_rest) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "a.tfrecord");
    void *bytes = NULL;
    size_t size = 0;
    write_records(path.text, RECORDS);
    assert_ok(tpk_read_file(path.text, &bytes, &size));
    assert_int_equal(size, RECORDS * FRAME);
    for (size_t i = 0; i < size; i++) {
        ((char *)bytes)[i] ^= 0x10;
        overwrite(path.text, bytes, size);
        assert_loses(path.text, i / FRAME, i / FRAME + 1, true);
        ((char *)bytes)[i] ^= 0x10;
        overwrite(path.text, bytes, i);
        assert_loses(path.text, i / FRAME, RECORDS, i % FRAME != 0);
    }
    tpk_release(bytes);
    remove_folder(folder);
}

TEST(other_files_and_a_cut_gzip_are_named) {
    char *folder = make_folder();
    const path_text path = join_path(folder, "a.gz"), page = join_path(folder, "page");
    write_records(path.text, 200);
    assert_int_equal(truncate(path.text, 1000), 0);
    assert_fails(read_to_the_end(records_of(path.text)), TPK_ERROR_FORMAT, path.text,
                 "record at decompressed offset");
    tpk_dataset *dataset = tpk_dataset_ignore_errors(records_of(path.text));
    assert_contains(read_dataset(dataset, NULL, 200).text, "0,0 1,1 ", " 40,40 ");
    assert_int_equal(tpk_dataset_ignored_count(dataset), 1);
    tpk_dataset_free(dataset);
    overwrite(page.text, "<html>Not found</html>", 22);
    assert_fails(read_to_the_end(records_of(page.text)), TPK_ERROR_FORMAT, "may not be a TFRecord file");
    assert_fails(read_to_the_end(tpk_dataset_ignore_errors(records_of(join_path(folder, "none").text))),
                 TPK_ERROR_NOT_FOUND, "none");
    assert_fails(read_to_the_end(tpk_dataset_list_files(join_path(folder, "*.tfrec").text, NULL)),
                 TPK_ERROR_NOT_FOUND, "no file matches");
    assert_fails(read_to_the_end(tpk_dataset_read_tfrecord(tpk_dataset_range(1), NULL)), TPK_ERROR_ARGUMENT,
                 "must be a path");
    remove_folder(folder);
}

TEST(a_length_that_looks_like_gzip_is_a_length_and_an_unclosed_writer_leaves_nothing) {
    enum { LIKE_GZIP = 0x088b1f };
    char *folder = make_folder(), *zeros = allocate(LIKE_GZIP, 1);
    const path_text path = join_path(folder, "a");
    for (int closes = 0; closes < 2; closes++) {
        tpk_tfrecord_writer *writer = NULL;
        assert_ok(tpk_tfrecord_writer_new(path.text, NULL, &writer));
        assert_ok(tpk_tfrecord_write(writer, zeros, LIKE_GZIP));
        assert_ok(closes ? tpk_tfrecord_writer_finish(writer) : TPK_OK);
        tpk_tfrecord_writer_free(writer);
        assert_int_equal(read_to_the_end(records_of(path.text)), closes ? TPK_OK : TPK_ERROR_NOT_FOUND);
    }
    free(zeros);
    remove_folder(folder);
}

/* In Turkish the lower case of I is not i. Few machines have that locale, so the test compiles its like. */
TEST(gzip_may_be_in_lower_case_in_any_locale) {
    char *folder = make_folder();
    const path_text source =
        write_text(folder, "source", "LC_CTYPE\ntolower (<U0049>,<U0049>)\nEND LC_CTYPE\n");
    const path_text characters =
        write_text(folder, "characters", "CHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
    RUN_PROGRAM(NULL, "localedef", "-c", "-i", source.text, "-f", characters.text,
                join_path(folder, "dotless").text);
    setenv("LOCPATH", folder, 1);
    const bool has_locale = setlocale(LC_CTYPE, "dotless") && tolower('I') != 'i';
    tpk_tfrecord_writer *writer = NULL;
    const tpk_status status = tpk_tfrecord_writer_new(
        join_path(folder, "a").text, TPK_OPTS(tfrecord_writer, .compression_type = "gzip"), &writer);
    setlocale(LC_CTYPE, "C");
    unsetenv("LOCPATH");
    tpk_tfrecord_writer_free(writer);
    remove_folder(folder);
    if (!has_locale)
        skip_without("localedef");
    assert_ok(status);
}

TEST(shards_go_to_a_bucket_and_come_back_by_a_glob) {
    mock_bucket *bucket = start_bucket();
    write_records("gs://bucket/set/a-0.tfrecord", 3);
    write_records("gs://bucket/set/a-1.tfrecord.gz", 2);
    tpk_dataset *dataset =
        tpk_dataset_list_files("gs://bucket/set/a-*", TPK_OPTS(list_files, .shuffle = TPK_SET(false)));
    dataset = tpk_dataset_read_tfrecord(dataset, TPK_OPTS(tfrecord, .num_parallel_reads = 2));
    assert_string_equal(read_dataset(dataset, NULL, 9).text, "0,0 0,0 1,1 1,1 2,2 ");
    tpk_dataset_free(dataset);
    stop_bucket(bucket);
}

TEST(a_record_that_outgrows_its_first_room_is_whole) {
    enum { SIZE = 17 << 20 };
    char *folder = make_folder();
    const path_text path = join_path(folder, "a");
    uint32_t *record = allocate(SIZE, 1);
    for (uint32_t i = 0; i < SIZE / sizeof *record; i++)
        record[i] = i;
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(path.text, NULL, &writer));
    assert_ok(tpk_tfrecord_write(writer, record, SIZE));
    assert_ok(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
    tpk_dataset *records = records_of(path.text);
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    assert_ok(tpk_iterator_new(records, NULL, &iterator));
    assert_ok(tpk_iterator_next(iterator, &item));
    assert_int_equal(tpk_item_arrays(item)->shape.dims[0], SIZE);
    assert_int_equal(memcmp(tpk_item_arrays(item)->data, record, SIZE), 0);
    tpk_iterator_free(iterator);
    tpk_dataset_free(records);
    free(record);
    remove_folder(folder);
}

#define EXAMPLE(name, byte) "\n\x0c\n\x0a\n\x01" name "\x12\x05\x1a\x03\n\x01" byte

TEST(features_are_read_at_the_size_that_their_list_states) {
    struct {
        tpk_feature known;
        int64_t later;
    } grown[] = {{{"x", .dtype = TPK_INT64}, 0}, {{"y", .dtype = TPK_INT64}, 0}};
    tpk_dataset *records = tpk_dataset_from_strings(TPK_NAMES(EXAMPLE("x", "\1") EXAMPLE("y", "\2")));
    tpk_features list = {&grown[0].known, 2, sizeof *grown};
    tpk_dataset *values = tpk_dataset_parse_example(tpk_dataset_share(records), list);
    assert_ok(tpk_dataset_status(values));
    tpk_dataset_free(values);
    grown[1].later = 1;
    values = tpk_dataset_parse_example(tpk_dataset_share(records), list);
    assert_fails(tpk_dataset_status(values), TPK_ERROR_UNSUPPORTED, "tpk_feature sets an option");
    tpk_dataset_free(values);
    list.item_size = 0;
    values = tpk_dataset_parse_example(records, list);
    assert_fails(tpk_dataset_status(values), TPK_ERROR_ARGUMENT, "item_size of 0", "sizeof(tpk_feature)");
    tpk_dataset_free(values);
}

TEST(examples_that_are_joined_make_one_in_which_the_later_value_counts) {
    tpk_dataset *joined =
        tpk_dataset_from_strings(TPK_NAMES(EXAMPLE("x", "\1") EXAMPLE("y", "\2") EXAMPLE("x", "\3")));
    const tpk_feature features[] = {{"x", .dtype = TPK_INT64}, {"y", .dtype = TPK_INT64}};
    for (int i = 0; i < 2; i++) {
        tpk_dataset *values = tpk_dataset_parse_example(tpk_dataset_share(joined),
                                                        (tpk_features){&features[i], 1, sizeof *features});
        assert_string_equal(read_dataset(values, NULL, 1).text, i == 0 ? "3 " : "2 ");
        tpk_dataset_free(values);
    }
    tpk_dataset_free(joined);
}

TEST(features_that_do_not_fit_are_named) {
    const struct {
        tpk_feature feature;
        tpk_status status;
        const char *message;
    } cases[] = {
        {{"Ids", .dtype = TPK_INT64},
         TPK_ERROR_DATA,
         "offset 0: there is no feature \"Ids\", and it has no default_value; the Example has \"ids\", "
         "\"text\""},
        {{"ids", .dtype = TPK_FLOAT32},
         TPK_ERROR_DATA,
         "\"ids\" is an int64_list (TPK_INT64), not a float_list"},
        {{"ids", .dtype = TPK_INT64}, TPK_ERROR_DATA, "has 3 values, which do not make the shape ()"},
        {{"ids", TPK_INT64, .shape = TPK_SHAPE(TPK_ANY, 2)}, TPK_ERROR_DATA, "the shape (None, 2)"},
        {{"ids", TPK_INT64, .shape = TPK_SHAPE(3)}, TPK_ERROR_FORMAT, "offset 54: the Example is damaged"},
        {{"ids", TPK_INT64, .shape = TPK_SHAPE(3, TPK_ANY)}, TPK_ERROR_SHAPE, "only the first dimension"},
        {{"ids", TPK_INT64, .shape = TPK_SHAPE(TPK_ANY, 0)}, TPK_ERROR_SHAPE, "cannot have the shape"},
        {{"ids", .dtype = TPK_INT32}, TPK_ERROR_ARGUMENT, "parse_example: the feature \"ids\": its dtype"},
        {{"ids", TPK_INT64, .default_value = &TPK_ARRAY("", TPK_UINT8, 0)},
         TPK_ERROR_SHAPE,
         "default_value is uint8 (0,)"},
        {{.dtype = TPK_INT64}, TPK_ERROR_ARGUMENT, "has no name"},
    };
    char *folder = make_folder();
    const path_text path = join_path(folder, "a");
    const tpk_array values[] = {TPK_ARRAY(((int32_t[]){1, 2, 3}), TPK_INT32, 3),
                                TPK_ARRAY("a text", TPK_UINT8, 6)};
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(path.text, NULL, &writer));
    assert_fails(tpk_tfrecord_write_example(writer, TPK_NAMES("a", "a"), values), TPK_ERROR_ARGUMENT,
                 "two features");
    assert_ok(tpk_tfrecord_write_example(writer, TPK_NAMES("ids", "text"), values));
    assert_ok(tpk_tfrecord_write(writer, "\x0a\x7f", 2));
    assert_ok(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
    for (size_t i = 0; i < TPK_COUNT(cases); i++)
        assert_fails(read_to_the_end(tpk_dataset_parse_example(
                         records_of(path.text), (tpk_features){&cases[i].feature, 1, sizeof(tpk_feature)})),
                     cases[i].status, cases[i].message);
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damage_to_any_byte_costs_only_its_record_and_a_cut_only_the_rest),
        cmocka_unit_test(other_files_and_a_cut_gzip_are_named),
        cmocka_unit_test(a_length_that_looks_like_gzip_is_a_length_and_an_unclosed_writer_leaves_nothing),
        cmocka_unit_test(gzip_may_be_in_lower_case_in_any_locale),
        cmocka_unit_test(shards_go_to_a_bucket_and_come_back_by_a_glob),
        cmocka_unit_test(a_record_that_outgrows_its_first_room_is_whole),
        cmocka_unit_test(features_are_read_at_the_size_that_their_list_states),
        cmocka_unit_test(examples_that_are_joined_make_one_in_which_the_later_value_counts),
        cmocka_unit_test(features_that_do_not_fit_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
