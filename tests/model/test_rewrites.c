/* Host rewrites through the public API: each can be switched off, and none changes what a model learns. */
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "model/printing.h"

enum { ROWS = 75 };

static const char *const rewrites[] = {"distinct_ids",   "shared_prefix", "row_groups",
                                       "shared_packing", "fusion",        "kept_tables"};

/* After an embedding: 'd' is a Dense, 's' an LSTM that returns sequences, and 'l' one that does not. */
static tpk_model *stack_of(const char *layers, int64_t cores, tpk_names disabled) {
    const started_graph started = start_graph(TPK_ANY, TPK_SHAPE(THREADED_SIZES.steps));
    tpk_graph *graph = started.graph;
    tpk_node *x = tpk_embedding(graph, started.input,
                                TPK_OPTS(embedding, .input_dim = THREADED_SIZES.words, .output_dim = 9));
    for (; *layers; layers++)
        x = *layers == 'd'
                ? tpk_dense(graph, x, TPK_OPTS(dense, .units = 7, .activation = "tanh"))
                : tpk_lstm(graph, x, TPK_OPTS(lstm, .units = 17, .return_sequences = *layers == 's'));
    tpk_model *model = finish_model(started, tpk_dense(graph, x, TPK_OPTS(dense, .units = 1)));
    COMPILE(model, cores, .optimizer = SGD(0.25), .loss = "mse", .precision = TPK_PRECISION_F32,
            .disabled_rewrites = disabled);
    return model;
}

static tpk_model *trained(const char *layers, int64_t cores, tpk_names disabled, float *scores) {
    labelled_rows reviews = make_reviews(THREADED_SIZES, ROWS);
    tpk_model *model = stack_of(layers, cores, disabled);
    assert_ok(tpk_model_fit(model, DATA_OF(reviews), TPK_OPTS(fit, .batch_size = 66), NULL));
    predict_into(model, &reviews.x, 66, scores, ROWS);
    free_reviews(&reviews);
    return model;
}

TEST(stacks_of_layers_train_alike_with_any_rewrite_off) {
    const char *const stacks[] = {"l", "sl", "dl", "sdld"};
    for (size_t i = 0; i < TPK_COUNT(stacks); i++) {
        float expected[ROWS], scores[ROWS];
        tpk_model *plain = trained(stacks[i], 0, (tpk_names){rewrites, TPK_COUNT(rewrites)}, expected);
        for (size_t off = 0; off <= TPK_COUNT(rewrites); off++) {
            tpk_model *model =
                trained(stacks[i], 3, (tpk_names){rewrites + off, off < TPK_COUNT(rewrites)}, scores);
            assert_near(relative_error(scores, expected, ROWS), 0, 1e-5);
            for (size_t k = 0; k < tpk_model_weight_count(model); k++)
                assert_near(
                    relative_error(weight_values(model, k), weight_values(plain, k), weight_size(model, k)),
                    0, 1e-5);
            tpk_model_free(model);
        }
        tpk_model_free(plain);
    }
}

static char *training_program(tpk_names disabled, bool host) {
    tpk_model *model = stack_of("l", 2, disabled);
    char *text = program_text(model, TPK_OPTS(print_program, .host = host, .batch_size = 128));
    tpk_model_free(model);
    return text;
}

TEST(a_rewrite_changes_the_hosts_program_but_not_the_cores) {
    for (int host = 0; host <= 1; host++) {
        char *with = training_program((tpk_names){0}, host),
             *without = training_program(TPK_NAMES("distinct_ids"), host);
        assert_int_equal(strcmp(with, without) != 0, host);
        free(with);
        free(without);
    }
}

/* With a second loop, the whole batch's tape would be stored. */
TEST(one_loop_carries_rows_forward_and_back_with_masks_dropout_and_any_cell) {
    for (int variant = 0; variant < 4; variant++) {
        const started_graph g = start_graph(TPK_ANY, TPK_SHAPE(12));
        const tpk_recurrent_options *cell = TPK_OPTS(recurrent, .units = 4, .return_sequences = variant / 2);
        tpk_node *x = tpk_embedding(
            g.graph, g.input, TPK_OPTS(embedding, .input_dim = 9, .output_dim = 4, .mask_zero = variant % 2));
        x = tpk_bidirectional(g.graph, x,
                              TPK_OPTS(bidirectional, .cell = "LSTM",
                                       .layer = TPK_OPTS(lstm, .units = 4, .return_sequences = true)));
        x = tpk_gru(g.graph, tpk_dropout(g.graph, x, TPK_OPTS(dropout, .rate = 0.5)), cell);
        tpk_model *model =
            finish_model(g, tpk_dense(g.graph, x, TPK_OPTS(dense, .units = 1, .activation = "sigmoid")));
        COMPILE(model, 2, .loss = "binary_crossentropy", .metrics = TPK_NAMES("accuracy"));
        char *text = program_text(model, TPK_OPTS(print_program, .host = true, .batch_size = 64));
        assert_int_equal(occurrences(text, "row_loop"), 1);
        free(text);
        tpk_model_free(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_of_layers_train_alike_with_any_rewrite_off),
        cmocka_unit_test(one_loop_carries_rows_forward_and_back_with_masks_dropout_and_any_cell),
        cmocka_unit_test(a_rewrite_changes_the_hosts_program_but_not_the_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
