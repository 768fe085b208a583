/* Running the tpukeras program. */
#include "cli/program.h"

#include <fcntl.h>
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

static int spawn_and_wait(char *const *words, const char *out) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int ending = 0;
    assert_int_equal(posix_spawn(&child, PROGRAM_PATH, &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &ending, 0), child);
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
}

const printed *run_into(const char *path, int status, const char *line) {
    char copy[1024], *words[MAX_WORDS + 1] = {NULL}, *rest = NULL;
    snprintf(copy, sizeof copy, "tpukeras %s", line);
    size_t count = 0;
    for (char *word = strtok_r(copy, " ", &rest); word && count < MAX_WORDS;
         word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    const int got = spawn_and_wait(words, path);
    last.out[0] = '\0';
    read_and_remove("stderr", last.errors, sizeof last.errors);
    if (got != status)
        fail_test("`tpukeras %s` ended with %d, not %d: %s", line, got, status, last.errors);
    return &last;
}

const printed *run(int status, const char *line) {
    run_into("stdout", status, line);
    read_and_remove("stdout", last.out, sizeof last.out);
    return &last;
}
