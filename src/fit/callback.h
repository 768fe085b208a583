/* What every callback has. */
#ifndef TPK_FIT_CALLBACK_H
#define TPK_FIT_CALLBACK_H

#include "fit/state_stream.h"
#include "model/logs.h"
#include "model/option_checks.h"
#include "tpukeras/callbacks.h"

typedef enum {
    ON_TRAIN_BEGIN,
    ON_TRAIN_END,
    ON_EPOCH_BEGIN,
    ON_EPOCH_END,
    ON_BATCH_BEGIN,
    ON_BATCH_END,
    HOOK_KINDS
} hook_kind;

/* What a callback can know of a fit before its first step. */
typedef struct {
    tpk_model *model;
    const tpk_logs *logs; /* Has an entry for all that will be reported by the time this callback runs. */
    bool always_validates;
} fit_outline;

/* A value of the logs, and the best that it has been. */
typedef struct {
    const char *name;
    bool automatic, maximizes;
    double min_delta;
    double best;        /* NaN while there is none. */
    int64_t best_epoch; /* -1 likewise. */
} monitor;

typedef struct {
    const char *name;
    size_t size, options_offset, options_size; /* CALLBACK_TYPES gives these four. */
    const char *options_type;
    tpk_status (*configure)(tpk_callback *self); /* Checks the options, and fills in their defaults. */
    tpk_fit_hook hooks[HOOK_KINDS];              /* Their event's user_data is the callback's struct. */
    bool sets_learning_rate;
    /* Both are optional. `check` leaves the model and the files alone. `release` gives up what the hooks have
     * taken, however fit ends. */
    tpk_status (*check)(tpk_callback *self, const fit_outline *outline);
    void (*release)(tpk_callback *self);
    void (*destroy)(tpk_callback *self); /* Optional. Frees what it keeps from one fit to the next. */
    /* Optional. Writes to a checkpoint what it has beside `watched`, or reads that after on_train_begin. */
    tpk_status (*transfer)(tpk_callback *self, tpk_model *model, state_stream *state);
    bool replays; /* A resumed run then calls its on_epoch_end for each epoch so far, with `resumes` set. */
    bool only_writes_files; /* So in a pod it runs on rank 0 alone. */
} callback_class;

/* The struct starts with a tpk_callback, and its member `given` receives the options. */
#define CALLBACK_TYPES(type, options) sizeof(type), offsetof(type, given), sizeof(options), #options

struct tpk_callback {
    const callback_class *kind;
    arena memory;
    tpk_fit_hook hooks[HOOK_KINDS];
    void *user_data;
    tpk_names log_names;
    monitor watched;   /* Has no name if the callback watches nothing. */
    const char *keeps; /* What an option adds to its part of a checkpoint; NULL if nothing. */
    bool in_use;
};

tpk_status tpk_make_callback(const callback_class *kind, const void *options, tpk_callback **place);

/* For a class's `check`: whether a file could be written there. */
tpk_status tpk_try_output(const char *path);

/* Replaces a required text with the callback's own copy. */
tpk_status tpk_callback_keep(tpk_callback *self, const char **text, const char *option);

tpk_status tpk_monitor_set(tpk_callback *self, const char *name, const char *mode, double min_delta);

/* Finds the value in the outline, and settles its direction. */
tpk_status tpk_monitor_check(tpk_callback *self, const fit_outline *outline);

/* Whether `value` is better than `reference` by more than min_delta. Any number beats a reference of NaN. */
bool tpk_monitor_beats(const monitor *watched, double value, double reference);

/* Forgets the best. */
void tpk_monitor_reset(monitor *watched);

/* Keeps the value if it beats the best, and says whether it did. */
bool tpk_monitor_record(monitor *watched, double value, int64_t epoch);

#endif
