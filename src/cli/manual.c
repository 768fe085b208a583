/* The man page, in roff, made from the same tables as --help. */
#include <stdio.h>

#include "command.h"

static const char DESCRIPTION[] =
    ".SH DESCRIPTION\n"
    ".B tpukeras\n"
    "works on Keras's files without Python, on the CPU or on emulated TPU cores.\n"
    "A model is an .h5, a .keras, a SavedModel directory or a JSON architecture.\n";

static const char ENDING[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B TPUKERAS_ISA\nForces a kernel set: avx512_bf16, avx512, avx2, neon or generic.\n"
    ".TP\n.B TPUKERAS_OFFLINE\nIf 1, forbids every connection but to the loopback interface.\n"
    ".TP\n.B TPUKERAS_GCS_TOKEN\nAn OAuth access token for gs:// paths.\n"
    ".TP\n.B TPUKERAS_HTTPS_TOKEN, TPUKERAS_HTTPS_ORIGIN\n"
    "A bearer token for URLs, and the one server that gets it.\n"
    ".TP\n.B TPUKERAS_MPI\nIf 0, each rank that mpirun starts runs on its own.\n"
    ".SH EXIT STATUS\n"
    "0 for success, 1 for a failure and 2 for wrong usage.\n"
    ".SH SEE ALSO\n"
    "The manual, which is installed in share/doc/tpukeras; docs/cli.md is about this program.\n";

static void print_escaped(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((*at == '.' || *at == '\'') && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout); /* At the start of a line, either would begin a request. */
        if (*at == '-' || *at == '\\')
            putchar('\\');
        putchar(*at == '\\' ? 'e' : *at);
    }
}

static void print_styled(const char *before, char font, const char *text) {
    printf("%s\\f%c", before, font);
    print_escaped(text);
    fputs("\\fR", stdout);
}

static void print_flag(const char *before, flag_id id) {
    print_styled(before, 'B', flags[id].name);
    if (flags[id].placeholder[0])
        print_styled(" ", 'I', flags[id].placeholder);
}

static void print_flags(flag_set set) {
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        if (set & BIT(id)) {
            print_flag(".TP\n", id);
            putchar('\n');
            print_escaped(flags[id].help);
            putchar('\n');
        }
}

static void print_form(const command *form) {
    const syntax *rules = &form->rules;
    printf("\\fBtpukeras %s\\fR", form->name);
    for (size_t i = 0; i < MAX_OPERANDS && rules->operands[i]; i++)
        print_styled(" ", 'I', rules->operands[i]);
    for (flag_id id = 0; id < FLAG_COUNT; id++)
        if (rules->required & BIT(id))
            print_flag(" ", id);
    puts(" [\\fIFLAGS\\fR]\n.PP");
    print_escaped(form->purpose);
    puts(".");
    print_escaped(form->details);
    print_flags(rules->required | rules->optional);
}

void print_man_page(const command *const *commands) {
    printf(".TH TPUKERAS 1 \"\" \"tpukeras %s\"\n.nh\n.ad l\n", tpk_version());
    puts(".SH NAME\ntpukeras \\- inspect, run, train and convert Keras models\n"
         ".SH SYNOPSIS\n.B tpukeras\n.I COMMAND ARGUMENTS\n.br\n"
         "\\fBtpukeras\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
         "\\fBtpukeras \\-\\-version\\fR | \\fB\\-\\-man\\-page\\fR");
    printf("%s.SH COMMANDS\n", DESCRIPTION);
    for (; *commands; commands++) {
        printf(".SS %s\n", (*commands)->name);
        print_form(*commands);
        if ((*commands)->text_form) {
            puts(".PP");
            print_form((*commands)->text_form);
        }
    }
    puts(".SH FLAGS OF EVERY COMMAND");
    print_flags(COMMON_FLAGS);
    fputs(ENDING, stdout);
}
