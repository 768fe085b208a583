/* What every callback has, and how fit calls them. */
#ifndef TPK_MODEL_CALLBACK_H
#define TPK_MODEL_CALLBACK_H

#include "model/logs.h"
#include "model/state_stream.h"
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
    size_t size;                    /* Of its struct, which starts with a tpk_callback. */
    tpk_fit_hook hooks[HOOK_KINDS]; /* Their event's user_data is that struct. */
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

/* Makes a zeroed callback of the class for `place`, which it checks but does not fill. */
tpk_status tpk_callback_start(const callback_class *kind, tpk_callback **place, tpk_callback **made);

/* Hands the callback over if `status` is TPK_OK, and otherwise frees it. Returns `status`. */
tpk_status tpk_callback_finish(tpk_callback *made, tpk_status status, tpk_callback **place);

/* Replaces a required text with the callback's own copy. */
tpk_status tpk_callback_keep(tpk_callback *self, const char **text, const char *option);

tpk_status tpk_check_count(int64_t count, const char *option);

tpk_status tpk_monitor_set(tpk_callback *self, const char *name, const char *mode, double min_delta);

/* Finds the value in the outline, and settles its direction. */
tpk_status tpk_monitor_check(tpk_callback *self, const fit_outline *outline);

/* Whether `value` is better than `reference` by more than min_delta. Any number beats a reference of NaN. */
bool tpk_monitor_beats(const monitor *watched, double value, double reference);

/* Keeps the value if it beats the best, and says whether it did. */
bool tpk_monitor_record(monitor *watched, double value, int64_t epoch);

/* Takes the callbacks for a fit and checks them. `logs` has the statistics' entries, and is replaced by logs
 * that have the callbacks' too. Nothing stays taken on failure. */
tpk_status tpk_callbacks_take(tpk_callbacks callbacks, tpk_model *model, bool always_validates,
                              tpk_logs **logs);
void tpk_callbacks_release(tpk_callbacks callbacks);

const char *tpk_hook_name(hook_kind hook);

/* Calls each one's hook with a copy of the event, and gathers their stop_training into it. */
tpk_status tpk_callbacks_call(tpk_callbacks callbacks, hook_kind hook, tpk_fit_event *event);

/* Writes or reads each one's state. */
tpk_status tpk_callbacks_transfer(tpk_callbacks callbacks, tpk_model *model, state_stream *state);

/* Shows a restored history to those that ask for it. */
tpk_status tpk_callbacks_replay(tpk_callbacks callbacks, tpk_model *model, tpk_history *history,
                                int64_t initial_epoch);

#endif
