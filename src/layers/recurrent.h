/* One direction of a recurrent layer, which Bidirectional has two of. */
#ifndef TPK_LAYERS_RECURRENT_H
#define TPK_LAYERS_RECURRENT_H

#include "layers/classes.h"
#include "tpukeras/recurrent.h"

/* By cell_kind. */
extern const layer_class tpk_cell_classes[3];

extern const layer_class tpk_bidirectional_class;

typedef struct {
    cell_kind cell;
    tpk_recurrent_options options; /* With the defaults filled in. */
    const config *config;
    const char *side;              /* "forward" or "backward"; NULL for a layer of its own. */
    int first_weight, first_state; /* Among the layer's. */
} direction;

static inline int direction_weights(const direction *self) {
    return 2 + self->options.use_bias.value;
}

/* Refuses options that are another cell's. */
tpk_status tpk_check_cell_options(cell_kind cell, const tpk_recurrent_options *options);

/* Refuses a call whose first input is no sequence, or that has other inputs but not `states` of them. */
tpk_status tpk_check_sequence_call(const graph_call *call, int states);

/* Checks its initial states, declares its weights and states, and gives the shapes of its output and of a
 * state. */
tpk_status tpk_build_direction(const graph_call *call, const direction *self, tpk_shape *output,
                               tpk_shape *state);

/* Returns its output, and gives its last states. */
ir_value *tpk_trace_direction(const layer_call *call, const direction *self, ir_value *states[MAX_STATES]);

/* Calls a new layer on x and the initial states. */
tpk_node *tpk_call_with_states(tpk_layer *layer, tpk_node *x, tpk_nodes states);

#endif
