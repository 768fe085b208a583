/* Trains an LSTM on the IMDB reviews on emulated TPU cores, then serves its weights on the CPU. */
#include <signal.h>

#include "imdb_model.h"

enum { CORE_BATCH = 128 };

static const char usage[] =
    "usage: imdb_lstm [--epochs N] [--seed N] [--precision f32|bf16|mixed_bf16] [--cores N] [--threads N]\n"
    "                 [--weights OUT.h5] [--pjrt PLUGIN.so] [--checkpoint-dir DIR [--checkpoint-steps N]]\n"
    "defaults: 20 epochs, seed 1, bf16, 8 emulated cores, every CPU allowed, tpu_model.h5\n";

static void compile(tpk_model *model, const tpk_strategy *strategy, tpk_precision precision,
                    const flags *given) {
    const tpk_optimizer_options *rmsprop = TPK_OPTS(
        optimizer, .name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01));
    check(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = rmsprop, .loss = "binary_crossentropy",
                                            .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                            .precision = precision, .threads = (int32_t)given->threads)));
}

static double test_accuracy(tpk_model *model, const tpk_imdb *imdb, int64_t batch_size) {
    return accuracy_on(model, tpk_imdb_x_test(imdb), tpk_imdb_y_test(imdb), batch_size);
}

static const char *checkpoint_dir;
static int64_t checkpoint_steps;
static tpk_model *_Atomic fitted_model;
static _Atomic int caught_signal;

static void request_stop(int number) {
    caught_signal = number;
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): it is safe in a signal handler.
    tpk_model_request_stop(fitted_model);
}

/* With checkpoints, SIGINT and SIGTERM let it finish its step and save. */
static tpk_history *fit(tpk_model *model, const tpk_imdb *imdb, int64_t batch_size, int64_t epochs) {
    tpk_callback *backup = NULL;
    tpk_history *history = NULL;
    if (checkpoint_dir) {
        check(tpk_backup_and_restore_new(TPK_OPTS(backup_and_restore, .backup_dir = checkpoint_dir,
                                                  .save_freq = checkpoint_steps, .verbose = true),
                                         &backup));
        fitted_model = model;
        const struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
        sigaction(SIGINT, &action, NULL);
        sigaction(SIGTERM, &action, NULL);
    }
    const tpk_status status =
        tpk_model_fit(model, TPK_DATA(.x = tpk_imdb_x_train(imdb), .y = tpk_imdb_y_train(imdb)),
                      TPK_OPTS(fit, .batch_size = batch_size, .epochs = epochs, .validation_split = 0.2,
                               .verbose = 1, .callbacks = {&backup, backup != NULL}),
                      &history);
    if (backup) {
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
    }
    tpk_callback_free(backup);
    if (status == TPK_ERROR_INTERRUPTED)
        stop(128 + caught_signal, "%s; run the same command again to go on", tpk_last_error());
    check(status);
    return history;
}

static void train_on_tpu(const tpk_imdb *imdb, const flags *given) {
    tpk_strategy *strategy = list_cores(given);
    const int64_t cores = tpk_strategy_replica_count(strategy);
    tpk_model *model = make_model(CORE_BATCH, (uint64_t)given->seed);
    compile(model, strategy, given->precision, given);
    tpk_history *history = fit(model, imdb, CORE_BATCH * cores, given->epochs);
    printf("val_accuracy by epoch:");
    for (int64_t epoch = 0; epoch < tpk_history_epoch_count(history); epoch++)
        printf(" %.2f", tpk_logs_get(tpk_history_logs(history, epoch), "val_accuracy"));

    check(tpk_model_save_weights(model, given->weights,
                                 TPK_OPTS(save_weights, .vocabulary = tpk_imdb_vocabulary(imdb))));
    printf("\nSaved %s. On the test set:\n", given->weights);
    test_accuracy(model, imdb, CORE_BATCH * cores);
    tpk_history_free(history);
    tpk_model_free(model);
    tpk_strategy_free(strategy);
}

/* From 0 for a negative review to 1 for a positive one. */
static tpk_status score_text(tpk_model *model, const tpk_vocabulary *vocabulary, const char *text,
                             float *score) {
    int32_t ids[LENGTH];
    const tpk_status status = tpk_vocabulary_encode(vocabulary, text, ids, LENGTH);
    if (status != TPK_OK)
        return status;
    return tpk_model_predict(model, TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, LENGTH)), NULL,
                             &(tpk_buffer){score, 1}, 1);
}

static double serve_on_cpu(const tpk_imdb *imdb, const flags *given) {
    static const char *const sentences[] = {
        "A wonderful film with a great cast. I loved every minute of it, and I recommend it to everyone.",
        "The worst movie I have seen this year: a boring plot, awful acting, and a waste of time.",
        "I expected very little, but it is excellent, funny and beautiful."};
    printf("\nThe same weights on the CPU, with a variable batch:\n");
    tpk_model *model = make_model(TPK_ANY, 0);
    check(tpk_model_load_weights(model, given->weights, NULL));
    compile(model, NULL, TPK_PRECISION_F32, given);
    check(tpk_model_summary(model, stdout));
    const double accuracy = test_accuracy(model, imdb, 1000);
    for (size_t i = 0; i < sizeof sentences / sizeof sentences[0]; i++) {
        float score = 0;
        check(score_text(model, tpk_imdb_vocabulary(imdb), sentences[i], &score));
        printf("%.4f  %s\n", (double)score, sentences[i]);
    }
    tpk_model_free(model);
    return accuracy;
}

int main(int argc, char **argv) {
    flags given = {
        .epochs = 20, .seed = 1, .cores = 8, .precision = TPK_PRECISION_BF16, .weights = "tpu_model.h5"};
    given.own[0] = (own_flag){"pjrt", .text = &given.pjrt};
    given.own[1] = (own_flag){"checkpoint-dir", .text = &checkpoint_dir};
    given.own[2] = (own_flag){"checkpoint-steps", .number = &checkpoint_steps, .low = 1, .high = INT32_MAX};
    parse_flags(argc, argv, usage, &given);
    if (checkpoint_steps > 0 && !checkpoint_dir)
        stop(2, "--checkpoint-steps needs --checkpoint-dir");
    greet("Loading the IMDB reviews");
    bool generated = false;
    tpk_imdb *imdb = load_reviews(WORDS, LENGTH, &generated);
    train_on_tpu(imdb, &given);
    const double accuracy = serve_on_cpu(imdb, &given);
    if (generated)
        printf("These results are for a GENERATED sample, not for the IMDB reviews.\n");
    printf("test accuracy: %.4f\n", accuracy);
    tpk_imdb_free(imdb);
    return 0;
}
