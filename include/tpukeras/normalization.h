/* Normalization layers. */
#ifndef TPUKERAS_NORMALIZATION_H
#define TPUKERAS_NORMALIZATION_H

#include "tpukeras/graph.h"

#endif
