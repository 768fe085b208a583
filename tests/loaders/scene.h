/* The setting of a loader test: empty data and cache folders, small archives, and a server of its own. */
#ifndef TESTS_LOADERS_SCENE_H
#define TESTS_LOADERS_SCENE_H

#include "loaders/imdb_source.h"
#include "loaders/server.h"
#include "support/contents.h"

#define ARCHIVE_NAME "aclImdb_v1.tar.gz"

typedef struct {
    char *root;
    path_text data, cache;    /* What the environment names. The cache folder does not exist yet. */
    path_text archive;        /* In `data`, and not written yet. */
    path_text cached_reviews; /* For the options that `load` uses. */
    server *host;
    path_text url;
    imdb_source source; /* Offline, pointed at `host`, and with one review a folder. */
    const char *warnings;
} scene;

int set_scene(void **state);
int clear_scene(void **state);

/* Starts a test, and makes its row in the table of tests. */
#define SCENE_TEST(name)                \
    static void name##_in(scene *here); \
    static void name(void **state) {    \
        name##_in(*state);              \
    }                                   \
    static void name##_in(scene *here)
#define scene_test(name) cmocka_unit_test_setup_teardown(name, set_scene, clear_scene)

/* A NULL text makes a folder. A size of 0 stands for the text's length. */
typedef struct {
    const char *name, *text;
    size_t size;
} member;

/* The four reviews come first, and after them one of each other kind of member that the publisher has. */
enum { SMALL_ARCHIVE_MEMBERS = 10 };
extern const member small_archive[SMALL_ARCHIVE_MEMBERS];

/* Does not compress, so that archives with texts of the same lengths have the same size. */
void write_archive(const char *path, const member *members, size_t count);
void write_small_archive(const char *path);

/* Loads with 8 ids and a length of 5. */
tpk_status load(scene *here, tpk_imdb **imdb);

/* Loading gives the arrays and the vocabulary of the small archive. */
void assert_loads_small_archive(scene *here);

/* Loading fails with `status`, says `reason`, and leaves its result alone. */
void assert_load_fails(scene *here, tpk_status status, const char *reason);

typedef struct {
    char text[65];
} hex_digest;
hex_digest sha256_of(const void *bytes, size_t size);

#endif
