/* Samples of the JSON that other programs read. Today's must have every field of a sample, with a value of
 * the same kind. */
#include <json.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/program.h"
#include "stored/families.h"

static const struct report {
    const char *name, *command; /* No command for those that make_reports has made otherwise. */
} REPORTS[] = {
    {"summary.json", "summary model.keras --json"},
    {"evaluate.json", "evaluate model.keras --x ids.npy --y classes.npy --json"},
    {"classes.json", "evaluate model.keras --csv table.csv --text-column text --label-column label --json"},
    {"profile.json", "profile tokenizer.h5 --tpu v2-8 --batch-size 8 --loss mse --json"},
    {"signature.json", NULL},
    {"trace.json", NULL}};

static void make_reports(const char *folder) {
    static const float x[] = {1, 2}, y[] = {3, 5};
    const tpk_data *data = TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2));
    tpk_model *model = scalar_model(0, NULL, 1);
    tpk_callback *monitor = NULL;
    assert_int_equal(mkdir(folder, 0777), 0);
    COMPILE(model, 2, .loss = "mse", .threads = 1);
    assert_ok(
        tpk_model_export_stablehlo(model, folder, TPK_OPTS(export_stablehlo, .batch_size = 2, .data = data)));
    assert_ok(tpk_tpu_monitor_new(TPK_OPTS(tpu_monitor, .trace_path = join_path(folder, "trace.json").text),
                                  &monitor));
    assert_ok(tpk_model_fit(model, data, TPK_OPTS(fit, .batch_size = 2, .callbacks = {&monitor, 1}), NULL));
    tpk_callback_free(monitor);
    tpk_model_free(model);
    for (const struct report *own = REPORTS; own < REPORTS + TPK_COUNT(REPORTS); own++)
        if (own->command)
            run_into(join_path(folder, own->name).text, 0, own->command);
}

void write_reports(void) {
    make_reports("reports");
}

static json_type kind_of(const json_object *value) {
    return json_object_is_type(value, json_type_int) ? json_type_double : json_object_get_type(value);
}

static const char *missing_field(json_object *old, json_object *now, const char *name);

/* A list may have other items now, but for each old one, one with its fields. */
static const char *missing_in_list(json_object *old, json_object *now, const char *name) {
    for (size_t i = 0; i < json_object_array_length(old); i++) {
        const char *missing = name;
        for (size_t j = 0; missing && j < json_object_array_length(now); j++)
            missing =
                missing_field(json_object_array_get_idx(old, i), json_object_array_get_idx(now, j), name);
        if (missing)
            return missing;
    }
    return NULL;
}

/* The name of the first field of `old` that `now` lacks or has of another kind; NULL if there is none. */
static const char *missing_field(json_object *old, json_object *now, const char *name) {
    if (kind_of(old) != kind_of(now) || (strcmp(name, "version") == 0 && !json_object_equal(old, now)))
        return name;
    if (kind_of(old) != json_type_object)
        return kind_of(old) == json_type_array ? missing_in_list(old, now, name) : NULL;
    struct json_object_iterator at = json_object_iter_begin(old), end = json_object_iter_end(old);
    const char *missing = NULL;
    for (; !missing && !json_object_iter_equal(&at, &end); json_object_iter_next(&at)) {
        const char *key = json_object_iter_peek_name(&at);
        json_object *value = NULL;
        missing = json_object_object_get_ex(now, key, &value)
                      ? missing_field(json_object_iter_peek_value(&at), value, key)
                      : key;
    }
    return missing;
}

static void check_exported_inputs(void) {
    tpk_npz *old = NULL, *now = NULL;
    assert_ok(tpk_npz_open("reports/inputs.npz", &old));
    assert_ok(tpk_npz_open("today/inputs.npz", &now));
    for (size_t i = 0; i < tpk_npz_names(old).count; i++) {
        tpk_npy *array = NULL;
        assert_ok(tpk_npz_load(now, tpk_npz_names(old).items[i], &array));
        tpk_npy_free(array);
    }
    tpk_npz_free(old);
    tpk_npz_free(now);
}

void check_reports(void) {
    capture_warnings(); /* That a TPU would pad the batch. */
    make_reports("today");
    for (const struct report *own = REPORTS; own < REPORTS + TPK_COUNT(REPORTS); own++) {
        json_object *old = json_object_from_file(join_path("reports", own->name).text);
        json_object *now = json_object_from_file(join_path("today", own->name).text);
        assert_non_null(old);
        const char *missing = missing_field(old, now, "its root");
        if (missing)
            fail_test("%s no longer has \"%s\" as it was", own->name, missing);
        json_object_put(old);
        json_object_put(now);
    }
    check_exported_inputs();
}
