/* The steps that were measured on a TPU v2-8. */
#include "tpu/paradnn.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/shapes.h"
#include "tpukeras/tpukeras.h"

enum { CORES = 8 };

static bool read_row(char *line, measured_step *row) {
    int64_t *const sizes[] = {&row->layers, &row->nodes, &row->input, &row->output, &row->batch};
    for (size_t i = 0; i < TPK_COUNT(sizes); i++) {
        *sizes[i] = strtoll(line, &line, 10);
        if (*sizes[i] <= 0 || *line++ != ',')
            return false;
    }
    row->ms = strtod(line, NULL);
    return row->ms > 0 || strncmp(line, "OOM", 3) == 0;
}

size_t read_measured_steps(const char *path, measured_step steps[MAX_MEASURED_STEPS]) {
    FILE *file = fopen(path, "re");
    char line[256];
    size_t count = 0;
    if (!file)
        return 0;
    bool is_sound =
        fgets(line, sizeof line, file) && strstr(line, "layers,nodes,input,output,global_batch,step_ms");
    while (is_sound && fgets(line, sizeof line, file))
        is_sound = count < MAX_MEASURED_STEPS && read_row(line, &steps[count++]);
    fclose(file);
    return is_sound ? count : 0;
}

tpk_status make_measured_model(const measured_step *row, tpk_model **model) {
    tpk_graph *graph = tpk_graph_new(NULL);
    tpk_node *input = tpk_input(graph, TPK_OPTS(input, .shape = TPK_SHAPE(row->input))), *x = input;
    for (int64_t i = 0; i < row->layers; i++)
        x = tpk_dense(graph, x, TPK_OPTS(dense, .units = row->nodes, .activation = "relu"));
    x = tpk_dense(graph, x, TPK_OPTS(dense, .units = row->output, .activation = "softmax"));
    const tpk_status status =
        tpk_model_new(graph, TPK_OPTS(model, .inputs = TPK_NODES(input), .outputs = TPK_NODES(x)), model);
    tpk_graph_free(graph);
    TPK_TRY(status);
    return tpk_model_compile(*model, TPK_OPTS(compile, .loss = "categorical_crossentropy",
                                              .optimizer = TPK_OPTS(optimizer, .momentum = TPK_SET(0.9)),
                                              .precision = TPK_PRECISION_MIXED_BF16));
}

static tpk_status plan_batches(tpk_model *model, const measured_step *steps, size_t count, tpu_plan *plans) {
    const model_shapes *shapes = NULL;
    const ir_graph *program = NULL;
    TPK_TRY(tpk_find_open_shapes(model, 0, &shapes));
    tpu_question question = tpk_question_of(model, TPK_STEP_TRAIN, shapes, 0);
    tpk_status status = tpk_trace_for_tpu(&question, &program);
    for (size_t i = 0; status == TPK_OK && i < count; i++) {
        question.rows = steps[i].batch / CORES;
        status = tpk_plan_for_tpu(program, target_of(&question), &plans[i]);
    }
    free_program(program);
    return status;
}

static bool same_network(const measured_step *a, const measured_step *b) {
    return a->layers == b->layers && a->nodes == b->nodes && a->input == b->input && a->output == b->output;
}

tpk_status plan_measured_steps(const measured_step *steps, size_t count, tpu_plan *plans) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_network(&steps[first], &steps[end]))
            end++;
        tpk_model *model = NULL;
        tpk_status status = make_measured_model(&steps[first], &model);
        if (status == TPK_OK)
            status = plan_batches(model, steps + first, end - first, plans + first);
        tpk_model_free(model);
        TPK_TRY(status);
    }
    return TPK_OK;
}

double modelled_ms(const tpu_plan *plan, const double *constants) {
    return 1e3 * tpk_time_step(plan, &(tpu_slice){constants, CORES, 1}).step;
}

/* About the absolute error of the logarithm, so that a few wild measurements pull little. */
double misfit_of(const measured_step *steps, const tpu_plan *plans, size_t count, const double *constants,
                 int64_t held_out) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        if (steps[i].ms > 0 && steps[i].layers != held_out)
            sum += hypot(log(modelled_ms(&plans[i], constants) / steps[i].ms), 0.02);
    return sum;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

error_summary summarize_errors(double *errors, size_t count) {
    qsort(errors, count, sizeof *errors, ascending);
    size_t near = 0;
    while (near < count && errors[near] <= 0.2)
        near++;
    return (error_summary){errors[count / 2], errors[count * 9 / 10], (double)near / (double)count};
}
