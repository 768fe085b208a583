/* Telling from its first bytes what a file is. */
#ifndef TPK_FORMATS_FILE_KIND_H
#define TPK_FORMATS_FILE_KIND_H

#include "base/error.h"

typedef enum { FILE_HDF5, FILE_ZIP, FILE_JSON } file_kind;

/* Refuses any other kind by saying what it is, and HDF5 that is shorter than its header says. */
tpk_status tpk_find_file_kind(const char *name, const uint8_t *bytes, size_t size, file_kind *kind);

/* Fails for a file that is not what was `expected`, saying what it is if that is a common mistake. */
tpk_status tpk_refuse_other_kind(const char *name, const uint8_t *bytes, size_t size, const char *expected);

/* The length of the UTF-8 byte order mark that the file starts with; 0 if it has none. */
size_t tpk_byte_order_mark(const uint8_t *bytes, size_t size);

#endif
