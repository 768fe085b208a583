/* The plugins that the tests run on. */
#ifndef TESTS_PJRT_PLUGINS_H
#define TESTS_PJRT_PLUGINS_H

#include "spy/spy.h"
#include "support/models.h"

/* For tiny models, whose time is all in making machine code. It counts for a process that has yet to start
 * XLA. */
void compile_quickly(void);

/* These three skip the test if there is no plugin. */
const char *plugin_path(void);

/* On that plugin, through the spy. */
tpk_strategy *spied_strategy(int64_t cores);

spy_counts *spy(void);

/* Each weight's change from `start` is the same in the two, to this share of its norm. */
void assert_same_changes(tpk_model *got, tpk_model *expected, tpk_model *start, double tolerance);

#endif
