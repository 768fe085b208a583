/* The best IMDB model that we have found to train within two minutes: the average of the embeddings of a
 * review's words and of its hashed runs of words, as in fastText. docs/examples.md has the candidates'
 * scores. */
#include "common.h"

enum { WORDS = 100000, LENGTH = 1000, HASH_BITS = 21, HASHES_PER_RUN = 512, BATCH = 256 };

static const char usage[] =
    "usage: imdb_best [--candidate NAME] [--epochs N] [--seed N] [--precision f32|bf16|mixed_bf16] [--cores "
    "N]\n"
    "                 [--threads N]\n"
    "Trains the chosen recipe on all the training reviews, and tests it. With --candidate it trains that\n"
    "recipe on four fifths of them, scores it on the rest, and leaves the test set alone.\n"
    "defaults: 3 epochs, seed 1, bf16, 8 emulated cores, every CPU allowed\n";

typedef struct {
    const char *name;
    int longest_run; /* Of words. */
    double dropout;  /* The share of a review's runs that each step leaves out. */
} recipe;

static const recipe candidates[] = {
    {"words-dropout", 1, 0.5}, {"pairs-dropout", 2, 0.5}, {"triples-dropout", 3, 0.5}, {"triples", 3, 0}};
static const char CHOSEN[] = "triples";

static const recipe *find_recipe(const char *name) {
    const size_t count = sizeof candidates / sizeof *candidates;
    for (size_t i = 0; i < count; i++)
        if (strcmp(candidates[i].name, name) == 0)
            return &candidates[i];
    fprintf(stderr, "error: there is no candidate \"%s\"; the candidates are:\n", name);
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "  %s\n", candidates[i].name);
    exit(2);
}

static int64_t width_of(const recipe *plan) {
    return (int64_t)HASHES_PER_RUN * plan->longest_run;
}

/* Gives each row the hashes of its distinct runs of words, from the review's end for as long as there is
 * room. A hash is never 0, which pads. */
static int32_t *hash_runs(const tpk_array *reviews, const recipe *plan) {
    const int64_t rows = reviews->shape.dims[0], width = width_of(plan);
    int32_t *hashes = allocate(rows * width, sizeof *hashes),
            *last_row = allocate(1 << HASH_BITS, sizeof *last_row);
    for (int32_t row = 0; row < rows; row++) {
        const int32_t *ids = (const int32_t *)reviews->data + (int64_t)row * LENGTH;
        int64_t used = 0;
        for (int end = LENGTH - 1; end >= 0 && ids[end] != 0; end--) {
            uint64_t mixed = 0;
            for (int back = 0; back < plan->longest_run && back <= end && used < width; back++) {
                mixed = ((mixed ^ mixed >> 32) + (uint64_t)ids[end - back]) * 0x9e3779b97f4a7c15U;
                const int32_t hash = (int32_t)(mixed >> (64 - HASH_BITS));
                if (hash != 0 && last_row[hash] != row + 1)
                    hashes[row * width + used++] = hash;
                last_row[hash] = row + 1;
            }
        }
    }
    free(last_row);
    return hashes;
}

static tpk_model *make_model(const recipe *plan, uint64_t seed) {
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = seed));
    tpk_node *hashes = tpk_input(g, TPK_OPTS(input, .shape = TPK_SHAPE(width_of(plan)), .dtype = TPK_INT32));
    /* From zeros, so that a run which training never meets counts for nothing. */
    tpk_node *x = tpk_embedding(g, hashes,
                                TPK_OPTS(embedding, .input_dim = 1 << HASH_BITS, .output_dim = 2,
                                         .embeddings_initializer = "zeros", .mask_zero = true));
    x = tpk_dropout(g, x,
                    TPK_OPTS(dropout, .rate = plan->dropout, .noise_shape = TPK_SHAPE(TPK_ANY, TPK_ANY, 1)));
    x = tpk_global_average_pooling_1d(g, x, NULL);
    x = tpk_dense(g, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid"));
    tpk_model *model = NULL;
    check(tpk_model_new(g, TPK_OPTS(model, .inputs = TPK_NODES(hashes), .outputs = TPK_NODES(x)), &model));
    tpk_graph_free(g);
    return model;
}

static tpk_model *train(const recipe *plan, const tpk_array *x, const tpk_array *y, const tpk_data *held_out,
                        const flags *given) {
    const int64_t epochs = given->epochs, steps = (x->shape.dims[0] + BATCH - 1) / BATCH;
    tpk_model *model = make_model(plan, (uint64_t)given->seed);
    tpk_strategy *strategy = list_cores(given);
    const tpk_optimizer_options *adam =
        TPK_OPTS(optimizer, .name = "adam", .learning_rate = TPK_SET(0.2),
                 .schedule = TPK_OPTS(schedule, .name = "cosine_decay", .decay_steps = epochs * steps));
    check(tpk_model_compile(model,
                            TPK_OPTS(compile, .optimizer = adam, .loss = "binary_crossentropy",
                                     .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                     .precision = given->precision, .threads = (int32_t)given->threads)));
    tpk_strategy_free(strategy);
    check(tpk_model_fit(
        model, TPK_DATA(.x = x, .y = y),
        TPK_OPTS(fit, .batch_size = BATCH, .epochs = epochs, .validation_data = held_out, .verbose = 1),
        NULL));
    return model;
}

static double validate(const recipe *plan, const tpk_imdb *imdb, const flags *given) {
    const int64_t all = tpk_imdb_y_train(imdb)->shape.dims[0], rest = all / 5, rows = all - rest,
                  width = width_of(plan);
    const float *labels = tpk_imdb_y_train(imdb)->data;
    int32_t *hashes = hash_runs(tpk_imdb_x_train(imdb), plan);
    const tpk_array x = TPK_ARRAY(hashes + rows * width, TPK_INT32, rest, width),
                    y = TPK_ARRAY(labels + rows, TPK_FLOAT32, rest);
    tpk_model *model = train(plan, &TPK_ARRAY(hashes, TPK_INT32, rows, width),
                             &TPK_ARRAY(labels, TPK_FLOAT32, rows), TPK_DATA(.x = &x, .y = &y), given);
    const double accuracy = accuracy_on(model, &x, &y, BATCH);
    tpk_model_free(model);
    free(hashes);
    return accuracy;
}

static double test(const recipe *plan, const tpk_imdb *imdb, const flags *given) {
    const tpk_array *y = tpk_imdb_y_train(imdb);
    int32_t *hashes = hash_runs(tpk_imdb_x_train(imdb), plan);
    tpk_model *model =
        train(plan, &TPK_ARRAY(hashes, TPK_INT32, y->shape.dims[0], width_of(plan)), y, NULL, given);
    free(hashes);
    printf("\nOn the test set:\n");
    y = tpk_imdb_y_test(imdb);
    hashes = hash_runs(tpk_imdb_x_test(imdb), plan);
    const double accuracy =
        accuracy_on(model, &TPK_ARRAY(hashes, TPK_INT32, y->shape.dims[0], width_of(plan)), y, BATCH);
    tpk_model_free(model);
    free(hashes);
    return accuracy;
}

int main(int argc, char **argv) {
    flags given = {.epochs = 3, .seed = 1, .cores = 8, .precision = TPK_PRECISION_BF16};
    parse_flags(argc, argv, usage, &given);
    const recipe *plan = find_recipe(given.candidate ? given.candidate : CHOSEN);
    greet("Loading the IMDB reviews");
    bool generated = false;
    tpk_imdb *imdb = load_reviews(WORDS, LENGTH, &generated);
    const double accuracy = given.candidate ? validate(plan, imdb, &given) : test(plan, imdb, &given);
    if (generated)
        printf("These results are for a GENERATED sample, not for the IMDB reviews.\n");
    printf("%s accuracy: %.4f\n", given.candidate ? "validation" : "test", accuracy);
    tpk_imdb_free(imdb);
    return 0;
}
