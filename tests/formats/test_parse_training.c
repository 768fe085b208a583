/* Compile settings of each version of Keras. */
#include "formats/spec_samples.h"

/* For a model with two outputs. */
static training_spec parse(keras_file *file, const char *version, const char *text, notes *left_out) {
    const model_spec *model = parse_sample(file, "2.15.0", nested_sample);
    file->keras_version = version;
    file->training_config = json_text(file, text);
    training_spec training;
    assert_ok(tpk_parse_training(file, model, &training, left_out));
    return training;
}

TEST(rmsprop_gets_its_versions_variant_and_epsilon) {
    static const struct {
        const char *version, *text;
        tpk_optimizer_variant variant;
        double epsilon;
    } cases[] = {
        {"1.2.2", "{'optimizer_config':{'class_name':'RMSprop','config':{'lr':0.5,'decay':0.0}}}",
         TPK_RMSPROP_KERAS_LEGACY, 1e-8},
        {"2.15.0", "{'optimizer_config':{'class_name':'RMSprop','config':{'learning_rate':0.5}}}",
         TPK_RMSPROP_KERAS_LEGACY, 1e-7},
        {"2.15.0",
         "{'optimizer_config':{'class_name':'Custom>RMSprop','config':{'learning_rate':0.5,"
         "'jit_compile':true,'is_legacy_optimizer':false}}}",
         TPK_RMSPROP_KERAS, 1e-7},
        {"3.8.0",
         "{'optimizer_config':{'class_name':'RMSprop','config':{'learning_rate':0.5,'epsilon':0.25}}}",
         TPK_RMSPROP_KERAS, 0.25},
    };
    keras_file file = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const tpk_optimizer_options got =
            parse(&file, cases[i].version, cases[i].text, &(notes){0}).optimizer;
        assert_string_equal(got.name, "rmsprop");
        assert_int_equal(got.variant, cases[i].variant);
        assert_near(got.epsilon.value, cases[i].epsilon, 0);
        assert_near(got.learning_rate.value, 0.5, 0);
    }
    tpk_arena_clear(&file.memory);
}

TEST(legacy_optimizers_keep_their_meaning) {
    static const char text[] =
        "{'optimizer_config':{'class_name':'Adagrad','config':{'lr':0.5,'decay':0.25,'clipnorm':2.0}}}";
    keras_file file = {.container = CONTAINER_H5};
    const training_spec standalone = parse(&file, "2.2.4", text, &(notes){0});
    assert_true(standalone.legacy_state);
    assert_int_equal(standalone.optimizer.variant, TPK_ADAGRAD_KERAS_LEGACY);
    assert_near(standalone.optimizer.initial_accumulator_value.value, 0, 0);
    assert_near(standalone.optimizer.decay, 0.25, 0);
    assert_near(standalone.optimizer.global_clipnorm, 2, 0);
    assert_near(parse(&file, "2.2.4-tf", text, &(notes){0}).optimizer.clipnorm, 2, 0);
    tpk_arena_clear(&file.memory);
}

TEST(what_would_train_differently_is_a_problem) {
    static const char *const cases[][2] = {
        {"{'loss':'hinge'}", "\"hinge\""},
        {"{'loss':['mse','mse','mse']}", "each output"},
        {"{'loss':{'nothing':'mse'}}", "\"nothing\""},
        {"{'loss':'mse','loss_weights':[1,'half']}", "loss_weights"},
        {"{'loss':{'class_name':'CategoricalCrossentropy','config':{'axis':1}}}", "axis"},
        {"{'loss':{'class_name':'Huber','config':{'delta':0.0}}}", "delta"},
        {"{'loss':{'class_name':'MeanSquaredError','config':{'reduction':'sum'}}}", "reduction"},
        {"{'optimizer_config':{'class_name':'Nadam','config':{}}}", "\"Nadam\""},
        {"{'optimizer_config':{'class_name':'SGD','config':{'use_ema':true}}}", "use_ema"},
        {"{'optimizer_config':{'class_name':'SGD','config':{'clipnorm':1.0,'clipvalue':1.0}}}", "only one"},
        {"{'optimizer_config':{'class_name':'SGD','config':{'learning_rate':{'class_name':'"
         "CosineDecayRestarts'}}}}",
         "CosineDecayRestarts"},
    };
    keras_file file = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const training_spec got = parse(&file, "2.15.0", cases[i][0], &(notes){0});
        assert_true(got.losses.count == 0 && !got.optimizer.name &&
                    (got.loss_problem || got.optimizer_problem));
        assert_contains(got.loss_problem ? got.loss_problem : got.optimizer_problem, cases[i][1]);
    }
    tpk_arena_clear(&file.memory);
}

TEST(metrics_are_kept_or_noted) {
    keras_file file = {0};
    notes left_out = {0};
    const training_spec got = parse(
        &file, "2.15.0",
        "{'loss':[null,{'class_name':'function','config':'mean_squared_error'}],'weighted_metrics':['mae'],"
        "'metrics':[['accuracy','hinge'],[{'class_name':'Recall','config':{'class_id':0}},"
        "{'class_name':'Precision','config':{'name':'p','thresholds':0.25,'top_k':null}}]]}",
        &left_out);
    assert_null(got.losses.items[0]);
    assert_string_equal(got.losses.items[1]->name, "mean_squared_error");
    assert_int_equal(got.metrics.count, 4);
    assert_string_equal(got.metrics.items[0]->name, "accuracy");
    assert_string_equal(got.metrics.items[1]->label, "p");
    assert_near(got.metrics.items[1]->thresholds.items[0], 0.25, 0);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(got.metrics.items[i]->output.value, i % 2);
        assert_int_equal(got.metrics.items[i]->weighted, i >= 2);
    }
    assert_contains(left_out.text, "\"hinge\" is not supported", "\"Recall\" sets class_id");
    tpk_arena_clear(&file.memory);
}

TEST(early_accuracy_is_binary_with_the_binary_loss) {
    static const char text[] = "{'loss':'binary_crossentropy','metrics':['acc']}";
    keras_file file = {.container = CONTAINER_H5};
    assert_string_equal(parse(&file, "2.2.4", text, &(notes){0}).metrics.items[0]->name, "binary_accuracy");
    assert_string_equal(parse(&file, "2.15.0", text, &(notes){0}).metrics.items[0]->name, "acc");
    tpk_arena_clear(&file.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rmsprop_gets_its_versions_variant_and_epsilon),
        cmocka_unit_test(what_would_train_differently_is_a_problem),
        cmocka_unit_test(metrics_are_kept_or_noted),
        cmocka_unit_test(legacy_optimizers_keep_their_meaning),
        cmocka_unit_test(early_accuracy_is_binary_with_the_binary_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
