/* Watching fit as one would watch a TPU. */
#ifndef TPUKERAS_MONITOR_H
#define TPUKERAS_MONITOR_H

#include "tpukeras/callbacks.h"

/* A callback that keeps three values in the logs, from the first step of each epoch on:
 *
 *     modelled_step_ms       what the epoch's costliest step would take on the TPU; see tpk_model_profile
 *     modelled_mxu_percent   the share of that step in which the matrix units would be busy
 *     measured_idle_percent  the share of the epoch's training that this host spent waiting for a dataset
 *
 * So the progress bar, the history and the callbacks after it have them. */
typedef struct tpk_tpu_monitor_options {
    size_t struct_size;
    /* As in tpk_strategy_options. The default is the model's strategy, or else one v2 core. */
    const char *tpu;
    /* Where to write a measured trace of the host's ops, as JSON that Perfetto opens; none by default. */
    const char *trace_path;
    /* It has this many steps, 20 by default, after skipping so many of the fit's first. Both are rounded up
     * to whole executions. It ends early at a million events. */
    int64_t trace_steps, trace_skipped_steps;
} tpk_tpu_monitor_options;

TPK_API tpk_status tpk_tpu_monitor_new(const tpk_tpu_monitor_options *options, tpk_callback **callback);

#endif
