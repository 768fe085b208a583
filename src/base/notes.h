/* A list of remarks that is reported as one message, such as everything that a file has and we lack. */
#ifndef TPK_BASE_NOTES_H
#define TPK_BASE_NOTES_H

#include "base/error.h"

/* A zeroed list is empty. Past the room in a message, further notes are only counted. */
typedef struct {
    int count, listed;
    char text[MESSAGE_BYTES - 512]; /* A line for each, indented, and then how many more there are. */
    size_t used;
    tpk_warning_sink listener; /* Unless NULL, it is given every note as it is made. */
    void *user_data;
} notes;

/* A note that is already listed is dropped. */
void tpk_note(notes *list, const char *format, ...) TPK_PRINTF(2, 3);

#endif
