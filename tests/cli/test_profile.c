/* tpukeras profile, and the flags of fit that concern the TPU. */
#include <json.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/fixtures.h"

static const char MARKUP[] = "<img src=x onerror='f(\"&\")'>";

static json_object *parsed(const char *text) {
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *root = json_tokener_parse_ex(parser, text, (int)strlen(text));
    json_tokener_free(parser);
    if (!root)
        fail_test("not JSON: %s", text);
    return root;
}

static json_object *at(json_object *root, const char *pointer) {
    json_object *found = NULL;
    assert_int_equal(json_pointer_get(root, pointer, &found), 0);
    return found;
}

TEST(the_json_has_what_the_library_gives_for_the_flags) {
    tpk_model *model = make_classifier(MARKUP, 1, 1);
    tpk_profile *profile = NULL;
    assert_ok(tpk_model_compile(model, TPK_OPTS(compile, .loss = "binary_crossentropy",
                                                .optimizer = TPK_OPTS(optimizer, .momentum = TPK_SET(0.9)))));
    assert_ok(tpk_model_profile(model,
                                TPK_OPTS(profile, .tpu = "v3-32", .batch_size = 1024,
                                         .steps_per_execution = 4, .precision = TPK_PRECISION_MIXED_BF16),
                                &profile));
    save_and_free(make_classifier(MARKUP, 1, 1), "markup.h5");
    json_object *root =
        parsed(run(0, "profile markup.h5 --tpu v3-32 --batch-size 1024 --steps-per-execution 4 --json "
                      "--optimizer rmsprop --momentum 0.9 --loss binary_crossentropy "
                      "--precision mixed_bf16")
                   ->out);
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    assert_true(json_object_get_boolean(at(root, "/fits")));
    assert_near(json_object_get_double(at(root, "/hbm_bytes")), all->hbm_bytes, 0);
    assert_near(json_object_get_double(at(root, "/step_ms")), all->step_ms, 0);
    assert_near(json_object_get_double(at(root, "/mxu_percent")), all->mxu_percent, 0);
    assert_string_equal(json_object_get_string(at(root, "/bound")), "dispatch");
    assert_string_equal(json_object_get_string(at(root, "/layers/0/name")), MARKUP);
    json_object_put(root);
    tpk_profile_free(profile);
    tpk_model_free(model);
}

TEST(what_would_not_fit_is_no_error_here_but_is_one_in_fit) {
    static const char huge[] =
        "{\"class_name\":\"Sequential\",\"keras_version\":\"3.3.0\",\"config\":{\"name\":\"m\",\"layers\":["
        "{\"class_name\":\"InputLayer\",\"config\":{\"name\":\"x\",\"batch_shape\":[null,4]}},"
        "{\"class_name\":\"Dense\",\"config\":{\"name\":\"y\",\"units\":2000000000}}]}}";
    assert_ok(tpk_write_file("huge.json", huge, sizeof huge - 1));
    const printed *result = run(0, "profile huge.json --tpu v2-8 --json");
    assert_contains(result->errors, "mean_squared_error is assumed");
    json_object *root = parsed(result->out);
    assert_false(json_object_get_boolean(at(root, "/fits")));
    json_object_put(root);
    assert_contains(run(0, "profile huge.json")->out, "Modelled", "v2-8", "Fits   NO",
                    "y/kernel, f32[4,2000000000]");
    assert_contains(run(1, "fit huge.json --x x.npy --y y.npy --out new.h5 --loss mse --tpu v3-8")->errors,
                    "HBM on a v3-8", "--no-memory-check");
    run(0, "summary huge.json --cores 8");
    run(0, "export huge.json --stablehlo huge --step predict --cores 8");
    assert_contains(run(1, "profile model.json --tpu v7-8")->errors, "v7");
}

TEST(the_page_escapes_names_and_fetches_nothing) {
    save_and_free(make_classifier(MARKUP, 1, 1), "markup.h5");
    run(0, "profile markup.h5 --html page.html");
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file("page.html", &bytes, &size));
    char *page = bytes;
    page[size - 1] = '\0';
    assert_contains(page, "&#60;img src=x onerror=&#39;f(&#34;&#38;&#34;)&#39;&#62;", "Roofline",
                    "Memory over", "Scaling", "</html>");
    const char *const absent[] = {"<img", "<script", "http:", "https:", "nan",
                                  "inf ", "inf,",    "inf'",  "inf%"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        assert_null(strstr(page, absent[i]));
    tpk_release(bytes);
    assert_string_equal(run(1, "profile model.json --html no/page.html")->out, "");
}

TEST(fit_shows_the_monitor_and_writes_a_trace) {
    assert_contains(run(0, "fit model.h5 --x x.npy --y y.npy --out new.h5 --tpu v2-8 --monitor")->out,
                    "modelled_step_ms: ", "modelled_mxu_percent: ", "measured_idle_percent: ");
    run(0, "fit model.h5 --x x.npy --y y.npy --out new.h5 --trace trace.json");
    json_object *trace = json_object_from_file("trace.json");
    assert_true(json_object_array_length(at(trace, "/traceEvents")) > 10);
    json_object_put(trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_has_what_the_library_gives_for_the_flags),
        cmocka_unit_test(what_would_not_fit_is_no_error_here_but_is_one_in_fit),
        cmocka_unit_test(the_page_escapes_names_and_fetches_nothing),
        cmocka_unit_test(fit_shows_the_monitor_and_writes_a_trace),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
