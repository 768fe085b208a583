/* Reading whole files, and replacing them atomically. tests/formats has the saves that are cut short. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "support/testing.h"

static void assert_holds(const char *path, const char *text) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path, &bytes, &size));
    assert_int_equal(size, strlen(text));
    assert_memory_equal(bytes, text, size);
    tpk_release(bytes);
}

static void the_old_file_stays_until_the_commit(void **state) {
    const path_text path = join_path(*state, "a");
    atomic_file *file = NULL;
    assert_ok(tpk_write_file(path.text, "the old text", 12));
    assert_ok(tpk_atomic_file_open(path.text, &file));
    assert_ok(tpk_atomic_file_write(file, "ne", 2));
    assert_ok(tpk_atomic_file_write(file, "w", 1));
    assert_holds(path.text, "the old text");
    assert_ok(tpk_atomic_file_commit(file));
    assert_holds(path.text, "new");
}

static void a_discarded_file_leaves_nothing(void **state) {
    const path_text folder = join_path(*state, "folder");
    atomic_file *file = NULL;
    assert_int_equal(mkdir(folder.text, 0700), 0);
    assert_ok(tpk_atomic_file_open(join_path(folder.text, "a").text, &file));
    assert_ok(tpk_atomic_file_write(file, "new", 3));
    tpk_atomic_file_discard(file);
    assert_int_equal(rmdir(folder.text), 0);
}

static void permissions_and_symbolic_links_are_kept(void **state) {
    const path_text target = join_path(*state, "target"), link = join_path(*state, "link");
    struct stat info;
    assert_ok(tpk_write_file(target.text, NULL, 0));
    assert_holds(target.text, "");
    assert_int_equal(chmod(target.text, 0604), 0);
    assert_int_equal(symlink("target", link.text), 0);
    assert_ok(tpk_write_file(link.text, "new", 3));
    assert_holds(target.text, "new");
    assert_int_equal(stat(target.text, &info), 0);
    assert_int_equal(info.st_mode & 0777, 0604);
}

static void only_regular_files_are_read_or_replaced(void **state) {
    const char *folder = *state;
    const path_text fifo = join_path(folder, "fifo"), lost = join_path(folder, "missing/a");
    void *bytes = NULL;
    size_t size = 0;
    assert_int_equal(mkfifo(fifo.text, 0600), 0);
    assert_fails(tpk_read_file(fifo.text, &bytes, &size), TPK_ERROR_IO, fifo.text, "not a regular file");
    assert_fails(tpk_write_file(fifo.text, "a", 1), TPK_ERROR_IO, fifo.text, "not a regular file");
    assert_fails(tpk_read_file(folder, &bytes, &size), TPK_ERROR_IO, folder, "a directory");
    assert_fails(tpk_write_file(folder, "a", 1), TPK_ERROR_IO, folder, "a directory");
    assert_fails(tpk_read_file(lost.text, &bytes, &size), TPK_ERROR_NOT_FOUND, lost.text);
    assert_fails(tpk_write_file(lost.text, "a", 1), TPK_ERROR_IO, lost.text, "No such file");
}

static int set_up(void **state) {
    *state = make_folder();
    return 0;
}

static int tear_down(void **state) {
    remove_folder(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stays_until_the_commit),
        cmocka_unit_test(a_discarded_file_leaves_nothing),
        cmocka_unit_test(permissions_and_symbolic_links_are_kept),
        cmocka_unit_test(only_regular_files_are_read_or_replaced),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
