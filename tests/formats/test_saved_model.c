/* Reading SavedModels that the tests make: orders, types, configs and refusals. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/crc.h"
#include "formats/keras_file.h"
#include "saved_model_sample.h"

#define MODEL "{'name':'model','class_name':'Functional','config':{'name':'model'}}"

static char *folder;

static saved_model_sample one_weight(void) {
    return (saved_model_sample){.nodes = {{.children = "layer-0=1", .json = MODEL},
                                          {.children = "kernel=2", .json = "{'name':'dense'}"},
                                          {.variable = "dense/kernel"}}};
}

static keras_file read_sample(const saved_model_sample *sample) {
    write_saved_model(folder, sample);
    keras_file file = {0};
    assert_ok(tpk_read_saved_model(folder, &file));
    return file;
}

static tpk_status try_folder(void) {
    keras_file file = {0};
    const tpk_status status = tpk_read_saved_model(folder, &file);
    assert_null(file.memory.newest);
    assert_null(file.model_config);
    return status;
}

static tpk_status try_sample(const saved_model_sample *sample) {
    write_saved_model(folder, sample);
    return try_folder();
}

/* `expected` has the numbers of the group's nodes, each followed by a space. */
static void assert_order(const stored_layer *group, const char *expected) {
    char got[128] = "";
    for (size_t i = 0; i < group->weight_count; i++)
        snprintf(got + strlen(got), sizeof got - strlen(got), "%d ", (int)group->weights[i].values[0]);
    assert_string_equal(got, expected);
}

TEST(crc32c_gives_the_standard_check_value_however_it_is_split) {
    const char digits[] = "123456789";
    for (size_t split = 0; split <= 9; split++)
        assert_int_equal(tpk_crc32c(tpk_crc32c(0, digits, split), &digits[split], 9 - split), 0xe3069283U);
}

TEST(keras_lists_decide_the_order_of_weights) {
    const saved_model_sample sample = {
        .nodes = {{.children = "layer-0=1", .json = MODEL},
                  {.children = "a=5 b=6 c=7 trainable_variables=3 keras_api=2", .json = "{'name':'custom'}"},
                  {.children = "non_trainable_variables=4"},
                  {.children = "0=7 1=6"},
                  {.children = "0=5"},
                  {.variable = "a"},
                  {.variable = "b"},
                  {.variable = "c"}}};
    keras_file file = read_sample(&sample);
    assert_order(&file.layers[0], "7 6 5 ");
    tpk_arena_clear(&file.memory);
}

TEST(without_traces_a_nested_model_still_has_its_trainable_weights_first) {
    const saved_model_sample sample = {
        .nodes = {{.children = "layer-0=1 layer-1=4", .json = MODEL},
                  {.children = "layer-0=2 layer-1=3 layer-2=4 optimizer=10", .json = "{'name':'inner'}"},
                  {.children = "kernel=5 bias=6", .json = "{'name':'frozen','trainable':false}"},
                  {.children = "gamma=7 moving_mean=8", .json = "{'name':'normalization'}"},
                  {.children = "kernel=9", .json = "{'name':'shared'}"},
                  {.variable = "a"},
                  {.variable = "b"},
                  {.variable = "c"},
                  {.variable = "d"},
                  {.variable = "e"},
                  {.children = "iter=11"},
                  {.variable = "iter"}}};
    keras_file file = read_sample(&sample);
    assert_int_equal(file.layer_count, 2);
    assert_order(&file.layers[0], "7 9 5 6 8 ");
    assert_order(&file.layers[1], "9 ");
    assert_int_equal(file.optimizer.weight_count, 0);
    tpk_arena_clear(&file.memory);
}

TEST(cycles_are_survived) {
    saved_model_sample sample = one_weight();
    sample.nodes[1].children = "itself=1 model=0 list=3 kernel=2";
    sample.nodes[2].children = "owner=1";
    sample.nodes[3].children = "0=3 1=1";
    keras_file file = read_sample(&sample);
    assert_order(&file.layers[0], "2 ");
    tpk_arena_clear(&file.memory);
}

static void assert_optimizer(const char *children, const char *slots, const char *expected) {
    saved_model_sample sample = {.nodes = {{.children = "layer-0=1 optimizer=2", .json = MODEL},
                                           {.children = "kernel=5 bias=4", .json = "{'name':'dense'}"},
                                           {.children = children, .slots = slots},
                                           {.children = "0=6 1=11 2=8"}}};
    for (int id = 4; id < 12; id++)
        sample.nodes[id].variable = "variable";
    keras_file file = read_sample(&sample);
    assert_order(&file.optimizer, expected);
    tpk_arena_clear(&file.memory);
}

TEST(optimizer_variables_come_in_the_order_of_an_h5) {
    assert_optimizer("_learning_rate=7 _variables=3", NULL, "6 11 8 ");
    assert_optimizer("rho=7 iter=6", "rms=4>8 rms=5>9 momentum=4>10 momentum=5>11", "6 9 8 11 10 ");
    assert_optimizer("iter=6 momentum_cache=7", "m=4>8 m=5>9 v=4>10 v=5>11", "6 7 9 8 11 10 ");
    assert_optimizer("iter=6", "accumulator=4>8 accumulator=5>9 linear=4>10 linear=5>11", "6 9 11 8 10 ");
}

static void assert_converts(int dtype, const void *data, size_t size, const float *expected, int count) {
    saved_model_sample sample = one_weight();
    sample.nodes[2] =
        (sample_node){.variable = "kernel", .dtype = dtype, .count = count, .data = data, .size = size};
    keras_file file = read_sample(&sample);
    assert_memory_equal(file.layers[0].weights[0].values, expected, (size_t)count * sizeof(float));
    tpk_arena_clear(&file.memory);
}

TEST(other_floats_become_float32) {
    const uint16_t halves[] = {0x3c00, 0xc100, 0x7bff, 0x0001, 0x8000, 0x7c00}, brains[] = {0x3f80, 0xc049};
    const double doubles[] = {0.1, -3};
    assert_converts(SAMPLE_FLOAT16, halves, sizeof halves,
                    (float[]){1, -2.5F, 65504, 0x1p-24F, -0.0F, INFINITY}, 6);
    assert_converts(SAMPLE_BFLOAT16, brains, sizeof brains, (float[]){1, -3.140625F}, 2);
    assert_converts(SAMPLE_FLOAT64, doubles, sizeof doubles, (float[]){0.1F, -3}, 2);
}

TEST(configs_are_in_the_dialect_of_an_h5) {
    saved_model_sample sample = one_weight();
    sample.nodes[0].json =
        "{'name':'m','class_name':'Sequential','build_input_shape':{'class_name':'TensorShape','items':[null,"
        "3]},"
        "'config':{'layers':[{'shared_object_id':1,'config':{'padding':{'class_name':'__tuple__','items':"
        "[{'class_name':'__tuple__','items':[1,2]}]}}}]},'training_config':{'rate':1e-07,'shared_object_id':"
        "2}}";
    keras_file file = read_sample(&sample);
    assert_string_equal(file.model_config,
                        "{\"class_name\":\"Sequential\",\"config\":{\"layers\":[{\"config\":"
                        "{\"padding\":[[1,2]]}}],\"build_input_shape\":[null,3]}}");
    assert_string_equal(file.training_config, "{\"rate\":1e-07}");
    assert_null(file.keras_version);
    tpk_arena_clear(&file.memory);
}

TEST(what_is_not_supported_is_named) {
    saved_model_sample sample = one_weight();
    sample.big_endian = true;
    assert_fails(try_sample(&sample), TPK_ERROR_UNSUPPORTED, folder, "big-endian");
    sample = one_weight();
    sample.compressed = true;
    assert_fails(try_sample(&sample), TPK_ERROR_UNSUPPORTED, "Snappy");
    sample = one_weight();
    sample.nodes[2].sliced = true;
    assert_fails(try_sample(&sample), TPK_ERROR_UNSUPPORTED, "key02", "slices");
    sample = one_weight();
    sample.nodes[2].dtype = SAMPLE_BOOL;
    assert_fails(try_sample(&sample), TPK_ERROR_UNSUPPORTED, "key02", "type 10");
    sample.nodes[0].json = "{'name':'mine','class_name':'MyModel','config':{}}";
    assert_fails(try_sample(&sample), TPK_ERROR_UNSUPPORTED, "subclass MyModel", "no config");
    assert_int_equal(unlink(join_path(folder, "keras_metadata.pb").text), 0);
    assert_fails(try_folder(), TPK_ERROR_UNSUPPORTED, "no keras_metadata.pb");
}

TEST(what_is_declared_must_be_there) {
    saved_model_sample sample = one_weight();
    sample.nodes[2].declared_size = INT64_C(1) << 50;
    assert_fails(try_sample(&sample), TPK_ERROR_FORMAT, "truncated", "1125899906842624");
    sample = one_weight();
    sample.nodes[2].count = 2000000000;
    assert_fails(try_sample(&sample), TPK_ERROR_FORMAT, "2000000000", "4 bytes");
    sample = one_weight();
    sample.nodes[2].declared_size = 8;
    sample.nodes[3].variable = "overlapped";
    assert_fails(try_sample(&sample), TPK_ERROR_FORMAT, "more bytes than the shards hold");
    sample = one_weight();
    sample.nodes[1].children = "kernel=24";
    assert_fails(try_sample(&sample), TPK_ERROR_FORMAT, "a child does not exist");
    sample = one_weight();
    sample.nodes[1].json = NULL;
    assert_fails(try_sample(&sample), TPK_ERROR_FORMAT, "does not describe layer 0");
}

TEST(a_damaged_or_missing_shard_is_named) {
    const char *shard = "variables/variables.data-00001-of-00002";
    const saved_model_sample sample = one_weight();
    write_saved_model(folder, &sample);
    write_model_part(folder, shard, "abcd", 4);
    assert_fails(try_folder(), TPK_ERROR_FORMAT, "key02", "checksum");
    write_model_part(folder, shard, "abc", 3);
    assert_fails(try_folder(), TPK_ERROR_FORMAT, shard, "truncated");
    assert_int_equal(unlink(join_path(folder, shard).text), 0);
    assert_fails(try_folder(), TPK_ERROR_NOT_FOUND, shard, "does not exist");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crc32c_gives_the_standard_check_value_however_it_is_split),
        cmocka_unit_test(keras_lists_decide_the_order_of_weights),
        cmocka_unit_test(without_traces_a_nested_model_still_has_its_trainable_weights_first),
        cmocka_unit_test(cycles_are_survived),
        cmocka_unit_test(optimizer_variables_come_in_the_order_of_an_h5),
        cmocka_unit_test(other_floats_become_float32),
        cmocka_unit_test(configs_are_in_the_dialect_of_an_h5),
        cmocka_unit_test(what_is_not_supported_is_named),
        cmocka_unit_test(what_is_declared_must_be_there),
        cmocka_unit_test(a_damaged_or_missing_shard_is_named),
    };
    folder = make_folder();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    remove_folder(folder);
    return failures;
}
