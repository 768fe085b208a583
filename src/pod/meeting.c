/* Meetings. One small reduction shows that all is well; only if it is not do the ranks say more. */
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "pod/state.h"

/* The words of a meeting, of which it finds the maximum. A word and its negative give the least too. */
enum { HASH, MINUS_HASH, MINUS_DEPTH, ANY, FIRST_FAILED, FIRST_LEFT };

/* What a rank brings to a meeting. Ranks that have all failed alike each keep their own message. */
typedef struct {
    char activity[96];
    int64_t status, depth, values[MAX_FACTS];
} card;

typedef struct {
    int64_t status;
    char message[MESSAGE_BYTES];
} failure;

/* Above 0, and greatest for the first rank. */
static int64_t precedence(const pod *self) {
    return self->ranks.count - self->ranks.rank;
}

static int rank_of(const pod *self, int64_t word) {
    return self->ranks.count - (int)word;
}

static tpk_status start_meeting(pod *self) {
    return self->mpi->maximum(&self->channels[CHANNEL_CONTROL], self->words, MEETING_WORDS, &self->request);
}

tpk_status tpk_pod_start_leaving(pod *self) {
    memset(self->words, 0, sizeof self->words);
    self->words[FIRST_LEFT] = precedence(self);
    return start_meeting(self);
}

static tpk_status convene(pod *self, const card *own, bool failed, bool any) {
    const int64_t hash = (int64_t)(mix_bytes(0, own, sizeof *own) >> 1U);
    const int64_t words[MEETING_WORDS] = {hash, -hash, -self->depth, any, failed ? precedence(self) : 0, 0};
    memcpy(self->words, words, sizeof words);
    return tpk_pod_wait(self, start_meeting(self), own->activity);
}

/* Gives every rank the failure of the first that has one. */
static tpk_status spread(pod *self, tpk_status own, bool names_rank) {
    const int first = rank_of(self, self->words[FIRST_FAILED]);
    failure told = {own, ""};
    snprintf(told.message, sizeof told.message, "%s", tpk_last_error());
    TPK_TRY(tpk_pod_relay(self, &told, sizeof told, first));
    return names_rank ? TPK_FAIL(told.status, "rank %d: %s", first, told.message)
                      : TPK_FAIL(told.status, "%s", told.message);
}

static tpk_status compare(const pod *self, const card *chiefs, const card *own, const pod_fact *facts,
                          size_t count) {
    if (strcmp(chiefs->activity, own->activity) != 0 || chiefs->depth != own->depth)
        return TPK_FAIL(
            TPK_ERROR_STATE,
            "the ranks are out of step: rank 0 is at %s, and rank %d at %s; they must make the same "
            "calls, with the same options and the same amount of data",
            chiefs->activity, self->ranks.rank, own->activity);
    for (size_t i = 0; i < count; i++) {
        if (chiefs->values[i] == own->values[i])
            continue;
        return facts[i].is_hash
                   ? TPK_FAIL(TPK_ERROR_STATE, "ranks 0 and %d differ in %s", self->ranks.rank, facts[i].name)
                   : TPK_FAIL(TPK_ERROR_STATE,
                              "the ranks differ in %s: rank 0 has %lld, and rank %d has %lld", facts[i].name,
                              (long long)chiefs->values[i], self->ranks.rank, (long long)own->values[i]);
    }
    return TPK_OK;
}

static tpk_status explain_difference(pod *self, const card *own, const pod_fact *facts, size_t count) {
    card chiefs = *own;
    TPK_TRY(tpk_pod_relay(self, &chiefs, sizeof chiefs, 0));
    const tpk_status found = compare(self, &chiefs, own, facts, count);
    TPK_TRY(convene(self, own, found != TPK_OK, false));
    if (self->words[FIRST_FAILED] == 0)
        return TPK_FAIL(TPK_ERROR_STATE, "the ranks run different versions of libtpukeras");
    return spread(self, found, false);
}

static tpk_status meet(pod *self, tpk_status status, const char *activity, const pod_fact *facts,
                       size_t count, bool *any) {
    card own = {.status = status, .depth = self->depth};
    snprintf(own.activity, sizeof own.activity, "%s%s", activity,
             self->depth > 1 ? " within a callback" : "");
    for (size_t i = 0; i < count; i++)
        own.values[i] = facts[i].value;
    TPK_TRY(convene(self, &own, status != TPK_OK, any && *any));
    const int64_t *words = self->words;
    if (words[FIRST_LEFT] > 0 && status == TPK_OK)
        status = TPK_FAIL(TPK_ERROR_STATE, "rank %d has ended its program, while rank %d is at %s",
                          rank_of(self, words[FIRST_LEFT]), self->ranks.rank, activity);
    if (words[FIRST_LEFT] > 0)
        return tpk_pod_break(self, status, 0);
    const int least_depth = (int)-words[MINUS_DEPTH];
    const bool differ = words[HASH] != -words[MINUS_HASH];
    if (any)
        *any = words[ANY] != 0;
    if (differ)
        status = words[FIRST_FAILED] > 0 ? spread(self, status, true)
                                         : explain_difference(self, &own, facts, count);
    return tpk_pod_break(self, status, least_depth);
}

tpk_status tpk_pod_meet(pod *self, const char *activity, const pod_fact *facts, size_t count, bool *any) {
    if (!self)
        return TPK_OK;
    TPK_TRY(tpk_pod_status(self));
    return meet(self, TPK_OK, activity, facts, count, any);
}

tpk_status tpk_pod_share(pod *self, const char *activity, void **block, size_t *bytes) {
    if (!self)
        return TPK_OK;
    TPK_TRY(tpk_pod_meet(self, activity, NULL, 0, NULL));
    TPK_TRY(tpk_pod_relay(self, bytes, sizeof *bytes, 0));
    if (*bytes == 0)
        return TPK_OK;
    if (!is_chief(self))
        *block = tpk_allocate(*bytes, 1);
    if (!*block)
        return TPK_OUT_OF_MEMORY();
    TPK_TRY(tpk_pod_meet(self, activity, NULL, 0, NULL));
    return tpk_pod_relay(self, *block, *bytes, 0);
}

void tpk_pod_begin_call(pod *self) {
    if (self)
        self->depth++;
}

tpk_status tpk_pod_end_call(pod *self, const char *activity, tpk_status status) {
    if (!self)
        return status;
    if (self->broken == TPK_OK)
        status = meet(self, status, activity, NULL, 0, NULL);
    else if (status == TPK_OK)
        status = tpk_pod_status(self);
    if (self->mended_at == self->depth)
        self->broken = TPK_OK;
    self->depth--;
    return status;
}
