/* Parsing the words that follow a command's name. Unlike getopt_long it takes no abbreviations, which a new
 * flag could make ambiguous in someone's script. */
#include "arguments.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static outcome append(flag_values *values, const char *item) {
    const char **items = realloc(values->items, (values->count + 1) * sizeof *items);
    if (!items)
        return FAIL("out of memory");
    items[values->count++] = item;
    values->items = items;
    return SUCCEEDED;
}

static outcome append_names(const flag *row, char *text, flag_values *values) {
    while (text) {
        const char *name = strsep(&text, ",");
        if (name[0] == '\0')
            return MISUSE("%s has an empty name", row->name);
        TRY(append(values, name));
    }
    return SUCCEEDED;
}

static outcome check_choice(const flag *row, const char *text) {
    for (const char *choice = row->placeholder; *choice;) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(choice, text, length) == 0)
            return SUCCEEDED;
        choice += length + (choice[length] == '|');
    }
    return MISUSE("%s takes %s, not \"%s\"", row->name, row->placeholder, text);
}

static outcome read_whole(const flag *row, const char *text, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    if (isdigit((unsigned char)text[0]) && !*end && !errno && *number >= row->low && *number <= row->high)
        return SUCCEEDED;
    return MISUSE("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", row->name, row->low,
                  row->high, text);
}

static outcome read_real(const flag *row, const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    if (!*end && isfinite(*number) && *number >= (double)row->low &&
        (!row->high || *number <= (double)row->high))
        return SUCCEEDED;
    if (row->high)
        return MISUSE("%s takes a number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", row->name, row->low,
                      row->high, text);
    return MISUSE("%s takes a number of at least %" PRIu64 ", not \"%s\"", row->name, row->low, text);
}

static outcome read_value(const flag *row, char *text, flag_values *values) {
    if (row->kind == VALUE_NONE)
        return text ? MISUSE("%s takes no value", row->name) : append(values, "");
    if (!text || text[0] == '\0')
        return MISUSE("%s needs a value: %s", row->name, row->placeholder);
    if (row->kind == VALUE_NAMES)
        return append_names(row, text, values);
    if (row->kind == VALUE_CHOICE)
        TRY(check_choice(row, text));
    if (row->kind == VALUE_WHOLE)
        TRY(read_whole(row, text, &values->whole));
    if (row->kind == VALUE_REAL)
        TRY(read_real(row, text, &values->real));
    return append(values, text);
}

/* Reads "--name", "--name=value" or "--name value" at words[*at], and leaves *at on its last word. */
static outcome read_flag(const syntax *rules, char **words, size_t *at, arguments *given) {
    char *value = words[*at];
    const char *name = strsep(&value, "="), *next = words[*at + 1];
    flag_id id = 0;
    while (id < FLAG_COUNT && strcmp(flags[id].name, name) != 0)
        id++;
    if (id == FLAG_COUNT)
        return MISUSE("unknown flag %s", name);
    if (!(BIT(id) & (rules->required | rules->optional | COMMON_FLAGS)))
        return MISUSE("this command does not take %s", name);
    if (has_flag(given, id) && !(BIT(id) & rules->repeatable))
        return MISUSE("%s is given twice", name);
    if (!value && flags[id].kind != VALUE_NONE && next && strncmp(next, "--", 2) != 0)
        value = words[++*at];
    return read_value(&flags[id], value, &given->of[id]);
}

static outcome check_complete(const syntax *rules, const arguments *given) {
    if (given->of[FLAG_VALIDATION_SPLIT].real == 1)
        return MISUSE("--validation-split 1 would leave no rows to train on");
    for (size_t i = 0; i < MAX_OPERANDS; i++)
        if (rules->operands[i] && !given->operands[i])
            return MISUSE("%s is missing", rules->operands[i]);
    for (flag_id id = 0; id < FLAG_COUNT; id++) {
        if ((BIT(id) & rules->required) && !has_flag(given, id))
            return MISUSE("%s is missing", flags[id].name);
        if ((id == FLAG_BY_NAME || id == FLAG_SKIP_MISMATCH) && has_flag(given, id) &&
            !has_flag(given, FLAG_WEIGHTS))
            return MISUSE("%s needs --weights", flags[id].name);
    }
    return SUCCEEDED;
}

outcome parse_arguments(const syntax *rules, char **words, arguments *given) {
    size_t operand_count = 0;
    bool flags_ended = false;
    for (size_t at = 0; words[at]; at++) {
        if (!flags_ended && strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!flags_ended && words[at][0] == '-')
            TRY(read_flag(rules, words, &at, given));
        else if (operand_count < MAX_OPERANDS && rules->operands[operand_count])
            given->operands[operand_count++] = words[at];
        else
            return MISUSE("unexpected argument \"%s\"", words[at]);
    }
    return check_complete(rules, given);
}

void free_arguments(arguments *given) {
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        free(given->of[id].items);
}
