/* What a model prints: its summary, its programs and its progress. */
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "model/printing.h"
#include "support/model_process.h"

TEST(the_summary_has_the_figures_of_keras) {
    tpk_model *model = sentiment_model(IMDB_SIZES, TPK_ANY, 0);
    char *text = summary_text(model);
    assert_contains(text, "Model: \"functional\"\n", " Layer (type) Output Shape Param #\n",
                    " Input (InputLayer) (None, 500) 0\n"
                    " Embedding (Embedding) (None, 500, 128) 1,280,000\n"
                    " LSTM (LSTM) (None, 32) 20,608\n"
                    " Output (Dense) (None, 1) 33\n",
                    "Total params: 1,300,641 (4.96 MB)\nTrainable params: 1,300,641 (4.96 MB)\n"
                    "Non-trainable params: 0 (0.00 B)\n");
    assert_int_equal(tpk_model_count_params(model), 1300641);
    free(text);
    tpk_model_free(model);
}

TEST(a_core_trains_on_its_share_and_reduces_with_the_others) {
    tpk_model *model = sentiment_model(IMDB_SIZES, 128, 0);
    COMPILE(model, 8, .loss = "binary_crossentropy");
    char *train = program_text(model, TPK_OPTS(print_program, .batch_size = 1024));
    char *predict =
        program_text(model, TPK_OPTS(print_program, .step = TPK_STEP_PREDICT, .batch_size = 1024));
    assert_int_equal(occurrences(train, "= all_reduce("), 7); /* The loss, and each weight's gradient. */
    assert_contains(train, "\"LSTM/recurrent_kernel\"", "128", "bf16");
    assert_null(strstr(train, "1024"));
    assert_contains(predict, "recurrence");
    assert_null(strstr(predict, "all_reduce"));
    free(train);
    free(predict);
    tpk_model_free(model);
}

TEST(a_stream_that_fails_is_reported) {
    tpk_model *model = sentiment_model(SMALL_SIZES, TPK_ANY, 0);
    const tpk_print_program_options *predict = TPK_OPTS(print_program, .step = TPK_STEP_PREDICT);
    for (int buffered = 0; buffered <= 1; buffered++) {
        FILE *full = fopen("/dev/full", "w");
        if (!full)
            skip_without("/dev/full");
        setvbuf(full, NULL, buffered ? _IOFBF : _IONBF, 0);
        assert_fails(tpk_model_summary(model, full), TPK_ERROR_IO, "cannot print", "No space left");
        clearerr(full);
        assert_fails(tpk_model_print_program(model, predict, full), TPK_ERROR_IO, "cannot print",
                     "No space left");
        fclose(full);
    }
    tpk_model_free(model);
}

typedef struct {
    tpk_model *model;
    int32_t verbose;
} verbose_fit;

/* With a rate of 0 the losses stay 4 for the six rows that train and 9 for the two that validate. The batch
 * of 2 earns advice. */
static int fit_two_epochs(void *context) {
    const verbose_fit *run = context;
    const float x[8] = {2, 2, 2, 2, 2, 2, 3, 3}, y[8] = {0};
    return (int)tpk_model_fit(
        run->model, TPK_DATA(.x = COLUMN(x, 8), .y = COLUMN(y, 8)),
        TPK_OPTS(fit, .batch_size = 2, .epochs = 2, .validation_split = 0.25, .verbose = run->verbose), NULL);
}

static child_result printed_by_fit(int32_t verbose, int terminal_width) {
    verbose_fit run = {scalar_model(TPK_ANY, NULL, 1), verbose};
    COMPILE(run.model, 1, .optimizer = SGD(0), .loss = "mse");
    const child_result result = run_in_child(fit_two_epochs, &run, terminal_width);
    assert_int_equal(result.status, 0);
    tpk_model_free(run.model);
    return result;
}

static void assert_matches(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    if (regexec(&compiled, text, 0, NULL, 0) != 0)
        fail_test("%s does not match: %s", pattern, text);
    regfree(&compiled);
}

#define RESULTS " - [0-9.]+s - [0-9]+[mu]?s/step - loss: 4.0000 - val_loss: 9.0000\r?\n"

TEST(progress_is_plain_lines_in_a_pipe_or_when_asked) {
    const char *lines = "^Epoch 1/2\r?\n3/3" RESULTS "Epoch 2/2\r?\n3/3" RESULTS "$";
    assert_matches(printed_by_fit(1, 0).output, lines);
    assert_matches(printed_by_fit(2, 80).output, lines);
}

TEST(progress_is_a_bar_on_a_terminal) {
    assert_matches(printed_by_fit(1, 80).output,
                   "^(Epoch [12]/2\r\n(\r\033\\[K[123]/3 \\[[=>.]{20}] - ETA [^\r]* - loss: 4.0000)+"
                   "\r\033\\[K3/3 \\[={20}]" RESULTS "){2}$");
}

TEST(a_line_that_is_redrawn_fits_the_terminal) {
    assert_matches(printed_by_fit(1, 40).output,
                   "^(Epoch [12]/2\r\n(\r\033\\[K[^\r]{3,39})+\r\033\\[K[^\r]*" RESULTS "){2}$");
}

static tpk_status three_batches(int64_t index, tpk_item *output, void *user_data) {
    (void)user_data;
    for (int i = 0; index < 3 && i < 2; i++)
        tpk_item_add(output, COLUMN(&(float){2}, 1));
    return TPK_OK;
}

static int evaluate_generated(void *model) {
    tpk_dataset *dataset = tpk_dataset_from_generator(three_batches, NULL);
    const tpk_status status =
        tpk_model_evaluate(model, TPK_DATA(.dataset = dataset), TPK_OPTS(evaluate, .verbose = 1), NULL);
    tpk_dataset_free(dataset);
    return (int)status;
}

TEST(a_dataset_of_unknown_length_has_its_bar_at_the_end) {
    tpk_model *model = scalar_model(TPK_ANY, NULL, 0);
    COMPILE(model, 0, .loss = "mse");
    assert_matches(
        run_in_child(evaluate_generated, model, 80).output,
        "^(\r\033\\[K[123]/Unknown - [^\r]*)*\r\033\\[K3/3 \\[={20}] - [^\r]* - loss: 4.0000\r\n$");
    tpk_model_free(model);
}

TEST(only_a_verbose_call_prints_its_warnings) {
    const child_result silent = printed_by_fit(0, 80);
    assert_string_equal(silent.output, "");
    assert_string_equal(silent.errors, "");
    assert_contains(printed_by_fit(1, 0).errors, "multiple of 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_has_the_figures_of_keras),
        cmocka_unit_test(a_core_trains_on_its_share_and_reduces_with_the_others),
        cmocka_unit_test(a_stream_that_fails_is_reported),
        cmocka_unit_test(progress_is_plain_lines_in_a_pipe_or_when_asked),
        cmocka_unit_test(progress_is_a_bar_on_a_terminal),
        cmocka_unit_test(a_line_that_is_redrawn_fits_the_terminal),
        cmocka_unit_test(a_dataset_of_unknown_length_has_its_bar_at_the_end),
        cmocka_unit_test(only_a_verbose_call_prints_its_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
