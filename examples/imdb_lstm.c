/* Trains an LSTM on the IMDB reviews on emulated TPU cores, then serves its weights on the CPU. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "imdb_model.h"

enum { CORE_BATCH = 128 };

static const char usage[] =
    "usage: imdb_lstm [--epochs N] [--seed N] [--precision f32|bf16] [--cores N] [--threads N]\n"
    "                 [--weights OUT.h5]\n"
    "defaults: 20 epochs, seed 1, bf16, 8 emulated cores, every CPU allowed, tpu_model.h5\n";

typedef struct {
    int64_t epochs, seed, cores, threads;
    tpk_precision precision;
    const char *weights;
} flags;

static int64_t parse_number(const char *flag, int64_t low, int64_t high) {
    char *end = NULL;
    errno = 0;
    const long long value = strtoll(optarg, &end, 10);
    if (errno || end == optarg || *end || value < low || value > high) {
        fprintf(stderr, "error: --%s takes a whole number from %lld to %lld, not \"%s\"\n", flag,
                (long long)low, (long long)high, optarg);
        exit(2);
    }
    return value;
}

static flags parse_flags(int argc, char **argv) {
    static const struct option known[] = {{"epochs", 1, NULL, 'e'},    {"seed", 1, NULL, 's'},
                                          {"precision", 1, NULL, 'p'}, {"cores", 1, NULL, 'c'},
                                          {"threads", 1, NULL, 't'},   {"weights", 1, NULL, 'w'},
                                          {"help", 0, NULL, 'h'},      {NULL, 0, NULL, 0}};
    flags given = {
        .epochs = 20, .seed = 1, .cores = 8, .precision = TPK_PRECISION_BF16, .weights = "tpu_model.h5"};
    for (int flag = 0; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == 'e') {
            given.epochs = parse_number("epochs", 1, INT32_MAX);
        } else if (flag == 's') {
            given.seed = parse_number("seed", 0, INT64_MAX);
        } else if (flag == 'c') {
            given.cores = parse_number("cores", 1, TPK_MAX_CORES);
        } else if (flag == 't') {
            given.threads = parse_number("threads", 1, TPK_MAX_THREADS);
        } else if (flag == 'w' && optarg[0] != '\0') {
            given.weights = optarg;
        } else if (flag == 'p' && (strcmp(optarg, "f32") == 0 || strcmp(optarg, "bf16") == 0)) {
            given.precision = optarg[0] == 'f' ? TPK_PRECISION_F32 : TPK_PRECISION_BF16;
        } else {
            if (flag == 'p')
                fprintf(stderr, "error: --precision takes f32 or bf16, not \"%s\"\n", optarg);
            if (flag == 'w')
                fprintf(stderr, "error: --weights takes the name of a file\n");
            fputs(usage, flag == 'h' ? stdout : stderr);
            exit(flag == 'h' ? 0 : 2);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "error: unexpected argument \"%s\"\n%s", argv[optind], usage);
        exit(2);
    }
    return given;
}

/* A mistyped path should not cost a whole training. A file is tried beside it, so that old weights stay. */
static void require_writable(const char *path) {
    char trial[PATH_MAX + 8];
    snprintf(trial, sizeof trial, "%s.XXXXXX", path);
    struct stat old;
    const bool replaceable = stat(path, &old) != 0 || S_ISREG(old.st_mode);
    const int descriptor = replaceable ? mkstemp(trial) : -1;
    if (descriptor < 0) {
        fprintf(stderr, "error: cannot write %s: %s\n", path,
                replaceable ? strerror(errno) : "it is not a regular file");
        exit(1);
    }
    close(descriptor);
    unlink(trial);
}

static void compile(tpk_model *model, const tpk_strategy *strategy, tpk_precision precision,
                    const flags *given) {
    const tpk_optimizer_options *rmsprop = TPK_OPTS(
        optimizer, .name = "rmsprop", .variant = TPK_RMSPROP_TF_TRAIN, .learning_rate = TPK_SET(0.01));
    check(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = rmsprop, .loss = "binary_crossentropy",
                                            .metrics = TPK_NAMES("accuracy"), .strategy = strategy,
                                            .precision = precision, .threads = (int32_t)given->threads)));
}

static double test_accuracy(tpk_model *model, const tpk_imdb *imdb, int64_t batch_size) {
    tpk_logs *logs = NULL;
    check(tpk_model_evaluate(model, TPK_DATA(.x = tpk_imdb_x_test(imdb), .y = tpk_imdb_y_test(imdb)),
                             TPK_OPTS(evaluate, .batch_size = batch_size, .verbose = 1), &logs));
    const double accuracy = tpk_logs_get(logs, "accuracy");
    tpk_logs_free(logs);
    return accuracy;
}

static void train_on_tpu(const tpk_imdb *imdb, const flags *given) {
    tpk_strategy *strategy = NULL;
    check(tpk_strategy_new(TPK_OPTS(strategy, .tpu = "v2-8", .cores = given->cores), &strategy));
    const int64_t cores = tpk_strategy_num_replicas(strategy);
    printf("\nTraining on %lld emulated TPU cores:\n", (long long)cores);
    for (int64_t core = 0; core < cores; core++)
        printf("  %s\n", tpk_strategy_device_name(strategy, core));

    tpk_model *model = make_model(CORE_BATCH, (uint64_t)given->seed);
    compile(model, strategy, given->precision, given);
    tpk_history *history = NULL;
    check(tpk_model_fit(model, TPK_DATA(.x = tpk_imdb_x_train(imdb), .y = tpk_imdb_y_train(imdb)),
                        TPK_OPTS(fit, .batch_size = CORE_BATCH * cores, .epochs = given->epochs,
                                 .validation_split = 0.2, .verbose = 1),
                        &history));
    printf("val_accuracy by epoch:");
    for (int64_t epoch = 0; epoch < tpk_history_epochs(history); epoch++)
        printf(" %.2f", tpk_logs_get(tpk_history_logs(history, epoch), "val_accuracy"));

    check(tpk_model_save_weights(model, given->weights,
                                 TPK_OPTS(save_weights, .vocabulary = tpk_imdb_vocabulary(imdb))));
    printf("\nSaved %s. On the test set:\n", given->weights);
    test_accuracy(model, imdb, CORE_BATCH * cores);
    tpk_history_free(history);
    tpk_model_free(model);
    tpk_strategy_free(strategy);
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

static void print_warning(const char *message, void *user_data) {
    (void)user_data;
    fprintf(stderr, "warning: %s\n", message);
}

int main(int argc, char **argv) {
    const flags given = parse_flags(argc, argv);
    require_writable(given.weights);
    const char *kernels = NULL;
    tpk_set_warning_sink(print_warning, NULL);
    check(tpk_kernel_set(&kernels));
    printf("libtpukeras %s, %s kernels. Loading the IMDB reviews...\n", tpk_version(), kernels);
    fflush(stdout);

    tpk_imdb *imdb = NULL;
    const tpk_imdb_options *encoding = TPK_OPTS(imdb, .num_words = WORDS, .maxlen = LENGTH);
    const tpk_status loaded = tpk_imdb_load(encoding, &imdb);
    const bool generated = loaded == TPK_ERROR_NOT_FOUND;
    if (generated)
        printf("The reviews are not to be had: %s\nRunning on a small GENERATED sample instead.\n",
               tpk_last_error());
    check(generated ? tpk_imdb_generate(encoding, &imdb) : loaded);

    train_on_tpu(imdb, &given);
    const double accuracy = serve_on_cpu(imdb, &given);
    if (generated)
        printf("These results are for a GENERATED sample, not for the IMDB reviews.\n");
    printf("test accuracy: %.4f\n", accuracy);
    tpk_imdb_free(imdb);
    return 0;
}
