/* Asking Keras for its answers. reference.py lists the files that go each way. */
#include "reference.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "batch.h"
#include "models.h"

path_text case_file(const char *folder, const parity_case *spec, const char *name) {
    return join_path(join_path(folder, spec->name).text, name);
}

static FILE *open_file(path_text path, const char *mode) {
    FILE *file = fopen(path.text, mode);
    if (!file)
        fail_test("cannot open %s; if Keras was to write it, see its error above", path.text);
    return file;
}

static void write_text(FILE *file, const char *key, const char *value) {
    if (value)
        fprintf(file, ", \"%s\": \"%s\"", key, value);
}

static void write_number(FILE *file, const char *key, double value) {
    if (value != 0)
        fprintf(file, ", \"%s\": %.17g", key, value);
}

static void write_layer(FILE *file, const layer_row *row) {
    fprintf(file, "{\"name\": \"%s\"", row->name);
    write_text(file, "kind", row->kind);
    write_text(file, "from", row->from);
    write_text(file, "shares", row->shares);
    write_number(file, "ids", (double)row->ids);
    write_number(file, "units", (double)row->units);
    write_text(file, "activation", row->activation);
    write_text(file, "recurrent_activation", row->recurrent_activation);
    if (row->return_sequences)
        fputs(", \"return_sequences\": true", file);
    if (row->without_bias)
        fputs(", \"use_bias\": false", file);
    for (int i = 0; i < row->shape.rank; i++)
        fprintf(file, "%s%lld", i == 0 ? ", \"shape\": [" : ", ", (long long)row->shape.dims[i]);
    fputs(row->shape.rank > 0 ? "]}" : "}", file);
}

static void write_optimizer(FILE *file, const optimizer_row *row) {
    fprintf(file, "{\"name\": \"%s\", \"class\": \"%s\"", row->name, row->keras);
    write_number(file, "learning_rate", row->options.learning_rate.value);
    write_number(file, "momentum", row->options.momentum.value);
    write_number(file, "rho", row->options.rho.value);
    write_number(file, "epsilon", row->options.epsilon.value);
    fputs("}", file);
}

static void write_description(FILE *file, const parity_case *spec) {
    fprintf(file, "{\"loss\": \"%s\", \"rows\": %lld, \"has_sample_weights\": %s, \"layers\": [", spec->loss,
            (long long)spec->rows, spec->has_sample_weights ? "true" : "false");
    for (size_t i = 0; spec->layers[i].name; i++) {
        fputs(i > 0 ? ", " : "", file);
        write_layer(file, &spec->layers[i]);
    }
    fputs("], \"outputs\": [", file);
    for (size_t i = 0; spec->outputs[i]; i++)
        fprintf(file, "%s\"%s\"", i > 0 ? ", " : "", spec->outputs[i]);
    fputs("], \"optimizers\": [", file);
    for (size_t i = 0; spec->optimizers[i]; i++) {
        fputs(i > 0 ? ", " : "", file);
        write_optimizer(file, spec->optimizers[i]);
    }
    fputs("]}\n", file);
}

static void write_arrays(FILE *file, const tpk_array *arrays, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const size_t values = (size_t)count_values(&arrays[i].shape);
        assert_int_equal(fwrite(arrays[i].data, 4, values, file), values);
    }
}

static void write_case(const char *folder, const parity_case *spec) {
    assert_int_equal(mkdir(join_path(folder, spec->name).text, 0700), 0);
    FILE *file = open_file(case_file(folder, spec, "case.json"), "w");
    write_description(file, spec);
    assert_int_equal(fclose(file), 0);

    tpk_shape output_shapes[MAX_ENDS];
    tpk_model *model = build_model(spec, output_shapes);
    perturb_weights(model);
    assert_ok(tpk_model_save_weights(model, case_file(folder, spec, "ours.h5").text, NULL));
    tpk_model_free(model);

    file = open_file(case_file(folder, spec, "batches"), "wb");
    for (int step = 0; step < (spec->optimizers[0] ? STEPS : 1); step++) {
        batch *rows = make_batch(spec, output_shapes, step);
        write_arrays(file, rows->x, rows->data.x_count);
        write_arrays(file, rows->y, rows->data.y_count);
        write_arrays(file, &rows->sample_weight, spec->has_sample_weights);
        free_batch(rows);
    }
    assert_int_equal(fclose(file), 0);
}

void ask_keras(const char *python, const char *folder) {
    for (size_t i = 0; i < case_count; i++)
        write_case(folder, &cases[i]);
    char *arguments[] = {strdup(python), strdup(REFERENCE_SCRIPT), strdup(folder), NULL};
    pid_t child = 0;
    const int error = posix_spawnp(&child, python, NULL, NULL, arguments, environ);
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++)
        free(arguments[i]);
    if (error != 0)
        fail_test("cannot start TPUKERAS_PYTHON, which is %s: %s", python, strerror(error));
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0)
        fail_test("%s failed under %s, which needs tensorflow and tf_keras", REFERENCE_SCRIPT, python);
}

float *read_answer(const char *folder, const parity_case *spec, int64_t count, const char *name_format, ...) {
    char name[256];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    FILE *file = open_file(case_file(folder, spec, name), "rb");
    float *values = allocate(count + 1, sizeof *values);
    const size_t found = fread(values, sizeof *values, (size_t)count + 1, file);
    fclose(file);
    if (found != (size_t)count) {
        free(values);
        fail_test("Keras's %s does not have our %lld values", name, (long long)count);
    }
    return values;
}
