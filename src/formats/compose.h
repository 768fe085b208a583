/* The parts of tpk_compose_file. */
#ifndef TPK_FORMATS_COMPOSE_H
#define TPK_FORMATS_COMPOSE_H

#include "formats/weight_layout.h"

typedef struct {
    config_builder builder;
    save_target target;
    notes refused; /* What the target would compute differently. */
    /* How many are around what is being written. Keras 3 reads that as a .keras, even from an .h5. */
    int wrappers;
    bool drops_masks; /* As Keras 3.16.0 does, so the file must say that it is of that version. */
} composer;

/* {"class_name", "config"}, with the `module` that a .keras needs to find the class. */
config *tpk_compose_object(composer *self, const char *module, const char *class_name, config *settings);

config *tpk_compose_model(composer *self, const model_spec *model);

/* An .h5's training config, or a .keras's compile_config. */
config *tpk_compose_training(composer *self, const model_spec *model, const training_spec *training);

config *tpk_compose_optimizer(composer *self, const training_spec *training);

/* The optimizer's variables. State that the weights lack is saved as a fresh optimizer's. */
tpk_status tpk_compose_state(composer *self, const model_spec *model, const training_spec *training,
                             stored_layer *state);

#endif
