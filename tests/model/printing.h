/* What a model prints, as strings for free(). */
#ifndef TESTS_MODEL_PRINTING_H
#define TESTS_MODEL_PRINTING_H

#include "support/models.h"

char *program_text(tpk_model *model, const tpk_print_program_options *options);

/* With each run of spaces cut to one, so that a test need not know the widths of the columns. */
char *summary_text(const tpk_model *model);

int occurrences(const char *text, const char *part);

#endif
