/* BackupAndRestore: when checkpoints are saved, and which one a run goes on from. */
#include "fit/backup.h"

#include "base/hash.h"
#include "fit/callback.h"
#include "fit/checkpoint.h"
#include "fit/checkpoint_folder.h"
#include "tpukeras/checkpoints.h"
#include "tpukeras/remote.h"

enum { DEFAULT_KEPT = 3 };

/* What lasts for one fit. */
typedef struct {
    checkpoint_folder *folder; /* In a pod, only rank 0 has it. */
    run_origin origin;
    run_identity identity;
    void *found; /* The bytes of the checkpoint that the run resumes from, until it has saved another. */
    checkpoint_view view;
    fit_position saved;
} backup_session;

typedef struct backup {
    tpk_callback base;
    tpk_backup_and_restore_options given;
    backup_session now;
} backup;

static void release_backup(tpk_callback *base) {
    backup_session *now = &((backup *)base)->now;
    tpk_checkpoint_folder_close(now->folder);
    tpk_identity_clear(&now->identity);
    tpk_release(now->found);
    *now = (backup_session){0};
}

static tpk_status configure_backup(tpk_callback *base) {
    backup *self = base->user_data;
    tpk_backup_and_restore_options *given = &self->given;
    TPK_TRY(tpk_check_count(given->save_freq, "save_freq"));
    TPK_TRY(tpk_check_count(given->max_to_keep, "max_to_keep"));
    given->max_to_keep = given->max_to_keep ? given->max_to_keep : DEFAULT_KEPT;
    if (tpk_path_is_remote(given->backup_dir))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "%s is remote; checkpoints need a local or mounted folder",
                        given->backup_dir);
    return tpk_callback_keep(&self->base, &given->backup_dir, "backup_dir");
}

static const callback_class backup_class = {"BackupAndRestore",
                                            CALLBACK_TYPES(backup, tpk_backup_and_restore_options),
                                            .configure = configure_backup, .release = release_backup};

static tpk_status find_callback(fit_run *run) {
    for (size_t i = 0; i < run->given.callbacks.count; i++) {
        tpk_callback *own = run->given.callbacks.items[i];
        if (own->kind != &backup_class)
            continue;
        if (run->backup)
            return TPK_FAIL(TPK_ERROR_ARGUMENT,
                            "callbacks[%zu] is a second BackupAndRestore; a fit takes one", i);
        run->backup = (backup *)own;
    }
    return TPK_OK;
}

static const char *latest_name(const backup_session *now) {
    return now->folder ? tpk_checkpoint_folder_latest(now->folder) : "rank 0's checkpoint";
}

static tpk_status blame_checkpoint(const backup_session *now, tpk_status status) {
    return status == TPK_OK
               ? TPK_OK
               : TPK_FAIL(status, "cannot resume from %s: %s", latest_name(now), tpk_last_error());
}

/* A checkpoint from before the first step holds no training, so another run may take its place: the run that
 * failed at once, with its mistake put right. */
static tpk_status consider_resuming(backup_session *now, size_t size, fit_run *run) {
    TPK_TRY(tpk_checkpoint_open(now->found, size, &now->view));
    const tpk_status status = tpk_checkpoint_match(&now->view, run, &now->identity);
    const bool went_further = now->folder && tpk_checkpoint_folder_has_damage(now->folder);
    if (status != TPK_OK)
        return now->view.at.total_steps == 0 && !went_further ? TPK_OK : status;
    run->resumes = true;
    run->at = now->saved = now->view.at;
    return TPK_OK;
}

/* Otherwise only rank 0 could resume from what it saves. */
static tpk_status agree_on_identity(const fit_run *run, const run_identity *identity) {
    const byte_buffer *facts = &identity->parts[IDENTITY_RUN];
    const pod_fact same = {"their callbacks, model or options, all of which a checkpoint records",
                           (int64_t)mix_bytes(0, facts->bytes, facts->size), true};
    return tpk_pod_meet(pod_of(run->model), "BackupAndRestore", &same, 1, NULL);
}

tpk_status tpk_backup_open(fit_run *run) {
    TPK_TRY(find_callback(run));
    if (!run->backup)
        return TPK_OK;
    const tpk_backup_and_restore_options *given = &run->backup->given;
    const fit_facts *last = &run->model->compiled->fit;
    backup_session *now = &run->backup->now;
    const bool checks_data = !given->skip_data_check && is_chief(pod_of(run->model));
    size_t size = 0;
    now->origin = last->origin;
    TPK_TRY(last->is_unfinished ? TPK_OK : tpk_take_origin(run->model, &now->origin));
    TPK_TRY(tpk_identify_run(run, &now->origin, checks_data, &now->identity));
    TPK_TRY(agree_on_identity(run, &now->identity));
    if (is_chief(pod_of(run->model))) {
        TPK_TRY(tpk_checkpoint_folder_open(given->backup_dir, run->given.verbose > 0, &now->folder));
        TPK_TRY(tpk_checkpoint_folder_read(now->folder, &now->found, &size));
    }
    TPK_TRY(tpk_pod_share(pod_of(run->model), "the search for a checkpoint", &now->found, &size));
    TPK_TRY(now->found ? blame_checkpoint(now, consider_resuming(now, size, run)) : TPK_OK);
    if (run->resumes || !last->is_unfinished)
        return TPK_OK;
    /* It is a new run after all, from the weights that the model has now. */
    tpk_identity_clear(&now->identity);
    TPK_TRY(tpk_take_origin(run->model, &now->origin));
    return tpk_identify_run(run, &now->origin, checks_data, &now->identity);
}

static tpk_status save(backup *self, fit_run *run) {
    backup_session *now = &self->now;
    byte_buffer bytes = {0};
    if (!run->training.feed.position) {
        tpk_release(now->found);
        now->found = NULL;
    }
    now->saved = run->at;
    if (!now->folder)
        return TPK_OK;
    tpk_status status = tpk_checkpoint_encode(run, &now->identity, &bytes);
    if (status == TPK_OK)
        status = tpk_checkpoint_folder_write(now->folder, run->at.total_steps, bytes.bytes, bytes.size,
                                             self->given.max_to_keep);
    tpk_release(bytes.bytes);
    return status == TPK_OK ? TPK_OK : TPK_FAIL(status, "cannot save a checkpoint: %s", tpk_last_error());
}

static void announce_resuming(const backup *self, const fit_run *run) {
    const fit_position *at = &run->at;
    const char *path = tpk_checkpoint_folder_latest(self->now.folder);
    if (!is_midway(at) && (at->stopped || at->epoch + at->epoch_is_over >= run->given.epochs))
        printf("The run has finished; its result is taken from %s\n", path);
    else
        printf("Resuming from %s, at step %lld of epoch %lld\n", path,
               is_midway(at) ? (long long)at->step + 1 : 1, (long long)at->epoch + at->epoch_is_over + 1);
}

tpk_status tpk_backup_begin(fit_run *run) {
    backup *self = run->backup;
    run->model->compiled->fit.is_unfinished = self != NULL;
    if (!self)
        return TPK_OK;
    run->model->compiled->fit.origin = self->now.origin;
    if (!run->resumes)
        return save(self, run);
    TPK_TRY(blame_checkpoint(&self->now, tpk_checkpoint_restore(&self->now.view, run)));
    if (self->given.verbose && self->now.folder)
        announce_resuming(self, run);
    return TPK_OK;
}

tpk_status tpk_backup_now(fit_run *run) {
    if (!run->backup)
        return TPK_OK;
    const fit_position *at = &run->at, *saved = &run->backup->now.saved;
    return at->total_steps == saved->total_steps && at->epoch == saved->epoch &&
                   at->epoch_is_over == saved->epoch_is_over && at->stopped == saved->stopped
               ? TPK_OK
               : save(run->backup, run);
}

/* Steps may come several at a time, so this asks whether they have passed a multiple. */
tpk_status tpk_backup_if_due(fit_run *run) {
    if (!run->backup)
        return TPK_OK;
    const int64_t every = run->backup->given.save_freq;
    const bool is_due = every == 0
                            ? run->at.epoch_is_over
                            : run->at.total_steps / every != run->backup->now.saved.total_steps / every;
    return is_due ? tpk_backup_now(run) : TPK_OK;
}

const char *tpk_backup_path(const fit_run *run) {
    return run->backup ? latest_name(&run->backup->now) : NULL;
}

tpk_status tpk_backup_and_restore_new(const tpk_backup_and_restore_options *options,
                                      tpk_callback **callback) {
    return tpk_make_callback(&backup_class, options, callback);
}
