/* Callbacks of fit. */
#ifndef TPUKERAS_CALLBACKS_H
#define TPUKERAS_CALLBACKS_H

#include "tpukeras/graph.h"

#endif
