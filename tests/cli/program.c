/* Running the tpukeras program. */
#include "cli/program.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64 };

static printed last;

static void read_and_remove(const char *path, char *text, size_t room) {
    FILE *file = fopen(path, "r");
    if (!file)
        fail_test("cannot read %s", path);
    text[fread(text, 1, room - 1, file)] = '\0';
    fclose(file);
    unlink(path);
}

static pid_t spawn(const char *line, int out) {
    char copy[1024], *words[MAX_WORDS + 1] = {NULL}, *rest = NULL;
    snprintf(copy, sizeof copy, "tpukeras %s", line);
    size_t count = 0;
    for (char *word = strtok_r(copy, " ", &rest); word && count < MAX_WORDS;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    assert_int_equal(posix_spawn(&child, PROGRAM_PATH, &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    close(out);
    return child;
}

static const printed *finish(pid_t child, int status, const char *line) {
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    const int got = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    last.out[0] = '\0';
    read_and_remove("stderr", last.errors, sizeof last.errors);
    if (got != status)
        fail_test("`tpukeras %s` ended with %d, not %d: %s", line, got, status, last.errors);
    return &last;
}

const printed *run_into(const char *path, int status, const char *line) {
    const int out = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (out < 0)
        fail_test("cannot write %s", path);
    return finish(spawn(line, out), status, line);
}

const printed *interrupt(int signal_number, const char *cue, const char *line) {
    int ends[2] = {-1, -1};
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const pid_t child = spawn(line, ends[1]);
    FILE *out = fdopen(ends[0], "r");
    if (!out)
        fail_test("cannot read from a pipe");
    char text[256];
    while (fgets(text, sizeof text, out))
        if (strstr(text, cue))
            kill(child, signal_number);
    fclose(out);
    return finish(child, 128 + signal_number, line);
}

const printed *run(int status, const char *line) {
    run_into("stdout", status, line);
    read_and_remove("stdout", last.out, sizeof last.out);
    return &last;
}
