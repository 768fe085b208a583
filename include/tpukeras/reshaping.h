/* Layers that change shapes. */
#ifndef TPUKERAS_RESHAPING_H
#define TPUKERAS_RESHAPING_H

#include "tpukeras/graph.h"

#endif
