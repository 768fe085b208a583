/* How well a model's probabilities fit the true classes: accuracy, AUC and the confusion matrix. */
#ifndef TPK_CLI_CLASS_REPORT_H
#define TPK_CLI_CLASS_REPORT_H

#include "report.h"
#include "tpukeras/tpukeras.h"

/* The first of those that tie. `probabilities` is as tpk_model_classify gives it. */
size_t likeliest_class(const tpk_array *probabilities, size_t row);

/* Prints on stdout. `classes` has a place in `names` for each row. */
outcome print_class_report(const tpk_array *probabilities, const int32_t *classes, tpk_names names,
                           bool as_json);

#endif
