/* A TPU's plan in the user's terms: in sum, by layer, by buffer and over time. */
#include <stdlib.h>
#include <string.h>

#include "model/profile.h"
#include "model/trace.h"
#include "tpukeras/structure.h"

/* Which row of the profile an op's origin stands for. */
typedef struct {
    uintptr_t origin;
    size_t row;
} origin_row;

typedef struct {
    tpk_profile *profile;
    origin_row *origins; /* One for each of its layers. */
} layer_table;

static tpk_status add_row(layer_table *table, const char *origin, const char *name, const char *class_name) {
    tpk_profile *profile = table->profile;
    const size_t row = profile->layer_count++;
    profile->layers = tpk_arena_grow(&profile->memory, profile->layers, row, sizeof *profile->layers);
    table->origins = tpk_arena_grow(&profile->memory, table->origins, row, sizeof *table->origins);
    class_name = tpk_arena_format(&profile->memory, "%s", class_name);
    if (!profile->layers || !table->origins || !name || !class_name)
        return TPK_OUT_OF_MEMORY();
    profile->layers[row] = (tpk_modelled_layer){.name = name, .class_name = class_name};
    table->origins[row] = (origin_row){(uintptr_t)origin, row};
    return TPK_OK;
}

static tpk_status add_layers(layer_table *table, const tpk_model *model, const char *outer) {
    for (int i = 0; i < model->layer_count; i++) {
        const tpk_layer *layer = model->layers[i];
        const char *name =
            tpk_arena_format(&table->profile->memory, "%s%s%s", outer, *outer ? "/" : "", layer->name);
        TPK_TRY(add_row(table, layer->name, name, tpk_layer_class_name(layer)));
        if (layer->nested)
            TPK_TRY(add_layers(table, layer->nested, name));
    }
    return TPK_OK;
}

static int by_origin(const void *a, const void *b) {
    const origin_row *first = a, *second = b;
    return (first->origin > second->origin) - (first->origin < second->origin);
}

/* The last row takes what belongs to no other. */
static tpk_modelled_layer *row_of(const layer_table *table, const char *origin) {
    const size_t count = table->profile->layer_count;
    const origin_row *found =
        bsearch(&(origin_row){(uintptr_t)origin, 0}, table->origins, count, sizeof *found, by_origin);
    return &table->profile->layers[found ? found->row : count - 1];
}

static void charge_kernels(const layer_table *table, const tpu_plan *plan, tpu_slice slice) {
    tpk_profile *profile = table->profile;
    double unused[SPENDINGS] = {0};
    for (const tpu_kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++) {
        tpk_modelled_layer *layer = row_of(table, kernel->origin);
        const double ms = 1e3 * tpk_time_kernel(plan, kernel, &slice, unused);
        layer->ms += ms;
        layer->flops += kernel->repeats * kernel->work.flops;
        layer->padded_flops += kernel->repeats * kernel->work.padded_flops;
        layer->traffic_bytes += kernel->repeats * kernel->hbm_bytes;
        profile->moments[kernel->moment].ms += ms;
    }
    for (int i = 0; i < plan->moment_count; i++) {
        profile->moments[i].ms += i > 0 ? profile->moments[i - 1].ms : 0;
        profile->moments[i].hbm_bytes = plan->live_bytes[i];
    }
}

static tpk_status list_buffer(const layer_table *table, const tpu_buffer *held, int64_t rows) {
    tpk_profile *profile = table->profile;
    const ir_op *op = held->value->op;
    const ir_type type = with_rows(held->value->type, rows);
    char dims[TPK_MAX_RANK * 22] = "";
    for (int i = 0; i < type.rank; i++)
        snprintf(dims + strlen(dims), sizeof dims - strlen(dims), "%s%lld", i ? "," : "",
                 (long long)type.dims[i]);
    const char *element = type.element == IR_I32    ? "s32"
                          : type.element == IR_BOOL ? "pred"
                          : held->width == 2        ? "bf16"
                                                    : "f32";
    tpk_modelled_buffer *listed = &profile->buffers[profile->buffer_count++];
    *listed = (tpk_modelled_buffer){
        op->def == &tpk_op_parameter
            ? tpk_arena_format(&profile->memory, "%s", op->attributes.name)
            : tpk_arena_format(&profile->memory, "%s (%s)", row_of(table, op->origin)->name, op->def->name),
        tpk_arena_format(&profile->memory, "%s[%s]", element, dims), held->padded_bytes, held->bytes};
    return listed->name && listed->shape ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status charge_buffers(const layer_table *table, const tpu_plan *plan) {
    const tpu_buffer *largest[LISTED_BUFFERS + 1] = {NULL};
    for (const tpu_buffer *held = plan->buffers; held < plan->buffers + plan->buffer_count; held++) {
        if (!lives_at_peak(plan, held))
            continue;
        tpk_modelled_layer *layer = row_of(table, held->value->op->origin);
        layer->hbm_bytes += held->padded_bytes;
        layer->hbm_unpadded_bytes += held->bytes;
        int place = LISTED_BUFFERS;
        for (; place > 0 && (!largest[place - 1] || largest[place - 1]->padded_bytes < held->padded_bytes);
             place--)
            largest[place] = largest[place - 1];
        largest[place] = held;
    }
    for (int i = 0; i < LISTED_BUFFERS && largest[i]; i++)
        TPK_TRY(list_buffer(table, largest[i], plan->target.rows));
    return TPK_OK;
}

/* Also drops the layers that cost nothing. */
static void add_up_layers(tpk_profile *profile) {
    size_t kept = 0;
    for (size_t i = 0; i < profile->layer_count; i++) {
        const tpk_modelled_layer *layer = &profile->layers[i];
        profile->summary.flops += layer->flops;
        profile->summary.padded_flops += layer->padded_flops;
        profile->summary.hbm_unpadded_bytes += layer->hbm_unpadded_bytes;
        if (layer->ms > 0 || layer->hbm_bytes > 0)
            profile->layers[kept++] = *layer;
    }
    profile->layer_count = kept;
}

static const char *evidence_for(tpu_topology tpu, arena *memory) {
    return tpk_arena_format(
        memory,
        "The model is fitted to the training of dense networks, on what is inferred to be a v2-8 in "
        "mixed_bf16. Convolutions are checked on one network, and other layers on next to nothing. %s%s",
        !tpu.generation->is_measured
            ? "No measurement stands behind this generation: its figures are the published "
              "ones, some of them second-hand or inferred."
        : tpu.cores != 8 ? "No measurement stands behind this number of cores."
                         : "Some of v2's hardware figures are second-hand.",
        tpu.cores > pod_cores(tpu.generation) ? " No pod of this generation has so many cores." : "");
}

static tpk_status summarize(const tpu_question *question, const ir_graph *program, const tpu_plan *plan,
                            tpk_profile *profile) {
    static const char *const bounds[SPENDINGS] = {
        [SPENT_MXU] = "compute",        [SPENT_VECTOR] = "vector",    [SPENT_HBM] = "memory",
        [SPENT_LINKS] = "interconnect", [SPENT_LAUNCHING] = "launch", [SPENT_INPUT] = "input",
        [SPENT_DISPATCH] = "dispatch"};
    const tpu_topology tpu = question->tpu;
    const tpu_slice slice = slice_of(question);
    const step_time time = tpk_time_step(plan, &slice);
    const tpu_answer answer = tpk_answer_from_plan(question, plan);
    int64_t most_rows = 0;
    TPK_TRY(tpk_most_rows(program, plan->target, INT32_MAX / tpu.cores, &most_rows));
    profile->summary = (tpk_modelled_summary){
        .tpu = tpk_arena_format(&profile->memory, "%s-%lld", tpu.generation->name, (long long)tpu.cores),
        .cores = tpu.cores,
        .batch_size = question->rows * tpu.cores,
        .steps_per_execution = question->steps_per_execution,
        .step = question->kind,
        .precision = question->precision,
        .fits = answer.fits,
        .hbm_bytes = answer.hbm_bytes,
        .hbm_capacity_bytes = (double)(int64_t)usable_hbm_bytes(tpu.generation),
        .largest_batch_size = most_rows * tpu.cores,
        .step_ms = answer.step_ms,
        .examples_per_second = answer.examples_per_second,
        .mxu_percent = answer.mxu_percent,
        .bound = bounds[time.bound],
        .compute_ms = 1e3 * time.spent[SPENT_MXU],
        .vector_ms = 1e3 * time.spent[SPENT_VECTOR],
        .memory_ms = 1e3 * time.spent[SPENT_HBM],
        .interconnect_ms = 1e3 * time.spent[SPENT_LINKS],
        .launch_ms = 1e3 * time.spent[SPENT_LAUNCHING],
        .input_ms = 1e3 * time.spent[SPENT_INPUT],
        .dispatch_ms = 1e3 * time.spent[SPENT_DISPATCH],
        .peak_flops_per_second = peak_flops(tpu.generation),
        .peak_hbm_bytes_per_second = peak_hbm_rate(tpu.generation),
        .evidence = evidence_for(tpu, &profile->memory)};
    return profile->summary.tpu && profile->summary.evidence ? TPK_OK : TPK_OUT_OF_MEMORY();
}

tpk_status tpk_describe_plan(const tpu_question *question, const ir_graph *program, const tpu_plan *plan,
                             tpk_profile *profile) {
    layer_table table = {profile, NULL};
    TPK_TRY(summarize(question, program, plan, profile));
    TPK_TRY(add_layers(&table, question->model, ""));
    TPK_TRY(add_row(&table, tpk_goals_origin, tpk_goals_origin, ""));
    TPK_TRY(add_row(&table, NULL, "(inputs and the rest)", ""));
    qsort(table.origins, profile->layer_count, sizeof *table.origins, by_origin);
    profile->moment_count = (size_t)plan->moment_count;
    profile->moments = tpk_arena_allocate(&profile->memory, profile->moment_count, sizeof *profile->moments);
    if (!profile->moments)
        return TPK_OUT_OF_MEMORY();
    charge_kernels(&table, plan, slice_of(question));
    TPK_TRY(charge_buffers(&table, plan));
    add_up_layers(profile);
    return TPK_OK;
}
