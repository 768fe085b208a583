/* The MNIST loader: on the real files, and on small ones that are damaged or served on the loopback
 * interface. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "loaders/mnist_source.h"
#include "loaders/scene.h"

TEST(the_real_files_have_the_published_contents) {
    static const int training_counts[10] = {5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949};
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, "mnist").text, R_OK) != 0)
        skip_without("mnist/ in $TPUKERAS_DATA_DIR");
    setenv("TPUKERAS_OFFLINE", "1", 1);
    tpk_mnist *mnist = NULL;
    assert_ok(tpk_mnist_load(&mnist));
    const uint8_t *labels = tpk_mnist_y_train(mnist)->data, *pixels = tpk_mnist_x_train(mnist)->data;
    int counts[10] = {0};
    double sum = 0;
    for (int i = 0; i < 60000; i++)
        counts[labels[i]]++;
    for (int i = 0; i < 60000 * 784; i++)
        sum += pixels[i];
    assert_memory_equal(counts, training_counts, sizeof counts);
    assert_near(sum / (60000 * 784) / 255, 0.1307, 0.5e-4);
    assert_memory_equal(tpk_mnist_y_test(mnist)->data, "\7\2\1\0\4", 5);
    assert_int_equal(tpk_mnist_x_test(mnist)->shape.dims[0], 10000);
    tpk_mnist_free(mnist);
}

static const char IMAGES[] = "\0\0\10\3"
                             "\0\0\0\2"
                             "\0\0\0\1"
                             "\0\0\0\2"
                             "\1\2\3\377",
                  LABELS[] = "\0\0\10\1"
                             "\0\0\0\2"
                             "\11\0";

static void write_gzip(const char *path, const char *bytes, size_t size) {
    gzFile file = gzopen(path, "wb");
    assert_int_equal(gzwrite(file, bytes, (unsigned)size), size);
    assert_int_equal(gzclose(file), Z_OK);
}

/* Writes four files of two rows, and points every download at the scene's server. */
static mnist_source write_small_set(const scene *here) {
    mnist_source source = tpk_mnist_publisher();
    assert_int_equal(mkdir(join_path(here->data.text, "mnist").text, 0700), 0);
    for (int i = 0; i < MNIST_FILES; i++) {
        const bool images = source.files[i].shape.rank == 3;
        source.files[i].shape = images ? TPK_SHAPE(2, 1, 2) : TPK_SHAPE(2);
        source.files[i].download.url = here->url.text;
        write_gzip(join_path(here->data.text, source.files[i].name).text, images ? IMAGES : LABELS,
                   (images ? sizeof IMAGES : sizeof LABELS) - 1);
    }
    return source;
}

SCENE_TEST(a_missing_file_is_downloaded_once_if_it_has_its_checksum) {
    mnist_source source = write_small_set(here);
    const path_text path = join_path(here->data.text, source.files[MNIST_X_TEST].name);
    const contents served = read_contents(path.text);
    const hex_digest digest = sha256_of(served.bytes, served.size);
    assert_int_equal(unlink(path.text), 0);
    set_body(here->host, served.bytes, served.size);
    tpk_mnist *mnist = NULL;
    assert_fails(tpk_mnist_load_from(&source, &mnist), TPK_ERROR_NOT_FOUND, "mnist/t10k-images",
                 here->data.text, "TPUKERAS_OFFLINE");
    assert_int_equal(requests_served(here->host), 0);
    source.offline = false;
    assert_fails(tpk_mnist_load_from(&source, &mnist), TPK_ERROR_NOT_FOUND, "SHA-256", digest.text);
    assert_int_equal(count_files(join_path(here->cache.text, "mnist").text), 0);
    source.files[MNIST_X_TEST].download.sha256 = digest.text;
    for (int i = 0; i < 2; i++) {
        assert_ok(tpk_mnist_load_from(&source, &mnist));
        assert_memory_equal(tpk_mnist_x_test(mnist)->data, "\1\2\3\377", 4);
        assert_memory_equal(tpk_mnist_y_test(mnist)->data, "\11\0", 2);
        tpk_mnist_free(mnist);
    }
    assert_int_equal(requests_served(here->host), 2);
    tpk_release(served.bytes);
}

static void assert_damaged(const mnist_source *source, const char *reason) {
    tpk_mnist *mnist = NULL;
    assert_fails(tpk_mnist_load_from(source, &mnist), TPK_ERROR_FORMAT, "t10k-labels", reason);
    assert_null(mnist);
}

SCENE_TEST(a_damaged_file_is_named_with_its_fault) {
    static const struct {
        const char *bytes, *reason;
        size_t size;
    } faults[] = {{LABELS, "too few", 2},
                  {LABELS, "too few", 9},
                  {LABELS, "too many", 11},
                  {IMAGES, "the shape (2, 1, 2), where MNIST has (2,)", 20},
                  {"\0\0\10\1\377\377\377\377", "(4294967295,)", 8},
                  {"\0\0\10\377", "not an idx file", 4},
                  {"\0\0\15\1", "not an idx file", 4},
                  {"\0\0\10\1\0\0\0\2\0\12", "row 1 has the label 10", 10}};
    const mnist_source source = write_small_set(here);
    const path_text path = join_path(here->data.text, source.files[MNIST_Y_TEST].name);
    const contents good = read_contents(path.text);
    for (size_t i = 0; i < TPK_COUNT(faults); i++) {
        write_gzip(path.text, faults[i].bytes, faults[i].size);
        assert_damaged(&source, faults[i].reason);
    }
    assert_ok(tpk_write_file(path.text, "<html>", 6));
    assert_damaged(&source, "HTML");
    assert_ok(tpk_write_file(path.text, good.bytes, good.size - 3));
    assert_damaged(&source, "cut short");
    good.bytes[good.size - 8] ^= 1;
    assert_ok(tpk_write_file(path.text, good.bytes, good.size));
    assert_damaged(&source, "fail their check");
    tpk_release(good.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_real_files_have_the_published_contents), /* Before a scene replaces the folder. */
        scene_test(a_missing_file_is_downloaded_once_if_it_has_its_checksum),
        scene_test(a_damaged_file_is_named_with_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
