/* A profile, and the stages in which it is made. */
#ifndef TPK_MODEL_PROFILE_H
#define TPK_MODEL_PROFILE_H

#include "model/tpu_question.h"
#include "tpukeras/profile.h"

enum { LISTED_BUFFERS = 10, MAX_SCALES = 20, MAX_ADVICE = 8 };

struct tpk_profile {
    arena memory;
    tpk_modelled_summary summary;
    tpk_modelled_layer *layers;
    tpk_modelled_moment *moments;
    tpk_modelled_buffer buffers[LISTED_BUFFERS];
    tpk_modelled_scale scales[MAX_SCALES];
    tpk_modelled_advice advice[MAX_ADVICE];
    size_t layer_count, moment_count, buffer_count, scale_count, advice_count;
};

/* Fills in the summary, the layers, the buffers and the moments of a zeroed profile. */
tpk_status tpk_describe_plan(const tpu_question *question, const ir_graph *program, const tpu_plan *plan,
                             tpk_profile *profile);

/* Adds the advice, after that. */
tpk_status tpk_advise(const tpu_question *question, const ir_graph *program, tpk_profile *profile);

/* The width whose layers lose the most to padding in the matrix unit; 0 if none loses much. */
int64_t tpk_worst_width(const tpu_question *question, const tpk_profile *profile);

/* Asks about the model with `new_width` wherever it has `old_width`, and counts those layers. It fails if the
 * model cannot be built so. */
tpk_status tpk_ask_with_width(const tpu_question *question, int64_t old_width, int64_t new_width, int *layers,
                              tpu_answer *answer);

#endif
