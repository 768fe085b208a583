/* Dropout, SpatialDropout, GaussianNoise and Masking. */
#include "tpukeras/noise.h"

#include <math.h>

#include "layers/classes.h"
#include "layers/image_layout.h"

static void drop(const layer_call *call, ir_type draws, double rate) {
    ir_value *x = call->inputs[0];
    call->outputs[0] =
        call->training && rate > 0
            ? tpk_ir_multiply(x, tpk_ir_expand(tpk_trace_dropout_factors(call, draws, rate), x->type))
            : x;
}

static const option_field dropout_fields[] = {FIELD(dropout, rate, FIELD_REAL),
                                              FIELD(dropout, noise_shape, FIELD_SHAPE),
                                              IGNORED_FIELD("seed"),
                                              {.key = NULL}};

/* As in Keras, an open size is the input's counted from the front, though the shapes meet at their ends. */
static tpk_status check_noise_shape(const tpk_shape *noise, const tpk_shape *x) {
    const int added = x->rank - noise->rank;
    bool fits = added >= 0;
    for (int i = 0; fits && i < noise->rank; i++) {
        const int64_t size = noise->dims[i] == TPK_ANY ? x->dims[i] : noise->dims[i];
        if (i == 0 && added == 0)
            fits = size == 1 || size == x->dims[0];
        else
            fits = (i > 0 || noise->dims[i] != TPK_ANY) && (size >= 1 || size == TPK_ANY) &&
                   (size == 1 || sizes_agree(size, x->dims[added + i]));
    }
    return fits ? TPK_OK
                : TPK_FAIL(TPK_ERROR_SHAPE, "its noise_shape %s does not broadcast to its input's shape %s",
                           tpk_shape_text(noise).text, tpk_shape_text(x).text);
}

static tpk_status build_dropout(const graph_call *call) {
    const tpk_dropout_options *self = call->layer->given;
    TPK_TRY(tpk_check_real(self->rate, 0, 1, "rate"));
    return check_noise_shape(&self->noise_shape, &call->inputs[0]->shape);
}

static void trace_dropout(const layer_call *call) {
    const tpk_dropout_options *self = call->layer->given;
    const tpk_shape *noise = &self->noise_shape;
    const ir_type *x = &call->inputs[0]->type;
    const bool by_row = noise->rank == x->rank && noise->dims[0] != 1;
    ir_type draws = {.rows = by_row ? x->rows : ROWS_FIXED, .rank = noise->rank};
    for (int i = 0; i < noise->rank; i++)
        draws.dims[i] = noise->dims[i] == TPK_ANY || (i == 0 && by_row) ? x->dims[i] : noise->dims[i];
    drop(call, noise->rank > 0 ? draws : *x, self->rate);
}

static const layer_class dropout_class = {.class_name = "Dropout",
                                          .default_name = "dropout",
                                          LAYER_OPTIONS(dropout),
                                          .fields = dropout_fields,
                                          .keeps_mask = true,
                                          .build = build_dropout,
                                          .trace = trace_dropout};

static const option_field spatial_fields[] = {
    FIELD(spatial_dropout_1d, rate, FIELD_REAL), IGNORED_FIELD("seed"), {.key = NULL}};

static tpk_status build_spatial(const graph_call *call) {
    const tpk_spatial_dropout_1d_options *self = call->layer->given;
    TPK_TRY(tpk_check_real(self->rate, 0, 1, "rate"));
    return tpk_check_rank(&call->inputs[0]->shape, 3, "(batch, steps, features)");
}

static void trace_spatial(const layer_call *call) {
    const tpk_spatial_dropout_1d_options *self = call->layer->given;
    drop(call, with_dim(call->inputs[0]->type, 1, 1), self->rate);
}

static const layer_class spatial_class = {.class_name = "SpatialDropout1D",
                                          .default_name = "spatial_dropout1d",
                                          LAYER_OPTIONS(spatial_dropout_1d),
                                          .fields = spatial_fields,
                                          .keeps_mask = true,
                                          .build = build_spatial,
                                          .trace = trace_spatial};

static const option_field planes_fields[] = {FIELD(spatial_dropout_2d, rate, FIELD_REAL),
                                             DATA_FORMAT_FIELD(spatial_dropout_2d),
                                             IGNORED_FIELD("seed"),
                                             {.key = NULL}};

static tpk_status build_planes(const graph_call *call) {
    const tpk_spatial_dropout_2d_options *self = call->layer->given;
    image_layout layout;
    TPK_TRY(tpk_check_real(self->rate, 0, 1, "rate"));
    TPK_TRY(tpk_read_layout(call->layer, self->data_format, &layout));
    return tpk_measure_image(layout, &call->inputs[0]->shape, &(image_size){.channels = 0});
}

static void trace_planes(const layer_call *call) {
    const tpk_spatial_dropout_2d_options *self = call->layer->given;
    const int height = tpk_is_channels_first(self->data_format) ? 2 : 1;
    drop(call, with_dim(with_dim(call->inputs[0]->type, height, 1), height + 1, 1), self->rate);
}

static const layer_class planes_class = {.class_name = "SpatialDropout2D",
                                         .default_name = "spatial_dropout2d",
                                         LAYER_OPTIONS(spatial_dropout_2d),
                                         .fields = planes_fields,
                                         .keeps_mask = true,
                                         .build = build_planes,
                                         .trace = trace_planes};

enum { TERMS = 9 };

/* The highest power comes first. */
static ir_value *polynomial(ir_value *x, double origin, const double terms[TERMS]) {
    x = tpk_ir_subtract(x, tpk_ir_constant_like(x, origin));
    ir_value *sum = tpk_ir_constant_like(x, terms[0]);
    for (int i = 1; i < TERMS; i++)
        sum = tpk_ir_shift(tpk_ir_multiply(sum, x), terms[i]);
    return sum;
}

/* The inverse of the normal distribution function, sqrt(2) erfinv(2u - 1), by Giles's approximation of erfinv
 * in single precision. Unlike Box and Muller's transform it needs one draw and no cosine. */
static ir_value *normal_from_uniform(ir_value *u) {
    static const double middle[TERMS] = {2.81022636e-08,  3.43273939e-07, -3.5233877e-06,
                                         -4.39150654e-06, 0.00021858087,  -0.00125372503,
                                         -0.00417768164,  0.246640727,    1.50140941};
    static const double tails[TERMS] = {-0.000200214257, 0.000100950558, 0.00134934322,
                                        -0.00367342844,  0.00573950773,  -0.0076224613,
                                        0.00943887047,   1.00167406,     2.83297682};
    ir_value *rest = tpk_ir_subtract(tpk_ir_constant_like(u, 1), u);
    ir_value *w = tpk_ir_unary(MAP_NEGATE, tpk_ir_unary(MAP_LOG, tpk_ir_scale(tpk_ir_multiply(u, rest), 4)));
    ir_value *is_middle = tpk_ir_binary(MAP_GREATER, tpk_ir_constant_like(w, 5), w);
    ir_value *inner = polynomial(w, 2.5, middle), *outer = polynomial(tpk_ir_unary(MAP_SQRT, w), 3, tails);
    ir_value *ratio = tpk_ir_select(is_middle, inner, outer);
    return tpk_ir_scale(tpk_ir_multiply(ratio, tpk_ir_subtract(u, rest)), M_SQRT2);
}

static const option_field gaussian_fields[] = {
    FIELD(gaussian_noise, stddev, FIELD_REAL), IGNORED_FIELD("seed"), {.key = NULL}};

static tpk_status configure_gaussian(tpk_layer *layer) {
    const tpk_gaussian_noise_options *self = layer->given;
    return tpk_check_real(self->stddev, 0, HUGE_VAL, "stddev");
}

static void trace_gaussian(const layer_call *call) {
    const tpk_gaussian_noise_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    if (call->training && self->stddev > 0)
        x = tpk_ir_add(x,
                       tpk_ir_scale(normal_from_uniform(call->step->uniform(call, x->type)), self->stddev));
    call->outputs[0] = x;
}

static const layer_class gaussian_class = {.class_name = "GaussianNoise",
                                           .default_name = "gaussian_noise",
                                           LAYER_OPTIONS(gaussian_noise),
                                           .fields = gaussian_fields,
                                           .keeps_mask = true,
                                           .configure = configure_gaussian,
                                           .trace = trace_gaussian};

static const option_field masking_fields[] = {FIELD(masking, mask_value, FIELD_REAL), {.key = NULL}};

static tpk_status build_masking(const graph_call *call) {
    return tpk_check_axis(-1, &call->inputs[0]->shape);
}

static void trace_masking(const layer_call *call) {
    const tpk_masking_options *self = call->layer->given;
    ir_value *x = call->inputs[0];
    ir_value *differs = tpk_ir_convert(tpk_trace_differs(x, (double)(float)self->mask_value), IR_F32);
    ir_value *count = tpk_ir_reduce_sum(differs, x->type.rank - 1, 1);
    call->output_masks[0] = tpk_ir_exceeds(count, 0);
    call->outputs[0] = tpk_trace_fill_masked(x, call->output_masks[0], 0);
}

static const layer_class masking_class = {.class_name = "Masking",
                                          .default_name = "masking",
                                          LAYER_OPTIONS(masking),
                                          .fields = masking_fields,
                                          .build = build_masking,
                                          .trace = trace_masking};

const layer_class *const tpk_noise_classes[] = {&dropout_class,  &spatial_class, &planes_class,
                                                &gaussian_class, &masking_class, NULL};

tpk_node *tpk_dropout(tpk_graph *graph, tpk_node *x, const tpk_dropout_options *options) {
    return tpk_add_layer(graph, &dropout_class, options, TPK_NODES(x));
}

tpk_node *tpk_spatial_dropout_1d(tpk_graph *graph, tpk_node *x,
                                 const tpk_spatial_dropout_1d_options *options) {
    return tpk_add_layer(graph, &spatial_class, options, TPK_NODES(x));
}

tpk_node *tpk_spatial_dropout_2d(tpk_graph *graph, tpk_node *x,
                                 const tpk_spatial_dropout_2d_options *options) {
    return tpk_add_layer(graph, &planes_class, options, TPK_NODES(x));
}

tpk_node *tpk_gaussian_noise(tpk_graph *graph, tpk_node *x, const tpk_gaussian_noise_options *options) {
    return tpk_add_layer(graph, &gaussian_class, options, TPK_NODES(x));
}

tpk_node *tpk_masking(tpk_graph *graph, tpk_node *x, const tpk_masking_options *options) {
    return tpk_add_layer(graph, &masking_class, options, TPK_NODES(x));
}
