/* Optimizers, against their published formulas in float64. tests/parity compares each with Keras. */
#include <math.h>

#include "base/sizes.h"
#include "support/models.h"

static double first_step(tpk_optimizer_variant variant, int64_t batch, int64_t cores) {
    const float x = 1, y = -0.05F; /* At a weight of 0 the gradient of (w x - y)^2 is 0.1. */
    tpk_model *model = scalar_model(batch, NULL, 0);
    COMPILE(model, cores,
            .optimizer = TPK_OPTS(optimizer, .variant = variant, .learning_rate = TPK_SET(0.01)),
            .loss = "mse", .precision = TPK_PRECISION_F32);
    assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL));
    const double step = -(double)*weight_values(model, 0);
    tpk_model_free(model);
    return step;
}

TEST(case_19_the_first_step_of_rmsprop_depends_on_its_variant) {
    assert_near(first_step(TPK_RMSPROP_TF_TRAIN, TPK_ANY, 0), 0.001054, 5e-7);
    assert_near(first_step(TPK_RMSPROP_TF_TRAIN, 8, 8), 0.001054, 5e-7);
    assert_near(first_step(TPK_RMSPROP_KERAS, TPK_ANY, 0), 0.03162, 5e-6);
    assert_near(first_step(TPK_RMSPROP_KERAS, 8, 8), 0.03162, 5e-6);
}

/* The numbers that some options should come to. */
typedef struct {
    const tpk_optimizer_options *options;
    double rate, rho, epsilon, first_v;
    enum { NO_ROOT, EPSILON_INSIDE, EPSILON_OUTSIDE } root;
} recipe;

typedef struct {
    double w, v, m;
    double magnitude; /* Of all that was added up to give w, which its rounding errors are a share of. */
} weight_state;

static void update(const recipe *rule, weight_state *state, double gradient) {
    state->v = rule->rho * state->v + (1 - rule->rho) * gradient * gradient;
    const double divisor = rule->root == NO_ROOT          ? 1
                           : rule->root == EPSILON_INSIDE ? sqrt(state->v + rule->epsilon)
                                                          : sqrt(state->v) + rule->epsilon;
    state->m =
        (rule->options ? rule->options->momentum.value : 0) * state->m + rule->rate * gradient / divisor;
    state->w -= state->m;
    state->magnitude += fabs(state->m);
}

/* The weights are an embedding's rows. Row 1 rests for four steps, in which its v must decay and its momentum
 * carry it; row 3 is never used; row 4 has gradients so small that the place of epsilon matters. */
static void assert_follows(recipe rule, int64_t cores) {
    enum { WORDS = 5, ROWS = 4, STEPS = 6 };
    static const float ids[STEPS][ROWS] = {{0, 1, 1, 4}, {0, 2, 0, 0}, {2, 2, 0, 0},
                                           {0, 0, 0, 2}, {2, 0, 2, 0}, {1, 0, 2, 1}};
    const float start[WORDS] = {0.5F, -0.25F, 0.125F, 0.75F, 0};
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(1));
    const tpk_embedding_options *embedding = TPK_OPTS(embedding, .input_dim = WORDS, .output_dim = 1);
    tpk_model *model = finish_model(started, tpk_embedding(started.graph, started.input, embedding));
    set_weight_values(model, 0, start);
    COMPILE(model, cores, .optimizer = rule.options, .loss = "mse");
    weight_state states[WORDS];
    for (int word = 0; word < WORDS; word++)
        states[word] = (weight_state){(double)start[word], rule.first_v, 0, fabs((double)start[word])};
    for (int step = 0; step < STEPS; step++) {
        float y[ROWS];
        double gradients[WORDS] = {0};
        for (int row = 0; row < ROWS; row++) {
            const int word = (int)ids[step][row];
            y[row] = word == 4 ? 1e-3F : (float)(2 + row - step % 2 * 7);
            gradients[word] += 2 * (states[word].w - (double)y[row]) / ROWS;
        }
        if (step == 3)
            assert_ok(tpk_model_set_learning_rate(model, rule.rate /= 2));
        assert_ok(tpk_model_train_on_batch(
            model, TPK_DATA(.x = COLUMN(ids[step], ROWS), .y = COLUMN(y, ROWS)), NULL));
        for (int word = 0; word < WORDS; word++) {
            update(&rule, &states[word], gradients[word]);
            assert_near(weight_values(model, 0)[word], states[word].w, 5e-7 * states[word].magnitude);
        }
    }
    tpk_model_free(model);
}

static void check_recipes(void) {
    const tpk_optimizer_variant tf_train = TPK_RMSPROP_TF_TRAIN, legacy = TPK_RMSPROP_KERAS_LEGACY;
    const recipe recipes[] = {
        {TPK_OPTS(optimizer, .name = "SGD"), .rate = 0.01},
        {TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(0.02), .momentum = TPK_SET(0.9)),
         .rate = 0.02},
        {NULL, 0.001, 0.9, 1e-7, 0, EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .momentum = TPK_SET(0.8)), 0.001, 0.9, 1e-7, 0, EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .variant = tf_train), 0.001, 0.9, 1e-10, 1, EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .variant = tf_train, .momentum = TPK_SET(0.8)), 0.001, 0.9, 1e-10, 1,
         EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .variant = tf_train, .rho = TPK_SET(0)), 0.001, 0, 1e-10, 1, EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .variant = legacy), 0.001, 0.9, 1e-7, 0, EPSILON_OUTSIDE},
        {TPK_OPTS(optimizer, .variant = legacy, .momentum = TPK_SET(0.8)), 0.001, 0.9, 1e-7, 0,
         EPSILON_INSIDE},
        {TPK_OPTS(optimizer, .learning_rate = TPK_SET(0.01), .rho = TPK_SET(0.5), .epsilon = TPK_SET(0.25)),
         0.01, 0.5, 0.25, 0, EPSILON_INSIDE},
    };
    for (size_t i = 0; i < TPK_COUNT(recipes); i++) {
        assert_follows(recipes[i], 0);
        assert_follows(recipes[i], 4);
    }
}

TEST(six_steps_follow_each_formula_in_used_and_unused_rows) {
    on_each_kernel_set(check_recipes);
}

TEST(compiling_again_resets_the_state) {
    const float x = 1, y = 5;
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    for (int step = 1; step <= 3; step++) {
        COMPILE(model, 0, .loss = "mse");
        assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL));
        assert_near(*weight_values(model, 0), step * 0.001 / sqrt(0.1), 1e-8);
    }
    tpk_model_free(model);
}

TEST(options_out_of_range_are_refused) {
    const struct {
        const tpk_optimizer_options *options;
        const char *message;
    } refusals[] = {
        {TPK_OPTS(optimizer, .name = "nadam"), "\"nadam\"; the choices are rmsprop, sgd"},
        {TPK_OPTS(optimizer, .learning_rate = TPK_SET(-1)), "learning_rate is -1"},
        {TPK_OPTS(optimizer, .learning_rate = TPK_SET((double)NAN)), "learning_rate is nan"},
        {TPK_OPTS(optimizer, .momentum = TPK_SET(1.5)), "momentum is 1.5"},
        {TPK_OPTS(optimizer, .rho = TPK_SET(2)), "rho is 2"},
        {TPK_OPTS(optimizer, .epsilon = TPK_SET(0)), "epsilon is 0"},
        {TPK_OPTS(optimizer, .variant = (tpk_optimizer_variant)4), "variant is 4"},
        {TPK_OPTS(optimizer, .name = "sgd", .rho = TPK_SET(0)), "SGD has no option rho"},
        {TPK_OPTS(optimizer, .name = "adam", .nesterov = true), "Adam has no option nesterov"},
        {TPK_OPTS(optimizer, .name = "adam", .beta_2 = TPK_SET(1)), "beta_2 is 1"},
        {TPK_OPTS(optimizer, .name = "adam", .variant = TPK_RMSPROP_TF_TRAIN), "not one of Adam's"},
        {TPK_OPTS(optimizer, .clipnorm = -1), "clipnorm is -1"},
        {TPK_OPTS(optimizer, .clipnorm = 1, .clipvalue = 1), "only one of"},
        {TPK_OPTS(optimizer, .gradient_accumulation_steps = -2), "gradient_accumulation_steps is -2"},
    };
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    for (size_t i = 0; i < TPK_COUNT(refusals); i++)
        assert_fails(
            tpk_model_compile(model, TPK_OPTS(compile, .optimizer = refusals[i].options, .loss = "mse")),
            TPK_ERROR_ARGUMENT, refusals[i].message);
    assert_fails(tpk_model_set_learning_rate(model, 0.1), TPK_ERROR_STATE, "no loss: compile it");
    COMPILE(model, 0, .loss = "mse");
    assert_fails(tpk_model_set_learning_rate(model, HUGE_VAL), TPK_ERROR_ARGUMENT, "learning_rate is inf");
    tpk_model_free(model);
}

TEST(a_gradient_that_rmsprop_cannot_square_is_an_error) {
    const float x = 1e11F, y = 0;
    const tpk_data *data = TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1));
    tpk_model *model = scalar_model(TPK_ANY, NULL, 1);
    COMPILE(model, 0, .loss = "mse");
    assert_fails(tpk_model_train_on_batch(model, data, NULL), TPK_ERROR_NUMERIC, "too large to square");
    assert_true(weight_values(model, 0)[0] == 1);
    tpk_model_free(model);
}

/* At a weight of 0 the two rows' parts of the gradient are 10 and -8. Clipped first, they would cancel. */
TEST(case_6_gradients_are_clipped_after_the_sum_over_cores) {
    const float x[2] = {1, 1}, y[2] = {-10, 8};
    const tpk_optimizer_options *limits[] = {
        TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(1), .clipvalue = 0.5),
        TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(1), .clipnorm = 0.5),
        TPK_OPTS(optimizer, .name = "sgd", .learning_rate = TPK_SET(1), .global_clipnorm = 0.5)};
    for (size_t i = 0; i < TPK_COUNT(limits); i++) {
        tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
        COMPILE(model, 2, .optimizer = limits[i], .loss = "mse");
        assert_ok(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(x, 2), .y = COLUMN(y, 2)), NULL));
        assert_near(*weight_values(model, 0), -0.5, 0);
        tpk_model_free(model);
    }
}

TEST(clipping_hides_no_infinite_gradient) {
    const float x = 1e30F, y = -1e10F;
    const tpk_optimizer_options *limits[] = {
        TPK_OPTS(optimizer, .clipvalue = 1), TPK_OPTS(optimizer, .clipnorm = 1),
        TPK_OPTS(optimizer, .global_clipnorm = 1, .gradient_accumulation_steps = 2)};
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    for (size_t i = 0; i < TPK_COUNT(limits); i++) {
        COMPILE(model, 0, .optimizer = limits[i], .loss = "mse");
        assert_fails(tpk_model_train_on_batch(model, TPK_DATA(.x = COLUMN(&x, 1), .y = COLUMN(&y, 1)), NULL),
                     TPK_ERROR_NUMERIC, "gradient is not finite");
    }
    tpk_model_free(model);
}

TEST(three_accumulated_batches_are_one_of_three_times_the_size) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, 48);
    tpk_model *small = sentiment_model(SMALL_SIZES, 0, 1), *large = sentiment_model(SMALL_SIZES, 0, 1);
    tpk_optimizer_options adam =
        *TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.05), .epsilon = TPK_SET(1e-3));
    COMPILE(large, 0, .optimizer = &adam, .loss = "mse");
    adam.gradient_accumulation_steps = 3;
    COMPILE(small, 4, .optimizer = &adam, .loss = "mse", .precision = TPK_PRECISION_F32);
    assert_ok(tpk_model_fit(large, DATA_OF(reviews),
                            TPK_OPTS(fit, .batch_size = 24, .shuffle = TPK_SET(false)), NULL));
    assert_ok(tpk_model_fit(small, DATA_OF(reviews),
                            TPK_OPTS(fit, .batch_size = 8, .shuffle = TPK_SET(false)), NULL));
    assert_int_equal(tpk_model_iterations(small), 2);
    for (size_t i = 0; i < tpk_model_weight_count(small); i++)
        assert_near(relative_error(weight_values(small, i), weight_values(large, i), weight_size(small, i)),
                    0, 1e-4);
    assert_fails(tpk_model_compile(
                     small, TPK_OPTS(compile, .amend = true,
                                     .optimizer = TPK_OPTS(optimizer, .gradient_accumulation_steps = 2))),
                 TPK_ERROR_ARGUMENT, "a new optimizer");
    tpk_model_free(small);
    tpk_model_free(large);
    free_reviews(&reviews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_19_the_first_step_of_rmsprop_depends_on_its_variant),
        cmocka_unit_test(six_steps_follow_each_formula_in_used_and_unused_rows),
        cmocka_unit_test(compiling_again_resets_the_state),
        cmocka_unit_test(options_out_of_range_are_refused),
        cmocka_unit_test(a_gradient_that_rmsprop_cannot_square_is_an_error),
        cmocka_unit_test(case_6_gradients_are_clipped_after_the_sum_over_cores),
        cmocka_unit_test(clipping_hides_no_infinite_gradient),
        cmocka_unit_test(three_accumulated_batches_are_one_of_three_times_the_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
