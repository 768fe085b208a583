/* Files that must not load, and what is said about each. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "formats/samples.h"
#include "formats/seal.h"

static const float VALUES[4] = {1, 2, 3, 4};

/* Without its seal, so that damage reaches the parser as it would in a file of Keras's. */
static size_t write_sample(const char *path) {
    keras_file sample = sample_weights(1);
    assert_ok(tpk_write_keras_file(path, &sample));
    tpk_arena_clear(&sample.memory);
    struct stat info;
    assert_int_equal(stat(path, &info), 0);
    assert_int_equal(truncate(path, info.st_size - SEAL_BYTES), 0);
    return (size_t)info.st_size - SEAL_BYTES;
}

static void case_27_files_of_other_kinds_are_named(void **state) {
    static const struct {
        const char *contents, *message;
    } kinds[] = {
        {"", "is empty"},
        {"\n\n<!DOCTYPE html>\n<html lang=\"en\">", "an HTML page"},
        {"\357\273\277<HTML><body>404</body>", "an HTML page"},
        {"<?xml version=\"1.0\"?><Error>", "an XML document"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "a Git LFS pointer"},
        {"\037\213\010", "gzip"},
        {"\377\376{", "UTF-16"},
        {"\376\377", "UTF-16"},
        {"PK\003\004 and no more", "truncated"},
        {"<ht", "not an HDF5 file"},
        {" ", "not an HDF5 file"},
    };
    const char *path = *state;
    assert_refused(path, TPK_ERROR_NOT_FOUND, "does not exist");
    assert_int_equal(mkdir(path, 0700), 0);
    assert_refused(path, TPK_ERROR_IO, "a directory");
    assert_int_equal(rmdir(path), 0);
    for (size_t i = 0; i < TPK_COUNT(kinds); i++) {
        assert_ok(tpk_write_file(path, kinds[i].contents, strlen(kinds[i].contents)));
        assert_refused(path, TPK_ERROR_FORMAT, kinds[i].message);
    }
}

static void case_27_part_of_a_file_is_called_truncated(void **state) {
    const char *path = *state;
    const size_t size = write_sample(path);
    const size_t lengths[] = {size - 1, size / 2, 60};
    for (size_t i = 0; i < TPK_COUNT(lengths); i++) {
        char message[80];
        snprintf(message, sizeof message, "truncated: it has %zu of its %zu bytes", lengths[i], size);
        assert_int_equal(truncate(path, (off_t)lengths[i]), 0);
        assert_refused(path, TPK_ERROR_FORMAT, message);
    }
    assert_int_equal(truncate(path, 8), 0);
    assert_refused(path, TPK_ERROR_FORMAT, "truncated", "header");
}

static hid_t start_vars_file(const char *path) {
    const keras_file file = small_model(CONTAINER_WEIGHTS_H5);
    assert_ok(tpk_write_keras_file(path, &file));
    return edit_file(path);
}

static void a_walk_of_the_groups_always_ends(void **state) {
    const char *path = *state;
    hid_t root = start_vars_file(path);
    H5Gcreate2(root, "loop", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_hard(root, "loop", root, "loop/back", H5P_DEFAULT, H5P_DEFAULT);
    finish_file(root);
    assert_refused(path, TPK_ERROR_FORMAT, "loop/back/back", "cycle");

    root = start_vars_file(path);
    hid_t group = root;
    for (int depth = 0; depth < 40; depth++) { /* There are 2^40 paths to the last. */
        const hid_t below = H5Gcreate2(group, "left", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5Lcreate_hard(group, "left", group, "right", H5P_DEFAULT, H5P_DEFAULT);
        group = below;
    }
    finish_file(root);
    assert_refused(path, TPK_ERROR_FORMAT, "declares more than");
}

static void vars_have_no_gaps_and_no_links(void **state) {
    const char *path = *state;
    hid_t root = start_vars_file(path);
    H5Ldelete(root, "layers/dense/vars/0", H5P_DEFAULT);
    finish_file(root);
    assert_refused(path, TPK_ERROR_FORMAT, "layers/dense", "no variable 0");

    root = start_vars_file(path);
    H5Lcreate_soft("/layers/dense", root, "layers/other", H5P_DEFAULT, H5P_DEFAULT);
    finish_file(root);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"other\" is a soft link");
}

static void other_hdf5_files_are_named(void **state) {
    const char *path = *state;
    H5Fclose(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    assert_refused(path, TPK_ERROR_FORMAT, "not one of Keras's", "layer_names");
}

static void a_later_format_version_is_named(void **state) {
    const char *path = *state;
    write_sample(path);
    const hid_t root = edit_file(path);
    assert_true(H5Awrite(H5Aopen(root, "tpukeras_format_version", H5P_DEFAULT), H5T_NATIVE_INT, &(int){2}) >=
                0);
    finish_file(root);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "format version 2", "reads version 1");
}

static void lists_must_name_what_is_there(void **state) {
    const char *path = *state;
    finish_file(start_file(path));
    assert_refused(path, TPK_ERROR_FORMAT, "layer \"dense\"", "\"kernel\" is listed, but");

    hid_t layer = start_file(path);
    H5Gcreate2(layer, "kernel", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    finish_file(layer);
    assert_refused(path, TPK_ERROR_FORMAT, "\"kernel\" is not a dataset");

    layer = start_file(path);
    add_kernel(layer, H5T_NATIVE_B32, TPK_SHAPE(1), H5P_DEFAULT, &(int){1});
    finish_file(layer);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"kernel\" is not float16");
}

static void weights_outside_the_layers_are_not_dropped(void **state) {
    const char *path = *state;
    write_sample(path);
    const hid_t root = edit_file(path);
    const hid_t group = H5Gcreate2(root, "top_level_model_weights", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    set_names(group, "weight_names", H5T_VARIABLE, (const char *[]){"temperature:0"}, 1);
    finish_file(root);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "temperature:0", "not to a layer");
}

static void case_26_links_are_not_followed(void **state) {
    const char *path = *state;
    const char *const listed[] = {"kernel", "kernel/further"};
    for (int form = 0; form < 4; form++) {
        const bool is_soft = form / 2;
        const hid_t layer = start_file(path);
        set_names(layer, "weight_names", H5T_VARIABLE, &listed[form % 2], 1);
        if (is_soft)
            H5Lcreate_soft("/dense", layer, "kernel", H5P_DEFAULT, H5P_DEFAULT);
        else
            H5Lcreate_external(path, "/dense", layer, "kernel", H5P_DEFAULT, H5P_DEFAULT);
        finish_file(layer);
        assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"kernel\"",
                       is_soft ? "a soft link" : "an external link");
    }
}

/* Makes a file whose kernel has these properties, and closes them. */
static void write_kernel(const char *path, tpk_shape shape, hid_t creation, const float *values) {
    const hid_t layer = start_file(path);
    add_kernel(layer, H5T_NATIVE_FLOAT, shape, creation, values);
    finish_file(layer);
    H5Pclose(creation);
}

static void case_26_values_kept_elsewhere_are_not_read(void **state) {
    const char *path = *state;
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_external(creation, path, 0, sizeof VALUES);
    write_kernel(path, TPK_SHAPE(4), creation, NULL);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"kernel\"", "external storage");

    const hid_t space = H5Screate_simple(1, (hsize_t[]){4}, NULL);
    creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(creation, space, ".", "source", space);
    H5Sclose(space);
    write_kernel(path, TPK_SHAPE(4), creation, NULL);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"kernel\"", "virtual dataset");
}

static hid_t chunked(hsize_t length) {
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, &length);
    return creation;
}

static void case_26_unknown_filters_are_named(void **state) {
    const char *path = *state;
    const hid_t creation = chunked(4);
    H5Pset_filter(creation, 300, H5Z_FLAG_OPTIONAL, 0, NULL); /* HDF5 sets 256 to 511 aside for tests. */
    write_kernel(path, TPK_SHAPE(4), creation, VALUES);
    assert_refused(path, TPK_ERROR_UNSUPPORTED, "\"kernel\" needs filter 300");
}

static void case_26_a_tiny_file_cannot_declare_a_huge_shape(void **state) {
    const char *path = *state;
    write_kernel(path, TPK_SHAPE(100000, 100000), H5Pcreate(H5P_DATASET_CREATE), NULL);
    assert_refused(path, TPK_ERROR_FORMAT, "\"kernel\" declares the shape (100000, 100000)");

    const hid_t creation = chunked(4);
    H5Pset_deflate(creation, 1);
    write_kernel(path, TPK_SHAPE(INT64_C(1) << 50), creation, NULL);
    assert_refused(path, TPK_ERROR_FORMAT, "\"kernel\" declares the shape (1125899906842624,)");
}

static void listing_a_weight_many_times_does_not_multiply_it(void **state) {
    const char *path = *state;
    const char *names[100];
    for (size_t i = 0; i < TPK_COUNT(names); i++)
        names[i] = "Embedding";
    write_sample(path);
    const hid_t root = edit_file(path);
    set_names(root, "layer_names", H5T_VARIABLE, names, TPK_COUNT(names));
    finish_file(root);
    assert_refused(path, TPK_ERROR_FORMAT, "declares more than");
}

/* Blanks the signature of each table of links, which libhdf5 itself objects to. */
static void write_damaged_sample(const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    write_sample(path);
    assert_ok(tpk_read_file(path, &bytes, &size));
    for (char *node = memmem(bytes, size, "SNOD", 4); node; node = memmem(bytes, size, "SNOD", 4))
        memset(node, 0, 4);
    assert_ok(tpk_write_file(path, bytes, size));
    tpk_release(bytes);
}

static herr_t count_error(hid_t stack, void *count) {
    (void)stack;
    ++*(int *)count;
    return 0;
}

static void the_hosts_error_handler_is_neither_called_nor_lost(void **state) {
    const char *path = *state;
    static int errors;
    H5E_auto2_t usual = NULL;
    void *usual_data = NULL;
    H5Eget_auto2(H5E_DEFAULT, &usual, &usual_data);
    H5Eset_auto2(H5E_DEFAULT, count_error, &errors);
    write_damaged_sample(path);
    assert_refused(path, TPK_ERROR_FORMAT, "is damaged (");
    assert_int_equal(errors, 0);
    assert_true(H5Fclose(-1) < 0);
    assert_int_equal(errors, 1);
    H5Eset_auto2(H5E_DEFAULT, usual, usual_data);
}

static void libhdf5_prints_nothing(void **state) {
    const char *path = *state;
    FILE *printed = tmpfile();
    const int usual = dup(STDERR_FILENO);
    if (!printed || usual < 0)
        fail_test("cannot capture stderr");
    write_damaged_sample(path);
    dup2(fileno(printed), STDERR_FILENO);
    const tpk_status status = try_reading(path);
    const off_t ours = lseek(STDERR_FILENO, 0, SEEK_END);
    H5Fclose(-1);
    const off_t the_hosts = lseek(STDERR_FILENO, 0, SEEK_END);
    dup2(usual, STDERR_FILENO);
    close(usual);
    fclose(printed);
    assert_int_equal(status, TPK_ERROR_FORMAT);
    assert_int_equal(ours, 0);
    assert_true(the_hosts > 0);
}

/* Makes the root group's header run past the end of the file. libhdf5 1.10 leaks a block over that. */
static void write_sample_with_a_bad_header(const char *path) {
    enum { ROOT_HEADER_AT = 96, LENGTH_FIELD_AT = 8 };
    void *bytes = NULL;
    size_t size = 0;
    write_sample(path);
    assert_ok(tpk_read_file(path, &bytes, &size));
    ((uint8_t *)bytes)[ROOT_HEADER_AT + LENGTH_FIELD_AT + 2] = 0x7f;
    assert_ok(tpk_write_file(path, bytes, size));
    tpk_release(bytes);
}

static void libhdf5_prints_nothing_at_exit(void **state) {
    const char *path = *state;
    char printed[256] = "";
    FILE *capture = tmpfile();
    if (!capture)
        fail_test("cannot capture stderr");
    write_sample_with_a_bad_header(path);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        keras_file file;
        dup2(fileno(capture), STDERR_FILENO);
        fprintf(stderr, "status %d\n", read_path(path, &file));
        exit(0);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_true(pread(fileno(capture), printed, sizeof printed - 1, 0) > 0);
    fclose(capture);
    assert_contains(printed, "status 9");
    assert_null(strstr(printed, "HDF5:"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(case_27_files_of_other_kinds_are_named),
        FILE_TEST(case_27_part_of_a_file_is_called_truncated),
        FILE_TEST(a_walk_of_the_groups_always_ends),
        FILE_TEST(vars_have_no_gaps_and_no_links),
        FILE_TEST(other_hdf5_files_are_named),
        FILE_TEST(a_later_format_version_is_named),
        FILE_TEST(lists_must_name_what_is_there),
        FILE_TEST(weights_outside_the_layers_are_not_dropped),
        FILE_TEST(case_26_links_are_not_followed),
        FILE_TEST(case_26_values_kept_elsewhere_are_not_read),
        FILE_TEST(case_26_unknown_filters_are_named),
        FILE_TEST(case_26_a_tiny_file_cannot_declare_a_huge_shape),
        FILE_TEST(listing_a_weight_many_times_does_not_multiply_it),
        FILE_TEST(the_hosts_error_handler_is_neither_called_nor_lost),
        FILE_TEST(libhdf5_prints_nothing),
        FILE_TEST(libhdf5_prints_nothing_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
