/* Files of arrays: .npy, whole and as a dataset; .npz; safetensors. */

#include "fuzz/harness.h"

static bool read_npy(slice input) {
    tpk_npy *npy = NULL;
    if (!succeeded(tpk_npy_load(scratch_file("a.npy", input).text, &npy)))
        return false;
    read_array(tpk_npy_array(npy));
    tpk_npy_free(npy);
    return true;
}

static bool read_npy_rows(slice input) {
    const path_text path = scratch_file("a.npy", input);
    return read_and_free_dataset(tpk_dataset_take(tpk_dataset_from_npy(TPK_NAMES(path.text)), 8));
}

static bool read_npz(slice input) {
    tpk_npz *npz = NULL;
    bool sound = succeeded(tpk_npz_open(scratch_file("a.npz", input).text, &npz));
    const tpk_names names = tpk_npz_names(npz);
    for (size_t i = 0; npz && i <= names.count; i++) {
        tpk_npy *npy = NULL;
        if (succeeded(tpk_npz_load(npz, i < names.count ? names.items[i] : NULL, &npy)))
            read_array(tpk_npy_array(npy));
        sound &= npy || i == names.count;
        tpk_npy_free(npy);
    }
    tpk_npz_free(npz);
    return sound;
}

static bool read_safetensors(slice input) {
    tpk_safetensors *file = NULL;
    if (!succeeded(tpk_safetensors_load(scratch_file("a.safetensors", input).text, &file)))
        return false;
    for (size_t i = 0; i < tpk_safetensors_count(file); i++) {
        tpk_array view;
        assert_ok(tpk_safetensors_array(file, tpk_safetensors_name(file, i), &view));
        read_array(&view);
    }
    read_string(tpk_safetensors_metadata(file, "format"));
    tpk_safetensors_free(file);
    return true;
}

/* The input is a line of header and then the values, so that a header can grow without its length changing in
 * step. */
static bool read_with_length(fuzz_reader read, slice magic, size_t length_bytes, slice input) {
    const slice header = take_until(&input, '\n');
    pile file = {0};
    append(&file, magic.bytes, magic.size);
    for (size_t i = 0; i < length_bytes; i++)
        append(&file, &(uint8_t){(uint8_t)((uint64_t)header.size >> 8 * i)}, 1);
    append(&file, header.bytes, header.size);
    append(&file, input.bytes, input.size);
    const bool accepted = read(slice_over(file));
    free(file.bytes);
    return accepted;
}

static bool read_npy_header(slice input) {
    return read_with_length(read_npy, SLICE("\x93NUMPY\2\0"), 4, input);
}

static bool read_safetensors_header(slice input) {
    return read_with_length(read_safetensors, SLICE(""), 8, input);
}

static void seed(void) {
    const tpk_array arrays[] = {TPK_ARRAY(((float[]){1, 2, 3, 4, 5, 6}), TPK_FLOAT32, 2, 3),
                                TPK_ARRAY(((int64_t[]){7, -8}), TPK_INT64, 2),
                                TPK_ARRAY("abcd", TPK_UINT8, 2, 1, 2)};
    const path_text path = scratch_path("seed");
    for (size_t i = 0; i < TPK_COUNT(arrays); i++) {
        assert_ok(tpk_npy_save(path.text, &arrays[i]));
        add_file_as_seed(read_npy, path.text);
        add_file_as_seed(read_npy_rows, path.text);
    }
    for (int compressed = 0; compressed < 2; compressed++) {
        assert_ok(tpk_npz_save(path.text, TPK_NAMES("x", "y"), arrays,
                               TPK_OPTS(npz_save, .compressed = compressed)));
        add_file_as_seed(read_npz, path.text);
    }
    add_seed(read_npy_header, SLICE("{'descr': '>f2', 'fortran_order': True, 'shape': (2L, 2), }\nabcdefgh"));
    add_seed(read_npy_header, SLICE("{\"shape\":(),\"descr\":\"<u8\",\"fortran_order\":False}\nabcdefgh"));
    add_seed(read_safetensors, SLICE("\x35\0\0\0\0\0\0\0"
                                     "{\"a\":{\"dtype\":\"U8\",\"shape\":[2],\"data_offsets\":[0,2]}}ab"));
    add_seed(read_safetensors_header,
             SLICE("{\"__metadata__\":{\"format\":\"pt\"},"
                   "\"w\":{\"dtype\":\"BF16\",\"shape\":[2,2],\"data_offsets\":[4,12]},"
                   "\"b\":{\"dtype\":\"F32\",\"shape\":[],\"data_offsets\":[0,4]}}\nabcdefghijkl"));
}

const fuzz_target arrays_target = {
    "arrays",
    {read_npy, read_npy_rows, read_npz, read_safetensors, read_npy_header, read_safetensors_header},
    seed,
    .dictionary = "True False <f8 |b1 <i2 >u4 |O 0, 1099511627776 4294967296 9223372036854775807 -1 1e999 "
                  "null [] {} F16 F64 I8 I16 I64 U32 U64 BOOL \\u0000"};
