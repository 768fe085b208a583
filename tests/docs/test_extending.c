/* The layer and the op that docs/extending.md shows. */
#include "docs/extending_1.h"
#include "docs/extending_2.h"
#include "support/models.h"
#include "support/trial.h"

TEST(the_layer_gives_each_row_a_length_of_one) {
    static const float rows[] = {3, 4, 0, 0, -5, 12}, expected[] = {0.6F, 0.8F, 0, 0, -5.0F / 13, 12.0F / 13};
    const started_graph s = start_graph(TPK_ANY, TPK_SHAPE(2));
    tpk_model *model = finish_model(s, tpk_unit_normalization(s.graph, s.input, NULL));
    float got[TPK_COUNT(rows)];
    predict_into(model, &TPK_ARRAY(rows, TPK_FLOAT32, 3, 2), 3, got, TPK_COUNT(got));
    for (size_t i = 0; i < TPK_COUNT(got); i++)
        assert_near(got[i], expected[i], 1e-6);
    tpk_model_free(model);
}

TEST(the_op_gives_its_values_and_its_gradient) {
    trial t = trial_begin(1);
    ir_value *y = tpk_ir_inverse_root(given_input(&t, FIXED(2), (double[]){4, 0.25}));
    give(y);
    give_gradients(total(y), 1);
    const outcome got = interpret(&t, IN_FLOAT64);
    assert_elements(got, 0, 1e-15, 0.5, 2);
    assert_elements(got, 1, 1e-15, -0.0625, -4);
    trial_end(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layer_gives_each_row_a_length_of_one),
        cmocka_unit_test(the_op_gives_its_values_and_its_gradient),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
