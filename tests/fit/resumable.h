/* A small run of fit that has every kind of state: a stateful LSTM, dropout, moving statistics, Adam with
 * pending gradients, shuffling, and each callback. */
#ifndef TESTS_FIT_RESUMABLE_H
#define TESTS_FIT_RESUMABLE_H

#include "support/models.h"

enum { RUN_ROWS = 40, RUN_BATCH = 8, RUN_EPOCHS = 6 };

typedef enum { FEED_ARRAYS, FEED_DATASET, FEED_UNKNOWN_LENGTH } feed_kind;

/* Zero gives the usual run. Its checkpoints are in the folder "checkpoints" of the run's. */
typedef struct {
    int64_t save_freq;
    int64_t stop_after; /* Asks for a stop when this call has taken so many steps. */
    void (*on_step)(void);
    int64_t cores, epochs, steps_per_epoch, steps_per_execution, patience;
    const char *log_dir;
    int32_t threads;
    feed_kind feed;
    bool without_checkpoints, appends, skip_data_check;
    /* Each of these makes it another run. */
    bool without_best_weights;
    uint64_t seed;
    const char *activation, *optimizer;
    double learning_rate, clipnorm;
    float data_change, weight_change;
} run_settings;

typedef struct {
    tpk_status status;
    int64_t steps, epochs_begun; /* By this call. */
    bool resumed;
    int64_t epochs, iterations;
    uint32_t weights, history; /* Checksums. */
} run_result;

#define RUN(folder, ...) run_resumable(folder, (run_settings){__VA_ARGS__})
run_result run_resumable(const char *folder, run_settings settings);

/* Checksums of what a run leaves in its folder; of TensorBoard's events, without their times. */
typedef struct {
    uint32_t table, plot, events;
} run_files;

run_files read_run_files(const char *folder);
uint32_t events_checksum(const char *log_dir);
uint32_t file_checksum(const char *folder, const char *name);

/* The run in `folder` has succeeded, and has the bits of the expected one. */
void expect_same_run(run_result got, const char *folder, run_result expected, run_files expected_files);

/* Those of the checkpoints' folder in order, hidden ones too, with a space between them. */
name_list checkpoint_names(const char *folder);

#endif
