/* The files that commands write: checking them before any long work, and replacing several together. */
#ifndef TPK_CLI_DESTINATION_H
#define TPK_CLI_DESTINATION_H

#include <limits.h>

#include "report.h"
#include "tpukeras/remote.h"

typedef struct {
    char path[PATH_MAX];       /* Absolute and without links, so that two names for one file are equal. */
    char draft[PATH_MAX + 64]; /* A hidden file beside it; empty while there is none. */
} destination;

bool ends_with(const char *text, const char *ending);

/* Fails unless a file could be written at `path`. Writes nothing. A remote file is its own draft. */
outcome find_destination(const char *path, destination *place);

/* Makes an empty draft, whose name has the ending and whose permissions are those of the file it replaces. */
outcome begin_draft(destination *place, const char *ending);

/* As check, for a call that wrote the draft. The message names the file that the user asked for. */
outcome check_draft(const destination *place, tpk_status status);

outcome commit_draft(destination *place);
void discard_draft(destination *place);

#endif
