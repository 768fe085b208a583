/* Parsing the words that follow a command's name. */
#ifndef TPK_CLI_ARGUMENTS_H
#define TPK_CLI_ARGUMENTS_H

#include "flags.h"
#include "report.h"

enum { MAX_OPERANDS = 2 };

/* What a command takes, beside COMMON_FLAGS. */
typedef struct {
    const char *operands[MAX_OPERANDS]; /* Their placeholders. The first is always the model. */
    flag_set required, optional, repeatable;
} syntax;

/* All zero for a flag that was not given. The strings are the command line's own. */
typedef struct {
    const char **items;
    size_t count;
    uint64_t whole;
    double real;
} flag_values;

typedef struct {
    const char *operands[MAX_OPERANDS];
    flag_values of[FLAG_COUNT];
} arguments;

/* `words` ends with NULL, and lists of names in it are cut at their commas. `given` starts zeroed, and needs
 * free_arguments whatever the outcome. */
outcome parse_arguments(const syntax *rules, char **words, arguments *given);
void free_arguments(arguments *given);

static inline bool has_flag(const arguments *given, flag_id id) {
    return given->of[id].count > 0;
}

/* NULL if the flag was not given. */
static inline const char *flag_text(const arguments *given, flag_id id) {
    return has_flag(given, id) ? given->of[id].items[0] : NULL;
}

#endif
