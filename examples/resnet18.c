/* ResNet-18. Each layer has the name of its module in PyTorch, which is how its weights are found. */
#include "resnet18.h"

#include <stdlib.h>
#include <string.h>

enum { STEM_FILTERS = 64, NAME_BYTES = 300 };

tpk_node *resnet18_normalize(tpk_graph *graph, tpk_node *pixels) {
    const double mean[] = {0.485, 0.456, 0.406}, deviation[] = {0.229, 0.224, 0.225};
    double scale[3], offset[3];
    for (int c = 0; c < 3; c++) {
        scale[c] = 1 / (255 * deviation[c]);
        offset[c] = -mean[c] / deviation[c];
    }
    return tpk_rescaling(graph, pixels, TPK_OPTS(rescaling, .scale = {scale, 3}, .offset = {offset, 3}));
}

typedef struct {
    const char *convolution, *normalization;
    int64_t size;
} unit;

static tpk_node *convolve(tpk_graph *g, tpk_node *x, const char *block, unit kind, int64_t filters,
                          int64_t stride) {
    /* PyTorch pads every side alike. With a stride, Keras's "same" pads the top and the left less. */
    if (stride > 1 && kind.size > 1)
        x = tpk_zero_padding_2d(g, x, TPK_OPTS(zero_padding_2d, .padding = TPK_SHAPE(kind.size / 2)));
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "%s%s", block, kind.convolution);
    x = tpk_conv_2d(g, x,
                    TPK_OPTS(conv_2d, .name = name, .filters = filters, .kernel_size = TPK_SHAPE(kind.size),
                             .strides = TPK_SHAPE(stride), .padding = stride > 1 ? "valid" : "same",
                             .use_bias = TPK_SET(false), .kernel_initializer = "he_normal"));
    snprintf(name, sizeof name, "%s%s", block, kind.normalization);
    return tpk_batch_normalization(
        g, x,
        TPK_OPTS(batch_normalization, .name = name, .momentum = TPK_SET(0.9), .epsilon = TPK_SET(1e-5)));
}

static tpk_node *stem(tpk_graph *g, tpk_node *x) {
    x = tpk_relu(g, convolve(g, x, "", (unit){"conv1", "bn1", 7}, STEM_FILTERS, 2), NULL);
    x = tpk_zero_padding_2d(g, x, NULL); /* Nothing is negative here, so a zero changes no maximum. */
    return tpk_max_pooling_2d(g, x,
                              TPK_OPTS(max_pooling_2d, .pool_size = TPK_SHAPE(3), .strides = TPK_SHAPE(2)));
}

static tpk_node *residual_block(tpk_graph *g, tpk_node *x, int stage, int index) {
    const int64_t filters = STEM_FILTERS << (stage - 1), stride = stage > 1 && index == 0 ? 2 : 1;
    char block[32];
    snprintf(block, sizeof block, "layer%d.%d.", stage, index);
    tpk_node *y = tpk_relu(g, convolve(g, x, block, (unit){"conv1", "bn1", 3}, filters, stride), NULL);
    y = convolve(g, y, block, (unit){"conv2", "bn2", 3}, filters, 1);
    if (stride > 1)
        x = convolve(g, x, block, (unit){"downsample.0", "downsample.1", 1}, filters, stride);
    return tpk_relu(g, tpk_add(g, TPK_NODES(y, x), NULL), NULL);
}

tpk_node *resnet18_stages(tpk_graph *graph, tpk_node *x, int first, int end) {
    for (int stage = first; stage < end; stage++)
        x = stage == 0 ? stem(graph, x) : residual_block(graph, residual_block(graph, x, stage, 0), stage, 1);
    return x;
}

tpk_node *resnet18(tpk_graph *graph, tpk_node *images) {
    tpk_node *features =
        tpk_global_average_pooling_2d(graph, resnet18_stages(graph, images, 0, RESNET18_STAGES), NULL);
    return tpk_dense(graph, features, TPK_OPTS(dense, .name = "fc", .units = RESNET18_CLASSES));
}

/* "bn1/gamma" is PyTorch's "bn1.weight". */
static void name_in_pytorch(const char *ours, char theirs[NAME_BYTES]) {
    static const char *const names[][2] = {{"kernel", "weight"},
                                           {"gamma", "weight"},
                                           {"beta", "bias"},
                                           {"moving_mean", "running_mean"},
                                           {"moving_variance", "running_var"}};
    const int length = (int)strcspn(ours, "/");
    const char *kind = ours + length + 1;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(kind, names[i][0]) == 0)
            kind = names[i][1];
    snprintf(theirs, NAME_BYTES, "%.*s.%s", length, ours, kind);
}

/* PyTorch's kernels are (outputs, inputs, places...), and Keras's (places..., inputs, outputs). */
static tpk_status set_kernel(tpk_model *model, size_t index, const tpk_array *theirs) {
    const int32_t rank = theirs->shape.rank;
    const int64_t outputs = theirs->shape.dims[0], inputs = theirs->shape.dims[1];
    tpk_shape shape = {.rank = rank};
    int64_t places = 1;
    for (int axis = 2; axis < rank; axis++) {
        shape.dims[axis - 2] = theirs->shape.dims[axis];
        places *= theirs->shape.dims[axis];
    }
    shape.dims[rank - 2] = inputs;
    shape.dims[rank - 1] = outputs;
    float *ours = malloc((size_t)(places * inputs * outputs + 1) * sizeof *ours);
    const float *from = theirs->data;
    for (int64_t input = 0; ours && input < inputs; input++)
        for (int64_t output = 0; output < outputs; output++)
            for (int64_t place = 0; place < places; place++)
                ours[(place * inputs + input) * outputs + output] =
                    from[(output * inputs + input) * places + place];
    const tpk_status status = tpk_model_set_weight(model, index, &(tpk_array){ours, TPK_FLOAT32, shape});
    free(ours);
    return status;
}

tpk_status resnet18_load(tpk_model *model, const tpk_safetensors *file) {
    tpk_status status = TPK_OK;
    for (size_t i = 0; status == TPK_OK && i < tpk_model_weight_count(model); i++) {
        char name[NAME_BYTES];
        name_in_pytorch(tpk_model_weight_name(model, i), name);
        tpk_array theirs;
        status = tpk_safetensors_array(file, name, &theirs);
        if (status == TPK_OK && theirs.shape.rank > 1 && theirs.dtype == TPK_FLOAT32)
            status = set_kernel(model, i, &theirs);
        else if (status == TPK_OK)
            status = tpk_model_set_weight(model, i, &theirs);
    }
    return status;
}
