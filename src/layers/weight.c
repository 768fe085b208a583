/* A layer's weight. */
#include "layers/weight.h"

#include "base/array.h"
#include "base/floats.h"
#include "base/memory.h"

tpk_status tpk_weight_allocate(weight *self) {
    if (!self->values)
        self->values = tpk_allocate_aligned((size_t)tpk_shape_elements(&self->shape), sizeof(float));
    return self->values ? TPK_OK
                        : TPK_FAIL(TPK_ERROR_MEMORY, "no memory for the weight \"%s\" of shape %s",
                                   self->name, tpk_shape_text(&self->shape).text);
}

tpk_status tpk_weight_initialize(weight *self) {
    if (self->version > 0)
        return TPK_OK;
    if (self->no_initializer)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s", self->no_initializer);
    TPK_TRY(tpk_weight_allocate(self));
    const uint64_t mode = enter_float_mode(); /* A seed gives the same weights however the caller rounds. */
    const tpk_status status = self->initializer->fill(self->values, &self->shape, self->key);
    restore_float_mode(mode);
    TPK_TRY(status);
    for (int64_t i = 0; i < self->ones; i++)
        self->values[self->first_one + i] = 1;
    self->version++;
    return TPK_OK;
}
