/* Moving a step's arguments and results between the host and a plugin's devices. */
#include "model/device_step.h"

#include "base/memory.h"

tpk_status tpk_bind_for_devices(const parameter_source *source, const binding *at, device_copy **copy,
                                const void **address) {
    *copy = NULL;
    if (source->find_copy)
        TPK_TRY(source->find_copy(at, copy));
    if (*copy && (*copy)->array && tpk_pjrt_array_client((*copy)->array) == at->model->compiled->devices)
        return TPK_OK;
    TPK_TRY(source->bind(at, address)); /* This fetches what another strategy's devices may have made. */
    if (*copy)
        drop_copy(*copy);
    return TPK_OK;
}

static tpk_status send_arguments(pjrt_client *devices, const compiled_step *self, pjrt_array **arguments) {
    const ir_graph *graph = self->program.per_core;
    for (int i = 0; i < graph->parameter_count; i++) {
        pjrt_array **array = self->copies[i] ? &self->copies[i]->array : &arguments[i];
        if (!*array)
            TPK_TRY(tpk_pjrt_upload(devices, graph->parameters[i], self->arguments[i], array));
        arguments[i] = *array;
    }
    return TPK_OK;
}

/* The updates are all kept before anything can fail. */
static tpk_status take_results(const compiled_step *self, pjrt_array **results) {
    const ir_graph *graph = self->program.per_core;
    for (int i = 0; i < graph->output_count; i++) {
        const int updates = graph->outputs[i].updates;
        if (updates != UPDATES_NOTHING && self->copies[updates]) {
            drop_copy(self->copies[updates]);
            *self->copies[updates] = (device_copy){results[i], true};
            results[i] = NULL;
        }
    }
    for (int i = 0; i < graph->output_count; i++)
        if (results[i])
            TPK_TRY(tpk_pjrt_download(results[i], self->results[i]));
    return TPK_OK;
}

/* After a failed run, which may have taken the memory of what it was to update. */
static tpk_status drop_lost_copies(const compiled_step *self, tpk_status status) {
    bool has_lost = false;
    for (int i = 0; i < self->program.per_core->parameter_count; i++)
        if (self->copies[i] && !tpk_pjrt_array_client(self->copies[i]->array)) {
            has_lost |= self->copies[i]->is_newer;
            drop_copy(self->copies[i]);
        }
    return has_lost
               ? TPK_FAIL(status,
                          "%s; the devices' weights and optimizer state are lost, and each is again as the "
                          "host last saw it",
                          tpk_last_error())
               : status;
}

static tpk_status run(pjrt_client *devices, const compiled_step *self, pjrt_array **arguments,
                      pjrt_array **results) {
    TPK_TRY(send_arguments(devices, self, arguments));
    const tpk_status status = tpk_pjrt_run(self->device_program, arguments, results);
    return status == TPK_OK ? take_results(self, results) : drop_lost_copies(self, status);
}

tpk_status tpk_run_on_devices(const tpk_model *model, compiled_step *self) {
    const ir_graph *graph = self->program.per_core;
    if (!self->device_program)
        TPK_TRY(tpk_pjrt_compile(model->compiled->devices, graph, &self->device_program));
    const int count = graph->parameter_count + graph->output_count;
    pjrt_array **arrays = tpk_allocate((size_t)count, sizeof(pjrt_array *));
    if (!arrays)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = run(model->compiled->devices, self, arrays, arrays + graph->parameter_count);
    for (int i = 0; i < count; i++)
        if (i >= graph->parameter_count || !self->copies[i])
            tpk_pjrt_array_free(arrays[i]);
    tpk_release(arrays);
    return status;
}

tpk_status tpk_fetch_weights(const tpk_model *model) {
    for (int i = 0; i < model->weight_count; i++)
        TPK_TRY(tpk_weight_fetch(model->weights[i].weight));
    return TPK_OK;
}

tpk_status tpk_leave_devices(const tpk_model *model) {
    TPK_TRY(tpk_fetch_weights(model));
    for (int i = 0; i < model->weight_count; i++) {
        float *slot = NULL;
        drop_copy(&model->weights[i].weight->copy);
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            if (model->compiled->slot_copies[i][kind].array)
                TPK_TRY(tpk_find_slot(model, i, kind, &slot));
    }
    return TPK_OK;
}
