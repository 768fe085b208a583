/* The precision mixed_bf16: near float32's results, in about half the memory. */
#include <math.h>

#include "base/random.h"
#include "model/step.h"
#include "support/models.h"

enum { ROWS = 16, DEPTH = 16 };

static tpk_node *dense_block(tpk_graph *g, tpk_node *x) {
    return tpk_dense(g, x, TPK_OPTS(dense, .units = tpk_node_shape(x).dims[3], .activation = "tanh"));
}

static tpk_node *residual_block(tpk_graph *g, tpk_node *x) {
    tpk_node *y =
        tpk_conv_2d(g, x, TPK_OPTS(conv_2d, .filters = 16, .kernel_size = TPK_SHAPE(3), .padding = "same"));
    y = tpk_activation(g, tpk_batch_normalization(g, y, NULL), TPK_OPTS(activation, .activation = "silu"));
    return tpk_add(g, TPK_NODES(x, y), NULL);
}

static tpk_node *pooling_block(tpk_graph *g, tpk_node *x) {
    tpk_node *y = tpk_up_sampling_2d(g, tpk_average_pooling_2d(g, x, NULL), NULL);
    return tpk_separable_conv_2d(g, tpk_concatenate(g, TPK_NODES(x, y), NULL),
                                 TPK_OPTS(separable_conv_2d, .filters = 16, .kernel_size = TPK_SHAPE(3),
                                          .padding = "same", .depthwise_initializer = "he_normal",
                                          .pointwise_initializer = "lecun_normal"));
}

static tpk_node *attention_block(tpk_graph *g, tpk_node *x) {
    const tpk_multi_head_attention_options *heads =
        TPK_OPTS(multi_head_attention, .num_heads = 2, .key_dim = 8);
    tpk_node *y = tpk_multi_head_attention(g, TPK_NODES(x, x), heads, NULL);
    return tpk_layer_normalization(g, tpk_add(g, TPK_NODES(x, y), NULL), NULL);
}

typedef struct {
    const char *name;
    tpk_node *(*block)(tpk_graph *g, tpk_node *x);
} family;

static const family families[] = {{"dense", dense_block},
                                  {"residual", residual_block},
                                  {"pooling", pooling_block},
                                  {"attention", attention_block}};

enum { SIDE = 12, ROW_FLOATS = SIDE * SIDE * 16 };

static float images[ROWS * ROW_FLOATS], targets[ROWS * 16];

static tpk_model *stepped_model(const family *kind, tpk_precision precision, double rate) {
    const started_graph started = start_graph(0, TPK_SHAPE(SIDE, SIDE, 16));
    tpk_node *x = started.input;
    for (int i = 0; i < DEPTH; i++)
        x = kind->block(started.graph, x);
    tpk_model *model = finish_model(started, tpk_global_average_pooling_2d(started.graph, x, NULL));
    COMPILE(model, 2, .loss = "mse", .optimizer = SGD(rate), .precision = precision);
    assert_ok(tpk_model_train_on_batch(model,
                                       TPK_DATA(.x = &TPK_ARRAY(images, TPK_FLOAT32, ROWS, SIDE, SIDE, 16),
                                                .y = &TPK_ARRAY(targets, TPK_FLOAT32, ROWS, 16)),
                                       NULL));
    return model;
}

static double distance_between(tpk_model *a, tpk_model *b) {
    double sum = 0;
    for (size_t i = 0; i < tpk_model_weight_count(a); i++)
        for (int64_t j = 0; j < weight_size(a, i); j++)
            sum += pow((double)weight_values(a, i)[j] - (double)weight_values(b, i)[j], 2);
    return sqrt(sum);
}

static double arena_of(const tpk_model *model) {
    return (double)model->compiled->steps->program.schedule->arena_bytes;
}

/* Beside what rounding the products' operands does, a gradient meets at most ten roundings in each block,
 * each of at most 2^-9. They add in quadrature. The memory is a little over half, since the layer at hand
 * also has values in float32. */
TEST(a_step_is_near_float32s_in_about_half_the_memory) {
    tpk_random_uniform((random_key){.seed = 1}, 1, images, TPK_COUNT(images));
    tpk_random_uniform((random_key){.seed = 2}, 1, targets, TPK_COUNT(targets));
    for (const family *kind = families; kind < families + TPK_COUNT(families); kind++) {
        tpk_model *start = stepped_model(kind, TPK_PRECISION_F32, 0),
                  *plain = stepped_model(kind, TPK_PRECISION_F32, 1);
        tpk_model *products = stepped_model(kind, TPK_PRECISION_BF16, 1);
        tpk_model *mixed = stepped_model(kind, TPK_PRECISION_MIXED_BF16, 1);
        const double change = distance_between(plain, start), memory = arena_of(mixed) / arena_of(plain);
        const double added = (distance_between(mixed, plain) - distance_between(products, plain)) / change;
        if (!(added < 0x1p-9 * sqrt(10 * DEPTH)) || same_weights(mixed, products) || memory > 0.6)
            fail_test("%s: it adds %g to the step's error, in %g of the memory", kind->name, added, memory);
        tpk_model *all[] = {start, plain, products, mixed};
        for (size_t i = 0; i < TPK_COUNT(all); i++)
            tpk_model_free(all[i]);
    }
}

/* Case 7: bfloat16 would make the id 257 into 256. */
TEST(ids_and_outputs_are_not_rounded) {
    const started_graph started = start_graph(0, TPK_SHAPE(1));

    tpk_node *rows =
        tpk_embedding(started.graph, started.input, TPK_OPTS(embedding, .input_dim = 258, .output_dim = 1));
    tpk_model *model = finish_model(started, tpk_global_average_pooling_1d(started.graph, rows, NULL));
    float table[258] = {[256] = 1.001F, [257] = 1.002F}, got[2];
    set_weight_values(model, 0, table);
    COMPILE(model, 0, .precision = TPK_PRECISION_MIXED_BF16);
    predict_into(model, COLUMN(((float[]){256, 257}), 2), 2, got, 2);
    assert_memory_equal(got, table + 256, sizeof got);
    tpk_model_free(model);
}

/* Its only activation is the LSTM's last state, which the next product would round anyway. */
TEST(the_imdb_model_predicts_as_in_bf16) {
    labelled_rows reviews = make_reviews(SMALL_SIZES, ROWS);
    float scores[2][ROWS];
    for (int i = 0; i < 2; i++) {
        tpk_model *model = sentiment_model(SMALL_SIZES, 0, 1);
        scramble_weights(model);
        COMPILE(model, 2, .precision = i ? TPK_PRECISION_MIXED_BF16 : TPK_PRECISION_BF16);
        predict_into(model, &reviews.x, ROWS, scores[i], ROWS);
        tpk_model_free(model);
    }
    assert_memory_equal(scores[0], scores[1], sizeof scores[0]);
    free_reviews(&reviews);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_near_float32s_in_about_half_the_memory),
        cmocka_unit_test(ids_and_outputs_are_not_rounded),
        cmocka_unit_test(the_imdb_model_predicts_as_in_bf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
