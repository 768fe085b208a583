/* The files of weights alone that others published, loaded into models built here. */
#include "samples.h"
#include "support/models.h"

static const double TOLERANCE = 1e-4;

TEST(case_23_a_cudnn_lstm_loads_by_name_into_an_lstm) {
    /* Every eleventh unit, from tf_keras 2.19 after load_weights(by_name=True) on the same model. */
    static const double expected[] = {-0.0000088, 0,          -0.9173353, -0.0000222, 0,         0.4963295,
                                      0.0000004,  -0.0000202, 0.0542203,  0.0134675,  0.0022393, 0.0007472};
    enum { STEPS = 40, UNITS = 128 };
    const path_text path = shared_file("k2.1.5_cudnnlstm_weights.h5");
    const started_graph started = start_graph(0, TPK_SHAPE(STEPS));
    tpk_node *x =
        tpk_embedding(started.graph, started.input,
                      TPK_OPTS(embedding, .name = "embedding", .input_dim = 465, .output_dim = 100));
    tpk_model *model =
        finish_model(started, tpk_lstm(started.graph, x, TPK_OPTS(lstm, .name = "rnn_1", .units = UNITS)));
    const char *warnings = capture_warnings();
    assert_ok(tpk_model_load_weights(model, path.text, TPK_OPTS(load_weights, .by_name = true)));
    assert_contains(warnings, "\"rnn_2\" is not in the model");

    float ids[STEPS], state_after[UNITS];
    for (int i = 0; i < STEPS; i++)
        ids[i] = (float)(i * 7 % 60 + 1);
    predict_into(model, &TPK_ARRAY(ids, TPK_FLOAT32, 1, STEPS), 1, state_after, UNITS);
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        assert_near(state_after[11 * i], expected[i], TOLERANCE);
    tpk_model_free(model);
}

/* The file's Flatten and Dropout have no weights, so a model without them takes it. */
TEST(keras_3_weights_load_into_dense_layers) {
    /* From Keras 3.16 with Flatten, Dense(100, "relu"), Dropout and Dense(10). */
    static const double expected[] = {-0.6239316, -5.7807531, -0.0368888, -3.4916632, -2.0374744,
                                      -1.7714670, 1.2290666,  -5.3992510, 2.7644877,  -1.9344937};
    enum { PIXELS = 784, CLASSES = 10 };
    const path_text path = shared_file("k3.13.0_mlp.weights.h5");
    const started_graph started = start_graph(0, TPK_SHAPE(PIXELS));
    tpk_node *x =
        tpk_dense(started.graph, started.input, TPK_OPTS(dense, .units = 100, .activation = "relu"));
    tpk_model *model = finish_model(started, tpk_dense(started.graph, x, TPK_OPTS(dense, .units = CLASSES)));
    assert_ok(tpk_model_load_weights(model, path.text, NULL));

    float image[PIXELS], logits[CLASSES];
    for (int i = 0; i < PIXELS; i++)
        image[i] = (float)(i % 17) / 64;
    predict_into(model, &TPK_ARRAY(image, TPK_FLOAT32, 1, PIXELS), 1, logits, CLASSES);
    for (int i = 0; i < CLASSES; i++)
        assert_near(logits[i], expected[i], TOLERANCE);
    tpk_model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_23_a_cudnn_lstm_loads_by_name_into_an_lstm),
        cmocka_unit_test(keras_3_weights_load_into_dense_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
