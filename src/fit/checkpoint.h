/* A checkpoint: the state of a fit as one block of bytes. Nothing here knows where the bytes are kept. */
#ifndef TPK_FIT_CHECKPOINT_H
#define TPK_FIT_CHECKPOINT_H

#include "fit/run_identity.h"
#include "fit/state_stream.h"

/* Between two executions of steps, or two epochs. The bytes are the caller's to release, on success. */
tpk_status tpk_checkpoint_encode(fit_run *run, const run_identity *identity, byte_buffer *bytes);

/* TPK_ERROR_FORMAT, with the reason, unless the bytes are a whole checkpoint of some version. */
tpk_status tpk_checkpoint_verify(const void *bytes, size_t size);

/* A view of the bytes. */
typedef struct {
    const void *facts[IDENTITY_PARTS];
    size_t fact_sizes[IDENTITY_PARTS];
    fit_position at;
    state_stream rest;
} checkpoint_view;

/* For bytes that have been verified. */
tpk_status tpk_checkpoint_open(const void *bytes, size_t size, checkpoint_view *view);

/* Refuses a checkpoint that the run cannot go on from, and warns of other arithmetic. Changes nothing. */
tpk_status tpk_checkpoint_match(const checkpoint_view *view, const fit_run *run,
                                const run_identity *identity);

/* Puts a matching checkpoint's state in place of the run's, which has its position already. The bytes must
 * last as long as the run. */
tpk_status tpk_checkpoint_restore(const checkpoint_view *view, fit_run *run);

#endif
