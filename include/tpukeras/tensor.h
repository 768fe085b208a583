/* Tensor ops, from which a user writes a layer (below) or a loss. Their gradients come for free.
 *
 * A tensor is symbolic: an op adds to the program that is being traced, and computes nothing. It holds
 * float32 values, and lasts until the function that was given it returns. A comparison gives 1 or 0.
 *
 * A tensor made from a layer's inputs is a batch. Its first dimension reads as TPK_ANY and stays first: no op
 * reduces, slices or moves it. Weights and constants have no batch. A negative axis counts from the end.
 *
 * An op that fails returns NULL, as does any op that is given NULL. The first error is kept, and is reported
 * with the layer's or loss's name by the call that traced it, so the ops need no checks. */
#ifndef TPUKERAS_TENSOR_H
#define TPUKERAS_TENSOR_H

#include "tpukeras/graph.h"

typedef struct tpk_tensor tpk_tensor;

/* Of rank 0 for NULL. */
TPK_API tpk_shape tpk_tensor_shape(const tpk_tensor *x);

/* Makes `message` the trace's error, and returns NULL. `any` here and below is any tensor of the trace. */
TPK_API tpk_tensor *tpk_tensor_fail(const tpk_tensor *any, const char *message);

/* Constants: one of rank 0, a copy of an array of up to 1,024 values, and the vector 0 to count - 1. */
TPK_API tpk_tensor *tpk_tensor_scalar(const tpk_tensor *any, double value);
TPK_API tpk_tensor *tpk_tensor_constant(const tpk_tensor *any, const tpk_array *values);
TPK_API tpk_tensor *tpk_tensor_arange(const tpk_tensor *any, int64_t count);

/* These broadcast as NumPy does, except that a batch cannot gain dimensions in front. */
TPK_API tpk_tensor *tpk_tensor_add(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_subtract(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_multiply(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_divide(const tpk_tensor *a, const tpk_tensor *b);
/* In a tie the gradient goes to a. */
TPK_API tpk_tensor *tpk_tensor_maximum(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_minimum(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_equal(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_not_equal(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_greater(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_greater_equal(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_less(const tpk_tensor *a, const tpk_tensor *b);
TPK_API tpk_tensor *tpk_tensor_less_equal(const tpk_tensor *a, const tpk_tensor *b);
/* a where the condition is not zero, and b elsewhere. */
TPK_API tpk_tensor *tpk_tensor_where(const tpk_tensor *condition, const tpk_tensor *a, const tpk_tensor *b);

TPK_API tpk_tensor *tpk_tensor_scale(const tpk_tensor *x, double factor);
TPK_API tpk_tensor *tpk_tensor_shift(const tpk_tensor *x, double offset);
TPK_API tpk_tensor *tpk_tensor_clip(const tpk_tensor *x, double low, double high);
/* Of a negative x, NaN unless the exponent is whole. */
TPK_API tpk_tensor *tpk_tensor_power(const tpk_tensor *x, double exponent);
TPK_API tpk_tensor *tpk_tensor_negative(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_abs(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_square(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_sqrt(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_exp(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_log(const tpk_tensor *x);
TPK_API tpk_tensor *tpk_tensor_log1p(const tpk_tensor *x);
/* Any of activations.h, such as "tanh" or "gelu". */
TPK_API tpk_tensor *tpk_tensor_activation(const tpk_tensor *x, const char *name);
TPK_API tpk_tensor *tpk_tensor_softmax(const tpk_tensor *x, int axis);
TPK_API tpk_tensor *tpk_tensor_log_softmax(const tpk_tensor *x, int axis);
TPK_API tpk_tensor *tpk_tensor_stop_gradient(const tpk_tensor *x);

/* With keepdims the axis stays, with size 1. Equal extremes share the gradient. */
TPK_API tpk_tensor *tpk_tensor_sum(const tpk_tensor *x, int axis, bool keepdims);
TPK_API tpk_tensor *tpk_tensor_mean(const tpk_tensor *x, int axis, bool keepdims);
TPK_API tpk_tensor *tpk_tensor_max(const tpk_tensor *x, int axis, bool keepdims);
TPK_API tpk_tensor *tpk_tensor_min(const tpk_tensor *x, int axis, bool keepdims);

/* (..., k) times a matrix (k, n) without a batch gives (..., n). Otherwise (..., m, k) times (..., k, n)
 * gives (..., m, n), and the leading dimensions broadcast. It has the model's precision, as Dense does. */
TPK_API tpk_tensor *tpk_tensor_matmul(const tpk_tensor *a, const tpk_tensor *b);

/* The shape of a batch starts with TPK_ANY. One other size may be TPK_ANY too, and is worked out. */
TPK_API tpk_tensor *tpk_tensor_reshape(const tpk_tensor *x, tpk_shape shape);
TPK_API tpk_tensor *tpk_tensor_expand_dims(const tpk_tensor *x, int axis);
/* Axis i of the result is axis order.dims[i] of x: TPK_SHAPE(0, 2, 1) exchanges the last two of three. */
TPK_API tpk_tensor *tpk_tensor_transpose(const tpk_tensor *x, tpk_shape order);
/* `size` places along the axis, from `start`, which counts from the end if it is negative. */
TPK_API tpk_tensor *tpk_tensor_slice(const tpk_tensor *x, int axis, int64_t start, int64_t size);
TPK_API tpk_tensor *tpk_tensor_concatenate(const tpk_tensor *a, const tpk_tensor *b, int axis);
/* Adds a last dimension of size `depth`: 1 at the place that the element names, and 0 elsewhere. */
TPK_API tpk_tensor *tpk_tensor_one_hot(const tpk_tensor *x, int64_t depth);

/* One call of a custom layer, as it is traced. */
typedef struct tpk_custom_call tpk_custom_call;

/* Gives the layer's first output, a batch. It is called when the layer joins a graph, to find its weights and
 * its outputs' shapes, and again for each program that is compiled; never for each step. So it must do the
 * same every time. A size that the input leaves open is a stand-in at first, and later that of the data. */
typedef tpk_tensor *(*tpk_custom_function)(tpk_custom_call *call, void *user_data);

typedef struct tpk_custom_options {
    size_t struct_size;
    const char *name;
    tpk_custom_function function; /* Required. */
    void *user_data;              /* Not copied: it must last as long as the graph and its models. */
    /* "Custom". With the name of the same layer's class in Python, Keras 3 can load the weights. */
    const char *class_name;
    size_t output_count; /* 1 */
    const char *activity_regularizer;
    /* 480. The stand-ins for an open size are this and half of it. Lower it if the function slices a table of
     * fewer places, or choose one whose half has the divisors that a reshape needs. */
    int64_t open_size;
    bool supports_masking; /* The first output has the first input's mask. */
    uint8_t reserved[7];
} tpk_custom_options;

/* Makes a layer of your own and calls it. A model that has one can save and load its weights, but cannot be
 * saved whole. */
TPK_API tpk_node *tpk_custom(tpk_graph *graph, tpk_nodes inputs, const tpk_custom_options *options);

TPK_API size_t tpk_custom_input_count(const tpk_custom_call *call);
TPK_API tpk_tensor *tpk_custom_input(tpk_custom_call *call, size_t index);

/* In the shape of that input without its last axis: 0 for what is masked, and all 1 if it has no mask. */
TPK_API tpk_tensor *tpk_custom_mask(tpk_custom_call *call, size_t index);

TPK_API bool tpk_custom_training(const tpk_custom_call *call);

typedef struct tpk_custom_weight_options {
    size_t struct_size;
    const char *name; /* Required, without '/'. */
    tpk_shape shape;
    tpk_optional_bool trainable; /* true */
    const char *initializer;     /* "glorot_uniform"; layers.h lists these three. */
    const char *regularizer, *constraint;
} tpk_custom_weight_options;

/* The layer's weight of that name, which is made the first time that it is asked for. */
TPK_API tpk_tensor *tpk_custom_weight(tpk_custom_call *call, const tpk_custom_weight_options *options);

/* Draws in the shape of `like`, uniform in (0, 1) and new at each step, as dropout's are. */
TPK_API tpk_tensor *tpk_custom_uniform(tpk_custom_call *call, const tpk_tensor *like);

/* Gives an output after the first. */
TPK_API void tpk_custom_set_output(tpk_custom_call *call, size_t index, const tpk_tensor *output);

/* Gives an output a mask: in the shape of its leading dimensions, and 0 for what is masked. */
TPK_API void tpk_custom_set_mask(tpk_custom_call *call, size_t index, const tpk_tensor *mask);

#endif
