/* libtpukeras: Keras-style training on emulated TPU cores. This header includes all the others. */
#ifndef TPUKERAS_TPUKERAS_H
#define TPUKERAS_TPUKERAS_H

#include "tpukeras/array.h"
#include "tpukeras/common.h"
#include "tpukeras/data.h"
#include "tpukeras/graph.h"
#include "tpukeras/imdb.h"
#include "tpukeras/layers.h"
#include "tpukeras/logs.h"
#include "tpukeras/model.h"
#include "tpukeras/npy.h"
#include "tpukeras/optimizer.h"
#include "tpukeras/saving.h"
#include "tpukeras/status.h"
#include "tpukeras/strategy.h"
#include "tpukeras/structure.h"
#include "tpukeras/text.h"
#include "tpukeras/training.h"
#include "tpukeras/weights.h"

#endif
