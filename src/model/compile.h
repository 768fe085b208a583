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
    unsigned precision;  /* PRODUCT_BF16 or 0. */
    const measure *loss; /* NULL if the model can only predict. */
    statistic *statistics;
    int statistic_count;
    double *totals; /* For each statistic, its sum over the rows of the pass at hand. */
    optimizer optimizer;
    float *
        *slots; /* The optimizer's slots of each weight in turn. Each is made for the first training step. */
    workspace *workspace;
    compiled_step *steps; /* A list. */
};

void tpk_compilation_free(compilation *compiled);

/* Compiles a model with the defaults if it is only to predict, and refuses any other step without a loss. */
tpk_status tpk_require_compiled(tpk_model *model, tpk_step kind);

#endif
