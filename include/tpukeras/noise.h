/* Layers that add noise in training. */
#ifndef TPUKERAS_NOISE_H
#define TPUKERAS_NOISE_H

#include "tpukeras/graph.h"

#endif
