/* Steps: the program for one kind of step and one shape, bound to a batch and run. */
#ifndef TPK_MODEL_STEP_H
#define TPK_MODEL_STEP_H

#include "model/trace.h"
#include "runtime/program.h"

struct compiled_step {
    tpk_step kind;
    step_part part;
    const model_shapes *shapes;
    int64_t rows_per_core;
    ir_module *module; /* Owns all that follows, but for the staging memory. */
    program program;
    uint64_t fingerprint; /* Of the per-core program, in a pod. */
    const parameter_source *sources;
    int tally_count; /* The first outputs, which add to the totals. */
    bool draws;      /* Random numbers. */
    const void **arguments;
    void **results;
    void **staging; /* For each parameter and then each output: its memory, if it needs any. */
    /* With a plugin: its program, once the step has run, and the copy of each parameter that has one. */
    pjrt_program *device_program;
    device_copy **copies;
    struct gradient_sum *sum; /* For a custom loop's gradients, once they have been summed. */
    compiled_step *next;
};

/* Finds the step, compiling it if the model does not hold it. It lasts until another is found, or for as
 * long as it is the gradient_step. */
tpk_status tpk_find_step(tpk_model *model, tpk_step kind, const model_shapes *shapes, int64_t rows_per_core,
                         compiled_step **found);

/* The same for a part of a train step. The update has no shapes. */
tpk_status tpk_find_part(tpk_model *model, tpk_step kind, step_part part, const model_shapes *shapes,
                         int64_t rows_per_core, compiled_step **found);

/* Runs any step but predict's, and adds to the compilation's totals. */
tpk_status tpk_run_measuring_step(tpk_model *model, compiled_step *self, const checked_data *data,
                                  row_selection rows);

/* Never 0, and it changes whenever a weight does. */
uint64_t tpk_weights_version(const tpk_model *model);

void tpk_free_steps(compiled_step *first);

/* Frees all but the `spared` most recently used steps and the gradient_step, with what only they kept. */
void tpk_drop_steps(compilation *compiled, int spared);

/* Runs one batch. Predict writes the rows' places in `outputs`; the others add to the compilation's
 * totals. */
tpk_status tpk_run_batch(tpk_model *model, tpk_step kind, const checked_data *data, row_selection rows,
                         int64_t batch_size, const tpk_buffer *outputs);

#endif
