/* Converts the LSTM weights of Keras 1 and of CuDNNLSTM to the layout of later versions. */
#include "base/array.h"
#include "formats/weight_layout.h"

enum { KERNEL, RECURRENT_KERNEL, BIAS, WEIGHTS, GATES = 4 };

/* Whether `stored` is floats in the shape of `weight`, but with `width` as the last dimension. */
static bool fits(const stored_weight *stored, const weight_spec *weight, int64_t width) {
    tpk_shape shape = weight->shape;
    shape.dims[shape.rank - 1] = width;
    return stored->values && tpk_shape_equal(&stored->shape, &shape);
}

static bool is_keras_1(const weight_spec *weights, const stored_weight *stored, size_t count, int64_t units) {
    bool all = count >= KERAS_1_LSTM_TENSORS;
    for (int i = 0; all && i < KERAS_1_LSTM_TENSORS; i++)
        all = fits(&stored[i], &weights[i % WEIGHTS], units);
    return all;
}

static bool is_cudnn(const weight_spec *weights, const stored_weight *stored, size_t count, int64_t units) {
    bool all = count >= CUDNN_LSTM_TENSORS;
    for (int i = 0; all && i < WEIGHTS; i++)
        all = fits(&stored[i], &weights[i], (i == BIAS ? 2 : 1) * GATES * units);
    return all;
}

/* Keras 1 has W, U and b for each gate, in the order input, cell, forget, output. */
static void join_gates(float *out, const stored_weight *stored, int weight, int64_t rows, int64_t units) {
    static const int source_gate[GATES] = {0, 2, 1, 3};
    for (int64_t row = 0; row < rows; row++)
        for (int gate = 0; gate < GATES; gate++)
            memcpy(out + (row * GATES + gate) * units,
                   stored[source_gate[gate] * WEIGHTS + weight].values + row * units,
                   (size_t)units * sizeof *out);
}

/* Each gate's (rows, units) block holds the elements of a (units, rows) matrix, in row order. */
static void transpose_gates(float *out, const float *in, int64_t rows, int64_t units) {
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < GATES * units; column++) {
            const int64_t gate = column / units, at = column % units * rows + row;
            out[row * GATES * units + column] = in[(at / units * GATES + gate) * units + at % units];
        }
}

/* cuDNN adds one bias to the input's product and another to the state's. */
static void fold_biases(float *out, const float *in, int64_t width) {
    for (int64_t i = 0; i < width; i++)
        out[i] = in[i] + in[width + i];
}

tpk_status tpk_convert_lstm(arena *memory, const layer_spec *layer, const stored_weight *stored, size_t count,
                            size_t *used) {
    *used = 0;
    if (!text_is(layer->class_name, "LSTM") || layer->weight_count != WEIGHTS)
        return TPK_OK;
    const int64_t units = layer->weights[RECURRENT_KERNEL].shape.dims[0];
    const bool keras_1 = is_keras_1(layer->weights, stored, count, units);
    if (!keras_1 && !is_cudnn(layer->weights, stored, count, units))
        return TPK_OK;
    for (int i = 0; i < WEIGHTS; i++) {
        const int64_t rows = i == BIAS ? 1 : layer->weights[i].shape.dims[0];
        float *values = tpk_arena_allocate(memory, (size_t)(rows * GATES * units), sizeof *values);
        if (!values)
            return TPK_OUT_OF_MEMORY();
        if (keras_1)
            join_gates(values, stored, i, rows, units);
        else if (i == BIAS)
            fold_biases(values, stored[i].values, GATES * units);
        else
            transpose_gates(values, stored[i].values, rows, units);
        layer->weights[i].values = values;
    }
    *used = keras_1 ? KERAS_1_LSTM_TENSORS : CUDNN_LSTM_TENSORS;
    return TPK_OK;
}
