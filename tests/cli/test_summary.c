/* tpukeras summary. */
#include <json.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/fixtures.h"

/* The value at a JSON pointer is `expected`, which is JSON too. */
static void expect_json(const char *text, const char *pointer, const char *expected) {
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *root = json_tokener_parse_ex(parser, text, (int)strlen(text)), *found = NULL;
    json_object *wanted = json_tokener_parse(expected);
    if (!root || json_pointer_get(root, pointer, &found) != 0 || !json_object_equal(found, wanted))
        fail_test("expected %s at %s of %s", expected, pointer, text);
    json_object_put(wanted);
    json_object_put(root);
    json_tokener_free(parser);
}

TEST(the_table_is_the_librarys) {
    char *table = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&table, &size);
    tpk_model *model = load_model("model.h5", 1);
    assert_ok(tpk_model_summary(model, stream));
    fclose(stream);
    assert_string_equal(run(0, "summary model.h5")->out, table);
    assert_string_equal(run(0, "summary --no-isolate model.h5 --cores 8 --batch-size=64")->out, table);
    assert_string_equal(run(0, "summary model.json")->errors, "");
    tpk_model_free(model);
    free(table);
}

TEST(json_lists_the_inputs_and_outputs_in_order) {
    const char *text = run(0, "summary pair.h5 --json")->out;
    expect_json(text, "/inputs/0/name", "'left'");
    expect_json(text, "/inputs/1", "{'name': 'right', 'dtype': 'float32', 'shape': [null, 2]}");
    expect_json(text, "/outputs/1", "{'name': 'second', 'dtype': 'float32', 'shape': [null, 3]}");
    expect_json(text, "/params", "14");
}

TEST(nested_and_frozen_layers_are_shown) {
    tpk_model *inner = make_classifier("hidden", 1, 1), *outer = NULL;
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *rows = tpk_input(graph, TPK_OPTS(input, .name = "rows", .shape = TPK_SHAPE(4)));
    tpk_node *top = tpk_dense(graph, tpk_call_model(graph, inner, TPK_NODES(rows), NULL),
                              TPK_OPTS(dense, .name = "top", .units = 2));
    assert_ok(
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(rows), .outputs = TPK_NODES(top)), &outer));
    assert_ok(tpk_layer_set_trainable(tpk_model_find_layer(outer, "classifier/hidden"), false));
    tpk_graph_free(graph);
    tpk_model_free(inner);
    save_and_free(outer, "nested.h5");

    const char *text = run(0, "summary nested.h5 --json")->out;
    expect_json(text, "/params", "23");
    expect_json(text, "/trainable_params", "8");
    expect_json(text, "/non_trainable_params", "15");
    expect_json(text, "/layers/1/model/layers/1",
                "{'name': 'hidden', 'class_name': 'Dense', 'trainable': false, 'params': 15,"
                " 'outputs': [{'shape': [null, 3], 'connected_to': ['features']}]}");
    assert_contains(run(0, "summary nested.h5 --dot")->out, "layer_1 -> layer_2;", "subgraph cluster_1 {",
                    "layer_4 [label=\"hidden\\nDense\\n(None, 3)\"];", "layer_4 -> layer_5;",
                    "layer_1 -> layer_3 [lhead=cluster_1");
}

TEST(names_are_escaped) {
    save_and_free(make_classifier("a\"b\\&\xc3\xa9", 1, 1), "names.h5");
    expect_json(run(0, "summary names.h5 --json")->out, "/layers/1/name", "\"a\\\"b\\\\&\\u00e9\"");
    assert_contains(run(0, "summary names.h5 --dot")->out, "[label=\"a\\\"b\\\\&amp;\xc3\xa9\\nDense");
}

TEST(control_characters_and_bytes_that_are_not_utf8_leave_the_output_valid) {
    static const char architecture[] =
        "{\"class_name\": \"Sequential\", \"config\": {\"layers\": [{\"class_name\": \"Dense\","
        " \"config\": {\"name\": \"a\\t\xc3\", \"units\": 1, \"batch_input_shape\": [null, 4]}}]}}";
    assert_ok(tpk_write_file("odd.json", architecture, strlen(architecture)));
    assert_contains(run(0, "summary odd.json --json")->out, "\"a\\u0009\xef\xbf\xbd\"");
    assert_contains(run(0, "summary odd.json --dot")->out, "\"a\xef\xbf\xbd\xef\xbf\xbd\\nDense");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_is_the_librarys),
        cmocka_unit_test(json_lists_the_inputs_and_outputs_in_order),
        cmocka_unit_test(nested_and_frozen_layers_are_shown),
        cmocka_unit_test(names_are_escaped),
        cmocka_unit_test(control_characters_and_bytes_that_are_not_utf8_leave_the_output_valid),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
