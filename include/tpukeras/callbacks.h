/* Callbacks of fit: Keras's usual five, and your own. docs/fit.md has the details. */
#ifndef TPUKERAS_CALLBACKS_H
#define TPUKERAS_CALLBACKS_H

#include "tpukeras/logs.h"
#include "tpukeras/model.h"

/* One fit at a time may use a callback. fit checks each before its first step: it refuses, for instance, a
 * monitored name that will not be in the logs and a path that cannot be written. */
typedef struct tpk_callback tpk_callback;

TPK_API void tpk_callback_free(tpk_callback *callback);

typedef struct tpk_callbacks {
    tpk_callback *const *items;
    size_t count;
} tpk_callbacks;

/* TPK_CALLBACKS(a, b) is the list [a, b]. They are called in that order. */
#define TPK_CALLBACKS(...)                                 \
    ((tpk_callbacks){(tpk_callback *const[]){__VA_ARGS__}, \
                     sizeof((tpk_callback *[]){__VA_ARGS__}) / sizeof(tpk_callback *)})

/* In the next three, `monitor` is a name in the logs, "val_loss" by default. `mode` is "min", "max", or by
 * default "auto", which knows the direction of each loss and metric. An epoch without that value (see
 * validation_freq) is passed over, and NaN is never an improvement. `verbose` prints on stdout. */

typedef struct tpk_model_checkpoint_options {
    size_t struct_size;
    /* Required, with an ending that tpk_model_save or tpk_model_save_weights takes. It may hold fields as
     * Python's str.format does: "run/{epoch:02d}-{val_loss:.3f}.keras". Missing folders are made. */
    const char *filepath;
    const char *monitor, *mode;
    bool save_best_only; /* The best value carries over to a later fit with this callback. */
    bool save_weights_only;
    bool verbose;
    int64_t save_freq;                           /* In steps; by default, at the end of each epoch. */
    tpk_optional_double initial_value_threshold; /* What save_best_only has to beat at first. */
} tpk_model_checkpoint_options;

TPK_API tpk_status tpk_model_checkpoint_new(const tpk_model_checkpoint_options *options,
                                            tpk_callback **callback);

typedef struct tpk_early_stopping_options {
    size_t struct_size;
    const char *monitor, *mode;
    double min_delta;             /* A smaller change is no improvement. */
    int64_t patience;             /* Stops after this many epochs without one; 0 acts as 1. */
    tpk_optional_double baseline; /* Patience starts again only on an improvement that beats this too. */
    bool restore_best_weights;    /* At the end of fit, whether it stopped early or not. */
    bool verbose;
    int64_t start_from_epoch;
} tpk_early_stopping_options;

TPK_API tpk_status tpk_early_stopping_new(const tpk_early_stopping_options *options, tpk_callback **callback);

/* This and the scheduler add "learning_rate" to each epoch's logs. Neither goes with an optimizer that has a
 * schedule of its own. */
typedef struct tpk_reduce_lr_on_plateau_options {
    size_t struct_size;
    const char *monitor, *mode;
    tpk_optional_double factor;    /* 0.1 */
    int64_t patience;              /* 10. Keras's 0 acts as 1. */
    tpk_optional_double min_delta; /* 1e-4 */
    int64_t cooldown;              /* Epochs after a reduction before patience counts again. */
    double min_lr;
    bool verbose;
    uint8_t reserved[7];
} tpk_reduce_lr_on_plateau_options;

TPK_API tpk_status tpk_reduce_lr_on_plateau_new(const tpk_reduce_lr_on_plateau_options *options,
                                                tpk_callback **callback);

/* The best value that one of those three has seen; NaN if there is none. `epoch`, unless NULL, receives the
 * number of its epoch, or -1. */
TPK_API double tpk_callback_best(const tpk_callback *callback, int64_t *epoch);

typedef struct tpk_learning_rate_scheduler_options {
    size_t struct_size;
    /* Required. Gives the rate for an epoch, counted from 0, from the rate so far. */
    double (*schedule)(int64_t epoch, double learning_rate, void *user_data);
    void *user_data;
    bool verbose;
    uint8_t reserved[7];
} tpk_learning_rate_scheduler_options;

TPK_API tpk_status tpk_learning_rate_scheduler_new(const tpk_learning_rate_scheduler_options *options,
                                                   tpk_callback **callback);

/* Writes a row for each epoch: its number from 0, then the logs in the order of their names, with "NA" for
 * those that it lacks. Numbers have a decimal point in any locale. */
typedef struct tpk_csv_logger_options {
    size_t struct_size;
    const char *filename;  /* Required. */
    const char *separator; /* One character; "," by default. */
    bool append;           /* Continues a file, which must have the same columns. */
    uint8_t reserved[7];
} tpk_csv_logger_options;

TPK_API tpk_status tpk_csv_logger_new(const tpk_csv_logger_options *options, tpk_callback **callback);

/* What a hook is given. It lasts for that call. */
typedef struct tpk_fit_event {
    /* A hook may predict, evaluate, save, and set weights or the learning rate, but not compile or fit. */
    tpk_model *model;
    int64_t epoch; /* From 0. */
    int64_t batch; /* The step within the epoch, from 0; -1 outside the batch hooks. */
    /* The epoch's values so far. on_train_end has the last epoch's. */
    tpk_logs *logs;
    void *user_data;
    /* Set this to take no further step. An epoch that has had a step is still validated and ended. */
    bool stop_training;
    /* A hook that fails may point this at a reason that outlasts it. Otherwise fit gives the message of the
     * hook's last failed call. */
    const char *error;
    /* In on_train_begin: the run goes on from a checkpoint of `epoch`, which is restored after this hook. */
    bool resumes;
} tpk_fit_event;

/* Any status but TPK_OK ends fit at once with that status, and on_train_end is not called. */
typedef tpk_status (*tpk_fit_hook)(tpk_fit_event *event);

/* Each hook is optional, and runs on the thread that called fit. */
typedef struct tpk_callback_options {
    size_t struct_size;
    tpk_fit_hook on_train_begin, on_train_end;
    tpk_fit_hook on_epoch_begin, on_epoch_end;
    tpk_fit_hook on_train_batch_begin, on_train_batch_end;
    void *user_data;
    /* Names that on_epoch_end adds to the logs with tpk_logs_set, for the history and later callbacks. */
    tpk_names log_names;
    /* Both or neither: what a checkpoint keeps of this callback (tpukeras/checkpoints.h). The first points at
     * bytes, which must last until the callback's next call. The second gets them back, after on_train_begin,
     * at any alignment. */
    tpk_status (*save_state)(const void **bytes, size_t *size, void *user_data);
    tpk_status (*restore_state)(const void *bytes, size_t size, void *user_data);
} tpk_callback_options;

TPK_API tpk_status tpk_callback_new(const tpk_callback_options *options, tpk_callback **callback);

#endif
