/* Trains a stack of Dense layers on the MNIST digits on emulated TPU cores, and saves its weights. */
#include "common.h"

enum { SIDE = 28, DIGITS = 10, BATCH = 1200, STEPS = 50, SHOWN = 20 };

static const char usage[] =
    "usage: mnist_mlp [--epochs N] [--seed N] [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "                 [--weights OUT.h5]\n"
    "defaults: 20 epochs, seed 1, bf16, 8 emulated cores, every CPU allowed, mnist_mlp.h5\n";

static tpk_model *make_model(uint64_t seed) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = seed));
    tpk_node *image = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(SIDE, SIDE)));
    tpk_node *x = tpk_rescaling(g, image, TPK_OPTS(rescaling, .scale = TPK_NUMBERS(1.0 / 255)));
    x = tpk_flatten(g, x, NULL);
    for (int64_t units = 512; units >= 64; units /= 2)
        x = tpk_dense(g, x, TPK_OPTS(dense, .units = units, .activation = "relu"));
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = DIGITS, .activation = "softmax"));
    tpk_model *model = NULL;
    check(tpk_model_new(
        g, TPK_OPTS(model, .inputs = TPK_NODES(image), .outputs = TPK_NODES(x), .sequential = true), &model));
    tpk_graph_free(g);
    return model;
}

static void train(tpk_model *model, const tpk_mnist *mnist, const flags *given) {
    tpk_strategy *strategy = list_cores(given);
    const tpk_optimizer_options *rmsprop = TPK_OPTS(
        optimizer, .name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01));
    check(tpk_model_compile(model,
                            TPK_OPTS(compile, .optimizer = rmsprop, .loss = "sparse_categorical_crossentropy",
                                     .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                     .precision = given->precision, .threads = (int32_t)given->threads)));
    tpk_strategy_free(strategy);
    check(tpk_model_summary(model, stdout));
    check(tpk_model_fit(
        model, TPK_DATA(.x = tpk_mnist_x_train(mnist), .y = tpk_mnist_y_train(mnist)),
        TPK_OPTS(fit, .batch_size = BATCH, .epochs = given->epochs, .steps_per_epoch = STEPS, .verbose = 1),
        NULL));
}

static void show_first_digits(tpk_model *model, const tpk_mnist *mnist) {
    float scores[SHOWN][DIGITS];
    const tpk_array images = TPK_ARRAY(tpk_mnist_x_test(mnist)->data, TPK_UINT8, SHOWN, SIDE, SIDE);
    check(tpk_model_predict(model, TPK_DATA(.x = &images), NULL,
                            &(tpk_buffer){&scores[0][0], sizeof scores / sizeof(float)}, 1));
    const uint8_t *labels = tpk_mnist_y_test(mnist)->data;
    printf("The first test images are:");
    for (int row = 0; row < SHOWN; row++)
        printf(" %d", labels[row]);
    printf("\nThe model reads them as:  ");
    for (int row = 0; row < SHOWN; row++)
        printf(" %d", likeliest(scores[row], DIGITS));
    printf("\n");
}

int main(int argc, char **argv) {
    flags given = {
        .epochs = 20, .seed = 1, .cores = 8, .precision = TPK_PRECISION_BF16, .weights = "mnist_mlp.h5"};
    parse_flags(argc, argv, usage, &given);
    greet("Loading MNIST");
    tpk_mnist *mnist = NULL;
    const tpk_status loaded = tpk_mnist_load(&mnist);
    if (loaded == TPK_ERROR_NOT_FOUND)
        printf("This example needs the four MNIST files, and trains nothing without them.\n");
    check(loaded);

    tpk_model *model = make_model((uint64_t)given.seed);
    train(model, mnist, &given);
    check(tpk_model_save_weights(model, given.weights, NULL));
    printf("\nSaved %s. On the test set:\n", given.weights);
    const double accuracy =
        accuracy_on(model, tpk_mnist_x_test(mnist), tpk_mnist_y_test(mnist), 128 * given.cores);
    show_first_digits(model, mnist);
    printf("test accuracy: %.4f\n", accuracy);
    tpk_model_free(model);
    tpk_mnist_free(mnist);
    return 0;
}
