/* What the examples share. Each of these ends the program with a message if it fails. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stdlib.h>
#include <string.h>

#include <tpukeras/tpukeras.h>

/* The library reports errors; what to do about them is the program's choice. */
static inline void check(tpk_status status) {
    if (status != TPK_OK) {
        fflush(stdout);
        fprintf(stderr, "error: %s\n", tpk_last_error());
        exit(1);
    }
}

/* A flag that only one example has. It sets whichever of the three it points to. */
typedef struct {
    const char *name;
    bool *on;
    const char **text;
    int64_t *number;
    int64_t low, high;
} own_flag;

enum { MAX_OWN_FLAGS = 12 };

typedef struct {
    int64_t epochs, seed, cores, threads;
    tpk_precision precision;
    const char *weights, *candidate, *pjrt;
    own_flag own[MAX_OWN_FLAGS];
} flags;

/* `given` starts with the defaults. Only the flags that `usage` names are taken, and a path for the weights
 * must be one that they can be saved to. */
void parse_flags(int argc, char **argv, const char *usage, flags *given);

/* Requires a path with that ending that can be written: a mistake in it should not cost a whole training. */
void require_output(const char *path, const char *ending);

/* Prints an error, and exits with that status. */
_Noreturn void stop(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints the version and what comes first, and sends the library's warnings to stderr. Under mpirun, only
 * rank 0 prints from here on, but for errors. */
void greet(const char *first_task);

/* Zeroed. */
void *allocate(int64_t count, size_t size) __attribute__((returns_nonnull));

void *reallocate(void *memory, int64_t count, size_t size) __attribute__((returns_nonnull));

/* Makes the strategy that the flags ask for, and prints its cores. */
tpk_strategy *list_cores(const flags *given);

/* Falls back on a generated sample, and says so, if the reviews are not to be had. */
tpk_imdb *load_reviews(int64_t words, int64_t length, bool *generated);

double accuracy_on(tpk_model *model, const tpk_array *x, const tpk_array *y, int64_t batch_size);

/* The index of the highest score. */
int likeliest(const float *scores, int count);

#endif
