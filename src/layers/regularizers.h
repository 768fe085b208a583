/* Keras's regularizers, which add to the loss, and its constraints, which act on a weight after
 * each update. */
#ifndef TPK_LAYERS_REGULARIZERS_H
#define TPK_LAYERS_REGULARIZERS_H

#include "ir/ir.h"
#include "layers/object_text.h"

typedef struct {
    double l1, l2;
} regularizer;

typedef struct constraint constraint;

struct constraint {
    ir_value *(*apply)(const constraint *self, ir_value *weight); /* NULL if there is none. */
    double low, high, rate; /* A norm moves this share of the way into that range. */
    tpk_shape axes;         /* Of the norm; as given, so perhaps negative. Of rank 0 for all. */
};

extern const object_class tpk_regularizer_classes[], tpk_constraint_classes[];

/* NULL and null are none. */
tpk_status tpk_read_regularizer(const config *value, regularizer *made);
tpk_status tpk_read_constraint(const config *value, constraint *made);

tpk_status tpk_check_constraint(const constraint *self, int rank);

static inline bool regularizes(regularizer self) {
    return self.l1 != 0 || self.l2 != 0;
}

/* The penalty on x, summed over its dimensions from `axis` on. */
ir_value *tpk_trace_penalty(regularizer self, ir_value *x, int axis);

#endif
