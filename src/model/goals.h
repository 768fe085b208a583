/* What a model is trained toward and judged by: each output's loss and metrics, and their values. */
#ifndef TPK_MODEL_GOALS_H
#define TPK_MODEL_GOALS_H

#include "model/model.h"
#include "training/measures.h"

/* A loss or a metric of one output. */
typedef struct {
    measure measure;
    int output;
    bool is_loss;
    int first_total; /* Where its totals start. */
} term;

typedef struct {
    const measure *loss; /* NULL if it has none. */
    double loss_weight;
    /* The loss, or else the first metric. It says what the targets are. NULL if none. */
    const measure *reader;
} output_goal;

/* A value that fit and evaluate report. The first is the whole loss. */
typedef struct {
    const char *name;
    const term *term; /* NULL for that one. */
    bool higher_is_better;
} statistic;

/* The totals start with the number of rows, and the regularizers' sums over them. */
enum { TOTAL_ROWS, TOTAL_ACTIVITY_PENALTY, TOTAL_WEIGHT_PENALTY, FIRST_TERM_TOTAL };

/* Fills in the compilation's goals, terms, statistics and totals. Without a loss they stay empty. */
tpk_status tpk_choose_goals(const tpk_model *model, const tpk_compile_options *given, compilation *compiled);

/* Warns of a cross-entropy that does not suit its output's activation. */
void tpk_warn_of_activations(const tpk_model *model, const compilation *compiled);

/* Test and train steps add to the totals. A statistic's value covers the steps since they were reset. */
void tpk_reset_totals(compilation *compiled);
double tpk_statistic_value(const compilation *compiled, int index);

/* An output's last dimension. Rows of one value each have one unit. */
static inline int64_t units_of(const tpk_shape *output) {
    return output->rank > 1 ? output->dims[output->rank - 1] : 1;
}

/* The shape without it: the places at which a loss is taken. */
static inline tpk_shape places_of(const tpk_shape *output) {
    tpk_shape places = *output;
    if (places.rank > 1)
        places.dims[--places.rank] = 0;
    return places;
}

static inline bool takes_classes(const measure *self) {
    return self && self->class->target == TARGET_CLASSES;
}

bool tpk_takes_one_hot(const measure *self);

#endif
