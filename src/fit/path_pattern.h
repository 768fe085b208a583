/* Paths with fields, such as "{epoch:02d}.keras", filled in as Python does it, in any locale. */
#ifndef TPK_FIT_PATH_PATTERN_H
#define TPK_FIT_PATH_PATTERN_H

#include <limits.h>

#include "base/number_text.h"

/* Gives the value of a pattern's field, and whether it is an integer. */
typedef tpk_status (*field_reader)(const void *context, const char *name, double *value, bool *whole);

/* As str.format, for the fields {name} and {name:[0][width][.precision][d, e, f or g]}. */
tpk_status tpk_fill_pattern(const char *pattern, field_reader read, const void *context, char path[PATH_MAX]);

#endif
