/* The MNIST loader, and the idx format: two zeros, a type, a rank, big-endian sizes, and the values. */

#include "base/array.h"
#include "base/memory.h"
#include "files/folders.h"
#include "loaders/archive_file.h"
#include "loaders/mnist_source.h"

enum { IDX_UINT8 = 8, CLASSES = 10 };

struct tpk_mnist {
    tpk_array arrays[MNIST_FILES];
    uint8_t *memory[MNIST_FILES];
};

#define MIRROR "https://storage.googleapis.com/cvdf-datasets/"

// clang-format off
#define PUBLISHED(name, shape, sha256) \
    {"mnist/" name, shape, {MIRROR "mnist/" name, sha256, .max_bytes = 12000000, .stall_seconds = 30}}
// clang-format on

mnist_source tpk_mnist_publisher(void) {
    return (mnist_source){{PUBLISHED("train-images-idx3-ubyte.gz", TPK_SHAPE(60000, 28, 28),
                                     "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609"),
                           PUBLISHED("train-labels-idx1-ubyte.gz", TPK_SHAPE(60000),
                                     "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c"),
                           PUBLISHED("t10k-images-idx3-ubyte.gz", TPK_SHAPE(10000, 28, 28),
                                     "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6"),
                           PUBLISHED("t10k-labels-idx1-ubyte.gz", TPK_SHAPE(10000),
                                     "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6")},
                          tpk_is_offline()};
}

static tpk_status read_exactly(gzip_file file, void *bytes, int count) {
    int got = 0;
    TPK_TRY(tpk_gzip_read(file, bytes, count, &got));
    return got == count ? TPK_OK
                        : TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: it holds too few values", file.path);
}

static tpk_status read_idx(gzip_file file, const tpk_shape *expected, uint8_t *values) {
    const char *path = file.path;
    uint8_t word[4];
    TPK_TRY(read_exactly(file, word, sizeof word));
    if (word[0] != 0 || word[1] != 0 || word[2] != IDX_UINT8 || word[3] > TPK_MAX_RANK)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is not an idx file of bytes", path);
    tpk_shape found = {.rank = word[3]};
    for (int i = 0; i < found.rank; i++) {
        TPK_TRY(read_exactly(file, word, sizeof word));
        found.dims[i] = (int64_t)word[0] << 24 | word[1] << 16 | word[2] << 8 | word[3];
    }
    if (!tpk_shape_equal(&found, expected))
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s has the shape %s, where MNIST has %s", path,
                        tpk_shape_text(&found).text, tpk_shape_text(expected).text);
    TPK_TRY(read_exactly(file, values, (int)tpk_shape_elements(expected)));
    int beyond = 0;
    TPK_TRY(tpk_gzip_read(file, word, 1, &beyond)); /* This also reaches gzip's checksum. */
    if (beyond != 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: it holds too many values", path);
    for (int64_t row = 0; expected->rank == 1 && row < expected->dims[0]; row++)
        if (values[row] >= CLASSES)
            return TPK_FAIL(TPK_ERROR_FORMAT, "%s is damaged: row %lld has the label %d", path,
                            (long long)row, values[row]);
    return TPK_OK;
}

static tpk_status load_file(const mnist_source *source, int index, tpk_mnist *mnist) {
    const char *name = source->files[index].name;
    const tpk_shape *shape = &source->files[index].shape;
    archive_file archive;
    const tpk_status found = tpk_find_archive(name, &archive);
    TPK_TRY(found == TPK_ERROR_NOT_FOUND
                ? tpk_fetch_archive(name, &source->files[index].download, source->offline, &archive)
                : found);
    mnist->memory[index] = tpk_allocate_aligned((size_t)tpk_shape_elements(shape), 1);
    if (!mnist->memory[index])
        return TPK_OUT_OF_MEMORY();
    mnist->arrays[index] = (tpk_array){mnist->memory[index], TPK_UINT8, *shape};
    gzip_file file;
    TPK_TRY(tpk_gzip_open(archive.path, &file));
    const tpk_status status = read_idx(file, shape, mnist->memory[index]);
    tpk_gzip_close(file);
    return status;
}

tpk_status tpk_mnist_load_from(const mnist_source *source, tpk_mnist **mnist) {
    if (!mnist)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_mnist_load needs a place for the data set");
    tpk_mnist *made = tpk_allocate(1, sizeof *made);
    tpk_status status = made ? TPK_OK : TPK_OUT_OF_MEMORY();
    for (int i = 0; i < MNIST_FILES && status == TPK_OK; i++)
        status = load_file(source, i, made);
    if (status == TPK_OK)
        *mnist = made;
    else
        tpk_mnist_free(made);
    return status;
}

tpk_status tpk_mnist_load(tpk_mnist **mnist) {
    const mnist_source publisher = tpk_mnist_publisher();
    return tpk_mnist_load_from(&publisher, mnist);
}

void tpk_mnist_free(tpk_mnist *mnist) {
    for (int i = 0; mnist && i < MNIST_FILES; i++)
        tpk_release(mnist->memory[i]);
    tpk_release(mnist);
}

const tpk_array *tpk_mnist_x_train(const tpk_mnist *mnist) {
    return mnist ? &mnist->arrays[MNIST_X_TRAIN] : NULL;
}

const tpk_array *tpk_mnist_y_train(const tpk_mnist *mnist) {
    return mnist ? &mnist->arrays[MNIST_Y_TRAIN] : NULL;
}

const tpk_array *tpk_mnist_x_test(const tpk_mnist *mnist) {
    return mnist ? &mnist->arrays[MNIST_X_TEST] : NULL;
}

const tpk_array *tpk_mnist_y_test(const tpk_mnist *mnist) {
    return mnist ? &mnist->arrays[MNIST_Y_TEST] : NULL;
}
