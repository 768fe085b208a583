/* A training loop of your own: tpk_model_train_on_batch, taken apart.
 *
 *     tpk_model_compute_gradients(model, batch, NULL);
 *     tpk_model_reduce_gradients(model);
 *     tpk_model_apply_gradients(model);
 *
 * The model holds the gradients. A weight's index is its index in weights.h, and only weights that are
 * trained have a gradient. Compiling, or freezing a layer, discards them. */
#ifndef TPUKERAS_GRADIENTS_H
#define TPUKERAS_GRADIENTS_H

#include "tpukeras/data.h"
#include "tpukeras/logs.h"
#include "tpukeras/model.h"

/* Runs the batch forward and backward on each replica. Layers update their own state, such as moving
 * statistics, and the trained weights stay as they are. `logs` is as for tpk_model_train_on_batch. A loss
 * that is not finite gives TPK_ERROR_NUMERIC; the weights stay, and no gradients are left to apply. */
TPK_API tpk_status tpk_model_compute_gradients(tpk_model *model, const tpk_data *data, tpk_logs **logs);

/* Views one replica's gradient, until the next are computed. It is that of the replica's rows' part in the
 * global batch's loss, with an equal share of the weights' regularizers: their sum is the whole gradient.
 * Under MPI, a rank has only its own replicas'. */
TPK_API tpk_status tpk_model_replica_gradient(tpk_model *model, size_t index, int64_t replica,
                                              tpk_array *gradient);

/* Sums the replicas' gradients. */
TPK_API tpk_status tpk_model_reduce_gradients(tpk_model *model);

/* Gives the memory of a summed gradient, to read or change until the gradients are applied. */
TPK_API tpk_status tpk_model_gradient(tpk_model *model, size_t index, tpk_buffer *gradient);

/* Takes one step of the optimizer, with its schedule, accumulation and clipping, and applies the weights'
 * constraints. A gradient that is not finite gives TPK_ERROR_NUMERIC and changes nothing. */
TPK_API tpk_status tpk_model_apply_gradients(tpk_model *model);

#endif
