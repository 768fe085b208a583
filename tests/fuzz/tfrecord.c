/* TFRecord files, and the Examples in them. */

#include "data/tfrecord_frame.h"
#include "fuzz/harness.h"

static tpk_dataset *parsed(tpk_dataset *records) {
    const tpk_array no_label = TPK_ARRAY((int64_t[]){-1}, TPK_INT64, 1);
    return tpk_dataset_parse_example(records,
                                     TPK_FEATURES({"pairs", TPK_FLOAT32, TPK_SHAPE(TPK_ANY, 2), NULL},
                                                  {"words", TPK_UINT8, TPK_SHAPE(TPK_ANY), NULL},
                                                  {"label", TPK_INT64, TPK_SHAPE(1), &no_label},
                                                  {.name = "image", .dtype = TPK_UINT8}));
}

static bool read_file(slice input) {
    const path_text path = scratch_file("a.tfrecord", input);
    tpk_dataset *paths = tpk_dataset_from_strings(TPK_NAMES(path.text));
    return read_and_free_dataset(parsed(tpk_dataset_read_tfrecord(paths, NULL)));
}

static void append_with_checksum(pile *to, slice bytes) {
    append(to, bytes.bytes, bytes.size);
    append(to, &(uint32_t){frame_checksum(bytes.bytes, bytes.size)}, CHECKSUM_BYTES);
}

/* For each record, the input has the length that it claims and then a part. The checksums are added. */
static bool read_records(slice input) {
    pile file = {0};
    do {
        append_with_checksum(&file, take_bytes(&input, LENGTH_BYTES));
        append_with_checksum(&file, take_part(&input));
    } while (input.size > 0);
    const bool accepted = read_file(slice_over(file));
    free(file.bytes);
    return accepted;
}

static bool read_example(slice input) {
    const tpk_array record = TPK_ARRAY(input.bytes, TPK_UINT8, 1, (int64_t)input.size);
    return read_and_free_dataset(parsed(tpk_dataset_from_arrays(&record, 1, NULL)));
}

static void write_examples(const char *path, int count) {
    const tpk_array values[] = {TPK_ARRAY(((float[]){1, 2, 3, 4}), TPK_FLOAT32, 4),
                                TPK_ARRAY("onetwo", TPK_UINT8, 2, 3),
                                TPK_ARRAY((int64_t[]){300}, TPK_INT64, 1), TPK_ARRAY("pixels", TPK_UINT8, 6)};
    tpk_tfrecord_writer *writer = NULL;
    assert_ok(tpk_tfrecord_writer_new(path, NULL, &writer));
    for (int i = 0; i < count; i++)
        assert_ok(tpk_tfrecord_write_example(writer, TPK_NAMES("pairs", "words", "label", "image"), values));
    assert_ok(tpk_tfrecord_writer_finish(writer));
    tpk_tfrecord_writer_free(writer);
}

static void seed(void) {
    const path_text plain = scratch_path("seed"), packed = scratch_path("seed.gz");
    write_examples(packed.text, 3);
    add_file_as_seed(read_file, packed.text);
    write_examples(plain.text, 1);
    add_file_as_seed(read_file, plain.text);

    pile file = {0}, records = {0};
    append_file(&file, plain.text);
    const slice example = {file.bytes + HEADER_BYTES, file.size - HEADER_BYTES - CHECKSUM_BYTES};
    add_seed(read_example, example);
    for (int i = 0; i < 2; i++) {
        append(&records, file.bytes, LENGTH_BYTES);
        append_part(&records, example);
    }
    add_seed(read_records, slice_over(records));
    free(records.bytes);
    free(file.bytes);
}

const fuzz_target tfrecord_target = {"tfrecord",
                                     {read_file, read_records, read_example},
                                     seed,
                                     .dictionary = "pairs words label image \x78\x9c \x1f\x8b\x08"};
