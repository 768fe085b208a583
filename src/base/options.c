/* Reading the caller's options. */
#include "base/options.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

/* Far above any real struct: a larger size is one that the caller never set. */
enum { MAX_OPTIONS_BYTES = 4096 };

/* `size_name` is the field in which the caller stated `given_size`. */
static tpk_status read_struct(void *copy, size_t size, const char *given, size_t given_size, const char *type,
                              const char *size_name) {
    memset(copy, 0, size);
    if (given_size < sizeof(size_t) || given_size > MAX_OPTIONS_BYTES || given_size % sizeof(size_t) != 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %s of %zu; set it to sizeof(%s)", type, size_name,
                        given_size, type);
    for (size_t i = size; i < given_size; i++)
        if (given[i] != 0)
            return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s sets an option that libtpukeras %s does not have",
                            type, TPK_VERSION);
    memcpy(copy, given, given_size < size ? given_size : size);
    return TPK_OK;
}

tpk_status tpk_read_options(void *copy, size_t size, const void *given, const char *type) {
    if (!given) {
        memset(copy, 0, size);
        return TPK_OK;
    }
    size_t given_size = 0;
    memcpy(&given_size, given, sizeof given_size);
    return read_struct(copy, size, given, given_size, type, "a struct_size");
}

tpk_status tpk_read_item(void *copy, size_t size, const void *items, size_t item_size, size_t index,
                         const char *type) {
    return read_struct(copy, size, (const char *)items + index * item_size, item_size, type,
                       "a list with an item_size");
}

const void *tpk_find_row(const void *table, size_t rows, size_t row_size, const char *name,
                         const char *what) {
    char known[MESSAGE_BYTES / 2] = "";
    for (size_t i = 0; i < rows; i++) {
        const void *row = (const char *)table + i * row_size;
        const char *row_name = *(const char *const *)row;
        if (name && same_ignoring_case(name, row_name))
            return row;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", row_name);
    }
    tpk_set_error("unknown %s \"%s\"; the choices are %s", what, name ? name : "(null)", known);
    return NULL;
}

tpk_status tpk_check_between(int64_t value, int64_t low, int64_t high, const char *name) {
    if (value >= low && value <= high)
        return TPK_OK;
    return high == INT64_MAX ? TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %lld; it must be at least %lld", name,
                                        (long long)value, (long long)low)
                             : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %lld; it must be from %lld to %lld", name,
                                        (long long)value, (long long)low, (long long)high);
}
