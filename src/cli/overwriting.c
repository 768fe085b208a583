/* Keeping a command from replacing a file that it reads. */
#include "overwriting.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "array_files.h"

#define WRITTEN_FLAGS (BIT(FLAG_OUT) | BIT(FLAG_HTML) | BIT(FLAG_TRACE) | BIT(FLAG_PLOT))
#define ARRAY_FLAGS (BIT(FLAG_X) | BIT(FLAG_Y))

/* The input's path is its first `length` bytes. */
static outcome check_differs(flag_id writer, const char *path, const char *input, size_t length) {
    char source[PATH_MAX];
    struct stat read, written;
    snprintf(source, sizeof source, "%.*s", (int)length, input);
    const bool same = tpk_path_is_remote(path)
                          ? strcmp(path, source) == 0
                          : stat(source, &read) == 0 && stat(path, &written) == 0 &&
                                read.st_dev == written.st_dev && read.st_ino == written.st_ino;
    return same ? MISUSE("%s would replace %s, which is being read; name another file", flags[writer].name,
                         source)
                : SUCCEEDED;
}

static outcome check_output(const arguments *given, flag_id writer, const char *path, bool is_model) {
    const flag_set read_flags = ARRAY_FLAGS | BIT(FLAG_CSV) | (is_model ? 0 : BIT(FLAG_WEIGHTS));
    if (!is_model && given->operands[0])
        TRY(check_differs(writer, path, given->operands[0], strlen(given->operands[0])));
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        for (size_t i = 0; (BIT(id) & read_flags) && i < given->of[id].count; i++) {
            const char *input = given->of[id].items[i];
            TRY(check_differs(writer, path, input,
                              BIT(id) & ARRAY_FLAGS ? array_path_length(input) : strlen(input)));
        }
    return SUCCEEDED;
}

outcome check_inputs_are_spared(const command *chosen, const arguments *given) {
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        for (size_t i = 0; (BIT(id) & WRITTEN_FLAGS) && i < given->of[id].count; i++)
            TRY(check_output(given, id, given->of[id].items[i], id == FLAG_OUT && chosen->out_is_model));
    return SUCCEEDED;
}
