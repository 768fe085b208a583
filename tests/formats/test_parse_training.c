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
        tpk_rmsprop_variant variant;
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

TEST(what_would_train_differently_is_a_problem) {
    static const char *const cases[][2] = {
        {"{'loss':'huber'}", "\"huber\""},
        {"{'loss':['mse','binary_crossentropy']}", "different losses"},
        {"{'loss':{'y':'mse'}}", "each output"},
        {"{'loss':'mse','loss_weights':[1,0.5]}", "loss_weights"},
        {"{'loss':{'class_name':'BinaryCrossentropy','config':{'from_logits':true}}}", "from_logits"},
        {"{'loss':{'class_name':'MeanSquaredError','config':{'reduction':'sum'}}}", "reduction"},
        {"{'optimizer_config':{'class_name':'Adam','config':{}}}", "\"Adam\""},
        {"{'optimizer_config':{'class_name':'SGD','config':{'nesterov':true}}}", "nesterov"},
        {"{'optimizer_config':{'class_name':'SGD','config':{'clipnorm':1.0}}}", "clipnorm"},
        {"{'optimizer_config':{'class_name':'SGD','config':{'learning_rate':{'class_name':'CosineDecay'}}}}",
         "schedule"},
    };
    keras_file file = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const training_spec got = parse(&file, "2.15.0", cases[i][0], &(notes){0});
        assert_true(!got.loss && !got.optimizer.name && (got.loss_problem || got.optimizer_problem));
        assert_contains(got.loss_problem ? got.loss_problem : got.optimizer_problem, cases[i][1]);
    }
    tpk_arena_clear(&file.memory);
}

TEST(metrics_are_kept_or_noted) {
    keras_file file = {0};
    notes left_out = {0};
    const training_spec got = parse(
        &file, "2.15.0",
        "{'loss':['mse',{'class_name':'function','config':'mean_squared_error'}],'weighted_metrics':['mae'],"
        "'metrics':[['accuracy','mse','AUC'],[{'class_name':'MeanMetricWrapper','config':{'name':'y_accuracy'"
        ","
        "'fn':'binary_accuracy'}}]]}",
        &left_out);
    assert_string_equal(got.loss, "mean_squared_error");
    assert_int_equal(got.metric_count, 1);
    assert_string_equal(got.metrics[0], "accuracy");
    assert_contains(left_out.text, "\"AUC\"", "weighted metric \"mae\"", "\"mse\", which only some");
    tpk_arena_clear(&file.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rmsprop_gets_its_versions_variant_and_epsilon),
        cmocka_unit_test(what_would_train_differently_is_a_problem),
        cmocka_unit_test(metrics_are_kept_or_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
