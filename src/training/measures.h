/* Losses and metrics. Each measures how far a prediction is from its target. */
#ifndef TPK_TRAINING_MEASURES_H
#define TPK_TRAINING_MEASURES_H

#include "ir/ir.h"
#include "tpukeras/losses.h"
#include "training/settings.h"

enum { MEASURE_SETTINGS = 9 };

typedef enum {
    TARGET_VALUES,        /* In the output's shape. */
    TARGET_PROBABILITIES, /* Likewise, and they should lie from 0 to 1. */
    TARGET_CLASSES        /* The number of a class, in place of the last dimension. */
} target_kind;

typedef struct measure measure;

typedef struct {
    const char *name;
    const char *class_name; /* Keras's. */
    /* Its value at each place, which is a row or a row's step: the output's shape without its last dimension.
     * The user's function stands for this, and the others count predictions by threshold (confusion.h). */
    ir_value *(*per_place)(const tpk_measure_options *options, ir_value *predicted, ir_value *target);
    /* Optional for a mean: the value of what was tallied. */
    double (*result)(const measure *self, const double *totals);
    target_kind target;
    bool is_loss, higher_is_better;
    setting_use uses[MEASURE_SETTINGS];
} measure_class;

struct measure {
    const measure_class *class;
    tpk_measure_options options; /* With the defaults filled in, and the name as it was given. */
};

/* By our name, a short one, or Keras's class; NULL, with a message, if there is none. "accuracy" is none. */
const measure_class *tpk_find_measure(const char *name, bool as_loss);

/* The class of a measure that has a function. */
const measure_class *tpk_users_measure(bool sparse_targets);

/* Whether the name leaves it to the loss and the output to say which accuracy is meant. */
bool tpk_is_any_accuracy(const char *name);

setting_table tpk_measure_settings(const measure_class *class);

/* Checks `options`, which the caller has read, against the class. Texts and lists are copied to `memory`. */
tpk_status tpk_read_measure(const measure_class *class, const tpk_measure_options *options, arena *memory,
                            measure *made);

/* One output, as the measures see it. `counted` and `weights` have the shape of its places. */
typedef struct {
    ir_value *predicted, *target;
    ir_value *counted;     /* Truth values: false for padding, and where the output is masked. */
    ir_value *weights;     /* NULL if all are 1. */
    ir_value *place_count; /* A scalar: how many are counted. */
    unsigned precision;    /* Of the products in a user's function. */
} measured_output;

/* What a batch adds to a measure's totals, in this order. For a mean they are two scalars, and it is the
 * first over the second. Counts by threshold are all in the first. */
typedef struct {
    ir_value *sums, *divisor;
} tally;

/* A loss is divided by the number of places, and a metric by the sum of their weights. */
tally tpk_trace_tally(const measure *self, measured_output output, bool as_loss);

int tpk_total_count(const measure *self);
double tpk_measure_value(const measure *self, const double *totals);

/* As in Keras, nothing over nothing is 0. */
static inline double ratio_or_zero(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
}

#endif
