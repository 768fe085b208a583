/* libtpukeras: Keras-style training on emulated TPU cores. This header includes all the others. */
#ifndef TPUKERAS_TPUKERAS_H
#define TPUKERAS_TPUKERAS_H

#include "tpukeras/activations.h"
#include "tpukeras/array.h"
#include "tpukeras/attention.h"
#include "tpukeras/callbacks.h"
#include "tpukeras/common.h"
#include "tpukeras/data.h"
#include "tpukeras/graph.h"
#include "tpukeras/imdb.h"
#include "tpukeras/layers.h"
#include "tpukeras/logs.h"
#include "tpukeras/merging.h"
#include "tpukeras/mnist.h"
#include "tpukeras/model.h"
#include "tpukeras/noise.h"
#include "tpukeras/normalization.h"
#include "tpukeras/npy.h"
#include "tpukeras/optimizer.h"
#include "tpukeras/pooling.h"
#include "tpukeras/recurrent.h"
#include "tpukeras/reshaping.h"
#include "tpukeras/saving.h"
#include "tpukeras/status.h"
#include "tpukeras/strategy.h"
#include "tpukeras/structure.h"
#include "tpukeras/tensor.h"
#include "tpukeras/text.h"
#include "tpukeras/training.h"
#include "tpukeras/weights.h"

#endif
