/* The tpukeras program: choosing a command and running it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "interrupts.h"
#include "overwriting.h"

extern const command summary_command, predict_command, evaluate_command, fit_command, convert_command;
extern const command export_command, profile_command;

static const command *const commands[] = {
    &summary_command, &predict_command, &evaluate_command, &fit_command,
    &convert_command, &export_command,  &profile_command,  NULL,
};

static const command *find_command(const char *name) {
    const command *const *row = commands;
    while (*row && strcmp((*row)->name, name) != 0)
        row++;
    return *row;
}

/* Anywhere before "--", so that it can be added to a line that was refused. */
static bool asks_for_help(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

static bool asks_for_text(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        for (flag_id id = FLAG_TEMPLATE; id <= FLAG_LABEL_COLUMN; id++)
            if (strcspn(*words, "=") == strlen(flags[id].name) &&
                strncmp(*words, flags[id].name, strlen(flags[id].name)) == 0)
                return true;
    return false;
}

/* Work that cannot be shared is left to rank 0, which then does without MPI. */
static outcome run_on_ranks(const command *chosen, session *self) {
    const int ranks = tpk_launched_ranks().count;
    const bool has_cores = has_flag(&self->given, FLAG_CORES) || has_flag(&self->given, FLAG_TPU);
    if (ranks == 1 || (has_cores && chosen->under_mpirun != ON_ONE_RANK))
        return chosen->run(self);
    if (chosen->under_mpirun == ON_ALL_RANKS)
        return MISUSE("%s on %d ranks needs --cores, with a multiple of %d", chosen->name, ranks, ranks);
    if (!is_first_rank())
        return SUCCEEDED;
    return setenv("TPUKERAS_MPI", "0", 1) == 0 ? chosen->run(self) : FAIL("out of memory");
}

static outcome run_command(const command *chosen, char **words) {
    if (asks_for_help(words)) {
        print_command_help(chosen);
        return SUCCEEDED;
    }
    if (chosen->text_form && asks_for_text(words))
        chosen = chosen->text_form;
    session self = {0};
    outcome result = parse_arguments(&chosen->rules, words, &self.given);
    if (result == SUCCEEDED)
        result = check_inputs_are_spared(chosen, &self.given);
    if (result == SUCCEEDED)
        result = run_on_ranks(chosen, &self);
    end_session(&self);
    return result;
}

static outcome run_without_command(char *const *words) {
    if (!words[0])
        return MISUSE("a command is missing");
    if (strcmp(words[0], "--version") == 0)
        printf("tpukeras %s\n", tpk_version());
    else if (strcmp(words[0], "--man-page") == 0)
        print_man_page(commands);
    else if (words[0][0] == '-' && asks_for_help(words))
        print_program_help(commands);
    else
        return MISUSE("unknown command \"%s\"", words[0]);
    return SUCCEEDED;
}

int main(int argc, char **argv) {
    char **words = argv + (argc > 0);
    setvbuf(stderr, NULL, _IOLBF, 0); /* So that the lines of several ranks do not mix. */
    if (!is_first_rank() && !freopen("/dev/null", "w", stdout))
        return FAIL("cannot open /dev/null");
    tpk_set_warning_sink(print_warning, NULL);
    const command *chosen = words[0] ? find_command(words[0]) : NULL;
    outcome result = chosen ? run_command(chosen, words + 1) : run_without_command(words);
    if (result == INTERRUPTED)
        end_as_interrupted();
    if (result == MISUSED && is_first_rank())
        fprintf(stderr, "Try `tpukeras %s%s--help`.\n", chosen ? chosen->name : "", chosen ? " " : "");
    if (result == SUCCEEDED && (fflush(stdout) != 0 || ferror(stdout)))
        result = FAIL("cannot write to standard output");
    return (int)result;
}
