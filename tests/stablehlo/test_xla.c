/* XLA runs what we export, and agrees with us. Every module is written first, so that one Python runs them
 * all. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"
#include "exported.h"
#include "families.h"
#include "graph_cases.h"
#include "passes/passes.h"
#include "stablehlo/stablehlo.h"
#include "support/model_process.h"

enum { GRAPH_REPLICAS = 2, MAX_FAMILIES = 16, MAX_PREDICTIONS = 8 * BATCH_ROWS };

/* What the library itself makes of a family's batch. */
typedef struct {
    float predictions[MAX_PREDICTIONS];
    tpk_logs *logs;
} own_results;

static char *folder;
static arena memory;
static own_results by_family[MAX_FAMILIES];

static const char *case_folder(const char *name, int number) {
    return tpk_arena_format(&memory, "%s/%s_%d", folder, name, number);
}

static tpk_array trial_argument(const trial *t, const ir_value *parameter) {
    const int64_t copies = parameter->scope == SCOPE_REPLICA ? GRAPH_REPLICAS : 1;
    const int64_t count = size_on(parameter, GRAPH_REPLICAS);
    const bool is_integer = parameter->type.element == IR_I32;
    void *values = trial_memory(t, count, IR_ELEMENT_BYTES);
    if (is_integer)
        tpk_to_int32(values, data_of(t, parameter), TPK_FLOAT64, count);
    else
        tpk_to_float32(values, data_of(t, parameter), TPK_FLOAT64, count);
    tpk_array array = {values, is_integer ? TPK_INT32 : TPK_FLOAT32, {parameter->type.rank + 1, {copies}}};
    memcpy(array.shape.dims + 1, parameter->type.dims, (size_t)parameter->type.rank * sizeof(int64_t));
    return array;
}

static const ir_graph *per_core_of(const trial *t) {
    return tpk_shard(t->graph, CASE_ROWS / GRAPH_REPLICAS);
}

static void write_graph_case(const trial *t, const char *place) {
    const ir_graph *graph = per_core_of(t);
    const char *names[MAX_TRIAL_VALUES];
    tpk_array arrays[MAX_TRIAL_VALUES];
    char *text = NULL;
    assert_int_equal(mkdir(place, S_IRWXU), 0);
    assert_ok(tpk_write_stablehlo(graph, GRAPH_REPLICAS, &text));
    write_text(place, "module.mlir", text);
    tpk_release(text);
    for (int i = 0; i < graph->parameter_count; i++) {
        names[i] = tpk_arena_format(&memory, "arg%d", i);
        arrays[i] = trial_argument(t, graph->parameters[i]);
    }
    assert_ok(tpk_npz_save(join_path(place, "inputs.npz").text,
                           (tpk_names){names, (size_t)graph->parameter_count}, arrays, NULL));
}

static tpk_array random_rows(const family *own, const tpk_model *model) {
    tpk_shape shape = tpk_node_shape(tpk_model_inputs(model).items[0]);
    shape.dims[0] = own->rows;
    const int64_t count = tpk_shape_elements(&shape), width = count / own->rows;
    float *values = tpk_arena_allocate(&memory, (size_t)count, sizeof *values);
    uint64_t random = 1;
    for (int64_t i = 0; i < count; i++)
        values[i] = !own->words                 ? next_float(&random)
                    : i % width < i / width % 3 ? 0
                                                : (float)next_between(&random, 1, own->words - 1);
    return (tpk_array){values, TPK_FLOAT32, shape};
}

static void export_step(tpk_model *model, tpk_step step, const tpk_data *data, const char *place) {
    assert_ok(tpk_model_export_stablehlo(
        model, place, TPK_OPTS(export_stablehlo, .step = step, .batch_size = BATCH_ROWS, .data = data)));
}

/* A step comes first, so that no state is what it starts as. The export after the last has what it updated,
 * and lies too deep to be run. */
static void write_family(const family *own, own_results *ours) {
    static const float labels[BATCH_ROWS] = {0, 1, 2, 2, 1, 0, 0, 2, 1, 1, 0, 2, 0, 1, 2, 1};
    static const float weights[BATCH_ROWS] = {1, 2, 0.5F, 1, 0, 3, 1, 1, 2, 0.25F, 1, 1, 4, 1, 2, 1};
    tpk_model *model = own->build(own->precision);
    const tpk_array x = random_rows(own, model);
    const tpk_data *data = TPK_DATA(.x = &x, .y = &TPK_ARRAY(labels, TPK_FLOAT32, own->rows),
                                    .sample_weight = &TPK_ARRAY(weights, TPK_FLOAT32, own->rows));
    assert_ok(tpk_model_train_on_batch(model, data, NULL));
    export_step(model, TPK_STEP_PREDICT, data, case_folder(own->name, TPK_STEP_PREDICT));
    assert_ok(tpk_model_predict_on_batch(model, data, &(tpk_buffer){ours->predictions, MAX_PREDICTIONS}, 1));
    export_step(model, TPK_STEP_TRAIN, data, case_folder(own->name, TPK_STEP_TRAIN));
    assert_ok(tpk_model_train_on_batch(model, data, &ours->logs));
    export_step(model, TPK_STEP_TRAIN, data, join_path(case_folder(own->name, TPK_STEP_TRAIN), "after").text);
    tpk_model_free(model);
}

static void run_everything(void) {
    static bool has_run, has_succeeded;
    const char *python = getenv("TPUKERAS_JAX_PYTHON");
    if (!python || !*python)
        skip_without("TPUKERAS_JAX_PYTHON to name a Python that has jax");
    if (has_run) {
        assert_true(has_succeeded);
        return;
    }
    has_run = true;
    graph_case made;
    for (int i = 0; make_graph_case(i, &made); i++) {
        write_graph_case(&made.trial, case_folder("graph", i));
        trial_end(&made.trial);
    }
    for (int i = 0; family_at(i); i++)
        write_family(family_at(i), &by_family[i]);
    const child_result run = RUN_PROGRAM(NULL, python, SCRIPT, folder);
    if (run.status != 0)
        fail_test("the script ended with %d: %s", run.status, run.errors);
    has_succeeded = true;
}

TEST(each_op_and_its_gradient_give_what_the_interpreter_gives) {
    run_everything();
    graph_case made;
    for (int i = 0; make_graph_case(i, &made); i++) {
        const ir_graph *graph = per_core_of(&made.trial);
        const outcome got = blank_outcome(&made.trial, graph, GRAPH_REPLICAS);
        for (int output = 0; output < got.count; output++) {
            const replicated result = read_result(&memory, case_folder("graph", i), output);
            for (int64_t j = 0; j < got.sizes[output]; j++)
                got.values[output][j] = (double)result.values[j];
        }
        const outcome expected = interpret_on(&made.trial, graph, GRAPH_REPLICAS, IN_FLOAT32);
        if (made.tolerance == 0)
            assert_same_bits(made.name, got, expected);
        else
            assert_close(made.name, got, expected, made.tolerance);
        trial_end(&made.trial);
    }
}

static void check_close(const family *own, const char *what, double error, double tolerance) {
    if (!(error <= tolerance))
        fail_test("%s: %s is off by %g of its norm, not %g", own->name, what, error, tolerance);
}

TEST(each_family_predicts_the_same_on_eight_replicas) {
    run_everything();
    for (int i = 0; family_at(i); i++) {
        const family *own = family_at(i);
        const replicated got = read_result(&memory, case_folder(own->name, TPK_STEP_PREDICT), 0);
        assert_int_equal(got.copies, CORES);
        const int64_t count = got.count * CORES / BATCH_ROWS * own->rows;
        check_close(own, "the prediction", relative_error(got.values, by_family[i].predictions, count),
                    own->tolerance);
    }
}

static void check_update(const family *own, const char *place, const config *entry, replicated got) {
    const int64_t argument = tpk_config_get(entry, "updates")->integer;
    const replicated before = read_argument(&memory, place, argument);
    const replicated after = read_argument(&memory, join_path(place, "after").text, argument);
    const int64_t count = before.count * before.copies;
    for (int64_t i = count; i < got.count * got.copies; i++)
        assert_true(got.values[i] == got.values[i % count]); /* The replicas stay alike. */
    assert_true(relative_error(after.values, before.values, count) > 0);
    for (int64_t i = 0; i < count; i++) {
        got.values[i] -= before.values[i];
        after.values[i] -= before.values[i];
    }
    check_close(own, tpk_config_get_string(entry, "name"), relative_error(got.values, after.values, count),
                own->change_tolerance);
}

static void check_logged(const family *own, const tpk_logs *logs, const char *name, float got) {
    check_close(own, name, relative_error(&got, &(float){(float)tpk_logs_get(logs, name)}, 1),
                own->tolerance);
}

TEST(each_family_trains_the_same_on_eight_replicas) {
    enum { LOSS, ACCEPTED, HITS, ROWS, FIRST_UPDATE };
    run_everything();
    for (int i = 0; family_at(i); i++) {
        const family *own = family_at(i);
        const char *place = case_folder(own->name, TPK_STEP_TRAIN);
        const config *entry = tpk_config_get(read_signature(&memory, place), "results")->first;
        float scalars[FIRST_UPDATE] = {0};
        int index = 0;
        for (; entry; entry = entry->next, index++) {
            const replicated got = read_result(&memory, place, index);
            if (index < FIRST_UPDATE)
                scalars[index] = got.values[CORES - 1];
            else
                check_update(own, place, entry, got);
        }
        assert_true(index > FIRST_UPDATE && scalars[ACCEPTED] == 1);
        check_logged(own, by_family[i].logs, "loss", scalars[LOSS]);
        check_logged(own, by_family[i].logs, "accuracy", scalars[HITS] / scalars[ROWS]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_and_its_gradient_give_what_the_interpreter_gives),
        cmocka_unit_test(each_family_predicts_the_same_on_eight_replicas),
        cmocka_unit_test(each_family_trains_the_same_on_eight_replicas),
    };
    folder = make_folder();
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed)
        printf("The files are in %s\n", folder);
    else
        remove_folder(folder);
    for (int i = 0; i < MAX_FAMILIES; i++)
        tpk_logs_free(by_family[i].logs);
    tpk_arena_clear(&memory);
    return failed;
}
