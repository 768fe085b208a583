/* The text of --help, made from the tables of commands and flags. */
#include <stdio.h>

#include "command.h"

enum { HELP_COLUMN = 25 };

void print_program_help(const command *const *commands) {
    puts("Usage: tpukeras COMMAND ARGUMENTS\n\nInspects, runs, trains and converts Keras "
         "models.\n\nCommands:");
    for (; *commands; commands++)
        printf("  %-10s%s\n", (*commands)->name, (*commands)->purpose);
    puts("\nA model is an .h5, a .keras, a SavedModel directory or a JSON architecture.\n"
         "`tpukeras COMMAND --help` lists a command's flags, and `tpukeras --version`\n"
         "prints the version. The exit status is 1 for a failure and 2 for wrong usage.");
}

static void print_flags(const char *heading, flag_set set) {
    if (set)
        printf("\n%s:\n", heading);
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        if (set & BIT(id)) {
            const int width = printf("  %s %s", flags[id].name, flags[id].placeholder);
            const bool is_long = width >= HELP_COLUMN;
            printf("%s%*s%s\n", is_long ? "\n" : "", is_long ? HELP_COLUMN : HELP_COLUMN - width, "",
                   flags[id].help);
        }
}

static void print_form(const command *chosen) {
    const syntax *rules = &chosen->rules;
    printf("Usage: tpukeras %s", chosen->name);
    for (size_t i = 0; i < MAX_OPERANDS && rules->operands[i]; i++)
        printf(" %s", rules->operands[i]);
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        if (rules->required & BIT(id))
            printf(" %s %s", flags[id].name, flags[id].placeholder);
    printf(" [FLAGS]\n\n%s.\n%s", chosen->purpose, chosen->details);
    print_flags("Flags", rules->required | rules->optional);
}

void print_command_help(const command *chosen) {
    print_form(chosen);
    if (chosen->text_form) {
        putchar('\n');
        print_form(chosen->text_form);
    }
    print_flags("Flags of every command", COMMON_FLAGS);
}
