/* Running an input through a target, under an allocator that counts and limits the library's memory. */
#include "fuzz/harness.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "base/memory.h"

enum { MEMORY_LIMIT = 64 << 20, ITEMS_READ = 256 };

static _Atomic size_t bytes_held;
static char *folder;
static const fuzz_target *current;

static void *counted(void *block) {
    bytes_held += block ? malloc_usable_size(block) : 0;
    return block;
}

static void *allocate_block(size_t bytes, size_t alignment, void *user_data) {
    (void)user_data;
    void *block = NULL;
    const bool fits = bytes_held + bytes <= MEMORY_LIMIT;
    return fits && posix_memalign(&block, alignment, bytes) == 0 ? counted(block) : NULL;
}

static void *reallocate_block(void *block, size_t bytes, void *user_data) {
    (void)user_data;
    const size_t before = malloc_usable_size(block);
    void *moved = bytes_held + bytes <= MEMORY_LIMIT ? realloc(block, bytes) : NULL;
    bytes_held -= moved ? before : 0;
    return counted(moved);
}

static void release_block(void *block, void *user_data) {
    (void)user_data;
    bytes_held -= malloc_usable_size(block);
    free(block);
}

static void read_warning(const char *message, void *user_data) {
    (void)user_data;
    read_string(message);
}

void begin_fuzzing(void) {
    assert_ok(tpk_set_allocator(TPK_OPTS(allocator, .allocate = allocate_block,
                                         .reallocate = reallocate_block, .release = release_block)));
    tpk_set_warning_sink(read_warning, NULL);
    folder = make_folder();
    setenv("TPUKERAS_OFFLINE", "1", 1);
    setenv("TPUKERAS_DATA_DIR", folder, 1);
    setenv("TPUKERAS_CACHE_DIR", folder, 1);
}

void end_fuzzing(void) {
    remove_folder(folder);
}

bool run_input(const fuzz_target *target, slice input) {
    const fuzz_reader reader = target->readers[take_byte(&input) % MAX_READERS];
    if (!reader)
        return false;
    current = target;
    char *copy = memcpy(allocate((int64_t)input.size + 1, 1), input.bytes, input.size);
    const size_t before = bytes_held;
    const bool accepted = reader((slice){copy, input.size});
    free(copy);
    if (bytes_held != before)
        fail_test("the library held %zu bytes before the input, and %zu after", before, (size_t)bytes_held);
    return accepted;
}

/* ---- Seeds ---- */

static pile seeds;

pile make_seeds(const fuzz_target *target) {
    current = target;
    seeds = (pile){0};
    target->make_seeds();
    return seeds;
}

void add_seed(fuzz_reader reader, slice input) {
    uint8_t choice = 0;
    while (choice < MAX_READERS && current->readers[choice] != reader)
        choice++;
    assert_true(choice < MAX_READERS);
    pile seed = {0};
    append(&seed, &choice, 1);
    append(&seed, input.bytes, input.size);
    append_part(&seeds, slice_over(seed));
    free(seed.bytes);
}

void add_file_as_seed(fuzz_reader reader, const char *path) {
    pile whole = {0};
    append_file(&whole, path);
    add_seed(reader, slice_over(whole));
    free(whole.bytes);
}

void append(pile *to, const void *bytes, size_t size) {
    char *grown = realloc(to->bytes, to->size + size + 1);
    if (!grown)
        fail_test("out of memory");
    if (size > 0)
        memcpy(grown + to->size, bytes, size);
    *to = (pile){grown, to->size + size};
    grown[to->size] = '\0';
}

void append_file(pile *to, const char *path) {
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_file(path, &bytes, &size));
    append(to, bytes, size);
    tpk_release(bytes);
}

void append_part(pile *to, slice part) {
    assert_true(part.size <= UINT16_MAX);
    append(to, (uint8_t[]){(uint8_t)part.size, (uint8_t)(part.size >> 8)}, 2);
    append(to, part.bytes, part.size);
}

/* ---- Readers ---- */

bool succeeded(tpk_status status) {
    if (status == TPK_OK)
        return true;
    const bool blames_input = status == TPK_ERROR_MEMORY ? current->may_exhaust_memory
                                                         : status > TPK_OK && status < TPK_ERROR_INTERNAL;
    if (!blames_input || !*tpk_last_error())
        fail_test("status %d: \"%s\"", status, tpk_last_error());
    return false;
}

slice take_bytes(slice *input, size_t count) {
    const slice taken = {input->bytes, count < input->size ? count : input->size};
    *input = (slice){input->bytes + taken.size, input->size - taken.size};
    return taken;
}

unsigned take_byte(slice *input) {
    const slice taken = take_bytes(input, 1);
    return taken.size ? (uint8_t)taken.bytes[0] : 0;
}

slice take_until(slice *input, char separator) {
    const char *found = memchr(input->bytes, separator, input->size);
    const slice taken = take_bytes(input, found ? (size_t)(found - input->bytes) : input->size);
    take_byte(input);
    return taken;
}

slice take_part(slice *input) {
    const unsigned low = take_byte(input);
    return take_bytes(input, low | take_byte(input) << 8);
}

char **split(slice text, char separator) {
    char **strings = allocate((int64_t)text.size + 2, sizeof *strings);
    for (char **next = strings; next == strings || text.size > 0; next++) {
        const slice piece = take_until(&text, separator);
        *next = memcpy(allocate((int64_t)piece.size + 1, 1), piece.bytes, piece.size);
    }
    return strings;
}

tpk_names names_of(char *const *strings) {
    tpk_names names = {(const char *const *)strings, 0};
    while (strings[names.count])
        names.count++;
    return names;
}

void free_split(char **strings) {
    for (char **next = strings; *next; next++)
        free(*next);
    free(strings);
}

const char *scratch_folder(void) {
    return folder;
}

path_text scratch_path(const char *name) {
    return join_path(folder, name);
}

path_text scratch_file(const char *name, slice content) {
    const path_text path = scratch_path(name);
    unlink(path.text); /* Some file systems wait for the disk when a file is cut to nothing. */
    const int file = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0 || write(file, content.bytes, content.size) != (ssize_t)content.size || close(file) != 0)
        fail_test("cannot write %s", path.text);
    return path;
}

void read_bytes(const void *bytes, size_t size) {
    unsigned char piece[4096];
    for (size_t done = 0; done < size; done += sizeof piece) {
        const size_t count = size - done < sizeof piece ? size - done : sizeof piece;
        memcpy(piece, (const char *)bytes + done, count);
        __asm__ volatile("" : : "r"(piece) : "memory"); /* Keeps the copy from being optimised away. */
    }
}

void read_string(const char *text) {
    read_bytes(text, text ? strlen(text) : 0);
}

void read_array(const tpk_array *array) {
    assert_ok(tpk_check_array(array, "what was read"));
    const size_t element = tpk_dtype_size(array->dtype);
    assert_int_equal((uintptr_t)array->data % element, 0);
    read_bytes(array->data, (size_t)tpk_shape_elements(&array->shape) * element);
}

bool read_and_free_dataset(tpk_dataset *dataset) {
    tpk_iterator *iterator = NULL;
    bool sound = succeeded(tpk_iterator_new(dataset, TPK_OPTS(iterator, .threads = 1), &iterator));
    for (int count = 0; iterator && count < ITEMS_READ; count++) {
        const tpk_item *item = NULL;
        if (!succeeded(tpk_iterator_next(iterator, &item)))
            sound = false;
        else if (!item)
            break;
        for (size_t i = 0; item && i < tpk_item_count(item); i++)
            read_array(&tpk_item_arrays(item)[i]);
    }
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    return sound;
}
