/* The limits of docs/api.md on containers and data, and that a model which is saved is within them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zip.h>

#include "base/sizes.h"
#include "data/tfrecord_frame.h"
#include "faults/capped.h"
#include "formats/keras_file.h"
#include "support/model_process.h"
#include "support/models.h"

static char *folder;

/* `count` copies of the piece, less the last byte. */
static char *joined(const char *piece, int64_t count) {
    const size_t size = strlen(piece);
    char *text = allocate(count, size);
    for (int64_t i = 0; i < count; i++)
        memcpy(text + (size_t)i * size, piece, size);
    text[(size_t)count * size - 1] = '\0';
    return text;
}

static tpk_status read_capped(const char *path) {
    keras_file file;
    cap();
    return tpk_read_keras_file((file_source){.path = path}, (read_limits){0}, &file);
}

static tpk_status group_depth(int64_t depth) {
    const path_text path = join_path(folder, "deep.weights.h5");
    stored_layer group = {.name = joined("layers/", depth)};
    TPK_TRY(tpk_write_keras_file(
        path.text, &(keras_file){.container = CONTAINER_WEIGHTS_H5, .layers = &group, .layer_count = 1}));
    return read_capped(path.text);
}

/* The config is all spaces, which shrink over 200 times. */
static tpk_status member_mebibytes(int64_t count) {
    const path_text path = join_path(folder, "swollen.keras");
    const size_t size = (size_t)count << 20;
    TPK_TRY(tpk_model_save(scalar_model(0, NULL, 1), path.text, NULL));
    zip_t *archive = zip_open(path.text, 0, NULL);
    zip_source_t *spaces = zip_source_buffer(archive, memset(allocate(1, size), ' ', size), size, 1);
    const zip_int64_t index = zip_file_add(archive, "config.json", spaces, ZIP_FL_OVERWRITE);
    zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1);
    zip_set_archive_comment(archive, NULL, 0);
    if (zip_close(archive) != 0)
        abort();
    capture_warnings(); /* Of the lost checksum. */
    return read_capped(path.text);
}

TEST(containers) {
    const limit limits[] = {{"depth of groups", group_depth, 64, 65, TPK_ERROR_FORMAT, "more than 64 deep"},
                            {"expansion", member_mebibytes, 8, 65, TPK_ERROR_FORMAT, "more than 100 times"}};
    check_limits(limits, TPK_COUNT(limits));
}

/* A refusal must leave no file. */
static tpk_status save_and_load(tpk_model *model, const char *name, int32_t keras) {
    const path_text path = join_path(folder, name);
    tpk_model *loaded = NULL;
    unlink(path.text);
    const tpk_status status = tpk_model_save(model, path.text, TPK_OPTS(save, .keras = keras));
    if (status != TPK_OK && access(path.text, F_OK) == 0)
        abort();
    TPK_TRY(status);
    if (tpk_model_load(path.text, NULL, &loaded) != TPK_OK || !same_weights(model, loaded))
        abort();
    tpk_model_free(loaded);
    return TPK_OK;
}

/* Each sum counts as a layer, a call and 1,024 tensors. */
static tpk_model *wide_sums(int64_t count) {
    const started_graph s = start_graph(0, TPK_SHAPE(1));
    tpk_node *x = tpk_dense(s.graph, s.input, TPK_OPTS(dense, .units = 1)), *terms[1024];
    for (int64_t i = 0; i < count; i++) {
        for (size_t j = 0; j < TPK_COUNT(terms); j++)
            terms[j] = x;
        x = tpk_add(s.graph, (tpk_nodes){terms, TPK_COUNT(terms)}, NULL);
    }
    cap_at(640);
    return finish_model(s, x);
}

static tpk_status saved_parts(int64_t sums) {
    return save_and_load(wide_sums(sums), "wide.h5", 2);
}

static tpk_status saved_brackets(int64_t sums) {
    return save_and_load(wide_sums(sums), "wide.keras", 3);
}

/* A TimeDistributed takes the most levels, both of JSON and of groups. */
static tpk_status saved_nesting(int64_t levels) {
    started_graph s = start_graph(0, TPK_SHAPE(1, 1));
    const tpk_recurrent_options *cell = TPK_OPTS(recurrent, .units = 1);
    tpk_node *x = tpk_bidirectional(s.graph, s.input, TPK_OPTS(bidirectional, .cell = "GRU", .layer = cell));
    tpk_model *model = finish_model(s, tpk_add(s.graph, TPK_NODES(x, x), NULL));
    cap();
    for (int64_t level = 0; level < levels; level++) {
        s = start_graph(0, TPK_SHAPE(1, 1));
        x = tpk_reshape(s.graph, s.input, TPK_OPTS(reshape, .target_shape = TPK_SHAPE(1, 1, 1)));
        x = tpk_time_distributed(s.graph, x, TPK_OPTS(time_distributed, .model = model));
        x = tpk_flatten(s.graph, tpk_add(s.graph, TPK_NODES(x, x), NULL), NULL);
        TPK_TRY(tpk_model_new(s.graph, TPK_OPTS(model, .inputs = TPK_NODES(s.input), .outputs = TPK_NODES(x)),
                              &model));
    }
    TPK_TRY(save_and_load(model, "deep.h5", 2));
    TPK_TRY(save_and_load(model, "deep.h5", 3));
    return save_and_load(model, "deep.keras", 3);
}

TEST(a_model_that_is_saved_loads_again) {
    const limit limits[] = {
        {"layers, calls and tensors", saved_parts, 97, 98, TPK_ERROR_UNSUPPORTED, "more than 100000 layers"},
        {"objects of JSON", saved_brackets, 0, 123, TPK_ERROR_UNSUPPORTED, "the limit is 500000"},
        {"nesting", saved_nesting, 16, 17, TPK_ERROR_UNSUPPORTED, "nests 17 deep"}};
    check_limits(limits, TPK_COUNT(limits));
}

/* The row follows a header of one column, and is held in memory to be judged. */
static tpk_status read_row(char *row) {
    const path_text path = join_path(folder, "table.csv");
    FILE *file = fopen(path.text, "we");
    if (!file || fprintf(file, "text\n%s\n", row) < 0 || fclose(file) != 0)
        abort();
    free(row);
    tpk_csv *table = NULL;
    bool has_row = false;
    cap_at(320);
    TPK_TRY(tpk_csv_open(path.text, TPK_OPTS(csv, .separator = ",", .columns = TPK_NAMES("text")), &table));
    return tpk_csv_next(table, &has_row);
}

static tpk_status row_mebibytes(int64_t count) {
    return read_row(joined("abcdefghijklmnop", count << 16));
}

static tpk_status row_cells(int64_t count) {
    char *row = joined(",", count + 1);
    row[0] = 'a';
    return read_row(row);
}

static tpk_status read_first(tpk_dataset *dataset) {
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    cap();
    TPK_TRY(tpk_iterator_new(dataset, TPK_OPTS(iterator, .threads = 1), &iterator));
    return tpk_iterator_next(iterator, &item);
}

static tpk_dataset *records_in(const char *path, int64_t at_once) {
    return tpk_dataset_read_tfrecord(tpk_dataset_from_strings(TPK_NAMES(path)),
                                     TPK_OPTS(tfrecord, .num_parallel_reads = at_once));
}

static tpk_status record_read(int64_t bytes) {
    const uint64_t length = htole64((uint64_t)bytes);
    char header[HEADER_BYTES];
    memcpy(header, &length, LENGTH_BYTES);
    memcpy(header + LENGTH_BYTES, &(uint32_t){frame_checksum(&length, LENGTH_BYTES)}, CHECKSUM_BYTES);
    return read_first(records_in(write_bytes(folder, "claims.tfrecord", header, sizeof header).text, 1));
}

/* Memory that has a size, and fails the test if it is read. */
static void *untouchable(size_t bytes) {
    void *block = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        abort();
    return block;
}

static tpk_status record_written(int64_t bytes) {
    const void *record = untouchable((size_t)bytes);
    tpk_tfrecord_writer *writer = NULL;
    cap();
    TPK_TRY(tpk_tfrecord_writer_new(join_path(folder, "long.tfrecord").text, NULL, &writer));
    return tpk_tfrecord_write(writer, record, (size_t)bytes);
}

static tpk_status give_arrays(int64_t index, tpk_item *output, void *count) {
    for (int64_t i = 0; i < *(const int64_t *)count; i++)
        tpk_item_add(output, &TPK_ARRAY(&index, TPK_INT64, 1));
    return TPK_OK;
}

static tpk_status item_arrays(int64_t count) {
    return read_first(
        tpk_dataset_from_generator(give_arrays, TPK_OPTS(from_generator, .user_data = &count, .length = 1)));
}

static tpk_status prefetch(int64_t count) {
    return read_first(tpk_dataset_prefetch(tpk_dataset_range(1), count));
}

static tpk_status parallel_reads(int64_t count) {
    cap();
    return tpk_dataset_status(records_in("any.tfrecord", count));
}

static tpk_dataset *one_item(const tpk_item *input, void *user_data) {
    (void)input, (void)user_data;
    return tpk_dataset_range(1);
}

static tpk_status cycle_length(int64_t count) {
    return read_first(
        tpk_dataset_interleave(tpk_dataset_range(1), one_item, TPK_OPTS(interleave, .cycle_length = count)));
}

static tpk_status words(int64_t count) {
    const tpk_names list = {untouchable((size_t)count * sizeof(char *)), (size_t)count};
    tpk_vocabulary *vocabulary = NULL;
    cap();
    return tpk_vocabulary_new(list, &vocabulary);
}

static tpk_status ngrams(int64_t count) {
    tpk_vectorizer *vectorizer = NULL;
    cap();
    return tpk_text_vectorization_new(TPK_OPTS(text_vectorization, .ngrams = count), &vectorizer);
}

TEST(data) {
    const limit limits[] = {
        {"bytes of a row", row_mebibytes, 8, 65, TPK_ERROR_FORMAT, "67108864"},
        {"cells of a row", row_cells, 1 << 20, (1 << 20) + 1, TPK_ERROR_FORMAT, "more than 1048576 cells"},
        {"a record that is read", record_read, 0, INT64_C(1) << 31, TPK_ERROR_FORMAT, "2147483647"},
        {"a record that is written", record_written, 0, INT64_C(1) << 31, TPK_ERROR_ARGUMENT, "2147483647"},
        {"arrays of an item", item_arrays, 4096, 4097, TPK_ERROR_ARGUMENT, "4096"},
        {"prefetch", prefetch, 65536, 65537, TPK_ERROR_ARGUMENT, "65536"},
        {"files at once", parallel_reads, 1024, 1025, TPK_ERROR_ARGUMENT, "1024"},
        {"datasets at once", cycle_length, 1024, 1025, TPK_ERROR_ARGUMENT, "1024"},
        {"words", words, 0, 10000001, TPK_ERROR_ARGUMENT, "10000000"},
        {"words of an n-gram", ngrams, 64, 65, TPK_ERROR_ARGUMENT, "64"}};
    check_limits(limits, TPK_COUNT(limits));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(containers),
                                       cmocka_unit_test(a_model_that_is_saved_loads_again),
                                       cmocka_unit_test(data)};
    folder = make_folder();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failed;
}
