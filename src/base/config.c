/* Trees of JSON-like values. */
#include "base/config.h"

#include <string.h>

static const char *copy_text(config_builder *builder, const char *text) {
    const char *copy = tpk_arena_format(builder->memory, "%s", text);
    builder->failed |= !copy;
    return copy;
}

static config *make(config_builder *builder, config value) {
    config *made = tpk_arena_allocate(builder->memory, 1, sizeof *made);
    builder->failed |= !made;
    if (made)
        *made = value;
    return made;
}

config *tpk_config_new(config_builder *builder, config_kind kind) {
    return make(builder, (config){.kind = kind});
}

config *tpk_config_bool(config_builder *builder, bool value) {
    return make(builder, (config){.kind = CONFIG_BOOL, .integer = value});
}

config *tpk_config_integer(config_builder *builder, int64_t value) {
    return make(builder, (config){.kind = CONFIG_INTEGER, .integer = value, .real = (double)value});
}

config *tpk_config_real(config_builder *builder, double value) {
    return make(builder, (config){.kind = CONFIG_REAL, .real = value});
}

config *tpk_config_string(config_builder *builder, const char *value) {
    const char *copy = copy_text(builder, value);
    return copy ? make(builder, (config){.kind = CONFIG_STRING, .string = copy}) : NULL;
}

config *tpk_config_copy(config_builder *builder, const config *value) {
    if (!value)
        return NULL;
    if (value->kind == CONFIG_STRING)
        return tpk_config_string(builder, value->string);
    config *copy =
        make(builder, (config){.kind = value->kind, .integer = value->integer, .real = value->real});
    for (const config *item = value->first; item; item = item->next)
        if (item->key)
            tpk_config_add(builder, copy, item->key, tpk_config_copy(builder, item));
        else
            tpk_config_append(copy, tpk_config_copy(builder, item));
    return copy;
}

config *tpk_config_append(config *list, config *value) {
    if (list && value) {
        *(list->last ? &list->last->next : &list->first) = value;
        list->last = value;
    }
    return value;
}

config *tpk_config_add(config_builder *builder, config *object, const char *key, config *value) {
    const char *copy = value ? copy_text(builder, key) : NULL;
    if (!copy)
        return NULL;
    value->key = copy;
    return tpk_config_append(object, value);
}

config *tpk_config_set(config_builder *builder, config *object, const char *key, config *value) {
    if (value)
        tpk_config_remove(object, key);
    return tpk_config_add(builder, object, key, value);
}

void tpk_config_set_bool(config_builder *builder, config *object, const char *key, bool value) {
    tpk_config_set(builder, object, key, tpk_config_bool(builder, value));
}

void tpk_config_set_integer(config_builder *builder, config *object, const char *key, int64_t value) {
    tpk_config_set(builder, object, key, tpk_config_integer(builder, value));
}

void tpk_config_set_string(config_builder *builder, config *object, const char *key, const char *value) {
    tpk_config_set(builder, object, key, tpk_config_string(builder, value));
}

config *tpk_config_remove(config *object, const char *key) {
    config *before = NULL, *item = config_is(object, CONFIG_OBJECT) ? object->first : NULL;
    for (; item && strcmp(item->key, key) != 0; item = item->next)
        before = item;
    if (!item)
        return NULL;
    *(before ? &before->next : &object->first) = item->next;
    if (object->last == item)
        object->last = before;
    item->next = NULL;
    item->key = NULL;
    return item;
}

static config *find_item(const config *object, const char *key) {
    config *item = config_is(object, CONFIG_OBJECT) ? object->first : NULL;
    while (item && strcmp(item->key, key) != 0)
        item = item->next;
    return item;
}

const config *tpk_config_get(const config *object, const char *key) {
    return find_item(object, key);
}

config *tpk_config_find(config *object, const char *key) {
    return find_item(object, key);
}

const char *tpk_config_get_string(const config *object, const char *key) {
    const config *value = tpk_config_get(object, key);
    return value ? value->string : NULL;
}

bool tpk_config_is_false(const config *value) {
    return !value ||
           (value->integer == 0 && value->real == 0 && !value->first && !(value->string && *value->string));
}

bool tpk_config_equal(const config *a, const config *b) {
    if (!a || !b || a->kind != b->kind || a->integer != b->integer || a->real != b->real ||
        (a->kind == CONFIG_STRING && strcmp(a->string, b->string) != 0))
        return false;
    const config *item = a->first, *other = b->first;
    for (; item && other; item = item->next, other = other->next)
        if (!tpk_config_equal(item, a->kind == CONFIG_OBJECT ? tpk_config_get(b, item->key) : other))
            return false;
    return !item && !other;
}
