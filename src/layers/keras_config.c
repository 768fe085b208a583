/* Between a layer's options and its Keras config. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "layers/activations.h"
#include "layers/layer.h"
#include "layers/object_text.h"

/* The keys that Keras gives every layer. */
static const option_field common_fields[] = {IGNORED_FIELD("activity_regularizer"),
                                             IGNORED_FIELD("autocast"),
                                             {.key = "lora_rank", .kind = FIELD_UNSUPPORTED},
                                             IGNORED_FIELD("lora_alpha"),
                                             {.key = NULL}};

tpk_status tpk_check_size(int64_t size, const char *option) {
    return tpk_check_between(size, 1, INT32_MAX, option);
}

tpk_status tpk_check_real(double value, double low, double high, const char *option) {
    if (value >= low && value <= high)
        return TPK_OK;
    return isinf(high)
               ? TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %g; it must be at least %g", option, value, low)
               : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", option, value, low, high);
}

config *tpk_write_integers(config_builder *builder, const tpk_shape *shape) {
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (int i = 0; i < shape->rank; i++)
        tpk_config_append(list, tpk_config_integer(builder, shape->dims[i]));
    return list;
}

static tpk_status write_shape(config_builder *builder, const option_field *field, tpk_shape *shape,
                              config **value) {
    if (shape->rank < 0 || shape->rank > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has %d items; it may have up to %d", field->key, shape->rank,
                        TPK_MAX_RANK);
    if (shape->rank == 0 && field->number != 0)
        *shape = TPK_SHAPE((int64_t)field->number);
    if (field->kind == FIELD_AXES && shape->rank == 1) {
        *value = tpk_config_integer(builder, shape->dims[0]);
        return TPK_OK;
    }
    *value = tpk_config_new(builder, shape->rank ? CONFIG_LIST : CONFIG_NULL);
    for (int i = 0; i < shape->rank; i++)
        tpk_config_append(*value, field->kind == FIELD_SHAPE && shape->dims[i] == TPK_ANY
                                      ? tpk_config_new(builder, CONFIG_NULL)
                                      : tpk_config_integer(builder, shape->dims[i]));
    return TPK_OK;
}

static tpk_status write_real(config_builder *builder, const option_field *field, double real,
                             config **value) {
    if (!isfinite(real) || (field->kind == FIELD_RATE && (real < 0 || real >= 1)))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s is %g; it must be %s", field->key, real,
                        field->kind == FIELD_RATE ? "at least 0 and below 1" : "finite");
    *value = tpk_config_real(builder, real);
    return TPK_OK;
}

static tpk_status check_object(const option_field *field, const config *object) {
    if (field->kind == FIELD_INITIALIZER)
        return tpk_read_initializer(object, &(initializer){.fill = NULL});
    return field->kind == FIELD_REGULARIZER ? tpk_read_regularizer(object, &(regularizer){0, 0})
                                            : tpk_read_constraint(object, &(constraint){.apply = NULL});
}

/* We take names in any case, but Keras does not. */
static tpk_status write_text(config_builder *builder, const option_field *field, const char **member,
                             config **value) {
    if (!*member && !field->fallback) {
        *value = tpk_config_new(builder, CONFIG_NULL);
        return TPK_OK;
    }
    char *text = tpk_arena_format(builder->memory, "%s", *member ? *member : field->fallback);
    if (!text)
        return TPK_OUT_OF_MEMORY();
    *member = text;
    if (field->kind != FIELD_NAME && field->kind != FIELD_ACTIVATION) {
        tpk_status status = tpk_parse_object(builder,
                                             field->kind == FIELD_INITIALIZER   ? tpk_initializer_classes
                                             : field->kind == FIELD_REGULARIZER ? tpk_regularizer_classes
                                                                                : tpk_constraint_classes,
                                             text, value);
        status = status == TPK_OK ? check_object(field, *value) : status;
        return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "%s: %s", field->key, tpk_last_error());
    }
    if (field->kind == FIELD_ACTIVATION)
        TPK_TRY(tpk_check_activation(text));
    for (char *c = text; *c; c++)
        *c = ascii_lower(*c);
    *value = tpk_config_string(builder, text);
    return TPK_OK;
}

static tpk_status write_field(config_builder *builder, const option_field *field, void *options,
                              config **value) {
    void *member = (char *)options + field->offset;
    int64_t *integer = member;
    tpk_optional_double *real = member;
    tpk_optional_bool *flag = member;
    switch (field->kind) {
    case FIELD_SIZE:
        *value = tpk_config_integer(builder, *integer);
        return tpk_check_size(*integer, field->key);
    case FIELD_INTEGER:
        *integer = *integer ? *integer : (int64_t)field->number;
        *value = *integer ? tpk_config_integer(builder, *integer) : tpk_config_new(builder, CONFIG_NULL);
        return TPK_OK;
    case FIELD_REAL:
    case FIELD_RATE:
        return write_real(builder, field, *(const double *)member, value);
    case FIELD_OPTIONAL_REAL:
        if (!double_is_given(*real) && isnan(field->number)) {
            *value = tpk_config_new(builder, CONFIG_NULL);
            return TPK_OK;
        }
        *real = (tpk_optional_double){double_or(*real, field->number), true};
        return write_real(builder, field, real->value, value);
    case FIELD_FALSE:
        *value = tpk_config_bool(builder, *(const bool *)member);
        return TPK_OK;
    case FIELD_TRUE:
        *flag = (tpk_optional_bool){bool_or(*flag, true), true};
        *value = tpk_config_bool(builder, flag->value);
        return TPK_OK;
    case FIELD_SHAPE:
    case FIELD_AXES:
        return write_shape(builder, field, member, value);
    case FIELD_OWN:
        return field->write(builder, options, value);
    default:
        return field->kind < FIELD_OWN ? write_text(builder, field, member, value) : TPK_OK;
    }
}

tpk_status tpk_options_to_config(config_builder *builder, const option_field *fields, void *options,
                                 config **made) {
    *made = tpk_config_new(builder, CONFIG_OBJECT);
    for (const option_field *field = fields; field && field->key; field++) {
        config *value = NULL;
        TPK_TRY(write_field(builder, field, options, &value));
        tpk_config_set(builder, *made, field->key, value);
    }
    return builder->failed ? TPK_OUT_OF_MEMORY() : TPK_OK;
}

option_text tpk_describe_option(const config *value) {
    option_text out;
    const char *name = value->string ? value->string : tpk_config_get_string(value, "class_name");
    if (name)
        snprintf(out.text, sizeof out.text, "%.60s \"%.60s\"", value->key, name);
    else if (config_is_number(value))
        snprintf(out.text, sizeof out.text, "%.60s %g%s", value->key, value->real,
                 value->kind == CONFIG_REAL && value->real == floor(value->real) ? ".0" : "");
    else if (value->kind == CONFIG_BOOL)
        snprintf(out.text, sizeof out.text, "%.60s %s", value->key, value->integer ? "true" : "false");
    else
        snprintf(out.text, sizeof out.text, "%.60s", value->key);
    return out;
}

bool tpk_read_integers(const config *value, tpk_shape *shape) {
    if (value->kind == CONFIG_INTEGER)
        *shape = TPK_SHAPE(value->integer);
    if (value->kind != CONFIG_LIST)
        return value->kind == CONFIG_INTEGER || value->kind == CONFIG_NULL;
    for (const config *dim = value->first; dim; dim = dim->next) {
        if ((dim->kind != CONFIG_INTEGER && dim->kind != CONFIG_NULL) || shape->rank == TPK_MAX_RANK)
            return false;
        shape->dims[shape->rank++] = dim->kind == CONFIG_NULL ? TPK_ANY : dim->integer;
    }
    return true;
}

/* Returns false for a value that would change a prediction and that we cannot take. */
static bool read_field(options_reader *reader, const option_field *field, const config *value,
                       void *options) {
    void *member = (char *)options + field->offset;
    const bool absent = value->kind == CONFIG_NULL;
    switch (field->kind) {
    case FIELD_SIZE:
    case FIELD_INTEGER:
        *(int64_t *)member = value->integer;
        /* A zero would pass for the default. */
        return value->kind == CONFIG_INTEGER ? value->integer != 0 || field->number == 0
                                             : absent && field->kind == FIELD_INTEGER;
    case FIELD_REAL:
    case FIELD_RATE:
        *(double *)member = value->real;
        return config_is_number(value) || absent;
    case FIELD_OPTIONAL_REAL:
        *(tpk_optional_double *)member = (tpk_optional_double){value->real, !absent};
        return config_is_number(value) || absent;
    case FIELD_FALSE:
        *(bool *)member = !tpk_config_is_false(value);
        return true;
    case FIELD_TRUE:
        *(tpk_optional_bool *)member = (tpk_optional_bool){!tpk_config_is_false(value), true};
        return true;
    case FIELD_SHAPE:
    case FIELD_AXES:
        return tpk_read_integers(value, member);
    case FIELD_NAME:
        *(const char **)member = value->string;
        return value->string || absent;
    case FIELD_ACTIVATION:
        *(const char **)member = absent ? "linear" : value->string;
        return absent || (value->string && tpk_check_activation(value->string) == TPK_OK);
    case FIELD_OWN:
        return field->read(reader, value, options);
    case FIELD_TRAINING_ONLY:
        if (!tpk_config_is_false(value) && !*reader->training)
            snprintf(reader->training, sizeof reader->training, "%s", tpk_describe_option(value).text);
        return true;
    default:
        return field->kind != FIELD_UNSUPPORTED || tpk_config_is_false(value);
    }
}

static const option_field *find_field(const option_field *fields, const char *key) {
    while (fields && fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields && fields->key ? fields : NULL;
}

bool tpk_option_is_default(config_builder *builder, const layer_class *class, const config *item) {
    const option_field *field = class ? find_field(class->fields, item->key) : NULL;
    if (!field || field->kind == FIELD_SIZE || field->kind > FIELD_OWN)
        return tpk_config_is_false(item);
    if (field->kind == FIELD_OWN)
        return item->kind == CONFIG_NULL;
    config *usual = NULL;
    void *options = tpk_arena_allocate(builder->memory, 1, class->options_size);
    builder->failed |= !options || write_field(builder, field, options, &usual) == TPK_ERROR_MEMORY;
    return tpk_config_equal(item, usual);
}

void tpk_config_to_options(options_reader *reader, const option_field *fields, const config *given,
                           void *options) {
    for (const config *value = config_is(given, CONFIG_OBJECT) ? given->first : NULL; value;
         value = value->next) {
        const option_field *field = find_field(fields, value->key);
        if (!field)
            field = find_field(common_fields, value->key);
        const bool float32 = strcmp(value->key, "dtype") == 0 && text_is(value->string, "float32");
        /* Even a false value of an unknown key may turn something off that we would do. */
        if (!(field ? read_field(reader, field, value, options) : value->kind == CONFIG_NULL || float32))
            tpk_note(reader->unsupported, "%s: %s", reader->label, tpk_describe_option(value).text);
    }
}
