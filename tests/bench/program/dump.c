/* Writing a workload out for the peers, so that they run the same model on the same batches. */
#include "dump.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "errors.h"

static FILE *create_file(const char *folder, const char *name) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    FILE *file = snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "wb") : NULL;
    if (!file)
        stop(EXIT_FAILURE, "cannot write %s/%s: %s", folder, name, strerror(errno));
    return file;
}

static void finish_file(FILE *file, const char *folder, const char *name) {
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        stop(EXIT_FAILURE, "cannot write %s/%s: %s", folder, name, strerror(errno));
}

/* Format 1.0: a magic string, the header's length, and a Python dictionary padded to a multiple of 64. */
static void write_npy(const tpk_array *array, const char *folder, const char *name) {
    static const unsigned char start[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, 246, 0};
    FILE *file = create_file(folder, name);
    fwrite(start, 1, sizeof start, file);
    int used = fprintf(file, "{'descr': '=%c4', 'fortran_order': False, 'shape': (",
                       array->dtype == TPK_INT32 ? 'i' : 'f');
    for (int i = 0; i < array->shape.rank; i++)
        used += fprintf(file, "%lld,", (long long)array->shape.dims[i]);
    fprintf(file, "%-*s\n", start[8] - used - 1, ")}");
    fwrite(array->data, 4, (size_t)count_values(&array->shape), file);
    finish_file(file, folder, name);
}

void dump_workload(const workload *work, const batches *all, const char *folder) {
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        stop(EXIT_FAILURE, "cannot make the folder %s: %s", folder, strerror(errno));
    write_npy(&all->x, folder, "x.npy");
    write_npy(&all->y, folder, "y.npy");
    FILE *file = create_file(folder, "workload.json");
    fprintf(file,
            "{\"name\": \"%s\", \"trains\": %s, \"rows\": %lld, \"length\": %lld, \"words\": %lld, "
            "\"features\": %lld, \"units\": %lld, \"encoder\": \"%s\", \"optimizer\": \"%s\"}\n",
            work->name, work->trains ? "true" : "false", (long long)work->rows, (long long)work->length,
            (long long)work->words, (long long)work->features, (long long)work->units, work->encoder->name,
            work->encoder->optimizer);
    finish_file(file, folder, "workload.json");
}
