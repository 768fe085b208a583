/* Serves the weights that imdb_lstm saved: from several threads while they are reloaded, then a word a call.
 */
#include <pthread.h>

#include "imdb_model.h"

enum { THREADS = 4, CALLS = 1000, RELOADS = 2 };

static int32_t ids[LENGTH];
static tpk_server *server;
static _Thread_local long allocations;

static void *counted_allocate(size_t bytes, size_t alignment, void *user_data) {
    (void)user_data;
    allocations++;
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

static void *counted_reallocate(void *block, size_t bytes, void *user_data) {
    (void)user_data;
    allocations++;
    return realloc(block, bytes);
}

static void release(void *block, void *user_data) {
    (void)user_data;
    free(block);
}

/* A servable has all that it needs, so the model can go. */
static tpk_servable *load(tpk_model *model, const char *path) {
    tpk_servable *servable = NULL;
    check(tpk_model_load_weights(model, path, NULL));
    check(tpk_servable_new(model, TPK_OPTS(servable, .max_batch_size = 8), &servable));
    tpk_model_free(model);
    return servable;
}

static void *answer_requests(void *unused) {
    tpk_serving_workspace *space = NULL;
    float score = 0;
    check(tpk_serving_workspace_new(NULL, &space));
    for (int call = 0; call < CALLS; call++) {
        tpk_servable *servable = tpk_server_acquire(server); /* It lasts until this thread lets go. */
        check(tpk_servable_predict(servable, space, TPK_DATA(.x = &TPK_ARRAY(ids, TPK_INT32, 1, LENGTH)),
                                   &(tpk_buffer){&score, 1}, 1));
        tpk_servable_free(servable);
        allocations = call == 0 ? 0 : allocations;
    }
    printf("%d calls gave %.4f, with %ld allocations after the first\n", CALLS, (double)score, allocations);
    tpk_serving_workspace_free(space);
    return unused;
}

static void stream_words(const char *path) {
    tpk_servable *servable = load(make_sentiment_model(1, 1, true, 0), path);
    tpk_serving_workspace *space = NULL;
    check(tpk_serving_workspace_new(NULL, &space));
    const size_t size = tpk_servable_state_size(servable);
    const tpk_buffer state = {allocate((int64_t)size, sizeof(float)), size}; /* Zeros start a stream. */
    float score = 0;
    for (int i = 0; i < LENGTH; i++)
        check(tpk_servable_stream(servable, space, TPK_DATA(.x = &TPK_ARRAY(&ids[i], TPK_INT32, 1, 1)),
                                  &state, &(tpk_buffer){&score, 1}, 1));
    printf("A word a call gave %.4f\n", (double)score);
    free(state.data);
    tpk_serving_workspace_free(space);
    tpk_servable_free(servable);
}

int main(int argc, char **argv) {
    if (argc != 3)
        stop(2, "usage: serve WEIGHTS.h5 \"A review\"");
    check(tpk_set_allocator(TPK_OPTS(allocator, .allocate = counted_allocate,
                                     .reallocate = counted_reallocate, .release = release)));
    tpk_vocabulary *vocabulary = NULL;
    check(tpk_vocabulary_load(argv[1], NULL, &vocabulary));
    check(tpk_vocabulary_encode(vocabulary, argv[2], ids, LENGTH));
    tpk_vocabulary_free(vocabulary);

    tpk_servable *servable = load(make_model(TPK_ANY, 0), argv[1]);
    check(tpk_server_new(servable, &server));
    tpk_servable_free(servable); /* The server has a hold of its own. */
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, answer_requests, NULL) != 0)
            stop(1, "cannot start a thread");
    for (int i = 0; i < RELOADS; i++) {
        servable = load(make_model(TPK_ANY, 0), argv[1]);
        check(tpk_server_replace(server, servable));
        tpk_servable_free(servable);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    tpk_server_free(server);
    stream_words(argv[1]);
    return 0;
}
