/* The few collectives that a pod needs of MPI. None blocks: each starts a request, which `test` advances. */
#ifndef TPK_POD_TRANSPORT_H
#define TPK_POD_TRANSPORT_H

#include <stdint.h>

#include "base/error.h"

/* Every rank must start the requests of one channel in the same order. Channels are independent. */
typedef enum { CHANNEL_CONTROL, CHANNEL_SCATTER, CHANNEL_GATHER, CHANNELS } channel_kind;

/* Room for an MPI_Comm or an MPI_Request. */
typedef union {
    void *pointer;
    int number;
} mpi_handle;

/* So many floats for each rank, at such places. The lists must last as long as the request. */
typedef struct {
    float *floats;
    int *counts, *places;
} rank_pieces;

typedef struct {
    /* Starts MPI unless the program has. `farewell` is called as MPI ends. If MPI was started here, it ends
     * with the process, provided that `may_end` allows it. */
    tpk_status (*start)(void (*farewell)(void), bool (*may_end)(void));

    /* `communicator` points at an MPI_Comm, or is NULL for all the ranks. */
    tpk_status (*locate)(const void *communicator, int *rank, int *ranks);
    bool (*has_same_ranks)(const void *communicator, mpi_handle *channel);
    tpk_status (*open)(const void *communicator, mpi_handle *channel, mpi_handle *request);
    tpk_status (*return_errors)(mpi_handle *channel);

    tpk_status (*maximum)(mpi_handle *channel, int64_t *values, int count, mpi_handle *request);
    tpk_status (*unite)(mpi_handle *channel, void *bits, int bytes, mpi_handle *request);
    tpk_status (*broadcast)(mpi_handle *channel, void *data, int bytes, int root, mpi_handle *request);
    tpk_status (*scatter)(mpi_handle *channel, rank_pieces sent, rank_pieces received, mpi_handle *request);
    /* Each rank's own piece is in its place already. */
    tpk_status (*gather)(mpi_handle *channel, rank_pieces all, mpi_handle *request);

    /* A request that is done can be tested again. */
    tpk_status (*test)(mpi_handle *request, bool *done);
} transport;

/* Opens MPI's library, once. */
tpk_status tpk_load_transport(const transport **calls);

#endif
