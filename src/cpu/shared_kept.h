/* Kept memory that the schedules of one model's several shapes share, value by value. */
#ifndef TPK_CPU_SHARED_KEPT_H
#define TPK_CPU_SHARED_KEPT_H

#include "cpu/schedule.h"

typedef struct {
    uint64_t fingerprint;
    size_t offset;
} kept_place;

/* A zeroed layout is empty and ready. */
typedef struct {
    arena memory;
    kept_place *places;
    size_t count, bytes;
} kept_layout;

/* Gives a copy of the schedule, in its module, whose kept values are at their places in the layout. Those
 * that have none yet are added. NULL if the module fails. */
const schedule *tpk_share_kept(const schedule *plan, kept_layout *layout);

/* Sets the flag of each argument that a run reads when its kept values are current. */
void tpk_mark_read_arguments(const schedule *plan, bool *is_read);

#endif
