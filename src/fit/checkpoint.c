/* A checkpoint's bytes: the magic, the version, the run's identity, its position, the model, the optimizer,
 * the logs, the dataset's position, the callbacks, and the CRC-32C of all that. Every version is to start and
 * end so, which tells a damaged checkpoint from a later one. */
#include "fit/checkpoint.h"

#include "base/crc.h"
#include "fit/callback_list.h"

static const char MAGIC[] = "TPKSTATE";
enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION = 1 };

static void transfer_position(state_stream *state, fit_position *at) {
    TRANSFER(state, at->epoch);
    TRANSFER(state, at->step);
    TRANSFER(state, at->total_steps);
    tpk_transfer_flag(state, &at->epoch_is_over);
    tpk_transfer_flag(state, &at->stopped);
    tpk_transfer_expect(state, at->epoch >= 0 && at->epoch <= INT32_MAX && at->step >= 0 &&
                                   at->step <= at->total_steps && at->total_steps <= INT64_MAX / 2);
}

/* NULL stands for the initial values, and is stored as that. */
static tpk_status transfer_optional(state_stream *state, float **values, int64_t count) {
    bool is_there = *values != NULL;
    tpk_transfer_flag(state, &is_there);
    TPK_TRY(state->status);
    if (!is_there) {
        tpk_release(*values);
        *values = NULL;
        return TPK_OK;
    }
    if (!*values)
        *values = tpk_allocate_aligned((size_t)count, sizeof(float));
    if (!*values)
        return TPK_OUT_OF_MEMORY();
    tpk_transfer_bytes(state, *values, (size_t)count * sizeof(float));
    return state->status;
}

static tpk_status transfer_layers(state_stream *state, const tpk_model *model) {
    for (int i = 0; i < model->layer_count; i++) {
        tpk_layer *layer = model->layers[i];
        tpk_transfer_flag(state, &layer->frozen);
        for (int j = 0; j < layer->state_count; j++)
            TPK_TRY(transfer_optional(state, &layer->states[j].values, layer->states[j].count));
        TPK_TRY(layer->nested ? transfer_layers(state, layer->nested) : TPK_OK);
    }
    return state->status;
}

static tpk_status transfer_weight(state_stream *state, const tpk_model *model, int index) {
    compilation *compiled = model->compiled;
    weight *own = model->weights[index].weight;
    const int64_t count = tpk_shape_elements(&own->shape);
    TPK_TRY(tpk_weight_initialize(own));
    tpk_transfer_bytes(state, own->values, (size_t)count * sizeof(float));
    own->version += state->reads;
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        float *fetched = NULL;
        if (compiled->slot_copies[index][kind].array)
            TPK_TRY(tpk_find_slot(model, index, kind, &fetched));
        if (compiled->optimizer.slots[kind].name)
            TPK_TRY(transfer_optional(state, &compiled->slots[index][kind], count));
    }
    return state->status;
}

static tpk_status transfer_model(state_stream *state, tpk_model *model) {
    compilation *compiled = model->compiled;
    TPK_TRY(transfer_layers(state, model));
    /* Freezing a layer drops its pending gradient, which must not be left until after the slots. */
    TPK_TRY(tpk_require_compiled(model, TPK_STEP_TEST));
    for (int i = 0; i < model->weight_count; i++)
        TPK_TRY(transfer_weight(state, model, i));
    uint32_t random_steps = model->graph->random_steps;
    TRANSFER(state, random_steps);
    model->graph->random_steps = random_steps;
    TRANSFER(state, model->shuffles);
    TRANSFER(state, model->first_shuffle);
    TRANSFER(state, compiled->iterations);
    TRANSFER(state, compiled->optimizer.options.learning_rate.value);
    tpk_transfer_bytes(state, compiled->totals, (size_t)compiled->total_count * sizeof *compiled->totals);
    return state->status;
}

static void transfer_logs(state_stream *state, tpk_logs *logs) {
    for (size_t i = 0; i < logs->count; i++) {
        tpk_transfer_flag(state, &logs->entries[i].known);
        TRANSFER(state, logs->entries[i].value);
    }
}

static tpk_status transfer_history(state_stream *state, fit_run *run) {
    int64_t epochs = tpk_history_epoch_count(run->history);
    TRANSFER(state, epochs);
    for (int64_t i = 0; i < epochs && state->status == TPK_OK; i++) {
        TPK_TRY(state->reads ? tpk_history_add(run->history, run->logs) : TPK_OK);
        transfer_logs(state, tpk_history_at(run->history, i));
    }
    transfer_logs(state, run->logs);
    return state->status;
}

/* The run's position is enough to find the next batch. The iterator's spares reading the earlier rounds
 * again. */
static tpk_status transfer_feed(state_stream *state, dataset_feed *feed) {
    const void *position = NULL;
    size_t size = 0;
    if (!state->reads && feed->iterator && !feed->batch)
        TPK_TRY(tpk_iterator_position(feed->iterator, &position, &size));
    tpk_transfer_block(state, &position, &size);
    if (state->reads && size > 0) {
        feed->position = position;
        feed->position_size = size;
    }
    return state->status;
}

static tpk_status transfer_run(state_stream *state, fit_run *run) {
    TPK_TRY(transfer_model(state, run->model));
    TPK_TRY(transfer_history(state, run));
    TPK_TRY(transfer_feed(state, &run->training.feed));
    return tpk_callbacks_transfer(run->given.callbacks, run->model, state);
}

static tpk_status write_all(state_stream *state, fit_run *run, const run_identity *identity) {
    uint32_t version = VERSION;
    TPK_TRY(append_bytes(&state->written, MAGIC, MAGIC_BYTES));
    TRANSFER(state, version);
    for (int i = 0; i < IDENTITY_PARTS; i++)
        tpk_transfer_block(state, &(const void *){identity->parts[i].bytes},
                           &(size_t){identity->parts[i].size});
    transfer_position(state, &run->at);
    TPK_TRY(transfer_run(state, run));
    uint32_t checksum = tpk_crc32c(0, state->written.bytes, state->written.size);
    TRANSFER(state, checksum);
    return state->status;
}

tpk_status tpk_checkpoint_encode(fit_run *run, const run_identity *identity, byte_buffer *bytes) {
    state_stream state = {0};
    const tpk_status status = write_all(&state, run, identity);
    if (status == TPK_OK)
        *bytes = state.written;
    else
        tpk_release(state.written.bytes);
    return status;
}

tpk_status tpk_checkpoint_verify(const void *bytes, size_t size) {
    uint32_t checksum = 0;
    if (size < MAGIC_BYTES + 2 * sizeof checksum)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it is %s", size == 0 ? "empty" : "cut short");
    if (memcmp(bytes, MAGIC, MAGIC_BYTES) != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "it does not start as a checkpoint does");
    memcpy(&checksum, (const char *)bytes + size - sizeof checksum, sizeof checksum);
    return checksum == tpk_crc32c(0, bytes, size - sizeof checksum)
               ? TPK_OK
               : TPK_FAIL(TPK_ERROR_FORMAT, "it does not match its checksum");
}

tpk_status tpk_checkpoint_open(const void *bytes, size_t size, checkpoint_view *view) {
    uint32_t version = 0;
    *view = (checkpoint_view){
        .rest = stream_of((const char *)bytes + MAGIC_BYTES, size - MAGIC_BYTES - sizeof(uint32_t))};
    TRANSFER(&view->rest, version);
    if (version != VERSION)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "it is of version %u; this library reads version %d", version,
                        VERSION);
    for (int i = 0; i < IDENTITY_PARTS; i++)
        tpk_transfer_block(&view->rest, &view->facts[i], &view->fact_sizes[i]);
    transfer_position(&view->rest, &view->at);
    return view->rest.status;
}

static tpk_status compare_part(const checkpoint_view *view, const run_identity *identity, int part) {
    return tpk_compare_facts(&identity->parts[part], view->facts[part], view->fact_sizes[part]);
}

tpk_status tpk_checkpoint_match(const checkpoint_view *view, const fit_run *run,
                                const run_identity *identity) {
    const bool both_have_data =
        identity->parts[IDENTITY_DATA].size > 0 && view->fact_sizes[IDENTITY_DATA] > 0;
    if (compare_part(view, identity, IDENTITY_RUN) != TPK_OK ||
        (compare_part(view, identity, IDENTITY_WEIGHT_SOURCES) != TPK_OK &&
         compare_part(view, identity, IDENTITY_WEIGHTS) != TPK_OK) ||
        (both_have_data && compare_part(view, identity, IDENTITY_DATA) != TPK_OK))
        return TPK_FAIL(TPK_ERROR_STATE,
                        "it is of another run: %s. To start a new run, give another folder or empty this one",
                        tpk_last_error());
    if (view->at.total_steps > 0 && view->at.epoch >= run->given.epochs)
        return TPK_FAIL(TPK_ERROR_STATE, "it has reached epoch %lld, but epochs is %lld",
                        (long long)view->at.epoch + 1, (long long)run->given.epochs);
    if (run->given.steps_per_epoch > 0 && view->at.step > run->given.steps_per_epoch)
        return TPK_FAIL(TPK_ERROR_STATE, "it has reached step %lld, but an epoch now has %lld",
                        (long long)view->at.step, (long long)run->given.steps_per_epoch);
    if (compare_part(view, identity, IDENTITY_ARITHMETIC) != TPK_OK)
        tpk_warn(run->given.verbose > 0, "the run resumes, but not to the bits of an unbroken one: %s",
                 tpk_last_error());
    return TPK_OK;
}

tpk_status tpk_checkpoint_restore(const checkpoint_view *view, fit_run *run) {
    state_stream state = view->rest;
    TPK_TRY(transfer_run(&state, run));
    tpk_transfer_expect(&state, state.left == 0);
    TPK_TRY(state.status);
    return tpk_callbacks_replay(run->given.callbacks, run->model, run->history, run->given.initial_epoch);
}
