/* An exported step, and the signature.json that describes it. */
#ifndef TPK_MODEL_SIGNATURE_H
#define TPK_MODEL_SIGNATURE_H

#include "model/compile.h"

typedef struct {
    const char *role, *name;
} result_label;

typedef struct {
    tpk_model *model;
    tpk_step kind;
    int64_t batch_size;
    const ir_graph *per_core;
    result_label *labels; /* By output. */
} exported_step;

/* The text is in `memory`. */
tpk_status tpk_write_signature(const exported_step *exported, arena *memory, const char **text);

#endif
