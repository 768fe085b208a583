/* Reading the caller's options: structs of any version, optional values, and names from a table. */
#ifndef TPK_BASE_OPTIONS_H
#define TPK_BASE_OPTIONS_H

#include "base/error.h"
#include "base/sizes.h"

/* Copies a struct that starts with its size. Fields that the caller's version lacks become zero, as all do
 * if `given` is NULL; fields that ours lacks must be zero. `type` names the struct in messages. */
tpk_status tpk_read_options(void *copy, size_t size, const void *given, const char *type);

/* Likewise for one of an array of structs, whose size its list states. */
tpk_status tpk_read_item(void *copy, size_t size, const void *items, size_t item_size, size_t index,
                         const char *type);

static inline bool bool_is_given(tpk_optional_bool option) {
    return option.is_set || option.value;
}

static inline bool bool_or(tpk_optional_bool option, bool fallback) {
    return bool_is_given(option) ? option.value : fallback;
}

static inline bool int64_is_given(tpk_optional_int64 option) {
    return option.is_set || option.value != 0;
}

static inline int64_t int64_or(tpk_optional_int64 option, int64_t fallback) {
    return int64_is_given(option) ? option.value : fallback;
}

static inline bool double_is_given(tpk_optional_double option) {
    return option.is_set || option.value != 0;
}

static inline double double_or(tpk_optional_double option, double fallback) {
    return double_is_given(option) ? option.value : fallback;
}

/* Refuses an option outside those bounds, by its name. INT64_MAX is no upper bound. */
tpk_status tpk_check_between(int64_t value, int64_t low, int64_t high, const char *name);

/* Finds `name`, in any case, in a table whose rows each start with a `const char *`. If it is not there,
 * returns NULL and sets a message that lists the names; `what` is a noun for them, such as "loss". */
const void *tpk_find_row(const void *table, size_t rows, size_t row_size, const char *name, const char *what);

#define TPK_FIND_ROW(table, name, what) tpk_find_row(table, TPK_COUNT(table), sizeof((table)[0]), name, what)

#endif
