/* What compiling a model settles, and the programs and state that come of it. */
#ifndef TPK_MODEL_COMPILE_H
#define TPK_MODEL_COMPILE_H

#include "model/model.h"
#include "runtime/workspace.h"
#include "training/measures.h"
#include "training/optimizer.h"

typedef struct compiled_step compiled_step;

enum { ALL_OUTPUTS = -1 };

/* A value that fit and evaluate report. The first is the loss of ALL_OUTPUTS. */
typedef struct {
    const char *name;
    const measure *measure;
    int output;
    bool is_loss; /* So rows count by their sample weights. */
} statistic;

struct compilation {
    arena memory;
    host_target host;
    bool has_strategy;
    tpk_precision asked_precision; /* These two as they were given, for an amendment to keep. */
    int32_t asked_threads;
    unsigned precision;  /* PRODUCT_BF16 or 0. */
    const measure *loss; /* NULL if the model can only predict. */
    statistic *statistics;
    int statistic_count;
    double *totals; /* For each statistic, its sum over the rows of the pass at hand. */
    int64_t total_rows;
    const char **metrics;
    size_t metric_count;
    optimizer optimizer;
    /* Why a file's loss or optimizer was not restored, if so. The calls that need it refuse with this. */
    const char *loss_problem, *optimizer_problem;
    int64_t iterations;
    bool *frozen;                /* By weight: whether its layer was when the programs were built. */
    float *(*slots)[SLOT_KINDS]; /* By weight. NULL stands for the initial value. */
    int weight_count;
    workspace *workspace;
    compiled_step *steps; /* A list. */
};

void tpk_compilation_free(compilation *compiled);

/* Compiles a model with the defaults if it is only to predict, and refuses any other step without a loss. */
tpk_status tpk_require_compiled(tpk_model *model, tpk_step kind);

/* Test and train steps add to the totals. A statistic's value covers the steps since they were reset. */
void tpk_reset_totals(compilation *compiled);
double tpk_statistic_value(const compilation *compiled, int index);

/* Copies the reasons, either of which may be NULL. */
tpk_status tpk_set_problems(compilation *compiled, const char *loss_problem, const char *optimizer_problem);

/* A slot of the optimizer, with memory and values. */
tpk_status tpk_find_slot(const tpk_model *model, int weight_index, int kind, float **values);

#endif
