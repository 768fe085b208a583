/* The transport on MPI, whose library is opened at run time so that other programs never load it. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/shared_library.h"
#include "base/sizes.h"
#include "pod/transport.h"

_Static_assert(sizeof(MPI_Comm) <= sizeof(mpi_handle) && sizeof(MPI_Request) <= sizeof(mpi_handle),
               "too small");

/* Open MPI's constants are the addresses of objects in its library. */
#ifdef OMPI_PREDEFINED_GLOBAL
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)find_object(#global))

/* A program that links MPI may hold the one true copy of such an object, so its own symbols come first. */
static void *find_object(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}
#endif

// clang-format off
#define FUNCTIONS(EACH) \
    EACH(Init_thread) EACH(Initialized) EACH(Finalize) EACH(Finalized) EACH(Error_string) EACH(Test) \
    EACH(Comm_rank) EACH(Comm_size) EACH(Comm_test_inter) EACH(Comm_compare) EACH(Comm_idup) \
    EACH(Comm_set_errhandler) EACH(Comm_create_keyval) EACH(Comm_set_attr) \
    EACH(Iallreduce) EACH(Ibcast) EACH(Ialltoallv) EACH(Iallgatherv)
// clang-format on

typedef struct {
#define DECLARE(name) __typeof__(MPI_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FUNCTIONS(DECLARE)
    MPI_Datatype bytes, floats, integers;
    MPI_Op maximum, either;
} mpi_table;

static mpi_table mpi;

static struct {
    void (*farewell)(void);
    bool (*may_end)(void);
    pid_t owner; /* A forked child must leave MPI alone. */
} ending;

static tpk_status checked(int code) {
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    if (code == MPI_SUCCESS)
        return TPK_OK;
    mpi.Error_string(code, text, &length);
    return TPK_FAIL(TPK_ERROR_IO, "MPI failed: %s", text);
}

static bool has_ended(void) {
    int ended = 0;
    mpi.Finalized(&ended);
    return ended;
}

static void end_with_process(void) {
    if (getpid() == ending.owner && !has_ended() && ending.may_end())
        mpi.Finalize();
}

static int copy_nothing(MPI_Comm old, int key, void *state, void *value, void *copy, int *copied) {
    (void)old, (void)key, (void)state, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}

/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, while all of MPI still works. */
static int on_finalize(MPI_Comm self, int key, void *value, void *state) {
    (void)self, (void)key, (void)value, (void)state;
    ending.farewell();
    return MPI_SUCCESS;
}

static tpk_status start(void (*farewell)(void), bool (*may_end)(void)) {
    int started = 0, provided = 0, key = 0;
    if (has_ended())
        return TPK_FAIL(TPK_ERROR_STATE, "the program has called MPI_Finalize");
    if (ending.farewell)
        return TPK_OK;
    mpi.Initialized(&started);
    if (!started)
        TPK_TRY(checked(mpi.Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided)));
    ending.farewell = farewell;
    ending.may_end = may_end;
    ending.owner = getpid();
    if (!started)
        atexit(end_with_process);
    TPK_TRY(checked(mpi.Comm_create_keyval(copy_nothing, on_finalize, &key, NULL)));
    return checked(mpi.Comm_set_attr(MPI_COMM_SELF, key, NULL));
}

static MPI_Comm given_or_world(const void *communicator) {
    return communicator ? *(const MPI_Comm *)communicator : MPI_COMM_WORLD;
}

static MPI_Comm *as_comm(mpi_handle *channel) {
    return (MPI_Comm *)channel;
}

static MPI_Request *as_request(mpi_handle *request) {
    return (MPI_Request *)request;
}

static tpk_status locate(const void *communicator, int *rank, int *ranks) {
    MPI_Comm given = given_or_world(communicator);
    int joins_groups = 0;
    if (given != MPI_COMM_NULL)
        TPK_TRY(checked(mpi.Comm_test_inter(given, &joins_groups)));
    if (given == MPI_COMM_NULL || joins_groups)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "mpi_communicator is %s",
                        joins_groups ? "an intercommunicator" : "MPI_COMM_NULL");
    TPK_TRY(checked(mpi.Comm_rank(given, rank)));
    return checked(mpi.Comm_size(given, ranks));
}

static bool has_same_ranks(const void *communicator, mpi_handle *channel) {
    int likeness = MPI_UNEQUAL;
    mpi.Comm_compare(given_or_world(communicator), *as_comm(channel), &likeness);
    return likeness == MPI_CONGRUENT;
}

static tpk_status open_channel(const void *communicator, mpi_handle *channel, mpi_handle *request) {
    return checked(mpi.Comm_idup(given_or_world(communicator), as_comm(channel), as_request(request)));
}

static tpk_status return_errors(mpi_handle *channel) {
    return checked(mpi.Comm_set_errhandler(*as_comm(channel), MPI_ERRORS_RETURN));
}

static tpk_status maximum(mpi_handle *channel, int64_t *values, int count, mpi_handle *request) {
    return checked(mpi.Iallreduce(MPI_IN_PLACE, values, count, mpi.integers, mpi.maximum, *as_comm(channel),
                                  as_request(request)));
}

static tpk_status unite(mpi_handle *channel, void *bits, int bytes, mpi_handle *request) {
    return checked(mpi.Iallreduce(MPI_IN_PLACE, bits, bytes, mpi.bytes, mpi.either, *as_comm(channel),
                                  as_request(request)));
}

static tpk_status broadcast(mpi_handle *channel, void *data, int bytes, int root, mpi_handle *request) {
    return checked(mpi.Ibcast(data, bytes, mpi.bytes, root, *as_comm(channel), as_request(request)));
}

static tpk_status scatter(mpi_handle *channel, rank_pieces sent, rank_pieces received, mpi_handle *request) {
    return checked(mpi.Ialltoallv(sent.floats, sent.counts, sent.places, mpi.floats, received.floats,
                                  received.counts, received.places, mpi.floats, *as_comm(channel),
                                  as_request(request)));
}

static tpk_status gather(mpi_handle *channel, rank_pieces all, mpi_handle *request) {
    return checked(mpi.Iallgatherv(MPI_IN_PLACE, 0, mpi.floats, all.floats, all.counts, all.places,
                                   mpi.floats, *as_comm(channel), as_request(request)));
}

static tpk_status test(mpi_handle *request, bool *done) {
    int flag = 0;
    const tpk_status status = checked(mpi.Test(as_request(request), &flag, MPI_STATUS_IGNORE));
    *done = flag;
    return status;
}

/* By its bare name first, which finds the copy that the program has loaded or its environment prefers. */
static tpk_status load_library(void) {
#define LIST(name) {"MPI_" #name, offsetof(mpi_table, name)},
    static const library_function functions[] = {FUNCTIONS(LIST)};
    TPK_TRY(tpk_open_shared_library(&(shared_library){.files = {strrchr(MPI_LIBRARY, '/') + 1, MPI_LIBRARY},
                                                      .need = "cannot load a library of MPI 3",
                                                      .functions = functions,
                                                      .function_count = TPK_COUNT(functions),
                                                      .table = &mpi,
                                                      .is_global = true}));
    mpi.bytes = MPI_BYTE;
    mpi.floats = MPI_FLOAT;
    mpi.integers = MPI_INT64_T;
    mpi.maximum = MPI_MAX;
    mpi.either = MPI_BOR;
    return TPK_OK;
}

tpk_status tpk_load_transport(const transport **calls) {
    static const transport all = {start, locate,    has_same_ranks, open_channel, return_errors, maximum,
                                  unite, broadcast, scatter,        gather,       test};
    *calls = &all;
    return mpi.either ? TPK_OK : load_library();
}
