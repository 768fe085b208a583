/* Where each tensor of an optimizer's state lies in a file, after the scalars. */
#ifndef TPK_FORMATS_OPTIMIZER_STATE_H
#define TPK_FORMATS_OPTIMIZER_STATE_H

#include "formats/weight_layout.h"

typedef struct {
    placed_weight place;
    int kind;
    const char *name;
    bool used; /* False for one that is stored although the optimizer does not keep it. */
} placed_state;

typedef struct {
    placed_state *items;
    size_t count;
} state_list;

/* `with_unused` includes the slots that some versions store even when they do not use them. */
tpk_status tpk_list_state(arena *memory, const optimizer *owner, weight_list weights, bool legacy,
                          bool with_unused, state_list *list);

#endif
