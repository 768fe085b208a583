/* A model: making it, compiling it and looking inside it. */
#ifndef TPUKERAS_MODEL_H
#define TPUKERAS_MODEL_H

#include <stdio.h>

#include "tpukeras/graph.h"
#include "tpukeras/losses.h"
#include "tpukeras/optimizer.h"
#include "tpukeras/strategy.h"

typedef struct tpk_model tpk_model;

typedef struct tpk_model_options {
    size_t struct_size;
    tpk_nodes inputs;  /* Required, and each from tpk_input. */
    tpk_nodes outputs; /* Required. */
    const char *name;  /* "functional", or "sequential" */
    bool sequential;   /* A plain stack of layers on one input, which is saved as Keras's Sequential. */
    uint8_t reserved[7];
} tpk_model_options;

/* Makes a model of the layers between the inputs and the outputs, or reports the graph's first error.
 * The model keeps the graph alive, so the caller may free that at once. Models made from one graph share
 * the weights of the layers that they have in common. */
TPK_API tpk_status tpk_model_new(tpk_graph *graph, const tpk_model_options *options, tpk_model **model);
TPK_API void tpk_model_free(tpk_model *model);

typedef enum tpk_precision {
    TPK_PRECISION_DEFAULT = 0, /* BF16 under a strategy, F32 without one. */
    TPK_PRECISION_F32 = 1,
    /* As a TPU's matrix unit: products round their operands to bfloat16 and sum in float32.
     * Weights and everything else stay float32. */
    TPK_PRECISION_BF16 = 2,
    /* Also stores activations and their gradients as bfloat16, in half the memory. Weights, the model's
     * outputs, losses and what goes on within a layer stay float32. */
    TPK_PRECISION_MIXED_BF16 = 3
} tpk_precision;

#define TPK_MAX_THREADS 1024

typedef struct tpk_compile_options {
    size_t struct_size;
    const tpk_optimizer_options *optimizer; /* RMSProp with its defaults. */
    /* The name of every output's loss; see losses.h. Without this or `losses` the model can only predict. */
    const char *loss;
    /* In its place, losses with options: one for all the outputs, or one for each, where NULL is none. */
    tpk_measures losses;
    tpk_numbers loss_weights; /* One for each output, whose losses are summed with these factors: 1. */
    /* Names of metrics, each taken for every output. Only the second kind follows sample and class
     * weights. */
    tpk_names metrics, weighted_metrics;
    tpk_measures metric_options;  /* More metrics, with options or for one output. */
    const tpk_strategy *strategy; /* Copied. Without one the model runs as one replica. */
    tpk_precision precision;
    /* Host threads, the caller's included. The default is what the affinity mask and the cgroup's quota
     * allow. The number never changes a result. */
    int32_t threads;
    /* Host rewrites to switch off, for measuring or debugging: any of "distinct_ids", "shared_prefix",
     * "row_groups", "shared_packing", "fusion", "kept_tables" and "winograd". */
    tpk_names disabled_rewrites;
    /* Changes a model that is already compiled, or was loaded so: it keeps whatever is not given here. Any
     * metric replaces them all. An optimizer without a name changes only the options that it gives, and keeps
     * the state. For a model that is not compiled, this makes no difference. */
    bool amend;
    /* true: under a strategy, a step that would not fit in a core's HBM fails with TPK_ERROR_MEMORY, as it
     * would in XLA. That is here if no batch that the inputs allow would fit, and otherwise when its program
     * is built. */
    tpk_optional_bool check_memory;
    uint8_t reserved[5];
} tpk_compile_options;

/* Sets how the model trains and runs, and resets the optimizer's state. The program for a batch shape is
 * built when that shape is first run. A model can predict without this call, as if with all the defaults. */
TPK_API tpk_status tpk_model_compile(tpk_model *model, const tpk_compile_options *options);

/* Changes the rate of a compiled model, keeping its programs and the optimizer's state. As in Keras, it is
 * refused if the rate follows a schedule. */
TPK_API tpk_status tpk_model_set_learning_rate(tpk_model *model, double learning_rate);

/* The rate of the next step; NaN if the model is not compiled. Like the one that is set, it includes
 * scale_with_replicas but not `decay`. */
TPK_API double tpk_model_learning_rate(const tpk_model *model);

/* How many updates the optimizer has made. With gradient accumulation there are fewer than steps. */
TPK_API int64_t tpk_model_iterations(const tpk_model *model);

/* Prints Keras's table of layers, output shapes and parameter counts. */
TPK_API tpk_status tpk_model_summary(const tpk_model *model, FILE *stream);

/* The number of values in all the weights. */
TPK_API int64_t tpk_model_count_params(const tpk_model *model);

typedef enum tpk_step { TPK_STEP_TRAIN = 0, TPK_STEP_TEST = 1, TPK_STEP_PREDICT = 2 } tpk_step;

typedef struct tpk_print_program_options {
    size_t struct_size;
    tpk_step step;
    bool host;          /* Print it as this host runs it, after the host rewrites. */
    int64_t batch_size; /* Global, as in tpk_fit_options. */
    int64_t open_size;  /* For each other size that an input leaves open, such as the length. */
} tpk_print_program_options;

/* Prints the program that each core runs for one step. The text is for people, and may change. */
TPK_API tpk_status tpk_model_print_program(tpk_model *model, const tpk_print_program_options *options,
                                           FILE *stream);

#define TPK_MAX_PROGRAMS 64

/* How many programs the model holds: one for each kind of step and batch shape since tpk_model_compile, up to
 * the TPK_MAX_PROGRAMS most recently used, and any whose gradients have yet to be applied. */
TPK_API int64_t tpk_model_program_count(const tpk_model *model);

/* Gives the name of the kernels that this process uses: "avx512_bf16", "avx512", "avx2", "neon" or "generic".
 * They are the best that the CPU runs, or those that TPUKERAS_ISA names; it is an error to name any that it
 * cannot run. */
TPK_API tpk_status tpk_kernels_name(const char **name);

#endif
