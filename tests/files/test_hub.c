/* Fetching a model's file from a folder, the cache, or a hub on the loopback interface. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "loaders/scene.h"
#include "support/model_process.h"
#include "tpukeras/hub.h"

/* The first example of FIPS 180-2. */
#define BODY "abc"
#define SHA256 "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

static char path[TPK_MAX_PATH];

static tpk_status fetch(const char *model, const char *file, const char *sha256) {
    return tpk_hub_fetch(model, file, TPK_OPTS(hub, .sha256 = sha256, .revision = "refs/pr/1"), path,
                         sizeof path);
}

static tpk_status fetch_from_hub(void) {
    return fetch("owner/model", "sub/a file", SHA256);
}

/* Returns the folder in which the cache keeps the file. */
static path_text serve(scene *here, const char *body) {
    setenv("HF_ENDPOINT", url_of(here->host, "").text, 1);
    setenv("TPUKERAS_OFFLINE", "0", 1);
    set_body(here->host, body, strlen(body));
    return join_path(here->cache.text, "hub/owner/model/" SHA256 "/sub");
}

static void assert_fetches_the_body(void) {
    assert_ok(fetch_from_hub());
    const contents found = read_contents(path);
    assert_int_equal(found.size, strlen(BODY));
    assert_memory_equal(found.bytes, BODY, found.size);
    tpk_release(found.bytes);
}

SCENE_TEST(a_file_is_downloaded_once_and_then_needs_no_network) {
    const path_text folder = serve(here, BODY);
    setenv("TPUKERAS_OFFLINE", "1", 1);
    assert_fails(fetch_from_hub(), TPK_ERROR_NOT_FOUND, folder.text, "TPUKERAS_OFFLINE forbids", HUB_PATH);
    assert_int_equal(requests_served(here->host), 0);
    serve(here, BODY);
    assert_fetches_the_body();
    assert_string_equal(path, join_path(folder.text, "a file").text);
    assert_contains(here->warnings, "downloading");
    const int requests = requests_served(here->host);
    assert_fetches_the_body();
    setenv("TPUKERAS_OFFLINE", "1", 1);
    assert_fetches_the_body();
    assert_int_equal(requests_served(here->host), requests);
}

SCENE_TEST(a_damaged_copy_is_replaced_or_named) {
    const path_text folder = serve(here, BODY);
    assert_fetches_the_body();
    write_text(folder.text, "a file", "abd");
    setenv("TPUKERAS_OFFLINE", "1", 1);
    assert_fails(fetch_from_hub(), TPK_ERROR_FORMAT, "a file has the SHA-256", "forbids");
    serve(here, BODY);
    assert_fetches_the_body();
}

SCENE_TEST(a_bad_download_leaves_nothing) {
    const path_text folder = serve(here, "abd");
    assert_fails(fetch_from_hub(), TPK_ERROR_FORMAT, "not " SHA256);
    assert_fails(tpk_hub_fetch("owner/model", "sub/a file",
                               TPK_OPTS(hub, .sha256 = SHA256, .revision = "refs/pr/1", .max_bytes = 2), path,
                               sizeof path),
                 TPK_ERROR_NOT_FOUND, "larger than");
    assert_fails(fetch("owner/model", "sub/other", SHA256), TPK_ERROR_NOT_FOUND, "404");
    assert_int_equal(count_files(folder.text), 0);
}

SCENE_TEST(a_folder_needs_no_checksum_but_is_held_to_one) {
    serve(here, BODY);
    const path_text file = write_text(here->data.text, "weights", BODY);
    assert_ok(fetch(here->data.text, "weights", NULL));
    assert_string_equal(path, file.text);
    assert_ok(fetch(here->data.text, "weights",
                    "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD"));
    assert_fails(tpk_hub_fetch(here->data.text, "weights", NULL, path, strlen(file.text)), TPK_ERROR_ARGUMENT,
                 "room");
    write_text(here->data.text, "weights", "");
    assert_fails(fetch(here->data.text, "weights", SHA256), TPK_ERROR_FORMAT, file.text, "e3b0c442");
    assert_fails(fetch(here->data.text, "other", SHA256), TPK_ERROR_NOT_FOUND, "other");
    assert_fails(fetch(file.text, "weights", NULL), TPK_ERROR_ARGUMENT, "name the folder");
    assert_int_equal(requests_served(here->host), 0);
}

SCENE_TEST(bad_names_are_refused_before_any_request) {
    serve(here, BODY);
    static const char *const models[] = {"", "../absent", "/absent", "a/b/c", "a/", "a/b?c", "a b"};
    static const char *const files[] = {"", "../file", "/file", "a/../../file", "a//b", "a/."};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        assert_fails(fetch(models[i], "file", SHA256), TPK_ERROR_NOT_FOUND, "neither a folder nor");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_fails(fetch("owner/model", files[i], SHA256), TPK_ERROR_ARGUMENT, "within a model");
    assert_fails(fetch("owner/model", "file", NULL), TPK_ERROR_ARGUMENT, "needs its sha256");
    assert_fails(fetch("owner/model", "file", "ba78"), TPK_ERROR_ARGUMENT, "64 hexadecimal digits");
    setenv("HF_ENDPOINT", here->data.text, 1);
    assert_fails(fetch_from_hub(), TPK_ERROR_ARGUMENT, "HF_ENDPOINT");
    assert_int_equal(requests_served(here->host), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(a_file_is_downloaded_once_and_then_needs_no_network),
        scene_test(a_damaged_copy_is_replaced_or_named),
        scene_test(a_bad_download_leaves_nothing),
        scene_test(a_folder_needs_no_checksum_but_is_held_to_one),
        scene_test(bad_names_are_refused_before_any_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
