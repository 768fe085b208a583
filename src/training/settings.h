/* The options of optimizers, schedules, losses and metrics, by table: their checks, defaults and Keras
 * configs. */
#ifndef TPK_TRAINING_SETTINGS_H
#define TPK_TRAINING_SETTINGS_H

#include "base/config.h"

typedef enum {
    SETTING_OPTIONAL_REAL,  /* tpk_optional_double */
    SETTING_REAL,           /* double */
    SETTING_OPTIONAL_WHOLE, /* tpk_optional_int64 */
    SETTING_WHOLE,          /* int64_t */
    SETTING_FLAG,           /* bool */
    SETTING_LIST,           /* tpk_numbers */
    SETTING_TEXT            /* const char * */
} setting_kind;

typedef enum {
    RANGE_FINITE,
    RANGE_NOT_NEGATIVE,
    RANGE_POSITIVE,
    RANGE_SHARE,
    RANGE_BELOW_ONE,
    RANGE_EXACT_INTEGER
} setting_range;

/* A field of an option struct. Its key in Keras's configs is its name. */
typedef struct {
    const char *key;
    size_t offset;
    setting_kind kind;
    setting_range range; /* Of the number, or of each in the list. */
} setting;

#define SETTING_OF(type, field, kind, range) \
    { #field, offsetof(type, field), kind, range }

/* What one class, such as Adam, makes of a setting. */
typedef struct {
    enum { USE_NONE, USE_OPTIONAL, USE_REQUIRED, USE_DEFAULT } need;
    double fallback;
} setting_use;

// clang-format off
#define MAY_BE_SET {USE_OPTIONAL, 0}
#define MUST_BE_SET {USE_REQUIRED, 0}
#define DEFAULTS_TO(value) {USE_DEFAULT, (value)}
// clang-format on

typedef struct {
    const char *owner; /* The class, for messages. */
    const setting *settings;
    const setting_use *uses; /* One for each setting. */
    int count;
} setting_table;

/* Refuses what the class does not have and what is out of range, fills in the defaults, and moves lists and
 * texts to `memory`. */
tpk_status tpk_settle(setting_table table, void *options, arena *memory);

tpk_status tpk_check_range(double value, setting_range range, const char *owner, const char *key);

/* Whether the setting with this key is a true flag, or a number other than zero. */
bool tpk_setting_is_on(setting_table table, const void *options, const char *key);

/* Whether that item of a config is what the class takes if the setting is not given. */
bool tpk_setting_is_default(setting_table table, const config *item);

/* Copies every setting that `changes` gives, whether or not the class has it. */
void tpk_overlay_settings(setting_table table, void *options, const void *changes);

/* Takes one item of a Keras config. False if the class has no such setting or it cannot hold the value. */
bool tpk_read_setting(setting_table table, void *options, const config *item, config_builder *builder);

/* Adds the settings that are given to a Keras config. */
void tpk_write_settings(setting_table table, const void *options, config *object, config_builder *builder);

#endif
