/* Attention layers. */
#ifndef TPUKERAS_ATTENTION_H
#define TPUKERAS_ATTENTION_H

#include "tpukeras/graph.h"

#endif
