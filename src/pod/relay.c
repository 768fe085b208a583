/* Collectives on the caller's memory. It passes through the pod's own a piece at a time, so nothing is
 * allocated. */
#include <string.h>

#include "base/sizes.h"
#include "pod/state.h"

static const char ACTIVITY[] = "an exchange of results";

enum { UNITES = -1 };

tpk_status tpk_pod_relay(pod *self, void *data, size_t bytes, int root) {
    mpi_handle *channel = &self->channels[CHANNEL_CONTROL];
    TPK_TRY(tpk_pod_status(self));
    for (size_t done = 0; done < bytes; done += RELAY_BYTES) {
        const int piece = (int)min64(RELAY_BYTES, (int64_t)(bytes - done));
        if (root == UNITES || root == self->ranks.rank)
            memcpy(self->relay, (char *)data + done, (size_t)piece);
        const tpk_status started =
            root == UNITES ? self->mpi->unite(channel, self->relay, piece, &self->request)
                           : self->mpi->broadcast(channel, self->relay, piece, root, &self->request);
        TPK_TRY(tpk_pod_wait(self, started, ACTIVITY));
        memcpy((char *)data + done, self->relay, (size_t)piece);
    }
    return TPK_OK;
}

tpk_status tpk_pod_unite(pod *self, void *bits, size_t bytes) {
    return self ? tpk_pod_relay(self, bits, bytes, UNITES) : TPK_OK;
}

tpk_status tpk_pod_gather(pod *self, const float *own, int64_t count, float *all, int64_t total) {
    if (!self) {
        memmove(all, own, (size_t)total * sizeof *all);
        return TPK_OK;
    }
    const int64_t most = (int64_t)(RELAY_BYTES / sizeof *all) / self->ranks.count;
    const rank_pieces pieces = {self->relay, self->counts, self->places};
    TPK_TRY(tpk_pod_status(self));
    for (int64_t done = 0; done < count; done += most) {
        const int64_t piece = min64(most, count - done);
        for (int rank = 0; rank < self->ranks.count; rank++) {
            pieces.counts[rank] = (int)max64(0, min64(piece, total - rank * count - done));
            pieces.places[rank] = (int)(rank * piece);
        }
        memcpy(pieces.floats + self->ranks.rank * piece, own + done, (size_t)piece * sizeof *all);
        TPK_TRY(tpk_pod_wait(
            self, self->mpi->gather(&self->channels[CHANNEL_CONTROL], pieces, &self->request), ACTIVITY));
        for (int rank = 0; rank < self->ranks.count && pieces.counts[rank] > 0; rank++)
            memcpy(all + rank * count + done, pieces.floats + rank * piece,
                   (size_t)pieces.counts[rank] * sizeof *all);
    }
    return TPK_OK;
}
