/* The memory of a timeline. */
#include "runtime/timeline.h"

#include "base/memory.h"

tpk_status tpk_timeline_reserve(timeline *self, size_t more) {
    if (self->count + more <= self->capacity)
        return TPK_OK;
    const size_t capacity = 2 * self->count + more;
    timed_span *larger = tpk_reallocate(self->spans, capacity, sizeof *larger);
    if (!larger)
        return TPK_OUT_OF_MEMORY();
    self->spans = larger;
    self->capacity = capacity;
    return TPK_OK;
}
