/* Handing a model's step to XLA, or to any other compiler of StableHLO. */
#ifndef TPUKERAS_STABLEHLO_H
#define TPUKERAS_STABLEHLO_H

#include "tpukeras/data.h"
#include "tpukeras/model.h"

typedef struct tpk_export_stablehlo_options {
    size_t struct_size;
    tpk_step step;      /* TPK_STEP_TRAIN */
    int64_t batch_size; /* Global, as in tpk_fit_options. */
    /* Optional, and not a dataset. Its first batch gives the step's arguments, and is padded if it is
     * short. */
    const tpk_data *data;
    int64_t open_size; /* Without data: for each size that an input leaves open, such as the length. */
} tpk_export_stablehlo_options;

/* Writes the program that each core runs for one step, as the model is compiled, into a folder that is made
 * if need be:
 *
 *     module.mlir       the program; its first results are the predictions, or the loss
 *     signature.json    the name, role and shape of each argument and result
 *     inputs.npz        only with data: the arguments that the model's next step would have on that batch
 *
 * Each file is replaced whole or not at all. The model takes no step, and without data needs no weights. */
TPK_API tpk_status tpk_model_export_stablehlo(tpk_model *model, const char *folder,
                                              const tpk_export_stablehlo_options *options);

#endif
