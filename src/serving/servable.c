/* Making a servable, describing it, and freeing it. */
#include "serving/servable.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/floats.h"
#include "base/memory.h"
#include "model/compile.h"
#include "model/option_checks.h"
#include "text/vectorizer.h"
#include "tpukeras/weights.h"

enum { DEFAULT_MAX_ROWS = 32, MAX_CASES = 256 };

/* Replaces a string with the servable's own copy. */
static tpk_status keep_text(tpk_servable *self, const char **text) {
    *text = tpk_arena_format(&self->memory, "%s", *text);
    return *text ? TPK_OK : TPK_OUT_OF_MEMORY();
}

static tpk_status describe_ports(tpk_servable *self, const tpk_model *model) {
    const int inputs = model->input_count, count = inputs + model->output_count;
    self->ports = tpk_arena_allocate(&self->memory, (size_t)count, sizeof *self->ports);
    self->rules = tpk_arena_allocate(&self->memory, (size_t)inputs, sizeof *self->rules);
    if (!self->ports || !self->rules)
        return TPK_OUT_OF_MEMORY();
    for (int i = 0; i < count; i++) {
        const tpk_node *node = i < inputs ? model->inputs[i] : model->outputs[i - inputs];
        self->ports[i] =
            (tpk_servable_port){node->layer->name, i < inputs ? node->dtype : TPK_FLOAT32, node->shape};
        self->ports[i].shape.dims[0] = TPK_ANY;
        TPK_TRY(keep_text(self, &self->ports[i].name));
    }
    for (int i = 0; i < inputs; i++) {
        self->rules[i] = tpk_input_rule(model, i);
        self->rules[i].name = self->ports[i].name;
        self->rules[i].shape = &self->ports[i].shape;
        TPK_TRY(keep_text(self, &self->rules[i].reader));
    }
    return TPK_OK;
}

static tpk_status copy_text_parts(tpk_servable *self, const tpk_model *model) {
    const tpk_names classes = tpk_model_class_names(model);
    const char **names = tpk_arena_allocate(&self->memory, classes.count, sizeof *names);
    if (!names)
        return TPK_OUT_OF_MEMORY();
    for (size_t i = 0; i < classes.count; i++) {
        names[i] = classes.items[i];
        TPK_TRY(keep_text(self, &names[i]));
    }
    self->class_names = (tpk_names){names, classes.count};
    return model->vectorizer ? tpk_vectorizer_copy(model->vectorizer, &self->vectorizer) : TPK_OK;
}

static tpk_status count_cases(const tpk_servable *self, tpk_numbers sizes, int *cases) {
    size_t open = 0;
    for (int i = 0; i < self->input_count; i++)
        for (int axis = 1; axis < self->ports[i].shape.rank; axis++)
            open += self->ports[i].shape.dims[axis] == TPK_ANY;
    if (open == 0 && sizes.count > 0)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "open_sizes is given, but the inputs leave no size open beside the batch; "
                        "to serve other sizes, build the model with TPK_ANY there and load these weights");
    if (open > 0 && (sizes.count == 0 || sizes.count % open != 0))
        return TPK_FAIL(
            TPK_ERROR_ARGUMENT,
            "the inputs leave %zu size%s open beside the batch, so open_sizes must list that many "
            "for each case to be served; it has %zu",
            open, open == 1 ? "" : "s", sizes.count);
    TPK_TRY(tpk_check_list(sizes.items, sizes.count, MAX_CASES * open, "open_sizes"));
    for (size_t i = 0; i < sizes.count; i++)
        if (!(sizes.items[i] >= 1 && sizes.items[i] <= INT32_MAX) || sizes.items[i] != trunc(sizes.items[i]))
            return TPK_FAIL(TPK_ERROR_ARGUMENT, "open_sizes has %g, which is not a whole number from 1 to %d",
                            sizes.items[i], INT32_MAX);
    *cases = open == 0 ? 1 : (int)(sizes.count / open);
    return TPK_OK;
}

/* Takes the case's open sizes from `*sizes`, and moves that past them. `x` has room for the inputs. */
static tpk_status shape_case(tpk_servable *self, tpk_model *model, const double **sizes, tpk_array *x,
                             model_shapes *own) {
    const size_t inputs = (size_t)self->input_count, outputs = (size_t)self->output_count;
    for (size_t i = 0; i < inputs; i++) {
        x[i].shape = self->ports[i].shape;
        for (int axis = 1; axis < x[i].shape.rank; axis++)
            if (x[i].shape.dims[axis] == TPK_ANY)
                x[i].shape.dims[axis] = (int64_t)(*(*sizes)++);
    }
    const model_shapes *found = NULL;
    TPK_TRY(tpk_find_shapes(model, x, &found));
    tpk_shape *all = tpk_arena_allocate(&self->memory, inputs + outputs, sizeof *all);
    if (!all)
        return TPK_OUT_OF_MEMORY();
    own->inputs = memcpy(all, found->inputs, inputs * sizeof *all);
    own->outputs = memcpy(all + inputs, found->outputs, outputs * sizeof *all);
    return TPK_OK;
}

static tpk_status list_cases(tpk_servable *self, tpk_model *model, tpk_numbers sizes) {
    int count = 0;
    TPK_TRY(count_cases(self, sizes, &count));
    tpk_array *x = tpk_arena_allocate(&self->memory, (size_t)self->input_count, sizeof *x);
    self->cases = tpk_arena_allocate(&self->memory, (size_t)count, sizeof *self->cases);
    if (!x || !self->cases)
        return TPK_OUT_OF_MEMORY();
    for (; self->case_count < count; self->case_count++)
        TPK_TRY(shape_case(self, model, &sizes.items, x, &self->cases[self->case_count].shapes));
    return TPK_OK;
}

static tpk_status fill_in(tpk_servable *self, tpk_model *model, const tpk_servable_options *given) {
    self->input_count = model->input_count;
    self->output_count = model->output_count;
    self->weight_count = model->weight_count;
    self->max_rows = given->max_batch_size ? given->max_batch_size : DEFAULT_MAX_ROWS;
    TPK_TRY(tpk_check_size(self->max_rows, "max_batch_size"));
    TPK_TRY(describe_ports(self, model));
    TPK_TRY(list_cases(self, model, given->open_sizes));
    TPK_TRY(copy_text_parts(self, model));
    TPK_TRY(tpk_require_compiled(model, TPK_STEP_PREDICT));
    if (!tpk_model_has_weights(model))
        tpk_warn(true, "the model \"%s\" is served with weights that were neither loaded nor trained",
                 model->name);
    return tpk_build_programs(self, model);
}

tpk_status tpk_servable_new(tpk_model *model, const tpk_servable_options *options, tpk_servable **servable) {
    tpk_servable_options given;
    TPK_TRY(check_model(model, __func__));
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_servable_options"));
    if (!servable)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_servable_new needs a place for the servable");
    tpk_servable *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->holders = 1;
    /* The caller's mode would otherwise round the programs' constants. */
    const uint64_t mode = enter_float_mode();
    const tpk_status status = fill_in(made, model, &given);
    restore_float_mode(mode);
    tpk_forget_shapes(model);
    if (status == TPK_OK)
        *servable = made;
    else
        tpk_servable_free(made);
    return status;
}

void tpk_servable_free(tpk_servable *servable) {
    if (!servable || atomic_fetch_sub(&servable->holders, 1) > 1)
        return;
    for (int i = 0; i < servable->case_count; i++)
        for (int j = 0; servable->cases[i].programs && j < servable->program_count; j++)
            tpk_ir_module_free(servable->cases[i].programs[j].module);
    for (int i = 0; servable->weights && i < servable->weight_count; i++)
        tpk_release(servable->weights[i]);
    tpk_release(servable->kept);
    tpk_vectorizer_free(servable->vectorizer);
    tpk_arena_clear(&servable->memory);
    tpk_release(servable);
}

const tpk_servable_port *tpk_servable_input(const tpk_servable *servable, size_t index) {
    return servable && index < (size_t)servable->input_count ? &servable->ports[index] : NULL;
}

const tpk_servable_port *tpk_servable_output(const tpk_servable *servable, size_t index) {
    return servable && index < (size_t)servable->output_count
               ? &servable->ports[(size_t)servable->input_count + index]
               : NULL;
}

const tpk_vectorizer *tpk_servable_vectorizer(const tpk_servable *servable) {
    return servable ? servable->vectorizer : NULL;
}

tpk_names tpk_servable_class_names(const tpk_servable *servable) {
    return servable ? servable->class_names : (tpk_names){NULL, 0};
}

size_t tpk_servable_state_size(const tpk_servable *servable) {
    return servable ? (size_t)servable->state_size : 0;
}
