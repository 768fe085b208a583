/* Options by table. */
#include "training/settings.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/options.h"

static const struct {
    double low, high;
    const char *text;
} ranges[] = {
    [RANGE_FINITE] = {-(double)FLT_MAX, (double)FLT_MAX, "finite"},
    [RANGE_NOT_NEGATIVE] = {0, (double)FLT_MAX, "finite and not negative"},
    [RANGE_POSITIVE] = {(double)FLT_MIN, (double)FLT_MAX, "a positive float32"},
    [RANGE_SHARE] = {0, 1, "from 0 to 1"},
    [RANGE_BELOW_ONE] = {0, 1 - DBL_EPSILON, "at least 0 and less than 1"},
    [RANGE_EXACT_INTEGER] = {-0x1p24, 0x1p24, "from -16777216 to 16777216"},
};

/* A setting's value, whatever its field's type. */
typedef struct {
    bool given;
    double number;
    tpk_numbers list;
    const char *text;
} setting_value;

static setting_value get_value(const setting *field, const void *options) {
    const void *at = (const char *)options + field->offset;
    setting_value value = {.given = false};
    switch (field->kind) {
    case SETTING_OPTIONAL_REAL:
        value.given = ((const tpk_optional_double *)at)->is_set;
        value.number = ((const tpk_optional_double *)at)->value;
        break;
    case SETTING_OPTIONAL_WHOLE:
        value.given = ((const tpk_optional_int64 *)at)->is_set;
        value.number = (double)((const tpk_optional_int64 *)at)->value;
        break;
    case SETTING_REAL:
        value.number = *(const double *)at;
        break;
    case SETTING_WHOLE:
        value.number = (double)*(const int64_t *)at;
        break;
    case SETTING_FLAG:
        value.number = *(const bool *)at;
        break;
    case SETTING_LIST:
        value.list = *(const tpk_numbers *)at;
        break;
    case SETTING_TEXT:
        value.text = *(const char *const *)at;
        break;
    }
    value.given |= value.number != 0 || value.list.count > 0 || value.text;
    return value;
}

/* The largest whole number that is sure to pass through a double and back. */
static const double MAX_WHOLE = 0x1p53;

static void set_value(const setting *field, void *options, setting_value value) {
    void *at = (char *)options + field->offset;
    const int64_t whole = (int64_t)fmax(-MAX_WHOLE, fmin(value.number, MAX_WHOLE));
    switch (field->kind) {
    case SETTING_OPTIONAL_REAL:
        *(tpk_optional_double *)at = (tpk_optional_double){value.number, true};
        break;
    case SETTING_OPTIONAL_WHOLE:
        *(tpk_optional_int64 *)at = (tpk_optional_int64){whole, true};
        break;
    case SETTING_REAL:
        *(double *)at = value.number;
        break;
    case SETTING_WHOLE:
        *(int64_t *)at = whole;
        break;
    case SETTING_FLAG:
        *(bool *)at = value.number != 0;
        break;
    case SETTING_LIST:
        *(tpk_numbers *)at = value.list;
        break;
    case SETTING_TEXT:
        *(const char **)at = value.text;
        break;
    }
}

tpk_status tpk_check_range(double value, setting_range range, const char *owner, const char *key) {
    if (value >= ranges[range].low && value <= ranges[range].high)
        return TPK_OK;
    return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: %s is %g; it must be %s", owner, key, value, ranges[range].text);
}

static tpk_status keep_list(const char *owner, const setting *field, tpk_numbers *list, arena *memory) {
    if (!list->items)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: %s has a count of %zu, but no items", owner, field->key,
                        list->count);
    double *copy = tpk_arena_allocate(memory, list->count, sizeof *copy);
    if (!copy)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < list->count; i++) {
        copy[i] = list->items[i];
        TPK_TRY(tpk_check_range(copy[i], field->range, owner, field->key));
    }
    list->items = copy;
    return TPK_OK;
}

static tpk_status keep_value(const char *owner, const setting *field, setting_value *value, arena *memory) {
    if (field->kind == SETTING_LIST)
        return keep_list(owner, field, &value->list, memory);
    if (field->kind != SETTING_TEXT)
        return tpk_check_range(value->number, field->range, owner, field->key);
    value->text = tpk_arena_format(memory, "%s", value->text);
    return value->text ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_settle(setting_table table, void *options, arena *memory) {
    for (int i = 0; i < table.count; i++) {
        const setting *field = &table.settings[i];
        const setting_use use = table.uses[i];
        setting_value value = get_value(field, options);
        if (value.given && use.need == USE_NONE)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s has no option %s", table.owner, field->key);
        if (!value.given && use.need == USE_REQUIRED)
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s needs %s", table.owner, field->key);
        if (value.given)
            TPK_TRY(keep_value(table.owner, field, &value, memory));
        else
            value.number = use.fallback;
        if (value.given || use.need == USE_DEFAULT)
            set_value(field, options, value);
    }
    return TPK_OK;
}

bool tpk_setting_is_on(setting_table table, const void *options, const char *key) {
    for (const setting *field = table.settings; field < table.settings + table.count; field++)
        if (strcmp(field->key, key) == 0)
            return get_value(field, options).number != 0;
    return false;
}

bool tpk_setting_is_default(setting_table table, const config *item) {
    for (int i = 0; i < table.count; i++)
        if (strcmp(table.settings[i].key, item->key) == 0 && table.uses[i].need == USE_DEFAULT)
            return table.uses[i].fallback == (item->kind == CONFIG_BOOL ? (double)item->integer : item->real);
    return false;
}

void tpk_overlay_settings(setting_table table, void *options, const void *changes) {
    for (const setting *field = table.settings; field < table.settings + table.count; field++)
        if (get_value(field, changes).given)
            set_value(field, options, get_value(field, changes));
}

/* A lone number is a list of one. */
static bool read_list(const config *item, tpk_numbers *list, config_builder *builder) {
    double *numbers = NULL;
    const bool lone = item->kind != CONFIG_LIST;
    for (const config *next = lone ? item : item->first; next; next = lone ? NULL : next->next) {
        numbers = tpk_arena_grow(builder->memory, numbers, list->count, sizeof *numbers);
        builder->failed |= !numbers;
        if (!numbers || !config_is_number(next))
            return false;
        numbers[list->count++] = next->real;
    }
    list->items = numbers;
    return true;
}

static bool read_value(const setting *field, const config *item, setting_value *value,
                       config_builder *builder) {
    value->number = item->kind == CONFIG_BOOL ? (double)item->integer : item->real;
    value->text = item->string;
    if (field->kind == SETTING_LIST)
        return read_list(item, &value->list, builder);
    if (field->kind == SETTING_TEXT)
        return item->kind == CONFIG_STRING;
    if (field->kind == SETTING_WHOLE || field->kind == SETTING_OPTIONAL_WHOLE)
        return config_is_number(item) && item->real == floor(item->real);
    return config_is_number(item) || item->kind == CONFIG_BOOL;
}

bool tpk_read_setting(setting_table table, void *options, const config *item, config_builder *builder) {
    for (int i = 0; i < table.count; i++) {
        const setting *field = &table.settings[i];
        setting_value value = {.given = true};
        if (table.uses[i].need == USE_NONE || strcmp(field->key, item->key) != 0)
            continue;
        if (item->kind == CONFIG_NULL)
            return true;
        if (!read_value(field, item, &value, builder))
            return false;
        set_value(field, options, value);
        /* A zero in a plain field would turn into the default. */
        return get_value(field, options).given || table.uses[i].fallback == 0;
    }
    return false;
}

static config *compose_value(const setting *field, setting_value value, config_builder *builder) {
    if (field->kind == SETTING_TEXT)
        return tpk_config_string(builder, value.text);
    if (field->kind == SETTING_FLAG)
        return tpk_config_bool(builder, true);
    if (field->kind == SETTING_WHOLE || field->kind == SETTING_OPTIONAL_WHOLE)
        return tpk_config_integer(builder, (int64_t)value.number);
    if (field->kind != SETTING_LIST)
        return tpk_config_real(builder, value.number);
    config *list = tpk_config_new(builder, CONFIG_LIST);
    for (size_t i = 0; i < value.list.count; i++)
        tpk_config_append(list, tpk_config_real(builder, value.list.items[i]));
    return list;
}

void tpk_write_settings(setting_table table, const void *options, config *object, config_builder *builder) {
    for (const setting *field = table.settings; field < table.settings + table.count; field++)
        if (get_value(field, options).given)
            tpk_config_set(builder, object, field->key,
                           compose_value(field, get_value(field, options), builder));
}
