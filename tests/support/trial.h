/* A trial: a graph, with data for each of its parameters, and the means to interpret and inspect it. */
#ifndef TESTS_SUPPORT_TRIAL_H
#define TESTS_SUPPORT_TRIAL_H

#include "ops/ops.h"
#include "support/testing.h"

enum { MAX_TRIAL_VALUES = 48 };

#define SHAPED(row_kind, ...) \
    ((ir_type){IR_F32, (row_kind), (int)TPK_COUNT(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})
#define FIXED(...) SHAPED(ROWS_FIXED, __VA_ARGS__)
#define BATCH(...) SHAPED(ROWS_BATCH, __VA_ARGS__)
#define SCALAR ((ir_type){.element = IR_F32})

/* All that the functions below return lives in the module, until trial_end. */
typedef struct {
    ir_module *module;
    ir_graph *graph;
    uint64_t random;
    double *data[MAX_TRIAL_VALUES]; /* By parameter. A batch's is the global one. */
} trial;

trial trial_begin(uint64_t seed);
void trial_end(trial *t);

/* Zeroed. Fails the test if the module has failed. */
void *trial_memory(const trial *t, int64_t count, size_t size) __attribute__((returns_nonnull));

/* Each of these adds a parameter. One without a batch is of SCOPE_STATE. */
ir_value *given_input(trial *t, ir_type type, const double *values); /* Zeros for NULL. */
ir_value *ranged_input(trial *t, ir_type type, double low, double high);
ir_value *random_input(trial *t, ir_type type); /* In [-1, 1). */
ir_value *id_input(trial *t, ir_type type, int64_t vocabulary);

double *data_of(const trial *t, const ir_value *parameter);

/* Adds an output that updates nothing. */
void give(ir_value *value);

/* The sum of all the elements. */
ir_value *total(ir_value *x);

/* A scalar in which each element of x counts with a random weight of its own. */
ir_value *weighted_total(trial *t, ir_value *x);

/* Gives the gradient of `loss` for each float among the first `count` parameters. */
void give_gradients(ir_value *loss, int count);

/* Rounds each batch of floats to bfloat16 as it enters the graph, so that the host stores it in two bytes. */
void round_batches(trial *t);

/* A run's outputs. One of SCOPE_REPLICA holds each replica's elements in turn. */
typedef struct {
    int count;
    int64_t sizes[MAX_TRIAL_VALUES];
    double *values[MAX_TRIAL_VALUES];
} outcome;

/* The elements of all the replicas' copies. */
int64_t size_on(const ir_value *value, int64_t replicas);

outcome blank_outcome(const trial *t, const ir_graph *graph, int64_t replicas);

typedef enum { IN_FLOAT32, IN_FLOAT64 } arithmetic;

/* Interprets the trial's graph, or one made from it, on the trial's data. */
outcome interpret_on(const trial *t, const ir_graph *graph, int64_t replicas, arithmetic kind);
outcome interpret(const trial *t, arithmetic kind);

double norm_of(const outcome *run, int output);
double distance(const outcome *a, const outcome *b, int output);

/* Each output is within `tolerance` of the norm of what is expected, which may not be zero. */
void assert_close(const char *label, outcome got, outcome expected, double tolerance);
void assert_same_bits(const char *label, outcome got, outcome expected);

/* The output's elements are these, to within an absolute tolerance. */
void assert_output(outcome got, int output, const double *expected, int64_t count, double tolerance);
#define assert_elements(got, output, tolerance, ...) \
    assert_output(got, output, (double[]){__VA_ARGS__}, TPK_COUNT(((double[]){__VA_ARGS__})), tolerance)

/* The ops of that kind (or with NULL of any) that have all of `flags`, those in bodies included. */
int count_ops(const ir_graph *graph, const ir_op_def *def, unsigned flags);

#endif
