/* Converts the recurrent weights of Keras 1 and of cuDNN's layers to the layout of later versions. */
#include "base/array.h"
#include "formats/weight_layout.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS, LSTM_GATES = 4 };

/* Whether `stored` is floats in the shape of `weight`, but with `width` as the last dimension. */
static bool fits(const stored_weight *stored, const weight_spec *weight, int64_t width) {
    tpk_shape shape = weight->shape;
    shape.dims[shape.rank - 1] = width;
    return stored->values && tpk_shape_equal(&stored->shape, &shape);
}

static bool is_keras_1(const weight_spec *weights, const stored_weight *stored, size_t count, int64_t gates,
                       int64_t units) {
    bool all = count >= (size_t)gates * CELL_WEIGHTS;
    for (int i = 0; all && i < gates * CELL_WEIGHTS; i++)
        all = fits(&stored[i], &weights[i % CELL_WEIGHTS], units);
    return all;
}

/* A GRU has both of cuDNN's biases, so only one that resets after its product can take them. */
static bool is_cudnn(const weight_spec *weights, const stored_weight *stored, size_t count, int64_t gates,
                     int64_t units) {
    return count >= CELL_WEIGHTS && fits(&stored[KERNEL], &weights[KERNEL], gates * units) &&
           fits(&stored[RECURRENT_KERNEL], &weights[RECURRENT_KERNEL], gates * units) &&
           stored[BIAS].values && tpk_shape_equal(&stored[BIAS].shape, &TPK_SHAPE(2 * gates * units)) &&
           (gates == LSTM_GATES || weights[BIAS].shape.rank == 2);
}

/* Keras 1 has W, U and b for each gate; an LSTM's are in the order input, cell, forget, output. */
static void join_gates(float *out, const stored_weight *stored, int weight, int64_t rows, int64_t gates,
                       int64_t units) {
    static const int lstm_source[LSTM_GATES] = {0, 2, 1, 3};
    for (int64_t row = 0; row < rows; row++)
        for (int gate = 0; gate < gates; gate++)
            memcpy(out + (row * gates + gate) * units,
                   stored[(gates == LSTM_GATES ? lstm_source[gate] : gate) * CELL_WEIGHTS + weight].values +
                       row * units,
                   (size_t)units * sizeof *out);
}

/* Each gate's (rows, units) block holds the elements of a (units, rows) matrix, in row order. */
static void transpose_gates(float *out, const float *in, int64_t rows, int64_t gates, int64_t units) {
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < gates * units; column++) {
            const int64_t gate = column / units, at = column % units * rows + row;
            out[row * gates * units + column] = in[(at / units * gates + gate) * units + at % units];
        }
}

/* cuDNN adds one bias to the input's product and another to the state's. An LSTM needs only their sum. */
static void take_biases(float *out, const float *in, int64_t count, bool summed) {
    for (int64_t i = 0; i < count; i++)
        out[i] = summed ? in[i] + in[count + i] : in[i];
}

static bool is_named(const weight_spec *weight, const char *name) {
    const char *slash = strrchr(weight->name, '/');
    return text_is(slash ? slash + 1 : weight->name, name);
}

int64_t tpk_cell_gates(const layer_spec *layer, const weight_spec *weight) {
    const weight_spec *next = weight + 1;
    return next < layer->weights + layer->weight_count && is_named(next, "recurrent_kernel") &&
                   next->shape.rank == 2
               ? next->shape.dims[1] / next->shape.dims[0]
               : 0;
}

tpk_status tpk_convert_cell(arena *memory, placed_weight first, const stored_weight *stored, size_t count,
                            size_t *used) {
    weight_spec *weights = first.weight;
    const int64_t gates = tpk_cell_gates(first.layer, weights);
    *used = 0;
    if (gates < 2 || gates > LSTM_GATES ||
        weights + BIAS >= first.layer->weights + first.layer->weight_count ||
        !is_named(&weights[BIAS], "bias"))
        return TPK_OK;
    const int64_t units = weights[RECURRENT_KERNEL].shape.dims[0];
    const bool keras_1 = is_keras_1(weights, stored, count, gates, units);
    if (!keras_1 && !is_cudnn(weights, stored, count, gates, units))
        return TPK_OK;
    for (int i = 0; i < CELL_WEIGHTS; i++) {
        const int64_t elements = tpk_shape_elements(&weights[i].shape), rows = elements / (gates * units);
        float *values = tpk_arena_allocate(memory, (size_t)elements, sizeof *values);
        if (!values)
            return TPK_OUT_OF_MEMORY();
        if (keras_1)
            join_gates(values, stored, i, rows, gates, units);
        else if (i == BIAS)
            take_biases(values, stored[i].values, elements, gates == LSTM_GATES);
        else
            transpose_gates(values, stored[i].values, rows, gates, units);
        weights[i].values = values;
    }
    *used = (keras_1 ? (size_t)gates : 1) * CELL_WEIGHTS;
    return TPK_OK;
}
