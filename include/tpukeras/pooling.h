/* Pooling layers. */
#ifndef TPUKERAS_POOLING_H
#define TPUKERAS_POOLING_H

#include "tpukeras/graph.h"

#endif
