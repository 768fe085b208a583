/* Lists of remarks. */
#include "base/notes.h"

#include <stdio.h>
#include <string.h>

enum { NOTE_BYTES = 768, ENDING_BYTES = 32 };

static bool is_listed(const notes *list, const char *line) {
    const size_t length = strlen(line);
    for (const char *at = strstr(list->text, line); at; at = strstr(at + 1, line))
        if (at[length] == '\n' || at[length] == '\0')
            return true;
    return false;
}

void tpk_note(notes *list, const char *format, ...) {
    char line[NOTE_BYTES] = "\n  ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
    if (is_listed(list, line))
        return;
    if (list->listener)
        list->listener(line + strspn(line, "\n "), list->user_data);
    char *end = list->text + list->used;
    if (list->count++ == list->listed && list->used + strlen(line) + ENDING_BYTES < sizeof list->text) {
        list->used += (size_t)snprintf(end, sizeof list->text - list->used, "%s", line);
        list->listed++;
    } else {
        snprintf(end, ENDING_BYTES, "\n  and %d more", list->count - list->listed);
    }
}
