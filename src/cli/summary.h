/* The forms of a summary that are for other programs. Both print on stdout. */
#ifndef TPK_CLI_SUMMARY_H
#define TPK_CLI_SUMMARY_H

#include "tpukeras/structure.h"

void print_model_json(const tpk_model *model);
void print_model_dot(const tpk_model *model);

/* The dimensions with commas between them, and `unknown` for each that is not fixed. */
void print_dimensions(const tpk_node *node, const char *unknown);

#endif
