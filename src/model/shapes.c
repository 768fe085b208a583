/* The shapes on which a model runs. */
#include "model/shapes.h"

#include "base/memory.h"
#include "model/step.h"

bool tpk_shape_fits(const tpk_shape *array, const tpk_shape *node) {
    bool fits = array->rank == node->rank;
    for (int i = 1; fits && i < node->rank; i++)
        fits = node->dims[i] == TPK_ANY ? array->dims[i] > 0 : array->dims[i] == node->dims[i];
    return fits;
}

static bool has_inputs(const tpk_model *model, const model_shapes *shapes, const tpk_array *x) {
    for (int i = 0; i < model->input_count; i++)
        if (!tpk_shape_fits(&x[i].shape, &shapes->inputs[i]))
            return false;
    return true;
}

/* The layers work out the sizes as they trace a row. */
static tpk_status trace_outputs(const tpk_model *model, const model_shapes *shapes) {
    ir_module *module = NULL;
    TPK_TRY(tpk_ir_module_new(&module));
    tracer traced = tpk_tracer_begin(model, TPK_STEP_PREDICT, 1, module);
    tpk_trace_layers(&traced, shapes->inputs);
    for (int i = 0; traced.outputs && i < model->output_count; i++)
        for (int axis = 1; axis < traced.outputs[i]->type.rank; axis++)
            shapes->outputs[i].dims[axis] = traced.outputs[i]->type.dims[axis];
    const tpk_status status = module->status;
    tpk_ir_module_free(module);
    return status == TPK_ERROR_SHAPE
               ? TPK_FAIL(status, "the shapes of x do not suit the model: %s", tpk_last_error())
               : status;
}

tpk_status tpk_find_shapes(tpk_model *model, const tpk_array *x, const model_shapes **found) {
    for (*found = model->shapes; *found; *found = (*found)->next)
        if (has_inputs(model, *found, x))
            return TPK_OK;
    const size_t count = (size_t)model->input_count + (size_t)model->output_count;
    model_shapes *made = tpk_allocate(1, sizeof *made + count * sizeof(tpk_shape));
    if (!made)
        return TPK_OUT_OF_MEMORY();
    tpk_shape *all = (tpk_shape *)(made + 1);
    *made = (model_shapes){all, all + model->input_count, model->shapes};
    for (int i = 0; i < model->input_count + model->output_count; i++) {
        all[i] = i < model->input_count ? x[i].shape : model->outputs[i - model->input_count]->shape;
        all[i].dims[0] = TPK_ANY;
    }
    const tpk_status status = trace_outputs(model, made);
    if (status == TPK_OK)
        *found = model->shapes = made;
    else
        tpk_release(made);
    return status;
}

static bool is_in_use(const compilation *compiled, const model_shapes *shapes) {
    for (const compiled_step *next = compiled ? compiled->steps : NULL; next; next = next->next)
        if (next->shapes == shapes)
            return true;
    return compiled && compiled->fit.shapes == shapes;
}

void tpk_forget_shapes(tpk_model *model) {
    int spared = TPK_MAX_PROGRAMS;
    for (model_shapes **link = &model->shapes; *link && !model->fitting;) {
        model_shapes *old = *link;
        if (spared-- > 0 || is_in_use(model->compiled, old)) {
            link = &old->next;
        } else {
            *link = old->next;
            tpk_release(old);
        }
    }
}

void tpk_free_shapes(model_shapes *first) {
    while (first) {
        model_shapes *next = first->next;
        tpk_release(first);
        first = next;
    }
}

tpk_status tpk_find_open_shapes(tpk_model *model, int64_t open_size, const model_shapes **shapes) {
    tpk_array *x = tpk_allocate((size_t)model->input_count, sizeof *x);
    tpk_status status = x ? TPK_OK : TPK_OUT_OF_MEMORY();
    for (int i = 0; x && i < model->input_count; i++) {
        x[i].shape = model->inputs[i]->shape;
        for (int axis = 1; axis < x[i].shape.rank; axis++)
            if (x[i].shape.dims[axis] == TPK_ANY) {
                x[i].shape.dims[axis] = open_size;
                status = tpk_check_size(open_size, "the inputs leave a size open, and open_size");
            }
    }
    if (status == TPK_OK)
        status = tpk_find_shapes(model, x, shapes);
    tpk_release(x);
    return status;
}
