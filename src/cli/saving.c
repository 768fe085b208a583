/* Saving a model in the format that its path and --keras name. */
#include "saving.h"

#include <stdio.h>
#include <stdlib.h>

#include "destination.h"

/* A longer ending comes before one that it ends with. */
static const struct {
    const char *ending;
    bool has_keras_2_dialect;
} model_formats[] = {
    {".weights.h5", false}, {".keras", false}, {".h5", true}, {".hdf5", true}, {NULL, false}};

static size_t find_format(const char *path) {
    size_t row = 0;
    while (model_formats[row].ending && !ends_with(path, model_formats[row].ending))
        row++;
    return row;
}

/* Zero, the format's default, without the flag. */
static int32_t keras_version(const session *self) {
    const char *version = flag_text(&self->given, FLAG_KERAS);
    return version ? version[0] - '0' : 0;
}

outcome check_model_destination(const session *self, const char *path) {
    const size_t row = find_format(path);
    if (!model_formats[row].ending)
        return MISUSE("%s must end with .h5, .hdf5, .keras or .weights.h5", path);
    if (keras_version(self) == 2 && !model_formats[row].has_keras_2_dialect)
        return MISUSE("--keras 2 cannot apply to %s: a %s file is Keras 3's", path,
                      model_formats[row].ending);
    destination place;
    return is_first_rank() ? find_destination(path, &place) : SUCCEEDED;
}

static tpk_status save(const session *self, const char *path) {
    return tpk_model_save(self->model, path,
                          TPK_OPTS(save, .keras = keras_version(self),
                                   .include_optimizer = TPK_SET(!has_flag(&self->given, FLAG_NO_OPTIMIZER))));
}

outcome rehearse_save(const session *self, const char *path) {
    destination place;
    char local[PATH_MAX];
    if (!is_first_rank())
        return check(save(self, path)); /* It writes nothing, and waits for rank 0's result. */
    const char *temporary = getenv("TMPDIR");
    snprintf(local, sizeof local, "%s/tpukeras-rehearsal", temporary && temporary[0] ? temporary : P_tmpdir);
    TRY(find_destination(tpk_path_is_remote(path) ? local : path, &place));
    TRY(begin_draft(&place, model_formats[find_format(path)].ending));
    if (tpk_path_is_remote(path))
        snprintf(place.path, sizeof place.path, "%s", path); /* For the message. */
    tpk_set_warning_sink(NULL, NULL);                        /* The real save gives them. */
    const outcome result = check_draft(&place, save(self, place.draft));
    tpk_set_warning_sink(print_warning, NULL);
    discard_draft(&place);
    return result;
}

outcome save_model(const session *self, const char *path) {
    return check(save(self, path));
}
