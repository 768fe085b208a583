/* Our side of a case: its model, and weights that make every part of it matter. */
#ifndef TESTS_PARITY_MODELS_H
#define TESTS_PARITY_MODELS_H

#include "cases.h"

/* `output_shapes` may be NULL; otherwise it gets each output's shape, batch first. */
tpk_model *build_model(const parity_case *spec, tpk_shape output_shapes[MAX_ENDS]);

/* Initial weights leave the biases zero and every prediction near a half, which would hide many faults. */
void perturb_weights(tpk_model *model);

/* In float32. One core means no strategy. */
void compile_model(tpk_model *model, const parity_case *spec, const tpk_optimizer_options *optimizer,
                   int64_t cores);

tpk_array view_weight(tpk_model *model, size_t index);
int64_t count_values(const tpk_shape *shape);

#endif
