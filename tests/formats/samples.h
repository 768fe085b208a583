/* Weights and HDF5 files for the tests of formats/. */
#ifndef TESTS_FORMATS_SAMPLES_H
#define TESTS_FORMATS_SAMPLES_H

#include <hdf5.h>

#include "formats/keras_file.h"
#include "support/testing.h"

/* A test whose state is the path of a file, not yet made, alone in a new folder. */
#define FILE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up_path, tear_down_path)
int set_up_path(void **state);
int tear_down_path(void **state);

/* The number of entries in the folder of that path. */
int files_beside(const char *path);

/* Four layers like those of the IMDB model, with seeded values. Free it with tpk_arena_clear. */
keras_file sample_weights(uint64_t seed);

/* Something of everything that the container holds, in a few kilobytes. It needs no freeing. */
keras_file small_model(container_kind container);

/* Reads in this process. */
tpk_status read_path(const char *path, keras_file *file);

/* An `expected` without a version of Keras matches any. */
void assert_same_file(const keras_file *got, const keras_file *expected);

/* The file at `path` reads as exactly `expected`, both in this process and in a child. */
void assert_file_holds(const char *path, const keras_file *expected);

/* Reading fails with `status`, leaves nothing behind, and the message has the path and the other strings. */
#define assert_refused(path, status, ...) assert_fails(try_reading(path), status, path, __VA_ARGS__)
tpk_status try_reading(const char *path);

/* A file that Keras wrote. Skips the test if those are not at hand. */
path_text shared_file(const char *name);

/* Starts a file with one layer "dense" that lists one weight "kernel", and returns the layer's group. The
 * caller makes the weight. */
hid_t start_file(const char *path);

/* Opens a file for changes, and returns its root. */
hid_t edit_file(const char *path);

/* Closes the file that `object` is in, with everything that is open in it. */
void finish_file(hid_t object);

/* Sets an attribute to strings padded to `width`, which may be H5T_VARIABLE. */
void set_names(hid_t object, const char *attribute, size_t width, const char *const *names, size_t count);

/* Makes the dataset "kernel". `values`, of the same type, may be NULL to leave it unwritten. */
void add_kernel(hid_t layer, hid_t type, tpk_shape shape, hid_t creation, const void *values);

#endif
