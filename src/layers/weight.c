/* A layer's weight. */
#include <string.h>

#include "base/array.h"
#include "base/floats.h"
#include "base/memory.h"
#include "layers/layer.h"

tpk_status tpk_weight_fetch(weight *self) {
    if (self->copy.is_newer)
        self->copied_version = ++self->version;
    return fetch_copy(&self->copy, self->values);
}

tpk_status tpk_weight_allocate(weight *self) {
    TPK_TRY(tpk_weight_fetch(self));
    if (!self->values)
        self->values = tpk_allocate_aligned((size_t)tpk_shape_elements(&self->shape), sizeof(float));
    return self->values ? TPK_OK
                        : TPK_FAIL(TPK_ERROR_MEMORY, "no memory for the weight \"%s\" of shape %s",
                                   self->name, tpk_shape_text(&self->shape).text);
}

tpk_status tpk_weight_initialize(weight *self) {
    if (self->version > 0)
        return tpk_weight_fetch(self);
    if (self->no_initializer)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s", self->no_initializer);
    TPK_TRY(tpk_weight_allocate(self));
    const uint64_t mode = enter_float_mode(); /* A seed gives the same weights however the caller rounds. */
    const tpk_status status = tpk_initialize(&self->initializer, self->values, &self->shape, self->key);
    restore_float_mode(mode);
    TPK_TRY(status);
    for (int64_t i = 0; i < self->ones; i++)
        self->values[self->first_one + i] = 1;
    self->version++;
    self->was_drawn = true;
    return TPK_OK;
}

tpk_status tpk_weight_copy(weight *self, device_copy **copy) {
    *copy = &self->copy;
    if (self->copy.is_newer)
        return TPK_OK;
    TPK_TRY(tpk_weight_initialize(self));
    if (self->copied_version != self->version)
        drop_copy(&self->copy);
    self->copied_version = self->version;
    return TPK_OK;
}

static const config *option_for(const weight_request *request, const char *ending) {
    char key[64];
    snprintf(key, sizeof key, "%s_%s", request->role ? request->role : request->name, ending);
    return tpk_config_get(request->options, key);
}

/* The options of a layer made in C were checked when it was, so what fails here came from a file. It stops
 * only the calls that need it. */
static tpk_status defer(tpk_layer *layer, tpk_status status, const config *option, const char **reason) {
    if (status == TPK_OK || *reason)
        return TPK_OK;
    *reason = tpk_arena_format(&layer->graph->memory, "%s", tpk_describe_option(option).text);
    return *reason ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status read_weight_options(tpk_layer *layer, const weight_request *request, weight *made) {
    static const config zeros = {.kind = CONFIG_STRING, .string = "zeros"};
    const config *start = option_for(request, "initializer"), *penalty = option_for(request, "regularizer");
    const config *bound = option_for(request, "constraint");
    const char *lacking = NULL;
    TPK_TRY(defer(layer, tpk_read_initializer(start ? start : &zeros, &made->initializer), start, &lacking));
    TPK_TRY(defer(layer, tpk_read_regularizer(penalty, &made->regularizer), penalty,
                  &layer->unmeasurable_option));
    TPK_TRY(defer(layer, tpk_read_constraint(bound, &made->constraint), bound, &layer->untrainable_option));
    if (tpk_check_constraint(&made->constraint, made->shape.rank) != TPK_OK)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: %s", bound->key, tpk_last_error());
    if (lacking) {
        made->no_initializer = tpk_arena_format(
            &layer->graph->memory, "layer \"%s\" has no weights loaded, and its %s is not supported",
            layer->name, lacking);
        return made->no_initializer ? TPK_OK : TPK_OUT_OF_MEMORY();
    }
    if (made->shape.rank < made->initializer.min_rank || made->shape.rank > made->initializer.max_rank)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the %s is for matrices, but its %s has the shape %s",
                        tpk_describe_option(start).text, made->name, tpk_shape_text(&made->shape).text);
    return TPK_OK;
}

tpk_status tpk_declare_weight(tpk_layer *layer, int index, weight_request request) {
    const shape_text shape = tpk_shape_text(&request.shape);
    if (index < layer->weight_count)
        return tpk_shape_equal(&layer->weights[index].shape, &request.shape)
                   ? TPK_OK
                   : TPK_FAIL(TPK_ERROR_SHAPE, "its %s has the shape %s, but this input needs %s",
                              request.name, tpk_shape_text(&layer->weights[index].shape).text, shape.text);
    if (tpk_shape_elements(&request.shape) < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "its %s would have the shape %s, %s", request.name, shape.text,
                        strstr(shape.text, "None")
                            ? "but a weight's size must be known: fix that of the input"
                            : "which is more than 2^40 elements");
    weight made = {.name = request.name,
                   .group = request.group,
                   .fixed = request.fixed,
                   .shape = request.shape,
                   .key = {layer->graph->seed, RANDOM_WEIGHTS, (uint32_t)layer->graph->weight_count++}};
    request.options = request.options ? request.options : layer->options;
    TPK_TRY(read_weight_options(layer, &request, &made));
    weight *all =
        tpk_arena_grow(&layer->graph->memory, layer->weights, (size_t)layer->weight_count, sizeof made);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    layer->weights = all;
    all[layer->weight_count++] = made;
    return TPK_OK;
}
