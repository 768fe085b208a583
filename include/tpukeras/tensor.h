/* Tensor operations, for layers and losses of your own. */
#ifndef TPUKERAS_TENSOR_H
#define TPUKERAS_TENSOR_H

#include "tpukeras/graph.h"

#endif
