/* Calls on a servable, and the workspace that they run in. */
#include <string.h>

#include "base/memory.h"
#include "model/option_checks.h"
#include "serving/servable.h"

struct tpk_serving_workspace {
    workspace *runner;
    /* One block: the present servable's staging memory, then the addresses of its arguments and results. */
    char *staging;
    size_t capacity;
    const void **arguments;
    void **results;
};

tpk_status tpk_serving_workspace_new(const tpk_serving_workspace_options *options,
                                     tpk_serving_workspace **space) {
    tpk_serving_workspace_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_serving_workspace_options"));
    if (!space)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_serving_workspace_new needs a place for the workspace");
    TPK_TRY(tpk_check_threads(given.threads));
    tpk_serving_workspace *made = tpk_allocate(1, sizeof *made);
    const tpk_status status =
        made ? tpk_workspace_new(given.threads ? given.threads : 1, &made->runner) : TPK_OUT_OF_MEMORY();
    if (status == TPK_OK)
        *space = made;
    else
        tpk_release(made);
    return status;
}

void tpk_serving_workspace_free(tpk_serving_workspace *space) {
    if (!space)
        return;
    tpk_workspace_free(space->runner);
    tpk_release(space->staging);
    tpk_release(space);
}

static tpk_status check_handles(const tpk_servable *servable, const tpk_serving_workspace *space,
                                const char *caller) {
    return servable && space ? TPK_OK
                             : TPK_FAIL(TPK_ERROR_ARGUMENT, "%s was given a NULL %s", caller,
                                        servable ? "workspace" : "servable");
}

tpk_status tpk_serving_workspace_reserve(tpk_serving_workspace *space, const tpk_servable *servable) {
    TPK_TRY(check_handles(servable, space, __func__));
    const size_t arguments = (size_t)servable->argument_count * sizeof(void *);
    const size_t bytes =
        servable->staging_bytes + arguments + (size_t)servable->result_count * sizeof(void *);
    if (space->capacity < bytes) {
        char *larger = tpk_allocate_aligned(bytes, 1);
        if (!larger)
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for batches of %zu MiB; lower max_batch_size",
                            bytes >> 20);
        tpk_release(space->staging);
        space->staging = larger;
        space->capacity = bytes;
    }
    space->arguments = (const void **)(space->staging + servable->staging_bytes);
    space->results = (void **)(space->staging + servable->staging_bytes + arguments);
    return tpk_workspace_reserve(space->runner, servable->sizes);
}

/* A call whose inputs have the shapes of one of the servable's cases. */
typedef struct {
    const tpk_servable *servable;
    const served_case *chosen;
    const tpk_array *x;
    int64_t rows;
    float *states;
    const tpk_buffer *outputs;
} request;

static int fitting_inputs(const request *call, const served_case *candidate) {
    int count = 0;
    while (count < call->servable->input_count &&
           tpk_shape_fits(&call->x[count].shape, &candidate->shapes.inputs[count]))
        count++;
    return count;
}

static tpk_status choose_case(request *call) {
    const tpk_servable *servable = call->servable;
    int most = 0;
    for (int i = 0; i < servable->case_count; i++) {
        call->chosen = &servable->cases[i];
        most = (int)max64(most, fitting_inputs(call, call->chosen));
        if (most == servable->input_count)
            return TPK_OK;
    }
    return TPK_FAIL(
        TPK_ERROR_SHAPE,
        "x for \"%s\" has the shape %s, which%s is not among the servable's open_sizes; pad it to "
        "one that is",
        servable->ports[most].name, tpk_shape_text(&call->x[most].shape).text,
        most > 0 ? ", with the inputs before it," : "");
}

static tpk_status read_request(const tpk_servable *servable, const tpk_data *data, request *call) {
    tpk_data given;
    TPK_TRY(tpk_read_options(&given, sizeof given, data, "tpk_data"));
    if (given.dataset)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "a servable takes arrays, and not a dataset");
    TPK_TRY(tpk_check_input_count(&given, servable->input_count));
    *call = (request){servable, .x = given.x, .rows = given.x[0].shape.dims[0]};
    for (int i = 0; i < servable->input_count; i++)
        TPK_TRY(tpk_check_input_shape(&servable->rules[i], &call->x[i], call->rows));
    return choose_case(call);
}

static tpk_shape shape_of_output(const request *call, size_t index) {
    tpk_shape shape = call->chosen->shapes.outputs[index];
    shape.dims[0] = call->rows;
    return shape;
}

tpk_status tpk_servable_output_shape(const tpk_servable *servable, const tpk_data *data, size_t index,
                                     tpk_shape *shape) {
    request call;
    if (!shape || !tpk_servable_output(servable, index))
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_servable_output_shape needs a servable, the index of one of "
                                            "its outputs, and a place for the shape");
    TPK_TRY(read_request(servable, data, &call));
    *shape = shape_of_output(&call, index);
    return TPK_OK;
}

static void copy_rows(float *to, int64_t to_stride, const float *from, int64_t from_stride, int64_t rows,
                      int64_t width) {
    for (int64_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, (size_t)width * sizeof(float));
}

static float *callers_states(const request *call, const served_value *state, row_selection rows) {
    return call->states + rows.first * call->servable->state_size + state->first;
}

static const void *bind_parameter(const request *call, tpk_serving_workspace *space,
                                  const served_value *value, row_selection rows, int64_t padded) {
    float *staging = (float *)(space->staging + value->staging);
    if (value->role == ROLE_INPUT)
        return tpk_feed_rows(tpk_workspace_pool(space->runner), &call->x[value->first], rows, padded,
                             value->element, staging);
    if (value->role == ROLE_STATE)
        copy_rows(staging, value->width, callers_states(call, value, rows), call->servable->state_size,
                  rows.count, value->width);
    for (int64_t row = 0; value->role == ROLE_REAL_ROWS && row < rows.count; row++)
        staging[row] = 1;
    memset(staging + rows.count * value->width, 0,
           (size_t)((padded - rows.count) * value->width) * sizeof(float));
    return staging;
}

/* A part without padding is written straight to the caller's buffers. */
static void run_part(const request *call, tpk_serving_workspace *space, row_selection rows) {
    const tpk_servable *servable = call->servable;
    const served_program *chosen = call->chosen->programs;
    while (chosen->rows < rows.count)
        chosen++;
    const ir_graph *graph = chosen->schedule->graph;
    const int weights = servable->weight_count, outputs = servable->output_count;
    const bool direct = chosen->rows == rows.count;
    for (int i = 0; i < graph->parameter_count; i++)
        space->arguments[i] =
            i < weights ? servable->weights[i]
                        : bind_parameter(call, space, &chosen->parameters[i - weights], rows, chosen->rows);
    for (int i = 0; i < outputs; i++)
        space->results[i] = direct ? (void *)(call->outputs[i].data + rows.first * chosen->outputs[i].width)
                                   : space->staging + chosen->outputs[i].staging;
    for (int i = outputs; i < graph->output_count; i++)
        space->results[i] = space->staging + chosen->parameters[graph->outputs[i].updates - weights].staging;

    tpk_workspace_run_on_kept(space->runner, chosen->schedule, space->arguments, space->results,
                              servable->kept);

    for (int i = 0; !direct && i < outputs; i++)
        memcpy(call->outputs[i].data + rows.first * chosen->outputs[i].width, space->results[i],
               (size_t)(rows.count * chosen->outputs[i].width) * sizeof(float));
    for (int i = outputs; i < graph->output_count; i++) {
        const served_value *state = &chosen->parameters[graph->outputs[i].updates - weights];
        copy_rows(callers_states(call, state, rows), servable->state_size, space->results[i], state->width,
                  rows.count, state->width);
    }
}

/* Nothing is written until nothing can fail. */
static tpk_status answer(request *call, tpk_serving_workspace *space, const tpk_buffer *outputs,
                         size_t count) {
    const tpk_servable *servable = call->servable;
    for (int i = 0; i < servable->input_count; i++)
        TPK_TRY(tpk_check_input_values(&servable->rules[i], &call->x[i], tpk_workspace_pool(space->runner)));
    TPK_TRY(tpk_check_buffer_count(outputs, count, servable->output_count));
    for (size_t i = 0; i < count; i++)
        TPK_TRY(
            tpk_check_buffer(&outputs[i], tpk_servable_output(servable, i)->name, shape_of_output(call, i)));
    TPK_TRY(tpk_serving_workspace_reserve(space, servable));
    call->outputs = outputs;
    for (int64_t first = 0; first < call->rows; first += servable->max_rows)
        run_part(call, space, (row_selection){NULL, first, min64(servable->max_rows, call->rows - first)});
    return TPK_OK;
}

tpk_status tpk_servable_predict(const tpk_servable *servable, tpk_serving_workspace *space,
                                const tpk_data *data, const tpk_buffer *outputs, size_t output_count) {
    request call;
    TPK_TRY(check_handles(servable, space, __func__));
    if (servable->state_size > 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the model has stateful layers, so call tpk_servable_stream");
    TPK_TRY(read_request(servable, data, &call));
    return answer(&call, space, outputs, output_count);
}

tpk_status tpk_servable_stream(const tpk_servable *servable, tpk_serving_workspace *space,
                               const tpk_data *data, const tpk_buffer *states, const tpk_buffer *outputs,
                               size_t output_count) {
    request call;
    TPK_TRY(check_handles(servable, space, __func__));
    if (servable->state_size == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the model has no stateful layer, so call tpk_servable_predict");
    TPK_TRY(read_request(servable, data, &call));
    const size_t capacity = states && states->data ? states->capacity : 0;
    const size_t size = (size_t)servable->state_size;
    /* More is refused too: states laid out for another servable would mix the streams. */
    if (!states || capacity / size != (size_t)call.rows || capacity % size != 0)
        return TPK_FAIL(TPK_ERROR_SHAPE,
                        "the states have the shape (%lld, %lld), but their buffer holds %zu floats",
                        (long long)call.rows, (long long)servable->state_size, capacity);
    call.states = states->data;
    return answer(&call, space, outputs, output_count);
}
