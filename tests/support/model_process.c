/* Running a function or a program in a child process. */
#include "support/model_process.h"

#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"

enum { FUNCTION_SECONDS = 120, PROGRAM_SECONDS = 1800, MAX_ARGUMENTS = 32 };

/* Like pipe(), but the end that is written to is a terminal. */
static void open_terminal(int ends[2], int width) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
    if (ends[0] < 0 || grantpt(ends[0]) != 0 || unlockpt(ends[0]) != 0)
        skip_without("a pseudo-terminal");
    char name[64];
    assert_int_equal(ptsname_r(ends[0], name, sizeof name), 0);
    ends[1] = open(name, O_RDWR | O_NOCTTY);
    assert_int_equal(ioctl(ends[1], TIOCSWINSZ, &(struct winsize){.ws_col = (unsigned short)width}), 0);
}

static void read_text(int descriptor, char *text, size_t capacity) {
    size_t used = 0;
    for (ssize_t got = 0; (got = read(descriptor, text + used, capacity - 1 - used)) > 0;)
        used += (size_t)got;
    text[used] = '\0';
}

/* cmocka catches these, and would go on to run the remaining tests in the child. */
static void die_on_faults(void) {
    const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        signal(faults[i], SIG_DFL);
}

child_result run_in_child(int (*body)(void *context), void *context, int terminal_width) {
    int ends[2] = {-1, -1}, ending = 0;
    if (terminal_width > 0)
        open_terminal(ends, terminal_width);
    else
        assert_int_equal(pipe(ends), 0);
    FILE *errors = tmpfile();
    if (!errors)
        fail_test("cannot make a temporary file");
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        die_on_faults();
        alarm(FUNCTION_SECONDS);
        dup2(ends[1], STDOUT_FILENO);
        dup2(fileno(errors), STDERR_FILENO);
        close(ends[0]);
        const int status = body(context);
        fflush(NULL);
        _exit(status);
    }
    child_result result;
    close(ends[1]);
    read_text(ends[0], result.output, sizeof result.output);
    close(ends[0]);
    assert_int_equal(waitpid(child, &ending, 0), child);
    result.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    lseek(fileno(errors), 0, SEEK_SET);
    read_text(fileno(errors), result.errors, sizeof result.errors);
    fclose(errors);
    return result;
}

typedef struct {
    const char *input;
    const char *const *arguments;
} command;

static int execute(void *context) {
    const command *given = context;
    char *arguments[MAX_ARGUMENTS + 1] = {NULL};
    for (int i = 0; i < MAX_ARGUMENTS && given->arguments[i]; i++)
        memcpy(&arguments[i], &given->arguments[i],
               sizeof(char *)); /* execvp lacks a const that it honours. */
    alarm(PROGRAM_SECONDS);
    if (arguments[0] && freopen(given->input, "r", stdin))
        execvp(arguments[0], arguments);
    return 127;
}

child_result run_program(const char *input, const char *const *arguments) {
    return run_in_child(execute, &(command){input ? input : "/dev/null", arguments}, 0);
}

path_text write_bytes(const char *folder, const char *name, const void *bytes, size_t size) {
    const path_text path = join_path(folder, name);
    assert_ok(tpk_write_file(path.text, bytes, size));
    return path;
}

path_text write_text(const char *folder, const char *name, const char *text) {
    return write_bytes(folder, name, text, strlen(text));
}

void use_decimal_commas(const char *folder) {
    const path_text source =
        write_text(folder, "source",
                   "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    const path_text characters = write_text(folder, "characters", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    RUN_PROGRAM(NULL, "localedef", "-c", "-i", source.text, "-f", characters.text,
                join_path(folder, "commas").text);
    setenv("LOCPATH", folder, 1);
    const bool loaded = setlocale(LC_NUMERIC, "commas");
    unsetenv("LOCPATH"); /* While it is set, glibc's newlocale leaks, and json-c calls that. */
    if (!loaded)
        skip_without("localedef, to make a locale with decimal commas");
    assert_string_equal(localeconv()->decimal_point, ",");
}
