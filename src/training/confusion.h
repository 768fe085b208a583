/* Precision, recall and AUC. Thresholds divide the predictions into buckets, from the lowest up, and the
 * totals are each bucket's weight of positive and then of negative targets. */
#ifndef TPK_TRAINING_CONFUSION_H
#define TPK_TRAINING_CONFUSION_H

#include "training/measures.h"

/* Checks the thresholds and the curve, and leaves the thresholds in order or, if evenly spaced, empty. */
tpk_status tpk_settle_thresholds(measure *self, arena *memory);

int tpk_bucket_count(const tpk_measure_options *options);

/* `weights` has one for each place, and is 0 for those that do not count. Gives (2 buckets, 1). */
ir_value *tpk_trace_buckets(const tpk_measure_options *options, ir_value *predicted, ir_value *target,
                            ir_value *weights);

double tpk_precision_value(const measure *self, const double *totals);
double tpk_recall_value(const measure *self, const double *totals);
double tpk_area_value(const measure *self, const double *totals);

#endif
