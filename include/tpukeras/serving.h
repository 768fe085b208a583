/* Serving one model from many threads, and replacing it while they run. docs/serving.md has the details. */
#ifndef TPUKERAS_SERVING_H
#define TPUKERAS_SERVING_H

#include "tpukeras/data.h"
#include "tpukeras/vectorizer.h"

/* A model's predictions, compiled and frozen. It never changes, so any number of threads may use it at
 * once. */
typedef struct tpk_servable tpk_servable;

typedef struct tpk_servable_options {
    size_t struct_size;
    /* The most rows that run at once: 32. A larger batch runs in parts. A static batch size on the model's
     * inputs plays no part. */
    int64_t max_batch_size;
    /* Required if the inputs leave sizes other than the batch open: the values at which they are served. With
     * one such size, TPK_NUMBERS(64, 256) is two lengths. With several, each case lists them all, in the
     * order of the inputs and their axes: TPK_NUMBERS(240, 320, 480, 640) is two sizes of image. At most 256
     * cases. */
    tpk_numbers open_sizes;
} tpk_servable_options;

/* Compiles every program and copies what they need, so the model may then be trained or freed. The servable
 * computes in the model's precision, as one replica on this host. A model whose predictions draw random
 * numbers or change its weights is TPK_ERROR_UNSUPPORTED. */
TPK_API tpk_status tpk_servable_new(tpk_model *model, const tpk_servable_options *options,
                                    tpk_servable **servable);

/* Gives up a hold from tpk_servable_new or tpk_server_acquire. The last one frees the servable. */
TPK_API void tpk_servable_free(tpk_servable *servable);

/* An input or an output. Fields may be added at the end. */
typedef struct tpk_servable_port {
    const char *name; /* Its layer's, so the outputs of one layer share it. */
    tpk_dtype dtype;
    tpk_shape shape; /* With TPK_ANY for the batch and for each open size. */
} tpk_servable_port;

/* What these give lasts as long as the servable. It is NULL or empty if there is no such thing. */
TPK_API const tpk_servable_port *tpk_servable_input(const tpk_servable *servable, size_t index);
TPK_API const tpk_servable_port *tpk_servable_output(const tpk_servable *servable, size_t index);
TPK_API const tpk_vectorizer *tpk_servable_vectorizer(const tpk_servable *servable);
TPK_API tpk_names tpk_servable_class_names(const tpk_servable *servable);

/* The shape that an output has for these inputs. */
TPK_API tpk_status tpk_servable_output_shape(const tpk_servable *servable, const tpk_data *data, size_t index,
                                             tpk_shape *shape);

/* The memory of one call at a time, on any servable. Give each thread its own. */
typedef struct tpk_serving_workspace tpk_serving_workspace;

typedef struct tpk_serving_workspace_options {
    size_t struct_size;
    /* That share each call, the caller's included: 1. With more, a call may take a lock to wake them. */
    int32_t threads;
    uint8_t reserved[4];
} tpk_serving_workspace_options;

TPK_API tpk_status tpk_serving_workspace_new(const tpk_serving_workspace_options *options,
                                             tpk_serving_workspace **space);
TPK_API void tpk_serving_workspace_free(tpk_serving_workspace *space);

/* Grows the workspace to suit every call on this servable. Its first such call would otherwise do so. */
TPK_API tpk_status tpk_serving_workspace_reserve(tpk_serving_workspace *space, const tpk_servable *servable);

/* As tpk_model_predict, on arrays. Once the workspace has grown, it allocates nothing and takes no lock. */
TPK_API tpk_status tpk_servable_predict(const tpk_servable *servable, tpk_serving_workspace *space,
                                        const tpk_data *data, const tpk_buffer *outputs, size_t output_count);

/* How many floats the stateful layers carry for one row; 0 if there are none. */
TPK_API size_t tpk_servable_state_size(const tpk_servable *servable);

/* Takes the place of tpk_servable_predict for a model with stateful layers. Each row is a stream of its own,
 * whose state is read from its row of `states`, of exactly (rows, state size) floats, and replaced by the
 * next. A stream starts from zeros. A call that fails leaves the states as they were. A state is opaque, and
 * holds only for the same weights and version of the library. */
TPK_API tpk_status tpk_servable_stream(const tpk_servable *servable, tpk_serving_workspace *space,
                                       const tpk_data *data, const tpk_buffer *states,
                                       const tpk_buffer *outputs, size_t output_count);

/* Holds the servable that is in use now. Any thread may acquire or replace that at any time. */
typedef struct tpk_server tpk_server;

/* The server takes a hold of its own on the servable, here and in tpk_server_replace. */
TPK_API tpk_status tpk_server_new(tpk_servable *servable, tpk_server **server);

/* No other call on the server may be running. Servables that were acquired from it stay valid. */
TPK_API void tpk_server_free(tpk_server *server);

/* Gives a hold on the present servable, for tpk_servable_free; NULL for NULL. It never waits or allocates. */
TPK_API tpk_servable *tpk_server_acquire(tpk_server *server);

/* Later acquisitions get this servable. It does not wait for calls on the old one, which is freed with its
 * last hold. The child of a fork must not call this on a server that its parent's threads were using. */
TPK_API tpk_status tpk_server_replace(tpk_server *server, tpk_servable *servable);

#endif
