/* What the examples share. */
#include "common.h"

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

void stop(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(status);
}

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

static void require_weights_name(const char *path) {
    const char *ending = strrchr(path, '.');
    if (ending && strcmp(ending, ".keras") == 0) {
        fprintf(stderr, "error: %s names a whole model; the weights' file should end with .h5\n", path);
        exit(1);
    }
}

/* A file is tried beside it, so that an old one stays. */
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

void require_output(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    if (!dot || strcmp(dot, ending) != 0)
        stop(2, "the output's name must end with %s, which \"%s\" does not", ending, path);
    require_writable(path);
}

static _Noreturn void refuse(const char *usage) {
    fputs(usage, stderr);
    exit(2);
}

static tpk_precision parse_precision(const char *usage) {
    static const char *const names[] = {[TPK_PRECISION_F32] = "f32",
                                        [TPK_PRECISION_BF16] = "bf16",
                                        [TPK_PRECISION_MIXED_BF16] = "mixed_bf16"};
    for (int precision = TPK_PRECISION_F32; precision <= TPK_PRECISION_MIXED_BF16; precision++)
        if (strcmp(optarg, names[precision]) == 0)
            return (tpk_precision)precision;
    fprintf(stderr, "error: --precision takes f32, bf16 or mixed_bf16, not \"%s\"\n", optarg);
    refuse(usage);
}

static void parse_own(const own_flag *flag) {
    if (flag->on)
        *flag->on = true;
    else if (flag->text)
        *flag->text = optarg;
    else
        *flag->number = parse_number(flag->name, flag->low, flag->high);
}

void parse_flags(int argc, char **argv, const char *usage, flags *given) {
    static const struct option all[] = {{"epochs", 1, NULL, 'e'},    {"seed", 1, NULL, 's'},
                                        {"precision", 1, NULL, 'p'}, {"cores", 1, NULL, 'c'},
                                        {"threads", 1, NULL, 't'},   {"weights", 1, NULL, 'w'},
                                        {"candidate", 1, NULL, 'C'}};
    enum { FIRST_OWN = 256 };
    struct option known[sizeof all / sizeof *all + MAX_OWN_FLAGS + 2] = {{"help", 0, NULL, 'h'}};
    size_t count = 1;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        char dashed[16];
        snprintf(dashed, sizeof dashed, "--%s ", all[i].name);
        if (strstr(usage, dashed))
            known[count++] = all[i];
    }
    for (int i = 0; i < MAX_OWN_FLAGS && given->own[i].name; i++)
        known[count++] = (struct option){given->own[i].name, !given->own[i].on, NULL, FIRST_OWN + i};
    for (int flag = 0; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == 'e') {
            given->epochs = parse_number("epochs", 1, 1000000);
        } else if (flag == 's') {
            given->seed = parse_number("seed", 0, INT64_MAX);
        } else if (flag == 'c') {
            given->cores = parse_number("cores", 1, TPK_MAX_CORES);
        } else if (flag == 't') {
            given->threads = parse_number("threads", 1, TPK_MAX_THREADS);
        } else if (flag == 'C') {
            given->candidate = optarg;
        } else if (flag == 'w' && optarg[0] != '\0') {
            given->weights = optarg;
        } else if (flag == 'p') {
            given->precision = parse_precision(usage);
        } else if (flag >= FIRST_OWN) {
            parse_own(&given->own[flag - FIRST_OWN]);
        } else if (flag == 'h') {
            fputs(usage, stdout);
            exit(0);
        } else {
            if (flag == 'w')
                fprintf(stderr, "error: --weights takes the name of a file\n");
            refuse(usage);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "error: unexpected argument \"%s\"\n", argv[optind]);
        refuse(usage);
    }
    if (given->weights) {
        require_weights_name(given->weights);
        require_writable(given->weights);
    }
}

static void print_warning(const char *message, void *user_data) {
    (void)user_data;
    if (tpk_launched_ranks().rank == 0)
        fprintf(stderr, "warning: %s\n", message);
}

void greet(const char *first_task) {
    const char *kernels = NULL;
    if (tpk_launched_ranks().rank > 0 && !freopen("/dev/null", "w", stdout))
        stop(1, "cannot open /dev/null");
    tpk_set_warning_sink(print_warning, NULL);
    check(tpk_kernels_name(&kernels));
    printf("libtpukeras %s, %s kernels. %s...\n", tpk_version(), kernels, first_task);
    fflush(stdout);
}

void *allocate(int64_t count, size_t size) {
    void *memory = calloc((size_t)count, size);
    if (!memory)
        stop(1, "out of memory");
    return memory;
}

void *reallocate(void *memory, int64_t count, size_t size) {
    void *larger = reallocarray(memory, (size_t)count, size);
    if (!larger)
        stop(1, "out of memory");
    return larger;
}

tpk_strategy *list_cores(const flags *given) {
    enum { LISTED_CORES = 32 };
    tpk_strategy *strategy = NULL;
    check(tpk_strategy_new(
        TPK_OPTS(strategy, .tpu = "v2-8", .cores = given->cores, .pjrt_plugin = given->pjrt), &strategy));
    const int64_t cores = tpk_strategy_replica_count(strategy);
    printf("\nTraining on %lld %s%s%s:\n", (long long)cores, given->pjrt ? "device" : "emulated TPU core",
           cores == 1 ? "" : "s", given->pjrt ? " of a PJRT plugin" : "");
    for (int64_t core = 0; core < cores && core < LISTED_CORES; core++)
        printf("  %s\n", tpk_strategy_device_name(strategy, core));
    if (cores > LISTED_CORES)
        printf("  and %lld more\n", (long long)cores - LISTED_CORES);
    if (tpk_strategy_ranks(strategy).count > 1)
        printf("They are spread over %d MPI ranks.\n", tpk_strategy_ranks(strategy).count);
    return strategy;
}

tpk_imdb *load_reviews(int64_t words, int64_t length, bool *generated) {
    tpk_imdb *imdb = NULL;
    const tpk_imdb_options *encoding = TPK_OPTS(imdb, .num_words = words, .maxlen = length);
    const tpk_status loaded = tpk_imdb_load(encoding, &imdb);
    *generated = loaded == TPK_ERROR_NOT_FOUND;
    if (*generated)
        printf("The reviews are not to be had: %s\nRunning on a small GENERATED sample instead.\n",
               tpk_last_error());
    check(*generated ? tpk_imdb_generate(encoding, &imdb) : loaded);
    return imdb;
}

double accuracy_on(tpk_model *model, const tpk_array *x, const tpk_array *y, int64_t batch_size) {
    tpk_logs *logs = NULL;
    check(tpk_model_evaluate(model, TPK_DATA(.x = x, .y = y),
                             TPK_OPTS(evaluate, .batch_size = batch_size, .verbose = 1), &logs));
    const double accuracy = tpk_logs_get(logs, "accuracy");
    tpk_logs_free(logs);
    return accuracy;
}

int likeliest(const float *scores, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}
