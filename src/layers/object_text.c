/* Initializers, regularizers and constraints as text and as configs. */
#include "layers/object_text.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "base/text.h"

static const char SPACES[] = " \t\r\n";
static const char WORD[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && starts_ignoring_case(text, word, length);
}

static tpk_status find_class(const object_class *classes, const char *name, size_t length,
                             const object_class **found) {
    char names[MESSAGE_BYTES / 2] = "";
    for (*found = classes; (*found)->name; ++*found) {
        if (is_word(name, length, (*found)->name) || is_word(name, length, (*found)->class_name))
            return TPK_OK;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "",
                 (*found)->name);
    }
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "\"%.100s\" is none of: %s", name, names);
}

static bool skip(const char **at, char mark) {
    *at += strspn(*at, SPACES);
    const bool there = **at == mark;
    *at += there;
    return there;
}

/* With a point, whatever the locale. */
static config *parse_number(config_builder *builder, const char **at) {
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    builder->failed |= !plain;
    if (!plain)
        return NULL;
    const locale_t callers = uselocale(plain);
    const char *start = *at;
    char *end = NULL;
    const double number = strtod(start, &end);
    uselocale(callers);
    freelocale(plain);
    *at = end;
    if (end == start)
        return NULL;
    const bool whole = strspn(start, "+-0123456789") >= (size_t)(end - start) && fabs(number) < 0x1p53;
    return whole ? tpk_config_integer(builder, (int64_t)number) : tpk_config_real(builder, number);
}

/* A number, a word with or without quotes, or a list or tuple of numbers. NULL if it is none. */
static config *parse_value(config_builder *builder, const char **at) {
    const char closing = (char)(skip(at, '[') ? ']' : skip(at, '(') ? ')' : '\0');
    if (closing) {
        config *list = tpk_config_new(builder, CONFIG_LIST);
        do {
            *at += strspn(*at, SPACES);
            if (!tpk_config_append(list, parse_number(builder, at)))
                return NULL;
        } while (skip(at, ',') && (*at)[strspn(*at, SPACES)] != closing);
        return skip(at, closing) ? list : NULL;
    }
    if (**at && strchr("+-.0123456789", **at))
        return parse_number(builder, at);
    const char quote = (char)(skip(at, '\'') ? '\'' : skip(at, '"') ? '"' : '\0');
    char word[64];
    const size_t length = strspn(*at, WORD);
    snprintf(word, sizeof word, "%.*s", (int)length, *at);
    *at += length;
    return length > 0 && (!quote || skip(at, quote)) ? tpk_config_string(builder, word) : NULL;
}

static tpk_status refuse_argument(const object_class *class, const char *problem) {
    char names[128] = "";
    for (const char *const *name = class->parameters; *name; name++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *names ? ", " : "", *name);
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s; the form is %s(%s)", problem, class->name, names);
}

static tpk_status parse_argument(config_builder *builder, const object_class *class, int position,
                                 const char **at, config *arguments) {
    *at += strspn(*at, SPACES);
    const size_t length = strspn(*at, WORD);
    const char *after = *at + length, *key = NULL;
    const bool named = skip(&after, '=');
    for (int i = 0; class->parameters[i]; i++)
        if (named ? is_word(*at, length, class->parameters[i]) : i == position)
            key = class->parameters[i];
    /* Keras 2 also calls the factor of l1 and of l2 "l". */
    if (named && is_word(*at, length, "l") && class->parameters[0] &&
        strcmp(class->name, class->parameters[0]) == 0)
        key = class->parameters[0];
    if (!key && named) {
        char problem[96];
        snprintf(problem, sizeof problem, "it has no argument \"%.*s\"", length < 64 ? (int)length : 64, *at);
        return refuse_argument(class, problem);
    }
    if (!key || tpk_config_get(arguments, key))
        return refuse_argument(class,
                               key ? "an argument is given twice"
                                   : "there are too many arguments (a number takes a point, not a comma)");
    *at = named ? after : *at;
    config *value = parse_value(builder, at);
    if (value && strcmp(key, "seed") == 0 && value->kind != CONFIG_INTEGER) {
        if (!text_is(value->string, "None"))
            return refuse_argument(class, "the seed must be an integer");
        value = tpk_config_new(builder, CONFIG_NULL);
    }
    if (tpk_config_set(builder, arguments, key, value))
        return TPK_OK;
    return builder->failed ? TPK_OUT_OF_MEMORY() : refuse_argument(class, "an argument has no value");
}

/* Passes Python's modules, as in "keras.initializers.HeNormal". */
static const char *after_modules(const char *at) {
    static const char *const modules[] = {"tf.",           "tensorflow.",   "tf_keras.",   "keras.",
                                          "initializers.", "regularizers.", "constraints."};
    for (size_t i = 0; i < TPK_COUNT(modules); i++)
        if (starts_with(at, modules[i]))
            at += strlen(modules[i]);
    return at;
}

tpk_status tpk_parse_object(config_builder *builder, const object_class *classes, const char *text,
                            config **object) {
    const object_class *class = NULL;
    const char *at = after_modules(text + strspn(text, SPACES));
    TPK_TRY(find_class(classes, at, strspn(at, WORD), &class));
    at += strspn(at, WORD);
    *object = tpk_config_new(builder, CONFIG_OBJECT);
    tpk_config_set_string(builder, *object, "class_name", class->class_name);
    config *arguments = tpk_config_set(builder, *object, "config", tpk_config_new(builder, CONFIG_OBJECT));
    if (builder->failed)
        return TPK_OUT_OF_MEMORY();
    bool closed = !skip(&at, '(') || skip(&at, ')');
    for (int position = 0; !closed && (position == 0 || skip(&at, ',')); position++) {
        TPK_TRY(parse_argument(builder, class, position, &at, arguments));
        closed = skip(&at, ')');
    }
    return closed && at[strspn(at, SPACES)] == '\0'
               ? TPK_OK
               : refuse_argument(class, closed ? "there is text after it" : "a comma or ')' is missing");
}

tpk_status tpk_identify_object(const object_class *classes, const config *object, known_object *found) {
    const char *name = object->string ? object->string : tpk_config_get_string(object, "class_name");
    const object_class *class = NULL;
    TPK_TRY(find_class(classes, name ? name : "", name ? strlen(name) : 0, &class));
    const config *arguments = tpk_config_get(object, "config");
    *found = (known_object){(int)(class - classes), class->name,
                            config_is(arguments, CONFIG_OBJECT) ? arguments : NULL};
    for (const config *given = found->arguments ? arguments->first : NULL; given; given = given->next) {
        bool known = given->kind == CONFIG_NULL || strcmp(given->key, "seed") == 0;
        for (const char *const *parameter = class->parameters; *parameter; parameter++)
            known |= strcmp(given->key, *parameter) == 0;
        if (!known)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has no argument %s", class->name, given->key);
    }
    return TPK_OK;
}

tpk_status tpk_read_argument(const known_object *object, const char *key, double *number) {
    const config *value = tpk_config_get(object->arguments, key);
    if (!value || value->kind == CONFIG_NULL)
        return TPK_OK;
    if (!config_is_number(value) || !isfinite(value->real))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the %s of %s must be a finite number", key, object->name);
    *number = value->real;
    return TPK_OK;
}
