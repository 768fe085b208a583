/* Between a layer's options and its Keras config. */
#include <math.h>
#include <string.h>

#include "layers/activations.h"
#include "layers/layer.h"

static const layer_class *const classes[] = {&tpk_input_class, &tpk_embedding_class, &tpk_dense_class,
                                             &tpk_lstm_class};

/* The keys that Keras gives every layer. */
static const option_field common_fields[] = {{"activity_regularizer", FIELD_LOSS_ONLY, 0, NULL},
                                             {"autocast", FIELD_IGNORED, 0, NULL},
                                             {"lora_rank", FIELD_UNSUPPORTED, 0, NULL},
                                             {"lora_alpha", FIELD_IGNORED, 0, NULL},
                                             {NULL, FIELD_IGNORED, 0, NULL}};

const layer_class *tpk_find_layer_class(const char *class_name) {
    for (size_t i = 0; i < TPK_COUNT(classes); i++)
        if (strcmp(classes[i]->class_name, class_name) == 0)
            return classes[i];
    return NULL;
}

static config *batch_shape_config(config_builder *builder, const tpk_input_options *input) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    tpk_config_append(list, input->batch_size > 0 ? tpk_config_integer(builder, input->batch_size)
                                                  : tpk_config_new(builder, CONFIG_NULL));
    for (int i = 0; i < input->shape.rank; i++)
        tpk_config_append(list, tpk_config_integer(builder, input->shape.dims[i]));
    return list;
}

/* We take names in any case, but Keras does not. */
static config *lower_case_config(config_builder *builder, const char *name) {
    char lower[64];
    snprintf(lower, sizeof lower, "%s", name);
    for (char *c = lower; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return tpk_config_string(builder, lower);
}

static config *field_config(config_builder *builder, const option_field *field, const void *options) {
    const void *member = (const char *)options + field->offset;
    switch (field->kind) {
    case FIELD_SIZE:
        return tpk_config_integer(builder, *(const int64_t *)member);
    case FIELD_FALSE:
        return tpk_config_bool(builder, *(const bool *)member);
    case FIELD_TRUE:
        return tpk_config_bool(builder, bool_or(*(const tpk_optional_bool *)member, true));
    case FIELD_ACTIVATION:
    case FIELD_INITIALIZER:
        return lower_case_config(builder, *(const char *const *)member ? *(const char *const *)member
                                                                       : field->fallback);
    case FIELD_BATCH_SHAPE:
        return batch_shape_config(builder, options);
    case FIELD_DTYPE:
        return tpk_config_string(builder, tpk_dtype_name(*(const tpk_dtype *)member));
    default:
        return NULL;
    }
}

const config *tpk_options_to_config(config_builder *builder, const layer_class *class, const void *options) {
    config *object = tpk_config_new(builder, CONFIG_OBJECT);
    for (const option_field *field = class->fields; field && field->key; field++)
        tpk_config_set(builder, object, field->key, field_config(builder, field, options));
    return object;
}

/* An option and its value, as in: dropout 0.2 */
typedef struct {
    char text[128];
} option_text;

static option_text describe(const config *value) {
    option_text out;
    const char *name = value->string ? value->string : tpk_config_get_string(value, "class_name");
    if (name)
        snprintf(out.text, sizeof out.text, "%.60s \"%.60s\"", value->key, name);
    else if (value->kind == CONFIG_INTEGER || value->kind == CONFIG_REAL)
        snprintf(out.text, sizeof out.text, "%.60s %g%s", value->key, value->real,
                 value->kind == CONFIG_REAL && value->real == floor(value->real) ? ".0" : "");
    else if (value->kind == CONFIG_BOOL)
        snprintf(out.text, sizeof out.text, "%.60s %s", value->key, value->integer ? "true" : "false");
    else
        snprintf(out.text, sizeof out.text, "%.60s", value->key);
    return out;
}

static bool read_batch_shape(const config *value, tpk_input_options *input) {
    if (value->kind != CONFIG_LIST || !value->first)
        return false;
    input->batch_size = value->first->integer;
    for (const config *dim = value->first->next; dim; dim = dim->next) {
        if ((dim->kind != CONFIG_INTEGER && dim->kind != CONFIG_NULL) || input->shape.rank == TPK_MAX_RANK)
            return false;
        input->shape.dims[input->shape.rank++] = dim->kind == CONFIG_NULL ? TPK_ANY : dim->integer;
    }
    return true;
}

static bool read_dtype(const char *name, tpk_dtype *dtype) {
    /* A narrower type's values all fit the one that stands in for it. */
    static const struct {
        const char *name;
        tpk_dtype dtype;
    } dtypes[] = {{"float32", TPK_FLOAT32}, {"float64", TPK_FLOAT64}, {"int32", TPK_INT32},
                  {"int64", TPK_INT64},     {"uint8", TPK_UINT8},     {"bool", TPK_UINT8},
                  {"int8", TPK_INT32},      {"int16", TPK_INT32},     {"uint16", TPK_INT32}};
    for (size_t i = 0; name && i < TPK_COUNT(dtypes); i++)
        if (strcmp(dtypes[i].name, name) == 0) {
            *dtype = dtypes[i].dtype;
            return true;
        }
    return false;
}

static void remember(char *first, size_t size, const config *value) {
    if (first[0] == '\0')
        snprintf(first, size, "%s", describe(value).text);
}

/* Returns false for a value that would change a prediction and that we cannot take. */
static bool read_field(const option_field *field, const config *value, void *options,
                       lacking_options *lacking) {
    void *member = (char *)options + field->offset;
    ir_activation activation = NULL;
    switch (field->kind) {
    case FIELD_SIZE:
        *(int64_t *)member = value->integer;
        return value->kind == CONFIG_INTEGER;
    case FIELD_FALSE:
        *(bool *)member = !tpk_config_is_false(value);
        return true;
    case FIELD_TRUE:
        *(tpk_optional_bool *)member = (tpk_optional_bool){!tpk_config_is_false(value), true};
        return true;
    case FIELD_ACTIVATION:
        *(const char **)member = value->kind == CONFIG_NULL ? "linear" : value->string;
        return *(const char **)member &&
               tpk_find_activation(*(const char **)member, NULL, &activation) == TPK_OK;
    case FIELD_INITIALIZER:
        *(const char **)member = tpk_initializer_in_config(value);
        if (!*(const char **)member)
            remember(lacking->initializer, sizeof lacking->initializer, value);
        return true;
    case FIELD_BATCH_SHAPE:
        return read_batch_shape(value, options);
    case FIELD_DTYPE:
        return value->kind == CONFIG_NULL || read_dtype(value->string, member);
    case FIELD_TRAINING_ONLY:
    case FIELD_LOSS_ONLY:
        if (!tpk_config_is_false(value))
            remember(field->kind == FIELD_LOSS_ONLY ? lacking->loss : lacking->training, sizeof lacking->loss,
                     value);
        return true;
    default:
        return field->kind == FIELD_IGNORED || tpk_config_is_false(value);
    }
}

static const option_field *find_field(const option_field *fields, const char *key) {
    while (fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields->key ? fields : NULL;
}

void tpk_config_to_options(const layer_class *class, const config *given, void *options,
                           lacking_options *lacking, const char *label, notes *unsupported) {
    for (const config *value = given ? given->first : NULL; value; value = value->next) {
        const option_field *field = find_field(class->fields, value->key);
        if (!field)
            field = find_field(common_fields, value->key);
        const bool float32 =
            strcmp(value->key, "dtype") == 0 && value->string && strcmp(value->string, "float32") == 0;
        /* Even a false value of an unknown key may turn something off that we would do. */
        if (!(field ? read_field(field, value, options, lacking) : value->kind == CONFIG_NULL || float32))
            tpk_note(unsupported, "%s: %s", label, describe(value).text);
    }
}
