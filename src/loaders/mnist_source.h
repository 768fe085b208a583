/* Where the MNIST files come from. */
#ifndef TPK_LOADERS_MNIST_SOURCE_H
#define TPK_LOADERS_MNIST_SOURCE_H

#include "files/download.h"
#include "tpukeras/mnist.h"

enum { MNIST_X_TRAIN, MNIST_Y_TRAIN, MNIST_X_TEST, MNIST_Y_TEST, MNIST_FILES };

typedef struct {
    struct {
        const char *name; /* In the data folder or the cache. */
        tpk_shape shape;
        download_request download;
    } files[MNIST_FILES];
    bool offline;
} mnist_source;

/* The mirror that TensorFlow uses, offline if the environment says so. */
mnist_source tpk_mnist_publisher(void);

/* tpk_mnist_load, from any source. */
tpk_status tpk_mnist_load_from(const mnist_source *source, tpk_mnist **mnist);

#endif
