/* ResNet-18 (He et al., 2015) as timm and torchvision lay it out, and its weights from their files. */
#ifndef EXAMPLES_RESNET18_H
#define EXAMPLES_RESNET18_H

#include <tpukeras/tpukeras.h>

/* Trained on ImageNet by Wightman, Touvron and Jégou (2021), and published under Apache-2.0. */
#define RESNET18_REPOSITORY "timm/resnet18.a1_in1k"
#define RESNET18_REVISION "491b427b45c94c7fb0e78b5474cc919aff584bbf"
#define RESNET18_FILE "model.safetensors"
#define RESNET18_SHA256 "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"

/* Stage 0 is the stem, and each of the others is two residual blocks. */
enum { RESNET18_STAGES = 5, RESNET18_SIDE = 224, RESNET18_FEATURES = 512, RESNET18_CLASSES = 1000 };

/* Takes RGB values from 0 to 255 to the scale that the weights were trained on. */
tpk_node *resnet18_normalize(tpk_graph *graph, tpk_node *pixels);

/* The stages from `first` up to but not including `end`. */
tpk_node *resnet18_stages(tpk_graph *graph, tpk_node *x, int first, int end);

/* All of it: from normalized images, (batch, height, width, 3), to ImageNet's logits. Until it is loaded, a
 * model of it has random weights. */
tpk_node *resnet18(tpk_graph *graph, tpk_node *images);

/* Sets every weight of a model that is made of those parts. */
tpk_status resnet18_load(tpk_model *model, const tpk_safetensors *file);

#endif
