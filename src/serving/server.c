/* Replacing a servable while other threads acquire it.
 *
 * Between reading `present` and adding its hold, a thread is counted in `entering`. A replacement keeps the
 * server's hold on the old servable until it has seen each of the two counts at zero, after which no thread
 * can be about to hold that one. It first turns newcomers to the other count, so they cannot keep it waiting.
 */
#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "serving/servable.h"

struct tpk_server {
    _Atomic(tpk_servable *) present;
    _Atomic int door, entering[2];
};

static tpk_servable *hold(tpk_servable *servable) {
    atomic_fetch_add(&servable->holders, 1);
    return servable;
}

tpk_status tpk_server_new(tpk_servable *servable, tpk_server **server) {
    if (!servable || !server)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_server_new needs a servable, and a place for the server");
    tpk_server *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->present = hold(servable);
    *server = made;
    return TPK_OK;
}

void tpk_server_free(tpk_server *server) {
    if (server)
        tpk_servable_free(server->present);
    tpk_release(server);
}

tpk_servable *tpk_server_acquire(tpk_server *server) {
    if (!server)
        return NULL;
    _Atomic int *entering = &server->entering[server->door];
    atomic_fetch_add(entering, 1);
    tpk_servable *held = hold(server->present);
    atomic_fetch_sub(entering, 1);
    return held;
}

tpk_status tpk_server_replace(tpk_server *server, tpk_servable *servable) {
    if (!server || !servable)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_server_replace was given a NULL %s",
                        server ? "servable" : "server");
    tpk_servable *old = atomic_exchange(&server->present, hold(servable));
    for (int door = 0; door < 2; door++)
        while (server->entering[door] > 0) {
            server->door = 1 - door;
            sched_yield();
        }
    tpk_servable_free(old);
    return TPK_OK;
}
