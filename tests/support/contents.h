/* What a file or a folder holds. */
#ifndef TESTS_SUPPORT_CONTENTS_H
#define TESTS_SUPPORT_CONTENTS_H

#include "support/testing.h"

/* A file's bytes, for tpk_release. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} contents;
contents read_contents(const char *path);

/* Hidden ones included. */
int count_files(const char *folder);

#endif
