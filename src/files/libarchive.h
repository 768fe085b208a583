/* libarchive, opened on demand: linking it brings libxml2, ICU and the C++ library into every program. */
#ifndef TPK_FILES_LIBARCHIVE_H
#define TPK_FILES_LIBARCHIVE_H

#include <archive.h>
#include <archive_entry.h>

#include "base/error.h"

/* Each is the function of that name with archive_ in front. */
// clang-format off
#define LIBARCHIVE_FUNCTIONS(X) \
    X(entry_filetype) \
    X(entry_free) \
    X(entry_hardlink) \
    X(entry_new) \
    X(entry_pathname) \
    X(entry_set_mode) \
    X(entry_set_pathname) \
    X(entry_set_size) \
    X(entry_size) \
    X(error_string) \
    X(free) \
    X(read_data) \
    X(read_free) \
    X(read_new) \
    X(read_next_header) \
    X(read_open) \
    X(read_open_memory) \
    X(read_support_format_tar) \
    X(read_support_format_zip_seekable) \
    X(write_close) \
    X(write_data) \
    X(write_header) \
    X(write_new) \
    X(write_open) \
    X(write_set_bytes_per_block) \
    X(write_set_format_zip) \
    X(write_zip_set_compression_deflate) \
    X(write_zip_set_compression_store)
// clang-format on

typedef struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is being declared.
#define POINTER(name) __typeof__(archive_##name) *name;
    LIBARCHIVE_FUNCTIONS(POINTER)
#undef POINTER
} libarchive_functions;

/* Empty until tpk_open_libarchive has succeeded. */
extern libarchive_functions tpk_libarchive;

tpk_status tpk_open_libarchive(void);

#endif
