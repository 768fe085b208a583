/* Learning-rate schedules. The host works out each step's rate, so no program depends on them. */
#ifndef TPK_TRAINING_RATE_SCHEDULE_H
#define TPK_TRAINING_RATE_SCHEDULE_H

#include "tpukeras/optimizer.h"
#include "training/settings.h"

enum { SCHEDULE_SETTINGS = 10 };

typedef struct {
    const char *name;
    const char *class_name; /* Keras's; NULL if it has none. */
    double (*rate)(const tpk_schedule_options *options, double initial, int64_t step);
    setting_use uses[SCHEDULE_SETTINGS];
} schedule_class;

typedef struct {
    const schedule_class *class;
    tpk_schedule_options options; /* With the defaults filled in. */
} rate_schedule;

/* NULL options are a constant rate. Lists are copied to `memory`. */
tpk_status tpk_read_schedule(const tpk_schedule_options *options, arena *memory, rate_schedule *made);

/* NULL if Keras's class is not one of ours. */
const schedule_class *tpk_find_keras_schedule(const char *class_name);

setting_table tpk_schedule_settings(const schedule_class *class);

/* Whether the optimizer's learning_rate has a part in it. */
bool tpk_schedule_has_initial_rate(const schedule_class *class);

bool tpk_schedule_is_constant(const rate_schedule *self);

double tpk_scheduled_rate(const rate_schedule *self, double initial, int64_t step);

#endif
