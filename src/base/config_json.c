/* Config trees to and from JSON text, through json-c. */
#include "base/config_json.h"

#include <errno.h>
#include <json.h>
#include <math.h>
#include <string.h>

#include "base/number_text.h"

/* A nested model takes three levels. The limit bounds what a small file can make us do. */
enum { MAX_DEPTH = 96, MAX_BRACKETS = 500000 };

/* Keras 2 keeps a wrapper's list under "items", and Keras 3 under "config". */
static json_object *unwrap(json_object *value) {
    const char *name = json_object_get_string(json_object_object_get(value, "class_name"));
    if (!name || (strcmp(name, "__tuple__") != 0 && strcmp(name, "TensorShape") != 0))
        return value;
    json_object *items = json_object_object_get(value, "items");
    return items ? items : json_object_object_get(value, "config");
}

static config *read_value(config_builder *builder, json_object *value);

static config *read_list(config_builder *builder, json_object *value) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (size_t i = 0; i < json_object_array_length(value); i++)
        tpk_config_append(list, read_value(builder, json_object_array_get_idx(value, i)));
    return list;
}

static config *read_object(config_builder *builder, json_object *value) {
    config *object = tpk_config_new(builder, CONFIG_OBJECT);
    struct json_object_iterator at = json_object_iter_begin(value), end = json_object_iter_end(value);
    for (; !json_object_iter_equal(&at, &end); json_object_iter_next(&at))
        tpk_config_add(builder, object, json_object_iter_peek_name(&at),
                       read_value(builder, json_object_iter_peek_value(&at)));
    return object;
}

static config *read_value(config_builder *builder, json_object *value) {
    value = unwrap(value);
    switch (json_object_get_type(value)) {
    case json_type_boolean:
        return tpk_config_bool(builder, json_object_get_boolean(value));
    case json_type_int:
        return tpk_config_integer(builder, json_object_get_int64(value));
    case json_type_double:
        return tpk_config_real(builder, json_object_get_double(value));
    case json_type_string:
        return tpk_config_string(builder, json_object_get_string(value));
    case json_type_array:
        return read_list(builder, value);
    case json_type_object:
        return read_object(builder, value);
    default:
        return tpk_config_new(builder, CONFIG_NULL);
    }
}

/* json-c takes nearly a kilobyte for each object, so the length alone is no useful bound on its memory. */
tpk_status tpk_check_json_size(const char *text, size_t length, const char *what) {
    if (length > MAX_JSON_BYTES)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has %zu bytes; the limit is %d", what, length, MAX_JSON_BYTES);
    size_t brackets = 0;
    for (size_t i = 0; i < length; i++)
        brackets += text[i] == '{' || text[i] == '[';
    if (brackets > MAX_BRACKETS)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has %zu opening brackets; the limit is %d", what, brackets,
                        MAX_BRACKETS);
    return TPK_OK;
}

tpk_status tpk_config_from_json(arena *memory, const char *text, const char *what, config **tree) {
    const size_t length = strlen(text);
    TPK_TRY(tpk_check_json_size(text, length, what));
    json_tokener *tokener = json_tokener_new_ex(MAX_DEPTH);
    if (!tokener)
        return TPK_OUT_OF_MEMORY();
    errno = 0; /* json-c 0.16 has no error for lack of memory, and only stops short. */
    json_object *value = json_tokener_parse_ex(tokener, text, (int)length + 1);
    const bool lacked_memory = errno == ENOMEM;
    const enum json_tokener_error error = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    config_builder builder = {.memory = memory};
    *tree = read_value(&builder, value);
    json_object_put(value);
    if (error != json_tokener_success || end < length)
        return lacked_memory
                   ? TPK_OUT_OF_MEMORY()
                   : TPK_FAIL(TPK_ERROR_FORMAT, "%s is not valid JSON: %s at byte %zu", what,
                              error == json_tokener_success ? "more text" : json_tokener_error_desc(error),
                              end);
    return builder.failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

static json_object *new_value(const config *value) {
    switch (value->kind) {
    case CONFIG_BOOL:
        return json_object_new_boolean(value->integer != 0);
    case CONFIG_INTEGER:
        return json_object_new_int64(value->integer);
    case CONFIG_REAL:
        return isfinite(value->real)
                   ? json_object_new_double_s(value->real, tpk_number_text(value->real).text)
                   : json_object_new_double(value->real);
    case CONFIG_STRING:
        return json_object_new_string(value->string);
    case CONFIG_LIST:
        return json_object_new_array();
    case CONFIG_OBJECT:
        return json_object_new_object();
    default:
        return NULL; /* json-c's null. */
    }
}

static json_object *write_value(const config *value, bool *failed) {
    json_object *made = new_value(value);
    *failed |= !made && value->kind != CONFIG_NULL;
    for (const config *item = value->first; item && !*failed; item = item->next) {
        json_object *child = write_value(item, failed);
        if ((value->kind == CONFIG_LIST ? json_object_array_add(made, child)
                                        : json_object_object_add(made, item->key, child)) != 0) {
            json_object_put(child);
            *failed = true;
        }
    }
    return made;
}

tpk_status tpk_config_to_json(config_builder *builder, const config *tree, const char **text) {
    if (builder->failed)
        return TPK_OUT_OF_MEMORY();
    json_object *value = write_value(tree, &builder->failed);
    const char *written = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
    *text = written && !builder->failed ? tpk_arena_format(builder->memory, "%s", written) : NULL;
    json_object_put(value);
    if (!*text)
        return TPK_OUT_OF_MEMORY();
    return tpk_check_json_size(*text, strlen(*text), "its config") == TPK_OK ? TPK_OK : TPK_ERROR_UNSUPPORTED;
}
