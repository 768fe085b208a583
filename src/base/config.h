/* A tree of JSON-like values: how a Keras config passes between the files and the layers. */
#ifndef TPK_BASE_CONFIG_H
#define TPK_BASE_CONFIG_H

#include "base/arena.h"

typedef enum {
    CONFIG_NULL,
    CONFIG_BOOL,
    CONFIG_INTEGER,
    CONFIG_REAL,
    CONFIG_STRING,
    CONFIG_LIST,
    CONFIG_OBJECT
} config_kind;

typedef struct config config;

struct config {
    config_kind kind;
    int64_t integer; /* 0 or 1 for a bool. */
    double real;     /* Set for an integer too. */
    const char *string;
    config *first, *last; /* The items of a list or object. */
    const char *key;      /* Within an object. */
    config *next;
};

/* Makes values in an arena. Out of memory it gives NULL and sets `failed`; everything here takes NULL, so
 * code that builds a tree checks once, at the end. Strings and keys are copied. */
typedef struct {
    arena *memory;
    bool failed;
} config_builder;

/* A null, or an empty list or object. */
config *tpk_config_new(config_builder *builder, config_kind kind);
config *tpk_config_bool(config_builder *builder, bool value);
config *tpk_config_integer(config_builder *builder, int64_t value);
config *tpk_config_real(config_builder *builder, double value);
config *tpk_config_string(config_builder *builder, const char *value);
config *tpk_config_copy(config_builder *builder, const config *value);

/* Each takes a value that is in no list or object yet, and returns it. `set` replaces one with that key, and
 * `add` spares that search when the key is known to be new. */
config *tpk_config_append(config *list, config *value);
config *tpk_config_add(config_builder *builder, config *object, const char *key, config *value);
config *tpk_config_set(config_builder *builder, config *object, const char *key, config *value);

void tpk_config_set_bool(config_builder *builder, config *object, const char *key, bool value);
void tpk_config_set_integer(config_builder *builder, config *object, const char *key, int64_t value);
void tpk_config_set_string(config_builder *builder, config *object, const char *key, const char *value);

/* Takes the value with this key out of an object, and returns it; NULL if there is none. */
config *tpk_config_remove(config *object, const char *key);

/* NULL if `object` is no object or lacks the key. */
const config *tpk_config_get(const config *object, const char *key);

/* The same in an object that is being changed. */
config *tpk_config_find(config *object, const char *key);

/* The string with this key; NULL if there is none. */
const char *tpk_config_get_string(const config *object, const char *key);

static inline bool config_is(const config *value, config_kind kind) {
    return value && value->kind == kind;
}

static inline bool config_is_number(const config *value) {
    return config_is(value, CONFIG_INTEGER) || config_is(value, CONFIG_REAL);
}

static inline int config_count(const config *list) {
    int count = 0;
    for (const config *item = list ? list->first : NULL; item; item = item->next)
        count++;
    return count;
}

/* Whether Python would take the value for false: absent, null, false, zero or empty. */
bool tpk_config_is_false(const config *value);

/* The order of an object's keys does not count. False if either is NULL. */
bool tpk_config_equal(const config *a, const config *b);

#endif
