/* Exporting a step: its StableHLO module, its signature and its arguments. */
#include <string.h>
#include <unistd.h>

#include "base/floats.h"
#include "base/memory.h"
#include "files/folders.h"
#include "files/output_stream.h"
#include "ir/rewrite.h"
#include "model/batching.h"
#include "model/option_checks.h"
#include "model/shapes.h"
#include "model/signature.h"
#include "model/trace.h"
#include "runtime/program.h"
#include "stablehlo/stablehlo.h"
#include "tpukeras/npz.h"
#include "tpukeras/stablehlo.h"

typedef struct {
    exported_step step;
    ir_module *module; /* Owns all but the program's text. */
    const parameter_source *sources;
    const checked_data *data; /* NULL if there is none. */
    const char *folder;
    char *program;
    const char *signature;
} export_run;

/* The outputs of a step, as they are put in the order of its results. */
typedef struct {
    ir_output *outputs;
    result_label *labels;
    int count;
} result_list;

static void add_result(result_list *list, ir_output output, const char *role, const char *name) {
    list->labels[list->count] = (result_label){role, name};
    list->outputs[list->count++] = output;
}

/* A term's outputs are its sums and, unless its value is a formula of those, their divisor. */
static void add_metrics(const compilation *compiled, const ir_graph *graph, int tally_count,
                        result_list *list) {
    int64_t total = 0;
    const char *name = NULL;
    for (int i = 0; i < tally_count; i++) {
        bool starts_term = false;
        for (const term *own = compiled->terms; own < compiled->terms + compiled->term_count; own++)
            starts_term |= own->first_total == total;
        name = starts_term ? NULL : name;
        for (int j = 0; j < compiled->statistic_count; j++)
            if (compiled->statistics[j].term && compiled->statistics[j].term->first_total == total)
                name = compiled->statistics[j].name;
        if (name)
            add_result(list, graph->outputs[i], starts_term ? "metric_sum" : "metric_count", name);
        total += element_count(&graph->outputs[i].value->type);
    }
}

static void order_results(exported_step *self, ir_graph *graph, int tally_count) {
    const tpk_model *model = self->model;
    result_list list = {tpk_ir_allocate(graph->module, graph->output_count, sizeof(ir_output)),
                        tpk_ir_allocate(graph->module, graph->output_count, sizeof(result_label)), 0};
    if (!list.outputs || !list.labels)
        return;
    for (int i = 0; self->kind == TPK_STEP_PREDICT && i < model->output_count; i++)
        add_result(&list, graph->outputs[i], "prediction", model->outputs[i]->layer->name);
    if (self->kind != TPK_STEP_PREDICT)
        add_result(&list, graph->outputs[tally_count], "loss", "loss");
    if (self->kind == TPK_STEP_TRAIN)
        add_result(&list, graph->outputs[tally_count + 1 + OUTPUT_IS_FINITE], "accepted", "accepted");
    add_metrics(model->compiled, graph, tally_count, &list);
    for (int i = 0; i < graph->output_count; i++)
        if (graph->outputs[i].updates != UPDATES_NOTHING)
            add_result(&list, graph->outputs[i], NULL, NULL);
    graph->outputs = list.outputs;
    graph->output_count = list.count;
    self->labels = list.labels;
    self->per_core = graph;
}

static tpk_status write_texts(export_run *run, const model_shapes *shapes) {
    exported_step *self = &run->step;
    const int64_t replicas = self->model->compiled->host.replicas;
    TPK_TRY(tpk_ir_module_new(&run->module));
    const traced_step traced =
        tpk_trace_step(self->model, self->kind, EXPORTED_STEP, shapes, self->batch_size, run->module);
    run->sources = traced.tracer.sources;
    const ir_graph *per_core = NULL;
    TPK_TRY(tpk_make_per_core(traced.tracer.graph, self->batch_size / replicas, &per_core));
    order_results(self, tpk_ir_rewrite(per_core, NULL, NULL), traced.tally_count);
    TPK_TRY(run->module->status);
    TPK_TRY(tpk_write_stablehlo(self->per_core, replicas, &run->program));
    return tpk_write_signature(self, &run->module->memory, &run->signature);
}

/* With a first axis for the replicas, which is 1 if they all have the same. */
static tpk_status find_argument(const export_run *run, int index, tpk_array *array) {
    const exported_step *self = &run->step;
    const ir_value *parameter = self->per_core->parameters[index];
    const ir_type *type = &parameter->type;
    if (type->rank == TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                        "\"%s\" has %d axes, which leaves inputs.npz none for the replicas",
                        parameter->op->attributes.name, type->rank);
    const int64_t copies = parameter->scope == SCOPE_REPLICA ? self->model->compiled->host.replicas : 1;
    *array = (tpk_array){NULL, type->element == IR_I32 ? TPK_INT32 : TPK_FLOAT32, {type->rank + 1, {copies}}};
    memcpy(array->shape.dims + 1, type->dims, (size_t)type->rank * sizeof *type->dims);
    const parameter_source *source = &run->sources[index];
    const binding at = {
        .model = self->model,
        .data = run->data,
        .rows = tpk_share_rows(tpk_pod_ranks(NULL),
                               (row_selection){.count = min64(run->data->rows, self->batch_size)},
                               self->batch_size),
        .type = type,
        .staging = source->staged ? tpk_ir_allocate(run->module, copies, byte_count(type)) : NULL,
        .is_first = true,
        .subject = source->subject,
        .index = source->index};
    TPK_TRY(run->module->status);
    return source->bind(&at, &array->data);
}

static tpk_status write_inputs(const export_run *run, const char *path) {
    compilation *compiled = run->step.model->compiled;
    const int count = run->step.per_core->parameter_count;
    const char **names = tpk_ir_allocate(run->module, count, sizeof *names);
    tpk_array *arrays = tpk_ir_allocate(run->module, count, sizeof *arrays);
    if (!names || !arrays)
        return run->module->status;
    if (run->step.kind == TPK_STEP_TRAIN)
        TPK_TRY(tpk_update_scalars(&compiled->optimizer, compiled->iterations, compiled->host.replicas,
                                   compiled->update_scalars));
    for (int i = 0; i < count; i++) {
        names[i] = tpk_arena_format(&run->module->memory, "arg%d", i);
        TPK_TRY(names[i] ? find_argument(run, i, &arrays[i]) : TPK_OUT_OF_MEMORY());
    }
    return tpk_npz_save(path, (tpk_names){names, (size_t)count}, arrays, NULL);
}

static tpk_status start_text(const char *path, const char *text, output_stream **output) {
    TPK_TRY(tpk_output_open(path, false, output));
    return tpk_output_write(*output, text, strlen(text));
}

/* The texts wait for the arguments, which are the likeliest to fail. */
static tpk_status write_files(const export_run *run) {
    arena *memory = &run->module->memory;
    char *program_path = tpk_arena_format(memory, "%s/module.mlir", run->folder);
    const char *signature_path = tpk_arena_format(memory, "%s/signature.json", run->folder);
    const char *inputs_path = tpk_arena_format(memory, "%s/inputs.npz", run->folder);
    if (!program_path || !signature_path || !inputs_path)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_make_parents(program_path));
    output_stream *module = NULL, *signature = NULL;
    tpk_status status = start_text(program_path, run->program, &module);
    if (status == TPK_OK)
        status = start_text(signature_path, run->signature, &signature);
    if (status == TPK_OK && run->data)
        status = write_inputs(run, inputs_path);
    status = tpk_output_finish(signature, tpk_output_finish(module, status));
    if (status == TPK_OK && !run->data && access(inputs_path, F_OK) == 0)
        tpk_warn(false, "%s is from an earlier export, and may not fit this one", inputs_path);
    return status;
}

static tpk_status export_step(export_run *run, const model_shapes *shapes) {
    /* The caller's mode would otherwise round the program's constants and the learning rate. */
    const uint64_t mode = enter_float_mode();
    tpk_status status = write_texts(run, shapes);
    if (status == TPK_OK)
        status = write_files(run);
    restore_float_mode(mode);
    tpk_release(run->program);
    tpk_ir_module_free(run->module);
    return status;
}

tpk_status tpk_model_export_stablehlo(tpk_model *model, const char *folder,
                                      const tpk_export_stablehlo_options *options) {
    tpk_export_stablehlo_options given;
    checked_data data = {.rows = 0};
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_export_stablehlo_options"));
    if (!folder || !*folder)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_model_export_stablehlo needs a folder");
    TPK_TRY(tpk_check_step(given.step));
    TPK_TRY(tpk_require_compiled(model, given.step));
    TPK_TRY(given.data ? tpk_check_data(model, given.step, given.data, false, &data)
                       : tpk_find_open_shapes(model, given.open_size, &data.shapes));
    if (given.data && data.rows == 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "x has no rows");
    export_run run = {
        {.model = model, .kind = given.step}, .data = given.data ? &data : NULL, .folder = folder};
    TPK_TRY(tpk_resolve_batch_size(model, given.batch_size, false, &run.step.batch_size));
    return export_step(&run, data.shapes);
}
