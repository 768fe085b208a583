/* Finds an optimizer's state among a file's tensors.
 *
 * Every version stores some scalars, and then the slots of the trainable weights. The scalars are the count
 * of steps, and in Keras 3 a constant learning rate too. RMSprop and Adagrad before Keras 2.3 have none. */
#include <float.h>

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "formats/optimizer_state.h"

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
        return stored->integers[0] < (int64_t)1e18 ? stored->integers[0] : -1;
    return stored->values && stored->values[0] >= 0 && stored->values[0] < 1e18F ? (int64_t)stored->values[0]
                                                                                 : -1;
}

/* A .weights.h5 does not say whose state it holds. A mean square that has a sign shows it to be another's. */
static bool is_plausible(const stored_weight *stored, int kind) {
    const float lowest = kind == SLOT_VELOCITY || kind == SLOT_PEAK ? 0 : -FLT_MAX;
    for (int64_t i = tpk_shape_elements(&stored->shape) - 1; i >= 0; i--)
        if (!(stored->values[i] >= lowest && stored->values[i] <= FLT_MAX))
            return false;
    return true;
}

static bool slots_fit(const optimizer *owner, const stored_weight *stored, state_list slots,
                      notes *warnings) {
    for (size_t i = 0; i < slots.count; i++) {
        const placed_weight place = slots.items[i].place;
        if (!slots.items[i].used)
            continue;
        if (!stored[i].values || !tpk_shape_equal(&stored[i].shape, &place.weight->shape)) {
            tpk_note(warnings,
                     "the optimizer starts afresh: its state for the %s of layer \"%s\" has shape %s, not %s",
                     place.weight->name, place.layer->name, tpk_shape_text(&stored[i].shape).text,
                     tpk_shape_text(&place.weight->shape).text);
            return false;
        }
        if (!is_plausible(&stored[i], slots.items[i].kind)) {
            tpk_note(warnings, "the optimizer starts afresh: the file's state is not %s's, or not finite",
                     owner->class->class_name);
            return false;
        }
    }
    return true;
}

static tpk_status take_slots(keras_file *file, weight_list weights, training_spec *training,
                             notes *warnings) {
    const stored_layer *stored = &file->optimizer;
    size_t scalars = 0;
    while (scalars < 2 && scalars < stored->weight_count && stored->weights[scalars].shape.rank == 0)
        scalars++;
    const int64_t iterations = scalars ? read_iterations(&stored->weights[0]) : 0;
    const size_t count = stored->weight_count - scalars;
    optimizer owner;
    state_list slots, with_unused;
    training->optimizer.struct_size = sizeof training->optimizer;
    TPK_TRY(tpk_read_optimizer(&training->optimizer, &file->memory, &owner));
    TPK_TRY(tpk_list_state(&file->memory, &owner, weights, training->legacy_state, false, &slots));
    TPK_TRY(tpk_list_state(&file->memory, &owner, weights, training->legacy_state, true, &with_unused));
    if (count == with_unused.count && file->container != CONTAINER_WEIGHTS_H5)
        slots = with_unused;
    if (count == 0 && iterations == 0)
        return TPK_OK;
    if (iterations < 0) {
        tpk_note(warnings, "the optimizer starts afresh: its count of steps is not valid");
    } else if (count != slots.count) {
        tpk_note(warnings, "the optimizer starts afresh: the file has %zu tensors of state, not %zu", count,
                 slots.count);
    } else if (slots_fit(&owner, stored->weights + scalars, slots, warnings)) {
        for (size_t i = 0; i < count; i++)
            if (slots.items[i].used)
                slots.items[i].place.weight->slots[slots.items[i].kind] = stored->weights[scalars + i].values;
        training->iterations = iterations;
    }
    return TPK_OK;
}

tpk_status tpk_match_optimizer(keras_file *file, model_spec *model, training_spec *training,
                               notes *warnings) {
    weight_list weights = {0};
    TPK_TRY(tpk_list_weights(&file->memory, model->layers, model->layer_count, true, &weights));
    training->iterations = 0;
    for (size_t i = 0; i < weights.count; i++)
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            weights.items[i].weight->slots[kind] = NULL;
    if (!training->optimizer.name || file->optimizer.weight_count == 0)
        return TPK_OK;
    for (size_t i = 0; i < weights.count; i++)
        if (weights.items[i].weight->is_rearranged) {
            tpk_note(warnings,
                     "the optimizer starts afresh: its state is for kernels as Keras 1 or Theano has them");
            return TPK_OK;
        }
    if (file->container == CONTAINER_H5 && tpk_keras_version(file, NULL) < KERAS_2_0_7)
        TPK_TRY(sort_by_stored_name(file, weights));
    return take_slots(file, weights, training, warnings);
}
