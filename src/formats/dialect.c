/* Lists of names, versions of Keras, and the forms in which they name an object. */
#include "formats/dialect.h"

#include <stdlib.h>

bool tpk_is_among(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; at && at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, name, length) == 0 && at[length + 1] == ' ')
            return true;
    return !list;
}

static int read_version(const char *text) {
    int version = 0;
    for (int part = 0; part < 3; part++) {
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        version = version * 100 + (number < 0 || number > 99 ? 99 : (int)number);
        text = *end == '.' ? end + 1 : "";
    }
    return version;
}

int tpk_keras_version(const keras_file *file, const config *model) {
    const char *text =
        file->keras_version ? file->keras_version : tpk_config_get_string(model, "keras_version");
    const int version = text ? read_version(text) : 0;
    if (version >= KERAS_1)
        return version;
    if (file->container == CONTAINER_SAVED_MODEL)
        return KERAS_2_3;
    if (file->container == CONTAINER_WEIGHTS_H5 || tpk_config_get(model, "module"))
        return KERAS_3;
    return KERAS_1;
}

const char *tpk_object_name(const config *object) {
    if (config_is(object, CONFIG_STRING))
        return object->string;
    const char *name = class_name_of(object);
    return text_is(name, "function") ? tpk_config_get_string(object, "config") : name;
}

const config *tpk_plain_numbers(const config *value) {
    const char *name = class_name_of(value);
    const config *inner = setting_of(value, "value");
    return inner && (text_is(name, "__numpy__") || text_is(name, "__tensor__")) ? inner : value;
}

static bool is_within(const char *module, const char *package) {
    const size_t length = strlen(package);
    return strncmp(module, package, length) == 0 && (module[length] == '.' || module[length] == '\0');
}

bool tpk_is_custom_object(const config *object) {
    const char *registered = tpk_config_get_string(object, "registered_name");
    const char *module = tpk_config_get_string(object, "module");
    /* Keras gives every function the module "builtins", its own too. */
    if (module && !text_is(module, "builtins"))
        return !is_within(module, "keras") && !is_within(module, "tf_keras");
    if (has_class(object, "function"))
        return registered && strchr(registered, '>');
    return registered != NULL;
}
