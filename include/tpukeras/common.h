/* The conventions that every other header follows: versions, option structs and optional values. */
#ifndef TPUKERAS_COMMON_H
#define TPUKERAS_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TPK_VERSION "0.1.0"

#ifdef __cplusplus
#define TPK_API extern "C" __attribute__((visibility("default")))
#else
#define TPK_API __attribute__((visibility("default")))
#endif

/* Makes a temporary tpk_<kind>_options, as Python's keyword arguments would:
 *
 *     tpk_dense(graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid"))
 *
 * An option struct starts with its size and only grows at the end. A field left zero takes Keras's default,
 * and NULL in place of the struct takes every default. Calls copy what they keep, strings included.
 * A field named `reserved` is never used: it keeps a struct from ending in padding, where a later field would
 * lie. From C++ or another language: zero the struct, set struct_size to its size, and pass its address. */
#define TPK_OPTS(kind, ...) \
    (&(const tpk_##kind##_options){.struct_size = sizeof(tpk_##kind##_options), __VA_ARGS__})

/* Options for which zero or false is a real value but not the default. They count as given if is_set is
 * true or the value is not zero. Write them as `.use_bias = TPK_SET(false)`. */
typedef struct tpk_optional_bool {
    bool value;
    bool is_set;
} tpk_optional_bool;

typedef struct tpk_optional_double {
    double value;
    bool is_set;
} tpk_optional_double;

typedef struct tpk_optional_int64 {
    int64_t value;
    bool is_set;
} tpk_optional_int64;

// clang-format off
#define TPK_SET(value) {(value), true}
// clang-format on

/* A list of numbers, written as TPK_NUMBERS(0.5, 2). */
typedef struct tpk_numbers {
    const double *items;
    size_t count;
} tpk_numbers;

#define TPK_NUMBERS(...) \
    ((tpk_numbers){(const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)})

/* A list of strings, written as TPK_NAMES("a", "b"). */
typedef struct tpk_names {
    const char *const *items;
    size_t count;
} tpk_names;

#define TPK_NAMES(...) \
    ((tpk_names){(const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

/* The version of the library that is running, which a shared library may have newer than TPK_VERSION. */
TPK_API const char *tpk_version(void);

#endif
