/* Between a model and the model_spec through which it is saved and loaded. */
#ifndef TPK_MODEL_SPEC_H
#define TPK_MODEL_SPEC_H

#include "formats/model_spec.h"
#include "model/model.h"

typedef struct {
    weight_spec *spec;
    weight *weight;
} weight_pair;

/* A spec, and which weight each of its weight_specs stands for. All of it is in `memory`. */
typedef struct {
    arena *memory;
    model_spec *spec;
    weight_pair *pairs;
    int pair_count;
} paired_spec;

/* Gives `spec` the weights of `layer`, without their values. */
tpk_status tpk_pair_weights(paired_spec *paired, tpk_layer *layer, layer_spec *spec);

/* Makes paired->spec from a model. */
tpk_status tpk_describe_model(const tpk_model *model, paired_spec *paired);

/* Notes each layer and option of a file's spec that we lack. */
tpk_status tpk_check_spec(const paired_spec *paired, notes *unsupported);

/* Makes a model from paired->spec, which has passed that check, and gives the spec its weights. */
tpk_status tpk_rebuild_model(paired_spec *paired, uint64_t seed, tpk_model **model);

#endif
