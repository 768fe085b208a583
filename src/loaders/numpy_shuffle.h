/* NumPy's shuffle, for data sets whose rows must lie in the order that a Python program gives them. */
#ifndef TPK_LOADERS_NUMPY_SHUFFLE_H
#define TPK_LOADERS_NUMPY_SHUFFLE_H

#include <stdint.h>

/* Fills `order` with numpy.random.default_rng(seed).permutation(count). */
void tpk_numpy_permutation(uint32_t seed, uint32_t *order, uint32_t count);

#endif
