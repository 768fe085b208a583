/* An allocator that fails, and wrappers that do for the library's arenas and its calls on files.
 */
#include "faults/injection.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/hash.h"
#include "faults/wrapper.h"
#include "support/testing.h"
#include "tpukeras/allocator.h"

#ifdef __SANITIZE_ADDRESS__
enum { CALLERS = 1, FAILS_EVERY_BLOCK = false };
#else
enum { CALLERS = 3, FAILS_EVERY_BLOCK = true };
#endif

enum {
    MOST_FRAMES = 8,
    ALLOCATOR_FRAMES = 2,
    MOST_POINTS = 1 << 20,
    CHAIN_SLOTS = 1 << 18,
    MOST_BYTES_AT_ONCE = 8192
};

static _Atomic enum { IDLE, COUNTING, FAILING } mode;
static _Atomic int64_t points, blocks, descriptors;
static fault_kind chosen_kind;
static int64_t chosen_point;
static bool is_lasting, worth_failing[MOST_POINTS];
static fault_record record;

/* Whether this is the first time that the process has come to a wrapper through so many callers. */
static bool is_new_chain(const void *wrapper, int depth) {
    static _Atomic uint64_t seen[CHAIN_SLOTS];
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    int first = 0;
    while (first < count && frames[first] != wrapper)
        first++;
    uint64_t chain = 1;
    for (int i = first; i <= first + depth && i < count; i++)
        chain = mix_bits(chain, (uintptr_t)frames[i]);
    for (uint64_t slot = chain;; slot++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&seen[slot % CHAIN_SLOTS], &held, chain) || held == chain)
            return held == 0;
    }
}

typedef enum { BLOCK, OBJECT, FILE_CALL, HARMLESS_FILE_CALL } point_kind;

__attribute__((noinline)) static bool fails(point_kind kind, const char *call) {
    if (mode == IDLE || (kind >= FILE_CALL) != (chosen_kind == FAULT_FILES))
        return false;
    const int64_t point = points++;
    if (mode == COUNTING) {
        worth_failing[point % MOST_POINTS] =
            kind >= FILE_CALL || (kind == BLOCK && FAILS_EVERY_BLOCK) ||
            is_new_chain(__builtin_return_address(0), kind == BLOCK ? ALLOCATOR_FRAMES + CALLERS : CALLERS);
        return false;
    }
    if (point == chosen_point)
        record = (fault_record){.call = call, .is_harmless = kind == HARMLESS_FILE_CALL};
    if (point != chosen_point && !(is_lasting && point > chosen_point))
        return false;
    errno = kind >= FILE_CALL ? EIO : ENOMEM;
    return true;
}

void begin_faults(fault_kind kind, int64_t point, bool lasting) {
    chosen_kind = kind;
    chosen_point = point;
    is_lasting = lasting;
    record = (fault_record){0};
    points = 0;
    mode = FAILING;
}

void begin_census(fault_kind kind) {
    begin_faults(kind, -1, false);
    mode = COUNTING;
}

fault_record end_faults(void) {
    mode = IDLE;
    record.points = points;
    assert_in_range(record.points, 0, MOST_POINTS);
    return record;
}

bool fails_every_point(void) {
    return getenv("TPUKERAS_TEST_EVERY_FAULT") != NULL;
}

bool is_worth_failing(int64_t point) {
    return worth_failing[point] || fails_every_point();
}

int64_t live_blocks(void) {
    return blocks;
}

int64_t open_descriptors(void) {
    return descriptors;
}

static void *allocate_block(size_t bytes, size_t alignment, void *user_data) {
    (void)user_data;
    void *block = NULL;
    if (fails(BLOCK, "allocate") || posix_memalign(&block, alignment, bytes) != 0)
        return NULL;
    blocks++;
    return block;
}

static void *reallocate_block(void *block, size_t bytes, void *user_data) {
    (void)user_data;
    return fails(BLOCK, "reallocate") ? NULL : realloc(block, bytes);
}

static void release_block(void *block, void *user_data) {
    (void)user_data;
    blocks--;
    free(block);
}

void install_failing_allocator(void) {
    assert_ok(tpk_set_allocator(TPK_OPTS(allocator, .allocate = allocate_block,
                                         .reallocate = reallocate_block, .release = release_block)));
}

/* Any of an arena's objects could be the one that needs a new block. */

WRAPPER(void *, tpk_arena_allocate, arena *memory, size_t count, size_t size) {
    return fails(OBJECT, "arena_allocate") ? NULL : real_tpk_arena_allocate(memory, count, size);
}

WRAPPER(void *, tpk_arena_grow, arena *memory, void *items, size_t count, size_t size) {
    void *grown = real_tpk_arena_grow(memory, items, count, size);
    return grown && grown != items && fails(OBJECT, "arena_grow") ? NULL : grown;
}

WRAPPER(char *, tpk_arena_format, arena *memory, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    char *kept = fails(OBJECT, "arena_format") ? NULL : real_tpk_arena_format(memory, "%s", text);
    free(text);
    return kept;
}

WRAPPER(int, open, const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const mode_t permissions = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    if (fails(flags & O_DIRECTORY ? HARMLESS_FILE_CALL : FILE_CALL, "open"))
        return -1;
    const int descriptor = real_open(path, flags, permissions);
    descriptors += descriptor >= 0;
    return descriptor;
}

static point_kind harmful_if_written(int descriptor) {
    return (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY ? FILE_CALL : HARMLESS_FILE_CALL;
}

/* As in Linux, the descriptor is gone even if the call fails. */
WRAPPER(int, close, int descriptor) {
    const point_kind kind = harmful_if_written(descriptor);
    assert_int_equal(real_close(descriptor), 0);
    descriptors--;
    return fails(kind, "close") ? -1 : 0;
}

/* Reads and writes are short, so that a fault can come in the middle of a file. */

WRAPPER(ssize_t, read, int descriptor, void *bytes, size_t size) {
    return fails(FILE_CALL, "read")
               ? -1
               : real_read(descriptor, bytes, size < MOST_BYTES_AT_ONCE ? size : MOST_BYTES_AT_ONCE);
}

WRAPPER(ssize_t, write, int descriptor, const void *bytes, size_t size) {
    return fails(FILE_CALL, "write")
               ? -1
               : real_write(descriptor, bytes, size < MOST_BYTES_AT_ONCE ? size : MOST_BYTES_AT_ONCE);
}

WRAPPER(int, stat, const char *path, struct stat *info) {
    return fails(FILE_CALL, "stat") ? -1 : real_stat(path, info);
}

WRAPPER(int, fstat, int descriptor, struct stat *info) {
    return fails(FILE_CALL, "fstat") ? -1 : real_fstat(descriptor, info);
}

WRAPPER(int, fchmod, int descriptor, mode_t permissions) {
    return fails(HARMLESS_FILE_CALL, "fchmod") ? -1 : real_fchmod(descriptor, permissions);
}

/* Thousands of runs need not wait for the disk. */
WRAPPER(int, fsync, int descriptor) {
    return fails(harmful_if_written(descriptor), "fsync") ? -1 : 0;
}

WRAPPER(int, rename, const char *from, const char *to) {
    return fails(FILE_CALL, "rename") ? -1 : real_rename(from, to);
}

WRAPPER(char *, realpath, const char *path, char *resolved) {
    return fails(FILE_CALL, "realpath") ? NULL : real_realpath(path, resolved);
}
