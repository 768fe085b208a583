/* Activations as layers. */
#ifndef TPUKERAS_ACTIVATIONS_H
#define TPUKERAS_ACTIVATIONS_H

#include "tpukeras/graph.h"

#endif
