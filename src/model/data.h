/* Checking a call's data against the model, before anything runs. */
#ifndef TPK_MODEL_DATA_H
#define TPK_MODEL_DATA_H

#include "model/model.h"
#include "runtime/infeed.h"
#include "tpukeras/fit.h"

typedef struct {
    const tpk_array *x, *y; /* y is NULL for predict. */
    const tpk_array *sample_weight;
    size_t sample_weight_count; /* 0, 1 for all the outputs, or one for each. */
    tpk_numbers class_weight;
    int64_t rows;
    const model_shapes *shapes;
    int64_t first_row; /* In a pod, a dataset's arrays have only a rank's share, which starts at this row. */
} checked_data;

/* NULL if the output has none. */
static inline const tpk_array *sample_weight_of(const checked_data *data, int output) {
    if (data->sample_weight_count <= 1)
        return data->sample_weight_count ? data->sample_weight : NULL;
    const tpk_array *own = &data->sample_weight[output];
    return own->data || own->shape.rank > 0 ? own : NULL;
}

/* What an input takes. */
typedef struct {
    const char *name, *reader; /* The second is of the layer that limits its values. */
    const tpk_shape *shape;
    value_range values; /* Unless these must be whole, any will do. */
} input_rule;

input_rule tpk_input_rule(const tpk_model *model, int index);

/* The parts of the checks below that need no model. Each input's shape comes before its values. */
tpk_status tpk_check_input_count(const tpk_data *given, int inputs);
tpk_status tpk_check_input_shape(const input_rule *rule, const tpk_array *array, int64_t rows);
tpk_status tpk_check_input_values(const input_rule *rule, const tpk_array *array, thread_pool *pool);
tpk_status tpk_check_buffer_count(const tpk_buffer *buffers, size_t count, int outputs);
tpk_status tpk_check_buffer(const tpk_buffer *room, const char *output, tpk_shape shape);

/* Also requires the model to be compiled for this kind of step. Only predict may have no rows. */
tpk_status tpk_check_data(tpk_model *model, tpk_step kind, const tpk_data *data, bool verbose,
                          checked_data *checked);

/* The same for a compiled model and a tpk_data of this version, and without warnings. */
tpk_status tpk_check_arrays(tpk_model *model, tpk_step kind, const tpk_data *given, checked_data *checked);

/* Warns of targets that a loss does not expect, and says whether there were any. */
bool tpk_warn_of_targets(const tpk_model *model, const checked_data *data, bool verbose);

/* Without shapes in the data, checks only their number. */
tpk_status tpk_check_outputs(const tpk_model *model, const checked_data *data, const tpk_buffer *outputs,
                             size_t count);

/* Warns if the rows from `split` on have very different targets from those before, as sorted data has. */
void tpk_warn_of_uneven_split(const tpk_model *model, const checked_data *data, int64_t split, bool verbose);

#endif
