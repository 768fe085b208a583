/* The exchange of sums: an all-to-all for each plane, the tree, and an all-gather. MPI itself adds nothing,
 * since MPI_SUM has no fixed order. */
#include "pod/exchange.h"

#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "pod/state.h"

/* MPI counts in ints, so a larger bucket goes as several. */
enum { MAX_BUCKET_FLOATS = 1 << 28 };

/* A poll can cost a system call for each peer. */
static const double POLL_SECONDS = 50e-6;

typedef struct {
    float *sums;     /* Its start in the first plane. */
    float *received; /* For each plane, for each rank, a piece. */
    int64_t piece;
    int *counts, *places; /* Of each rank's piece in the bucket. */
    mpi_handle scatters[MAX_SUBTREES], gather;
} bucket;

struct exchange {
    exchange_plan plan;
    int planes; /* The most subtrees that any rank has. */
    void *memory;
    size_t capacity;
    float *sums, *received, *scratch;
    int *lists;
    bucket *buckets;
    int started, summed, finished; /* Buckets pass through these stages in order. */
    double polled_at;
    int64_t traffic;
};

static int subtrees_of_rank(const pod *self, int rank, replica_range subtrees[MAX_SUBTREES]) {
    return tpk_subtrees_of(share_of_cores((tpk_ranks){rank, self->ranks.count}, self->exchange->plan.cores),
                           subtrees);
}

/* Lays the memory out from `base`, and returns its size. */
static size_t lay_out(struct exchange *all, int64_t ranks, char *base) {
    const int64_t floats = all->plan.plane_floats, buckets = all->plan.buckets + floats / MAX_BUCKET_FLOATS;
    const size_t sizes[] = {(size_t)(all->planes * floats) * sizeof(float),
                            (size_t)(all->planes * (floats + buckets * ranks * LINE_FLOATS)) * sizeof(float),
                            sizeof(float) * MAX_SUBTREES * SUM_COLUMNS,
                            (size_t)(buckets * ranks * (2 + 2 * all->planes)) * sizeof(int),
                            (size_t)buckets * sizeof(bucket)};
    size_t ends[TPK_COUNT(sizes)];
    for (size_t i = 0; i < TPK_COUNT(sizes); i++)
        ends[i] = (i > 0 ? ends[i - 1] : 0) + (size_t)round_up((int64_t)sizes[i], ALIGNMENT);
    if (base) {
        all->sums = (float *)base;
        all->received = (float *)(base + ends[0]);
        all->scratch = (float *)(base + ends[1]);
        all->lists = (int *)(base + ends[2]);
        all->buckets = (bucket *)(base + ends[3]);
    }
    return ends[4];
}

tpk_status tpk_exchange_begin(pod *self, const exchange_plan *plan, float **planes) {
    TPK_TRY(tpk_pod_status(self));
    if (!self->exchange)
        self->exchange = tpk_allocate(1, sizeof *self->exchange);
    struct exchange *all = self->exchange;
    if (!all)
        return TPK_OUT_OF_MEMORY();
    all->plan = *plan;
    all->planes = all->started = all->summed = all->finished = 0;
    for (int rank = 0; rank < self->ranks.count; rank++)
        all->planes =
            (int)max64(all->planes, subtrees_of_rank(self, rank, (replica_range[MAX_SUBTREES]){{0, 0}}));
    const size_t bytes = lay_out(all, self->ranks.count, NULL);
    if (bytes > all->capacity) {
        tpk_exchange_release(self);
        all->memory = tpk_allocate_hot(bytes);
        if (!all->memory)
            return TPK_FAIL(TPK_ERROR_MEMORY, "no memory for %zu MiB of sums between the ranks", bytes >> 20);
        all->capacity = bytes;
        memset(all->memory, 0, bytes); /* The gaps between values are sent too. */
    }
    lay_out(all, self->ranks.count, all->memory);
    *planes = all->sums;
    return TPK_OK;
}

void tpk_exchange_release(pod *self) {
    if (!self || !self->exchange || self->is_lost)
        return;
    tpk_release(self->exchange->memory);
    self->exchange->memory = NULL;
    self->exchange->capacity = 0;
}

static int *take_list(const pod *self) {
    int *list = self->exchange->lists;
    self->exchange->lists += self->ranks.count;
    return list;
}

/* A rank's own piece stays where it is. */
static tpk_status scatter_plane(pod *self, bucket *sent, int plane) {
    struct exchange *all = self->exchange;
    const int own = self->ranks.rank;
    replica_range subtrees[MAX_SUBTREES];
    const bool has_plane = plane < subtrees_of_rank(self, own, subtrees);
    const rank_pieces out = {sent->sums + plane * all->plan.plane_floats, take_list(self), sent->places};
    const rank_pieces in = {sent->received + plane * sent->piece * self->ranks.count, take_list(self),
                            sent->places};
    for (int rank = 0; rank < self->ranks.count; rank++) {
        out.counts[rank] = rank != own && has_plane ? sent->counts[rank] : 0;
        in.counts[rank] =
            rank != own && plane < subtrees_of_rank(self, rank, subtrees) ? sent->counts[own] : 0;
        all->traffic += out.counts[rank];
    }
    return self->mpi->scatter(&self->channels[CHANNEL_SCATTER], out, in, &sent->scatters[plane]);
}

static tpk_status send_bucket(pod *self, int64_t first, int64_t count) {
    struct exchange *all = self->exchange;
    bucket *sent = &all->buckets[all->started++];
    sent->sums = all->sums + first;
    sent->received = all->received;
    sent->piece = round_up(ceil_div(count, self->ranks.count), LINE_FLOATS);
    sent->counts = take_list(self);
    sent->places = take_list(self);
    all->received += all->planes * sent->piece * self->ranks.count;
    for (int rank = 0; rank < self->ranks.count; rank++) {
        sent->places[rank] = (int)(rank * sent->piece);
        sent->counts[rank] = (int)max64(0, min64(sent->piece, count - rank * sent->piece));
    }
    for (int plane = 0; plane < all->planes; plane++)
        TPK_TRY(scatter_plane(self, sent, plane));
    return TPK_OK;
}

void tpk_exchange_send(pod *self, int64_t first, int64_t count) {
    for (int64_t done = 0; done < count && self->broken == TPK_OK; done += MAX_BUCKET_FLOATS)
        tpk_pod_lose(self, send_bucket(self, first + done, min64(MAX_BUCKET_FLOATS, count - done)));
}

static void sum_own_piece(const pod *self, const bucket *arrived) {
    const struct exchange *all = self->exchange;
    const int own = self->ranks.rank;
    for (int64_t done = 0; done < arrived->counts[own]; done += SUM_COLUMNS) {
        float *total = arrived->sums + arrived->places[own] + done;
        column_sum sum;
        tpk_columns_begin(&sum, all->plan.kernels, all->scratch,
                          min64(SUM_COLUMNS, arrived->counts[own] - done));
        for (int64_t rank = 0; rank < self->ranks.count; rank++) {
            replica_range subtrees[MAX_SUBTREES];
            for (int plane = 0, planes = subtrees_of_rank(self, (int)rank, subtrees); plane < planes; plane++)
                tpk_columns_push(&sum, subtrees[plane],
                                 rank == own
                                     ? total + plane * all->plan.plane_floats
                                     : arrived->received + done +
                                           ((int64_t)plane * self->ranks.count + rank) * arrived->piece);
        }
        tpk_tree_finish(&sum.tree);
        memcpy(total, sum.slots[0], (size_t)sum.count * sizeof *total);
    }
}

static tpk_status advance(pod *self) {
    struct exchange *all = self->exchange;
    for (bool done = true; all->summed < all->started; all->summed++) {
        bucket *next = &all->buckets[all->summed];
        for (int plane = 0; done && plane < all->planes; plane++)
            TPK_TRY(self->mpi->test(&next->scatters[plane], &done));
        if (!done)
            break;
        sum_own_piece(self, next);
        all->traffic += (int64_t)next->counts[self->ranks.rank] * (self->ranks.count - 1);
        TPK_TRY(self->mpi->gather(&self->channels[CHANNEL_GATHER],
                                  (rank_pieces){next->sums, next->counts, next->places}, &next->gather));
    }
    for (bool done = true; done && all->finished < all->summed; all->finished += done)
        TPK_TRY(self->mpi->test(&all->buckets[all->finished].gather, &done));
    return TPK_OK;
}

static bool is_busy(const pod *self) {
    return self->broken == TPK_OK && self->exchange->finished < self->exchange->started;
}

void tpk_exchange_poll(pod *self) {
    if (is_busy(self) && monotonic_seconds() - self->exchange->polled_at > POLL_SECONDS) {
        tpk_pod_lose(self, advance(self));
        self->exchange->polled_at = monotonic_seconds();
    }
}

/* The timeout starts afresh with each bucket that arrives. */
void tpk_exchange_wait(pod *self) {
    double since = monotonic_seconds();
    while (is_busy(self)) {
        const int finished = self->exchange->finished;
        tpk_pod_lose(self, advance(self));
        if (self->exchange->finished > finished)
            since = monotonic_seconds();
        else if (is_busy(self))
            tpk_pod_rest(self, since, "a sum over the cores");
    }
}

int64_t tpk_exchange_traffic(const pod *self) {
    return self && self->exchange ? self->exchange->traffic : 0;
}
