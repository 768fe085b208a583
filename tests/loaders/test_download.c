/* Downloading the archive, from a server that each test starts on the loopback interface. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "loaders/scene.h"

/* Puts the small archive on the server and asks for `name`. The bytes last until the next call. */
static contents publish(scene *here, const char *name) {
    static contents served;
    static hex_digest digest;
    const path_text path = join_path(here->root, "served");
    write_small_archive(path.text);
    tpk_release(served.bytes);
    served = read_contents(path.text);
    digest = sha256_of(served.bytes, served.size);
    set_body(here->host, served.bytes, served.size);
    here->url = url_of(here->host, name);
    here->source.download.sha256 = digest.text;
    here->source.offline = false;
    return served;
}

static void assert_nothing_arrives(scene *here, const char *reason) {
    assert_load_fails(here, TPK_ERROR_NOT_FOUND, reason);
    assert_contains(tpk_last_error(), ARCHIVE_NAME, here->data.text, here->cache.text);
    assert_int_equal(count_files(here->cache.text), 0);
}

SCENE_TEST(the_archive_is_downloaded_once) {
    here->source.download.max_bytes = publish(here, "file").size;
    assert_loads_small_archive(here);
    assert_contains(here->warnings, "downloading", here->url.text);
    assert_int_equal(remove(here->cached_reviews.text), 0);
    assert_loads_small_archive(here);
    assert_int_equal(requests_served(here->host), 1);
    assert_int_equal(count_files(here->cache.text), 2);
}

SCENE_TEST(redirects_are_followed_but_not_forever) {
    publish(here, "loop");
    assert_nothing_arrives(here, "redirects");
    here->url = url_of(here->host, "moved");
    assert_loads_small_archive(here);
}

SCENE_TEST(a_wrong_checksum_keeps_nothing) {
    publish(here, "file");
    set_body(here->host, "abc", 3); /* The example of FIPS 180. */
    assert_nothing_arrives(here, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_contains(tpk_last_error(), here->source.download.sha256);
}

SCENE_TEST(a_transfer_cut_short_keeps_nothing) {
    publish(here, "short");
    assert_nothing_arrives(here, "cannot download");
}

SCENE_TEST(a_missing_page_is_reported) {
    publish(here, "missing");
    assert_nothing_arrives(here, "404");
}

SCENE_TEST(a_body_too_large_is_abandoned) {
    here->source.download.max_bytes = publish(here, "file").size - 1;
    assert_nothing_arrives(here, "larger than");
}

SCENE_TEST(a_stalled_transfer_is_abandoned) {
    publish(here, "stall");
    set_body(here->host, "ab", 2);
    here->source.download.stall_seconds = 1;
    assert_nothing_arrives(here, "too slow");
}

SCENE_TEST(a_missing_libcurl_is_reported) {
    publish(here, "file");
    const path_text absent = join_path(here->root, "absent.so");
    here->source.download.libcurl = absent.text;
    assert_nothing_arrives(here, "needs libcurl");
}

SCENE_TEST(offline_asks_the_server_for_nothing) {
    publish(here, "file");
    here->source.offline = tpk_imdb_publisher().offline;
    assert_nothing_arrives(here, "TPUKERAS_OFFLINE");
    assert_int_equal(requests_served(here->host), 0);
}

SCENE_TEST(an_unwritable_cache_asks_the_server_for_nothing) {
    publish(here, "file");
    setenv("TPUKERAS_CACHE_DIR", join_path(here->root, "served/cache").text, 1);
    assert_load_fails(here, TPK_ERROR_NOT_FOUND, "cannot make the folder");
    assert_int_equal(requests_served(here->host), 0);
}

SCENE_TEST(a_cache_folder_that_cannot_be_entered_counts_as_empty) {
    const path_text loop = join_path(here->root, "loop"); /* It stops even root, as permissions would not. */
    assert_int_equal(symlink("loop", loop.text), 0);
    setenv("TPUKERAS_CACHE_DIR", loop.text, 1);
    assert_load_fails(here, TPK_ERROR_NOT_FOUND, "TPUKERAS_OFFLINE");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test(the_archive_is_downloaded_once),
        scene_test(redirects_are_followed_but_not_forever),
        scene_test(a_wrong_checksum_keeps_nothing),
        scene_test(a_transfer_cut_short_keeps_nothing),
        scene_test(a_missing_page_is_reported),
        scene_test(a_body_too_large_is_abandoned),
        scene_test(a_stalled_transfer_is_abandoned),
        scene_test(a_missing_libcurl_is_reported),
        scene_test(offline_asks_the_server_for_nothing),
        scene_test(an_unwritable_cache_asks_the_server_for_nothing),
        scene_test(a_cache_folder_that_cannot_be_entered_counts_as_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
