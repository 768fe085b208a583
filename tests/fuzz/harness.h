/* What a fuzz target is, and the checks that the targets share. A broken promise fails as in any test. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include <stdlib.h>
#include <string.h>

#include "base/options.h"
#include "support/testing.h"
#include "tpukeras/tpukeras.h"

/* A zero byte follows those of a whole input, so `bytes` is also a string. */
typedef struct {
    const char *bytes;
    size_t size;
} slice;

#define SLICE(literal) ((slice){(literal), sizeof(literal) - 1})

static inline slice slice_of(const char *text) {
    return (slice){text, strlen(text)};
}

/* Bytes being put together, for free(). Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t size;
} pile;

void append(pile *to, const void *bytes, size_t size);
void append_file(pile *to, const char *path);

static inline slice slice_over(pile whole) {
    return (slice){whole.bytes, whole.size};
}

/* Gives the input to a parser and uses the result. Returns whether all of it was accepted. */
typedef bool (*fuzz_reader)(slice input);

enum { MAX_READERS = 16 };

typedef struct {
    const char *name;
    /* An input's first byte chooses one, which gets the rest. Findings are stored with that byte, so a new
     * reader goes at the end. */
    fuzz_reader readers[MAX_READERS];
    void (*make_seeds)(void);
    const char *dictionary; /* Words for the fuzzer to try, with a space between them. */
    bool holds_json;        /* The fuzzer then also changes whole values. */
    /* A few bytes can rightly describe a huge model, so TPK_ERROR_MEMORY is then no finding. */
    bool may_exhaust_memory;
} fuzz_target;

/* NULL past the last. */
const fuzz_target *fuzz_target_at(size_t index);

/* ---- For the fuzzer and the replay ---- */

/* Makes a scratch folder, takes the library offline, and limits its memory. */
void begin_fuzzing(void);
void end_fuzzing(void);

/* Also checks that the library has given back all the memory that it took. */
bool run_input(const fuzz_target *target, slice input);

/* Parts, for take_part, with a seed in each. */
pile make_seeds(const fuzz_target *target);

/* ---- For make_seeds ---- */

/* The reader must accept these. */
void add_seed(fuzz_reader reader, slice input);
void add_file_as_seed(fuzz_reader reader, const char *path);

/* ---- For readers ---- */

/* A failure must have a message, and a status that blames the input. */
bool succeeded(tpk_status status);

/* Each takes from the front of the input, and gives zeros or less when that runs out. */
unsigned take_byte(slice *input);
slice take_bytes(slice *input, size_t count);
slice take_until(slice *input, char separator); /* Passes over the separator too. */

/* A part has its size in front, in two bytes. */
slice take_part(slice *input);
void append_part(pile *to, slice part);

/* At least one string, each in a block of its own, and then NULL. */
char **split(slice text, char separator);
tpk_names names_of(char *const *strings);
void free_split(char **strings);

const char *scratch_folder(void);
path_text scratch_path(const char *name);
path_text scratch_file(const char *name, slice content);

/* These read every byte, so that a sanitizer sees a wrong size. */
void read_bytes(const void *bytes, size_t size);
void read_string(const char *text); /* Takes NULL. */
void read_array(const tpk_array *array);

/* Reads the first items, going on past damaged ones, and frees the dataset. */
bool read_and_free_dataset(tpk_dataset *dataset);

#endif
