/* The IMDB handle: its options, and arrays that are padded out when they are first asked for. */
#include "tpukeras/imdb.h"

#include <pthread.h>

#include "base/options.h"
#include "base/word_table.h"
#include "loaders/imdb_sample.h"
#include "loaders/imdb_source.h"
#include "text/ids.h"

enum { DEFAULT_NUM_WORDS = 10000, DEFAULT_MAXLEN = 500, LARGEST_MAXLEN = 10000 };

/* What changes behind a const handle. */
typedef struct {
    pthread_mutex_t lock;
    packed_reviews packed; /* A split's ids are released once they are unpacked. */
    /* Allocated at once, so that asking for one cannot fail. Its pages take no memory until they are
     * written. */
    int32_t *padded[SPLIT_COUNT];
} storage;

struct tpk_imdb {
    storage *stored;
    tpk_array x[SPLIT_COUNT], y[SPLIT_COUNT];
};

static tpk_status read_options(const tpk_imdb_options *given, tpk_imdb_options *options) {
    TPK_TRY(tpk_read_options(options, sizeof *options, given, "tpk_imdb_options"));
    if (options->num_words == 0)
        options->num_words = DEFAULT_NUM_WORDS;
    if (options->maxlen == 0)
        options->maxlen = DEFAULT_MAXLEN;
    if (options->num_words <= ID_FIRST_WORD || options->num_words > MAX_WORDS)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "num_words must be from %d to %d (%d ids are reserved), not %lld",
                        ID_FIRST_WORD + 1, MAX_WORDS, ID_FIRST_WORD, (long long)options->num_words);
    return tpk_check_between(options->maxlen, 1, LARGEST_MAXLEN, "maxlen");
}

/* A NULL source stands for the invented sample. Free `imdb` even if this fails. */
static tpk_status fill(tpk_imdb *imdb, const imdb_source *source, const tpk_imdb_options *options) {
    storage *stored = imdb->stored = tpk_allocate(1, sizeof *stored);
    if (!stored)
        return TPK_OUT_OF_MEMORY();
    pthread_mutex_init(&stored->lock, NULL);
    TPK_TRY(source ? tpk_imdb_source_read(source, options, &stored->packed)
                   : tpk_imdb_sample(options, &stored->packed));
    for (int i = 0; i < SPLIT_COUNT; i++) {
        const packed_split *split = &stored->packed.splits[i];
        stored->padded[i] = tpk_allocate(split->rows, (size_t)options->maxlen * sizeof(int32_t));
        if (!stored->padded[i])
            return TPK_OUT_OF_MEMORY();
        imdb->x[i] = TPK_ARRAY(stored->padded[i], TPK_INT32, (int64_t)split->rows, options->maxlen);
        imdb->y[i] = TPK_ARRAY(split->labels, TPK_FLOAT32, (int64_t)split->rows);
    }
    return TPK_OK;
}

static tpk_status make_imdb(const imdb_source *source, const tpk_imdb_options *given, tpk_imdb **imdb) {
    if (!imdb)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "%s: imdb is NULL",
                        source ? "tpk_imdb_load" : "tpk_imdb_generate");
    tpk_imdb_options options;
    TPK_TRY(read_options(given, &options));
    tpk_imdb *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    const tpk_status status = fill(made, source, &options);
    if (status == TPK_OK)
        *imdb = made;
    else
        tpk_imdb_free(made);
    return status;
}

tpk_status tpk_imdb_load_from(const imdb_source *source, const tpk_imdb_options *options, tpk_imdb **imdb) {
    return make_imdb(source, options, imdb);
}

tpk_status tpk_imdb_load(const tpk_imdb_options *options, tpk_imdb **imdb) {
    const imdb_source publisher = tpk_imdb_publisher();
    return make_imdb(&publisher, options, imdb);
}

tpk_status tpk_imdb_generate(const tpk_imdb_options *options, tpk_imdb **imdb) {
    return make_imdb(NULL, options, imdb);
}

void tpk_imdb_free(tpk_imdb *imdb) {
    if (imdb && imdb->stored) {
        pthread_mutex_destroy(&imdb->stored->lock);
        tpk_packed_reviews_clear(&imdb->stored->packed);
        for (int i = 0; i < SPLIT_COUNT; i++)
            tpk_release(imdb->stored->padded[i]);
        tpk_release(imdb->stored);
    }
    tpk_release(imdb);
}

static const tpk_array *padded_view(const tpk_imdb *imdb, split_kind kind) {
    storage *stored = imdb->stored;
    packed_split *split = &stored->packed.splits[kind];
    pthread_mutex_lock(&stored->lock);
    if (split->ids) {
        tpk_packed_split_unpack(split, (size_t)imdb->x[kind].shape.dims[1], stored->padded[kind]);
        tpk_release(split->ids);
        split->ids = NULL;
    }
    pthread_mutex_unlock(&stored->lock);
    return &imdb->x[kind];
}

const tpk_array *tpk_imdb_x_train(const tpk_imdb *imdb) {
    return imdb ? padded_view(imdb, SPLIT_TRAIN) : NULL;
}

const tpk_array *tpk_imdb_y_train(const tpk_imdb *imdb) {
    return imdb ? &imdb->y[SPLIT_TRAIN] : NULL;
}

const tpk_array *tpk_imdb_x_test(const tpk_imdb *imdb) {
    return imdb ? padded_view(imdb, SPLIT_TEST) : NULL;
}

const tpk_array *tpk_imdb_y_test(const tpk_imdb *imdb) {
    return imdb ? &imdb->y[SPLIT_TEST] : NULL;
}

const tpk_vocabulary *tpk_imdb_vocabulary(const tpk_imdb *imdb) {
    return imdb ? imdb->stored->packed.vocabulary : NULL;
}
