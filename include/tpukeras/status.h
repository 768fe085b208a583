/* Errors and warnings. The library never exits or aborts, and prints only when asked. */
#ifndef TPUKERAS_STATUS_H
#define TPUKERAS_STATUS_H

#include "tpukeras/common.h"

/* A call that fails changes nothing, except that fit keeps the steps it finished. More codes may be added. */
typedef enum tpk_status {
    TPK_OK = 0,
    TPK_ERROR_ARGUMENT = 1,    /* An option or argument is missing or out of range. */
    TPK_ERROR_SHAPE = 2,       /* Shapes or batch sizes do not fit together. */
    TPK_ERROR_DATA = 3,        /* An array holds a value that the model cannot take. */
    TPK_ERROR_STATE = 4,       /* The call needs another before it, as fit needs compile. */
    TPK_ERROR_UNSUPPORTED = 5, /* Valid in Keras, but not in this version or on this CPU. */
    TPK_ERROR_MEMORY = 6,
    TPK_ERROR_NOT_FOUND = 7,   /* No such file, weight or data set. */
    TPK_ERROR_IO = 8,          /* Reading, writing or downloading failed. */
    TPK_ERROR_FORMAT = 9,      /* A file is damaged or of another kind. */
    TPK_ERROR_NUMERIC = 10,    /* The loss or a gradient is not finite. */
    TPK_ERROR_INTERNAL = 11,   /* A fault in the library. Please report it. */
    TPK_ERROR_INTERRUPTED = 12 /* fit stopped for tpk_model_request_stop. */
} tpk_status;

/* Why the last failed call on this thread failed. Valid until this thread's next call into the library. */
TPK_API const char *tpk_last_error(void);

typedef void (*tpk_warning_sink)(const char *message, void *user_data);

/* Sends the process's warnings to `sink`, on the thread whose call gave rise to them; those about a CSV or
 * remote file that a dataset reads come on the dataset's threads, perhaps several at once. With no sink
 * (NULL, the default) a verbose call prints its warnings on stderr and any other call drops them. */
TPK_API void tpk_set_warning_sink(tpk_warning_sink sink, void *user_data);

#endif
