/* A U-Net of residual blocks. Each level has half the height and width of the one above it. */
#include "unet_model.h"

enum { MAX_LEVELS = 5 };

typedef struct {
    int levels;
    int64_t filters[MAX_LEVELS];
    int blocks[MAX_LEVELS]; /* On the way down. */
    /* The top level's many pixels are dear. A light one has half the image's height and width, and one
     * convolution in place of a block on the way up. */
    bool has_light_top;
} unet_size;

static const unet_size small = {3, {16, 32, 64}, {0, 1, 1}, true};
static const unet_size full = {5, {32, 64, 128, 256, 512}, {0, 3, 4, 7, 4}, false};

static tpk_node *convolve(tpk_graph *g, tpk_node *x, int64_t filters, int64_t size, int64_t stride) {
    x = tpk_conv_2d(g, x,
                    TPK_OPTS(conv_2d, .filters = filters, .kernel_size = TPK_SHAPE(size),
                             .strides = TPK_SHAPE(stride), .padding = "same", .use_bias = TPK_SET(false),
                             .kernel_initializer = "he_normal"));
    /* The moving statistics have to settle within a short run, and a core has too few scenes for its own. */
    return tpk_batch_normalization(
        g, x, TPK_OPTS(batch_normalization, .momentum = TPK_SET(0.8), .synchronized = true));
}

static tpk_node *residual_block(tpk_graph *g, tpk_node *x, int64_t filters, int64_t stride) {
    tpk_node *y = convolve(g, tpk_relu(g, convolve(g, x, filters, 3, stride), NULL), filters, 3, 1);
    if (stride > 1 || tpk_node_shape(x).dims[3] != filters)
        x = convolve(g, x, filters, 1, stride);
    return tpk_relu(g, tpk_add(g, TPK_NODES(x, y), NULL), NULL);
}

static tpk_node *join(tpk_graph *g, tpk_node *below, tpk_node *skip, bool adds) {
    /* Narrowing before upsampling is a quarter of the work. */
    tpk_node *x = tpk_up_sampling_2d(g, convolve(g, below, tpk_node_shape(skip).dims[3], 1, 1), NULL);
    return adds ? tpk_add(g, TPK_NODES(x, skip), NULL) : tpk_concatenate(g, TPK_NODES(x, skip), NULL);
}

static tpk_node *output(tpk_graph *g, tpk_node *x, const unet_size *size, const char *name,
                        const char *activation) {
    x = tpk_conv_2d(
        g, x, TPK_OPTS(conv_2d, .filters = 1, .kernel_size = TPK_SHAPE(1), .kernel_initializer = "zeros"));
    if (size->has_light_top)
        x = tpk_up_sampling_2d(g, x, TPK_OPTS(up_sampling_2d, .interpolation = "bilinear"));
    return tpk_activation(g, x, TPK_OPTS(activation, .name = name, .activation = activation));
}

tpk_status unet_new(unet_design design, tpk_model **model) {
    const unet_size *size = design.full ? &full : &small;
    tpk_graph *g = tpk_graph_new(TPK_OPTS(graph, .seed = design.seed));
    tpk_node *image =
        tpk_input(g, TPK_OPTS(input, .name = "image", .shape = TPK_SHAPE(design.side, design.side, 3)));
    tpk_node *x = tpk_rescaling(
        g, image, TPK_OPTS(rescaling, .scale = TPK_NUMBERS(2.0 / 255), .offset = TPK_NUMBERS(-1)));
    x = size->has_light_top ? convolve(g, x, size->filters[0], 4, 2) : convolve(g, x, size->filters[0], 3, 1);
    x = tpk_relu(g, x, NULL);
    tpk_node *skips[MAX_LEVELS];
    for (int level = 0; level < size->levels; level++) {
        for (int block = 0; block < size->blocks[level]; block++)
            x = residual_block(g, x, size->filters[level], block == 0 ? 2 : 1);
        skips[level] = x;
    }
    for (int level = size->levels - 2; level >= 0; level--) {
        x = join(g, x, skips[level], design.adds_skips);
        x = level > 0 || !size->has_light_top ? residual_block(g, x, size->filters[level], 1)
                                              : tpk_relu(g, convolve(g, x, size->filters[0], 3, 1), NULL);
    }
    tpk_node *mask = output(g, x, size, "mask", "sigmoid"), *depth = output(g, x, size, "depth", "linear");
    const tpk_status status = tpk_model_new(
        g, TPK_OPTS(model, .name = "unet", .inputs = TPK_NODES(image), .outputs = TPK_NODES(mask, depth)),
        model);
    tpk_graph_free(g);
    return status;
}
