/* Precisions and steps, as the flags and the reports name them. */
#include "names.h"

#include <string.h>

static const char *const precisions[] = {
    [TPK_PRECISION_F32] = "f32", [TPK_PRECISION_BF16] = "bf16", [TPK_PRECISION_MIXED_BF16] = "mixed_bf16"};
static const char *const steps[] = {
    [TPK_STEP_TRAIN] = "train", [TPK_STEP_TEST] = "test", [TPK_STEP_PREDICT] = "predict"};

/* The last index, if no other has the name. */
static int index_in(const char *const *table, int last, const char *name) {
    int index = 0;
    while (index < last && (!table[index] || strcmp(table[index], name) != 0))
        index++;
    return index;
}

const char *precision_name(tpk_precision precision) {
    return precisions[precision];
}

const char *step_name(tpk_step step) {
    return steps[step];
}

tpk_precision precision_named(const char *name) {
    return (tpk_precision)index_in(precisions, TPK_PRECISION_MIXED_BF16, name);
}

tpk_step step_named(const char *name) {
    return (tpk_step)index_in(steps, TPK_STEP_PREDICT, name);
}
