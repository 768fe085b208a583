/* The MNIST handwritten digits (LeCun, Cortes and Burges). */
#ifndef TPUKERAS_MNIST_H
#define TPUKERAS_MNIST_H

#include "tpukeras/array.h"
#include "tpukeras/status.h"

typedef struct tpk_mnist tpk_mnist;

/* Loads the 60,000 training and 10,000 test images, in their files' order.
 *
 * It looks for each of the four files, such as mnist/train-images-idx3-ubyte.gz, in $TPUKERAS_DATA_DIR and
 * then in the cache folder, as tpk_imdb_load does. Failing that it downloads the file into the cache and
 * checks its SHA-256, with a warning, unless TPUKERAS_OFFLINE=1.
 *
 * TPK_ERROR_NOT_FOUND means that a file was not to be had, a failed download included, and the message says
 * why. A file that is there but damaged is TPK_ERROR_FORMAT. */
TPK_API tpk_status tpk_mnist_load(tpk_mnist **mnist);

TPK_API void tpk_mnist_free(tpk_mnist *mnist);

/* Views that last as long as `mnist`; NULL only if that is. As in Keras, x is uint8 (rows, 28, 28), from 0
 * for the background to 255, and y is uint8 (rows), from 0 to 9. */
TPK_API const tpk_array *tpk_mnist_x_train(const tpk_mnist *mnist);
TPK_API const tpk_array *tpk_mnist_y_train(const tpk_mnist *mnist);
TPK_API const tpk_array *tpk_mnist_x_test(const tpk_mnist *mnist);
TPK_API const tpk_array *tpk_mnist_y_test(const tpk_mnist *mnist);

#endif
