/* The MNIST digits. */
#ifndef TPUKERAS_MNIST_H
#define TPUKERAS_MNIST_H

#include "tpukeras/graph.h"

#endif
