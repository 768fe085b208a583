/* tpukeras-bench: times a workload's steps as ../peers/time_one.py times a peer's. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "dump.h"
#include "errors.h"
#include "flags.h"

enum { UNTIMED_STEPS = 2, FEWEST_TIMED_STEPS = 3 };

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Only the kernel knows of the time before main, which goes on loading libraries. It rounds the start down
 * to a tick, so this is up to 10 ms too long. */
static double seconds_since_start(void) {
    const double now = read_clock(CLOCK_BOOTTIME);
    char line[1024] = "";
    FILE *file = fopen("/proc/self/stat", "r");
    /* The second field is the program's name in brackets, and the 22nd is the start. */
    const char *field = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    for (int number = 2; field && number < 22; number++)
        field = strchr(field + 1, ' ');
    if (file)
        fclose(file);
    if (!field)
        stop(EXIT_FAILURE, "cannot read when this process started from /proc/self/stat");
    return now - strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK);
}

static void compile(tpk_model *model, const flags *given) {
    tpk_strategy *strategy = NULL;
    if (given->cores > 0)
        check(tpk_strategy_new(TPK_OPTS(strategy, .cores = given->cores), &strategy));
    const tpk_optimizer_options *optimizer =
        TPK_OPTS(optimizer, .name = given->work.encoder->optimizer, .learning_rate = TPK_SET(1e-3));
    const char *loss =
        given->work.encoder->output == CLASSES ? "sparse_categorical_crossentropy" : "binary_crossentropy";
    check(tpk_model_compile(model, TPK_OPTS(compile, .optimizer = optimizer,
                                            .loss = given->work.trains ? loss : NULL, .strategy = strategy,
                                            .precision = given->precision, .threads = (int32_t)given->threads,
                                            .disabled_rewrites = {given->disabled, given->disabled_count})));
    tpk_strategy_free(strategy);
}

static double time_step(tpk_model *model, const workload *work, const batches *all, int64_t step,
                        const tpk_buffer *scores) {
    const tpk_array x = batch_for_step(&all->x, step), y = batch_for_step(&all->y, step);
    const double before = read_clock(CLOCK_MONOTONIC);
    if (work->trains) {
        tpk_logs *logs = NULL; /* Asked for because Keras's call gives the loss too. */
        check(tpk_model_train_on_batch(model, TPK_DATA(.x = &x, .y = &y), &logs));
        tpk_logs_free(logs);
    } else {
        check(tpk_model_predict_on_batch(model, TPK_DATA(.x = &x), scores, 1));
    }
    return read_clock(CLOCK_MONOTONIC) - before;
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void measure(const flags *given, const batches *all) {
    const workload *work = &given->work;
    const char *kernels = NULL;
    check(tpk_kernels_name(&kernels));
    tpk_model *model = make_model(work);
    compile(model, given);
    const int64_t outputs = work->rows * (work->encoder->output == CLASSES ? work->units : 1);
    const tpk_buffer scores = {resize(NULL, outputs, sizeof(float)), (size_t)outputs};

    time_step(model, work, all, 0, &scores);
    const double first_result = seconds_since_start();
    time_step(model, work, all, 1, &scores);
    int64_t count = 0, capacity = 1024;
    double *times = resize(NULL, capacity, sizeof *times), total = 0;
    while (given->steps > 0 ? count < given->steps
                            : count < FEWEST_TIMED_STEPS || total < (double)given->seconds) {
        if (count == capacity) {
            capacity *= 2;
            times = resize(times, capacity, sizeof *times);
        }
        times[count] = time_step(model, work, all, UNTIMED_STEPS + count, &scores);
        total += times[count++];
    }

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    qsort(times, (size_t)count, sizeof *times, compare_times);
    if (tpk_launched_ranks().rank == 0)
        printf("{\"peer\": \"tpukeras-%s\", \"workload\": \"%s\", \"median_ms\": %.4f, \"min_ms\": %.4f, "
               "\"first_result_s\": %.2f, \"peak_mib\": %ld, \"kernels\": \"%s\"}\n",
               precision_names[given->precision], work->name,
               1e3 * (times[(count - 1) / 2] + times[count / 2]) / 2, 1e3 * times[0], first_result,
               usage.ru_maxrss / 1024, kernels);
    free(times);
    free(scores.data);
    tpk_model_free(model);
}

static void print_warning(const char *message, void *user_data) {
    (void)user_data;
    fprintf(stderr, "warning: %s\n", message);
}

int main(int argc, char **argv) {
    const flags given = parse_flags(argc, argv);
    tpk_set_warning_sink(print_warning, NULL);
    batches all = make_batches(&given.work);
    if (given.dump_folder)
        dump_workload(&given.work, &all, given.dump_folder);
    else
        measure(&given, &all);
    free_batches(&all);
    return EXIT_SUCCESS;
}
