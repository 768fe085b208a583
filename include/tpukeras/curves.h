/* Seeing how training goes: logs for TensorBoard, and curves as a picture. docs/curves.md has the details. */
#ifndef TPUKERAS_CURVES_H
#define TPUKERAS_CURVES_H

#include "tpukeras/callbacks.h"

typedef struct tpk_tensorboard_options {
    size_t struct_size;
    const char *log_dir;    /* "logs". It gets the folders train and validation, and may be at gs://. */
    int64_t update_freq;    /* Also logs the epoch's values so far after every so many steps. */
    int64_t histogram_freq; /* Logs a histogram of each weight in every so many epochs. */
} tpk_tensorboard_options;

/* Logs each epoch's values and learning rate under Keras's tags, such as "epoch_loss". Each fit adds files of
 * its own. */
TPK_API tpk_status tpk_tensorboard_new(const tpk_tensorboard_options *options, tpk_callback **callback);

typedef struct tpk_plot_options {
    size_t struct_size;
    const char *title;
    int64_t initial_epoch; /* That of the fit, to number the epochs by. */
} tpk_plot_options;

/* Draws a chart for each value in the logs, with its validation beside it, as SVG. `path` ends with
 * ".svg". */
TPK_API tpk_status tpk_history_plot(const tpk_history *history, const char *path,
                                    const tpk_plot_options *options);

typedef struct tpk_live_plot_options {
    size_t struct_size;
    const char *path; /* Required. */
    const char *title;
} tpk_live_plot_options;

/* Keeps such a picture up to date during fit, and leaves it with every finished epoch even if fit fails. A
 * later fit whose initial_epoch follows on extends the curves. */
TPK_API tpk_status tpk_live_plot_new(const tpk_live_plot_options *options, tpk_callback **callback);

#endif
