/* Running a model on data: fit, evaluate and predict. */
#ifndef TPUKERAS_FIT_H
#define TPUKERAS_FIT_H

#include "tpukeras/callbacks.h"
#include "tpukeras/data.h"
#include "tpukeras/logs.h"
#include "tpukeras/model.h"

typedef struct tpk_fit_options {
    size_t struct_size;
    /* Rows in a step, over all the cores together; it must divide by their number. An input's static batch
     * size must equal it, or be one core's share of it. The default is that static size, or else 32, made
     * to divide by the cores. A short last batch is padded with rows that count for nothing. A dataset has
     * its own batch size and order, and takes no validation_split. */
    int64_t batch_size;
    int64_t epochs;            /* 1. The number of the epoch to stop before, whatever initial_epoch is. */
    double validation_split;   /* Holds out this share of the rows, from the end and before shuffling. */
    tpk_optional_bool shuffle; /* true */
    /* 0 is silent. 1 draws a progress bar on stdout, or does as 2 if that is not a terminal.
     * 2 prints plain lines, an epoch at a time. */
    int32_t verbose;
    /* Where to go on with a run. An epoch's rows depend on the seed and the epoch's number, so a run in two
     * parts equals one. A further call from epoch 0 is a new run, with new orders. */
    int64_t initial_epoch;
    /* By default an epoch is once through the rows. Otherwise each goes on where the last ended, and the
     * rows are shuffled again whenever they run out. A dataset that never ends needs this. */
    int64_t steps_per_epoch;
    /* 1. Callbacks and the progress bar see groups of this many steps. It changes no result. */
    int64_t steps_per_execution;
    const tpk_data *validation_data; /* In place of a validation_split. */
    int64_t validation_batch_size;   /* batch_size */
    int64_t validation_steps;        /* Takes only this many batches, from the first. */
    int64_t validation_freq;         /* 1. Validates the epochs whose number from 1 is a multiple of this. */
    tpk_callbacks callbacks;
} tpk_fit_options;

/* Trains the model. `history` may be NULL; otherwise the caller frees what it gets on success.
 * A step whose loss or gradients are not finite ends the call with TPK_ERROR_NUMERIC, leaving the weights
 * and the optimizer as they were before that step. */
TPK_API tpk_status tpk_model_fit(tpk_model *model, const tpk_data *data, const tpk_fit_options *options,
                                 tpk_history **history);

typedef struct tpk_evaluate_options {
    size_t struct_size;
    int64_t batch_size; /* As in tpk_fit_options. */
    int32_t verbose;
    int64_t steps; /* Takes only this many batches, from the first. A dataset that never ends needs it. */
} tpk_evaluate_options;

/* Takes the loss and the metrics over all the rows. `logs` may be NULL; otherwise the caller frees it. */
TPK_API tpk_status tpk_model_evaluate(tpk_model *model, const tpk_data *data,
                                      const tpk_evaluate_options *options, tpk_logs **logs);

typedef struct tpk_predict_options {
    size_t struct_size;
    int64_t batch_size; /* As in tpk_fit_options. */
    int32_t verbose;
    int64_t steps; /* As in tpk_evaluate_options. */
    int64_t *rows; /* Optional. Gets the number of rows that were predicted. */
} tpk_predict_options;

/* Writes each of the model's outputs, for all the rows in order, to the buffer of the same index. With a
 * dataset, a failure leaves there the rows that came before it. */
TPK_API tpk_status tpk_model_predict(tpk_model *model, const tpk_data *data,
                                     const tpk_predict_options *options, const tpk_buffer *outputs,
                                     size_t output_count);

/* The shape, rows first, that predict gives output `index` for this data. It is that of the output's node,
 * unless the model's inputs leave a size open. A dataset is read through to count its rows, without its maps
 * where that is possible. */
TPK_API tpk_status tpk_model_output_shape(tpk_model *model, const tpk_data *data, size_t index,
                                          tpk_shape *shape);

/* One step of fit, with all of `data` as its batch, padded to one of a few sizes. `logs` is as for
 * tpk_model_evaluate, and describes the weights before the update. */
TPK_API tpk_status tpk_model_train_on_batch(tpk_model *model, const tpk_data *data, tpk_logs **logs);

/* One step of evaluate, likewise. */
TPK_API tpk_status tpk_model_test_on_batch(tpk_model *model, const tpk_data *data, tpk_logs **logs);

/* One step of predict, likewise. */
TPK_API tpk_status tpk_model_predict_on_batch(tpk_model *model, const tpk_data *data,
                                              const tpk_buffer *outputs, size_t output_count);

#endif
