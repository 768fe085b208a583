/* Model configs of each version of Keras, and malformed ones. */
#include <math.h>
#include <string.h>

#include "base/config_json.h"
#include "formats/spec_samples.h"

static void assert_options(keras_file *file, const layer_spec *layer, const char *expected) {
    const char *text = NULL;
    assert_ok(tpk_config_to_json(&(config_builder){.memory = &file->memory}, layer->options, &text));
    assert_string_equal(text, json_text(file, expected));
}

TEST(keras_1_gets_modern_keys_and_an_input) {
    keras_file file = {0};
    const model_spec *model = parse_sample(
        &file, "1.2.2",
        "{'class_name':'Sequential','config':[{'class_name':'Embedding','config':{'name':'e','input_dim':4,"
        "'input_length':10,'input_dtype':'int32','init':'uniform','dropout':0.0}},"
        "{'class_name':'LSTM','config':{'name':'l','output_dim':6,'input_dim':5,'consume_less':'cpu',"
        "'forget_bias_init':'one','W_regularizer':{'name':'L1L2Regularizer','l2':0.5}}}]}");
    assert_int_equal(model->layer_count, 3);
    assert_options(&file, &model->layers[0], "{'batch_shape':[null,10],'dtype':'int32'}");
    assert_options(&file, &model->layers[1], "{'input_dim':4,'embeddings_initializer':'uniform'}");
    assert_options(
        &file, &model->layers[2],
        "{'units':6,'unit_forget_bias':true,'kernel_regularizer':{'class_name':'L1L2','config':{'l2':0.5}},"
        "'recurrent_activation':'keras2_hard_sigmoid'}");
    assert_int_equal(model->outputs[0].layer, 2);
    tpk_arena_clear(&file.memory);
}

TEST(hard_sigmoid_depends_on_the_version) {
    static const char text[] =
        "{'class_name':'Sequential','config':{'layers':[{'class_name':'Dense','config':{"
        "'activation':'hard_sigmoid','dtype':{'class_name':'DTypePolicy','config':{'name':'float32'}}}}],"
        "'build_input_shape':{'class_name':'__tuple__','items':[null,3]}}}";
    keras_file file = {0};
    assert_options(&file, &parse_sample(&file, "2.15.0", text)->layers[1],
                   "{'activation':'keras2_hard_sigmoid','dtype':'float32'}");
    const model_spec *model = parse_sample(&file, "3.0.0", text);
    assert_options(&file, &model->layers[1], "{'activation':'hard_sigmoid','dtype':'float32'}");
    assert_options(&file, &model->layers[0], "{'batch_shape':[null,3],'dtype':'float32'}");
    tpk_arena_clear(&file.memory);
}

TEST(nested_calls_count_from_zero_and_dicts_are_sorted) {
    keras_file file = {0};
    const model_spec *model = parse_sample(&file, "2.3.1", nested_sample);
    const layer_spec *head = &model->layers[3];
    assert_int_equal(head->call_count, 2);
    assert_memory_equal(head->calls[0].inputs, (&(tensor_ref){2, 0, 0}), sizeof(tensor_ref));
    assert_memory_equal(model->outputs, ((tensor_ref[]){{3, 1, 0}, {3, 0, 0}}), 2 * sizeof(tensor_ref));
    assert_false(model->layers[2].nested->layers[1].trainable);
    tpk_arena_clear(&file.memory);
}

/* Parses nested_sample with the first `old` replaced. */
static tpk_status parse_changed(const char *old, const char *replacement, notes *unsupported) {
    keras_file file = {.keras_version = "2.15.0"};
    const char *at = strstr(nested_sample, old);
    assert_non_null(at);
    file.model_config = json_text(&file, tpk_arena_format(&file.memory, "%.*s%s%s", (int)(at - nested_sample),
                                                          nested_sample, replacement, at + strlen(old)));
    model_spec *model = NULL;
    const tpk_status status = tpk_parse_model(&file, &model, unsupported);
    tpk_arena_clear(&file.memory);
    return status;
}

TEST(what_no_spec_expresses_is_noted) {
    static const char *const cases[][3] = {
        {"0,0,{}", "0,0,{'constants':['x',0,0]}", "argument constants"},
        {"0,0,{}", "0,0,{'mask':[['x',0,0],['x',0,0]]}", "a list of masks"},
        {"'name':'head'", "'name':'head','module':'mine'", "custom class, Dense"},
        {"'Model'", "'Mine'", "subclass, Mine"},
        {"]},{'class_name':'Dense',",
         ",{'class_name':'Dense','config':{},'shared_object_id':1}]},"
         "{'class_name':'Dense','shared_object_id':1,",
         "shared across"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        notes unsupported = {0};
        assert_ok(parse_changed(cases[i][0], cases[i][1], &unsupported));
        assert_contains(unsupported.text, cases[i][2]);
    }
}

TEST(malformed_configs_are_errors) {
    static const char *const cases[][3] = {
        {"['inner',1,0]", "['outer',1,0]", "\"outer\""},
        {"['inner',1,0]", "['inner',2,0]", "does not exist"},
        {"['inner',1,0]", "['inner',1,1]", "does not exist"},
        {"['inner',1,0]", "['inner',-1,0]", "[layer, node, output]"},
        {"[['head',0,0]]", "[['head',1,0]]", "cycle"},
        {"'name':'head'", "'name':'x'", "repeated"},
        {"[['x',0,0]]", "[['head',0,0]]", "not an InputLayer"},
        {"]}}}", "]}}} 1", "not valid JSON"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(parse_changed(cases[i][0], cases[i][1], &(notes){0}), TPK_ERROR_FORMAT, cases[i][2]);
}

TEST(any_changed_character_gives_a_model_or_a_format_error) {
    for (size_t at = 0; nested_sample[at]; at++)
        for (const char *letter = "7q[\""; *letter; letter++) {
            keras_file file = {0};
            file.model_config =
                json_text(&file, tpk_arena_format(&file.memory, "%.*s%c%s", (int)at, nested_sample, *letter,
                                                  nested_sample + at + 1));
            model_spec *model = NULL;
            const tpk_status status = tpk_parse_model(&file, &model, &(notes){0});
            assert_int_equal(status, model ? TPK_OK : TPK_ERROR_FORMAT);
            tpk_arena_clear(&file.memory);
        }
}

TEST(json_takes_pythons_numbers_and_bounds_depth) {
    arena memory = {0};
    config *tree = NULL;
    assert_ok(tpk_config_from_json(&memory, "[NaN, -Infinity]", "it", &tree));
    assert_true(isnan(tree->first->real) && isinf(tree->last->real));
    char deep[1000] = "";
    memset(deep, '[', sizeof deep - 1);
    assert_fails(tpk_config_from_json(&memory, deep, "it", &tree), TPK_ERROR_FORMAT, "too deep");
    tpk_arena_clear(&memory);
}

/* As tf_keras 2.19 writes it, with the inner model's inbound nodes in both places. */
TEST(a_layer_shared_with_a_nested_model_is_unsupported_and_not_damage) {
#define SHARED_DENSE                                                                                       \
    "{\"class_name\": \"Dense\", \"config\": {\"name\": \"tied\", \"units\": 4}, \"shared_object_id\": 1," \
    "\"inbound_nodes\": [[[\"inner_x\", 0, 0, {}]]]}"
    keras_file file = {
        .keras_version = "2.19.0",
        .model_config =
            "{\"class_name\": \"Functional\", \"config\": {\"name\": \"outer\", \"layers\": ["
            "{\"class_name\": \"InputLayer\", \"config\": {\"name\": \"x\"}}," SHARED_DENSE ","
            "{\"class_name\": \"Functional\", \"config\": {\"name\": \"inner\", \"layers\": ["
            "{\"class_name\": \"InputLayer\", \"config\": {\"name\": \"inner_x\"}}," SHARED_DENSE "],"
            "\"input_layers\": [[\"inner_x\", 0, 0]], \"output_layers\": [[\"tied\", 0, 0]]},"
            "\"inbound_nodes\": [[[\"tied\", 0, 0, {}]]]}],"
            "\"input_layers\": [[\"x\", 0, 0]], \"output_layers\": [[\"inner\", 1, 0]]}}"};
    notes unsupported = {0};
    assert_ok(tpk_parse_model(&file, &(model_spec *){NULL}, &unsupported));
    assert_contains(unsupported.text, "\"tied\" is shared across the boundary");
    tpk_arena_clear(&file.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keras_1_gets_modern_keys_and_an_input),
        cmocka_unit_test(hard_sigmoid_depends_on_the_version),
        cmocka_unit_test(nested_calls_count_from_zero_and_dicts_are_sorted),
        cmocka_unit_test(what_no_spec_expresses_is_noted),
        cmocka_unit_test(malformed_configs_are_errors),
        cmocka_unit_test(any_changed_character_gives_a_model_or_a_format_error),
        cmocka_unit_test(json_takes_pythons_numbers_and_bounds_depth),
        cmocka_unit_test(a_layer_shared_with_a_nested_model_is_unsupported_and_not_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
