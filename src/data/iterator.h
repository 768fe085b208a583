/* What the library needs of datasets and iterators beyond their public calls. */
#ifndef TPK_DATA_ITERATOR_H
#define TPK_DATA_ITERATOR_H

#include "tpukeras/dataset.h"

/* That of its last batch stage; 0 if it has none. */
int64_t tpk_dataset_batch_size(const tpk_dataset *dataset);

/* Of all that decides the order of its items. */
uint64_t tpk_dataset_fingerprint(const tpk_dataset *dataset);

/* Makes the iterator print its warnings when there is no sink. */
void tpk_iterator_set_verbose(tpk_iterator *iterator, bool verbose);

#endif
