/* What a command is. Each has a file of its own, and a row in main.c. */
#ifndef TPK_CLI_COMMAND_H
#define TPK_CLI_COMMAND_H

#include "session.h"

typedef struct command {
    const char *name;
    const char *purpose; /* One line, for the list of commands. */
    const char *details; /* Whole lines, for the command's own help. */
    enum { ON_ONE_RANK, ON_RANKS_WITH_CORES, ON_ALL_RANKS } under_mpirun;
    bool out_is_model;
    syntax rules;
    outcome (*run)(session *self);
    /* What runs in its place for a CSV file of texts; NULL if nothing does. */
    const struct command *text_form;
} command;

extern const command fit_template_command, predict_text_command, evaluate_text_command;

/* These print on stdout. `commands` ends with NULL. */
void print_program_help(const command *const *commands);
void print_command_help(const command *chosen);
void print_man_page(const command *const *commands);

#endif
