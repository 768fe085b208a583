/* Finds an optimizer's state among a file's tensors.
 *
 * Every version stores some scalars, then a velocity for each trainable weight (RMSprop), then a momentum for
 * each. The scalars are none (RMSprop before Keras 2.3), the count of steps, or that and the learning rate
 * (Keras 3). Some versions of SGD store momentums even if they use none. */
#include <float.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "formats/weight_layout.h"

typedef struct {
    const char *name;
    placed_weight place;
} named_weight;

static const char *stored_name(const keras_file *file, const weight_spec *weight) {
    for (size_t group = 0; weight->values && group < file->layer_count; group++)
        for (size_t i = 0; i < file->layers[group].weight_count; i++)
            if (file->layers[group].weights[i].values == weight->values)
                return file->layers[group].weights[i].name;
    return "";
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_weight *)a)->name, ((const named_weight *)b)->name);
}

/* The earliest versions hand the weights to the optimizer in the order of their names. */
static tpk_status sort_by_stored_name(keras_file *file, weight_list weights) {
    named_weight *named = tpk_arena_allocate(&file->memory, weights.count + 1, sizeof *named);
    if (!named)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < weights.count; i++)
        named[i] = (named_weight){stored_name(file, weights.items[i].weight), weights.items[i]};
    qsort(named, weights.count, sizeof *named, compare_names);
    for (size_t i = 0; i < weights.count; i++)
        weights.items[i] = named[i].place;
    return TPK_OK;
}

/* Keras 1 counts steps in a float. Negative if the tensor holds no count. */
static int64_t read_iterations(const stored_weight *stored) {
    if (stored->integers)
        return stored->integers[0];
    return stored->values && stored->values[0] >= 0 && stored->values[0] < 1e18F ? (int64_t)stored->values[0]
                                                                                 : -1;
}

static bool slots_fit(const stored_weight *slots, size_t count, weight_list weights, notes *warnings) {
    for (size_t i = 0; i < count; i++) {
        const placed_weight place = weights.items[i % weights.count];
        if (!slots[i].values || !tpk_shape_equal(&slots[i].shape, &place.weight->shape)) {
            tpk_note(warnings,
                     "the optimizer starts afresh: its state for the %s of layer \"%s\" has shape %s, not %s",
                     place.weight->name, place.layer->name, tpk_shape_text(&slots[i].shape).text,
                     tpk_shape_text(&place.weight->shape).text);
            return false;
        }
    }
    return true;
}

/* A .weights.h5 does not say whose state it holds. Other optimizers' first slots have signs, which shows. */
static bool are_mean_squares(const stored_weight *slots, size_t count, notes *warnings) {
    for (size_t i = 0; i < count; i++)
        for (int64_t j = tpk_shape_elements(&slots[i].shape) - 1; j >= 0; j--)
            if (!(slots[i].values[j] >= 0 && slots[i].values[j] <= FLT_MAX)) {
                tpk_note(warnings,
                         "the optimizer starts afresh: the file's state is not RMSprop's, or not finite");
                return false;
            }
    return true;
}

tpk_status tpk_match_optimizer(keras_file *file, model_spec *model, training_spec *training,
                               notes *warnings) {
    const stored_layer *stored = &file->optimizer;
    weight_list weights = {0};
    TPK_TRY(tpk_list_weights(&file->memory, model->layers, model->layer_count, true, &weights));
    training->iterations = 0;
    for (size_t i = 0; i < weights.count; i++)
        weights.items[i].weight->velocity = weights.items[i].weight->momentum = NULL;
    if (!training->optimizer.name || stored->weight_count == 0)
        return TPK_OK;
    if (file->container == CONTAINER_H5 && tpk_keras_version(file, NULL) < KERAS_2_0_7)
        TPK_TRY(sort_by_stored_name(file, weights));
    size_t scalars = 0;
    while (scalars < 2 && scalars < stored->weight_count && stored->weights[scalars].shape.rank == 0)
        scalars++;
    const stored_weight *slots = stored->weights + scalars;
    const int64_t iterations = scalars ? read_iterations(&stored->weights[0]) : 0;
    const size_t velocities = strcasecmp(training->optimizer.name, "rmsprop") == 0 ? weights.count : 0;
    const size_t momentums = training->optimizer.momentum.value > 0 ? weights.count : 0;
    const size_t count = stored->weight_count - scalars, expected = velocities + momentums;
    if (count == 0 && iterations == 0)
        return TPK_OK;
    if (iterations < 0) {
        tpk_note(warnings, "the optimizer starts afresh: its count of steps is not valid");
    } else if (count != expected && !(expected == 0 && count == weights.count)) {
        tpk_note(warnings, "the optimizer starts afresh: the file has %zu tensors of state, not %zu", count,
                 expected);
    } else if (slots_fit(slots, count, weights, warnings) && are_mean_squares(slots, velocities, warnings)) {
        for (size_t i = 0; i < weights.count; i++) {
            weights.items[i].weight->velocity = velocities ? slots[i].values : NULL;
            weights.items[i].weight->momentum = momentums ? slots[velocities + i].values : NULL;
        }
        training->iterations = iterations;
    }
    return TPK_OK;
}
