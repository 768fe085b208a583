/* The benchmark's command line. */
#include "flags.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "errors.h"

static const char usage[] =
    "usage: tpukeras-bench WORKLOAD [FLAG...]\n"
    "Times one call of train_on_batch or predict_on_batch a step, and prints a line of JSON.\n"
    "  --precision P         f32, bf16 or mixed_bf16; default f32\n"
    "  --threads N           default every CPU allowed\n"
    "  --cores N             emulated cores, or 0 for no strategy; default 8 to train and 0 to predict\n"
    "  --disable REWRITE     switches a host rewrite off; may be repeated\n"
    "  --rows N, --length N  change the shape of a batch\n"
    "  --seconds N           how long the timed steps, at least three, take together; default 3\n"
    "  --steps N             times so many steps instead, as all the ranks under mpirun must\n"
    "  --dump FOLDER         writes the batches and the model's sizes there, and times nothing\n"
    "  --list                lists the workloads\n";

static const struct option known[] = {
    {"precision", 1, NULL, 'p'}, {"threads", 1, NULL, 't'}, {"cores", 1, NULL, 'c'},
    {"disable", 1, NULL, 'd'},   {"rows", 1, NULL, 'r'},    {"length", 1, NULL, 'l'},
    {"seconds", 1, NULL, 's'},   {"steps", 1, NULL, 'S'},   {"dump", 1, NULL, 'D'},
    {"list", 0, NULL, 'L'},      {"help", 0, NULL, 'h'},    {NULL, 0, NULL, 0}};

static int64_t parse_number(const char *flag, int64_t low, int64_t high) {
    char *end = NULL;
    errno = 0;
    const long long value = strtoll(optarg, &end, 10);
    if (errno || end == optarg || *end || value < low || value > high)
        stop(EXIT_USAGE, "--%s takes a whole number from %lld to %lld, not \"%s\"", flag, (long long)low,
             (long long)high, optarg);
    return value;
}

const char *const precision_names[] = {
    [TPK_PRECISION_F32] = "f32", [TPK_PRECISION_BF16] = "bf16", [TPK_PRECISION_MIXED_BF16] = "mixed_bf16"};

static tpk_precision parse_precision(void) {
    for (tpk_precision named = TPK_PRECISION_F32; named <= TPK_PRECISION_MIXED_BF16; named++)
        if (strcmp(optarg, precision_names[named]) == 0)
            return named;
    stop(EXIT_USAGE, "--precision takes f32, bf16 or mixed_bf16, not \"%s\"", optarg);
}

flags parse_flags(int argc, char **argv) {
    flags given = {.precision = TPK_PRECISION_F32, .cores = -1, .seconds = 3};
    int64_t rows = 0, length = 0;
    for (int flag = 0; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == 'p') {
            given.precision = parse_precision();
        } else if (flag == 't') {
            given.threads = parse_number("threads", 1, TPK_MAX_THREADS);
        } else if (flag == 'c') {
            given.cores = parse_number("cores", 0, TPK_MAX_CORES);
        } else if (flag == 'd') {
            if (given.disabled_count == MAX_DISABLED)
                stop(EXIT_USAGE, "--disable may be given at most %d times", MAX_DISABLED);
            given.disabled[given.disabled_count++] = optarg;
        } else if (flag == 'r') {
            rows = parse_number("rows", 1, 10000000);
        } else if (flag == 'l') {
            length = parse_number("length", 1, 10000000);
        } else if (flag == 's') {
            given.seconds = parse_number("seconds", 0, 3600);
        } else if (flag == 'S') {
            given.steps = parse_number("steps", 1, 1000000);
        } else if (flag == 'D') {
            given.dump_folder = optarg;
        } else if (flag == 'L') {
            print_workloads(stdout);
            exit(EXIT_SUCCESS);
        } else {
            fputs(usage, flag == 'h' ? stdout : stderr);
            exit(flag == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
        }
    }
    if (optind != argc - 1) {
        fprintf(stderr, "error: name one workload\n%s", usage);
        exit(EXIT_USAGE);
    }
    given.work = find_workload(argv[optind]);
    if (rows > 0)
        given.work.rows = rows;
    if (length > 0)
        given.work.length = length;
    if (given.cores < 0)
        given.cores = given.work.trains ? 8 : 0;
    return given;
}
