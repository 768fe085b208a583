/* Layers that merge several inputs. */
#ifndef TPUKERAS_MERGING_H
#define TPUKERAS_MERGING_H

#include "tpukeras/graph.h"

#endif
