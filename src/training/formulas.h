/* The losses and accuracies, each as a measure_class's per_place. */
#ifndef TPK_TRAINING_FORMULAS_H
#define TPK_TRAINING_FORMULAS_H

#include "ir/ir.h"
#include "tpukeras/losses.h"

typedef ir_value *formula(const tpk_measure_options *options, ir_value *predicted, ir_value *target);

formula tpk_binary_crossentropy, tpk_categorical_crossentropy, tpk_sparse_crossentropy;
formula tpk_squared_error, tpk_absolute_error, tpk_huber;
formula tpk_binary_accuracy, tpk_categorical_accuracy, tpk_sparse_accuracy;
formula tpk_top_k_accuracy, tpk_sparse_top_k_accuracy;

/* The mean over the last dimension. */
ir_value *tpk_mean_of_units(ir_value *x);

ir_value *tpk_clamp(ir_value *x, double low, double high);

#endif
