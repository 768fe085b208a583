/* What tells one run of fit from another: facts about its model, data and options, as names and values. */
#ifndef TPK_FIT_RUN_IDENTITY_H
#define TPK_FIT_RUN_IDENTITY_H

#include "base/byte_buffer.h"
#include "fit/fit_run.h"

/* Each part is a list of names and values, all ended by NUL. None depends on the threads or the hosts. The
 * texts are stored in checkpoints, so to reword one is to change that format. */
enum {
    IDENTITY_RUN,
    /* The first weights, in two ways of which either may match: by their values, and with the key of each
     * that is as its initializer drew it in place of its values, whose last bits are up to libm. */
    IDENTITY_WEIGHTS,
    IDENTITY_WEIGHT_SOURCES,
    IDENTITY_DATA,
    IDENTITY_ARITHMETIC, /* What changes only the rounding of a run. */
    IDENTITY_PARTS
};

typedef struct {
    byte_buffer parts[IDENTITY_PARTS];
} run_identity;

/* What training changes of the identity, so it is taken before the first step. */
tpk_status tpk_take_origin(const tpk_model *model, run_origin *origin);

/* Fills a zeroed identity, which needs tpk_identity_clear either way. With `reads_data` it reads the arrays,
 * or the first batch of a dataset; without, that part stays empty. */
tpk_status tpk_identify_run(const fit_run *run, const run_origin *origin, bool reads_data,
                            run_identity *identity);
void tpk_identity_clear(run_identity *identity);

/* TPK_ERROR_STATE, with the first difference as its message, unless a stored part is the same as ours. */
tpk_status tpk_compare_facts(const byte_buffer *ours, const char *stored, size_t size);

#endif
