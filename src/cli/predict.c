/* tpukeras predict. */
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "destination.h"

/* An entry in each array for each --out. */
typedef struct {
    destination *places;
    tpk_buffer *buffers;
    tpk_shape *shapes;
    size_t count;
} predictions;

static outcome find_places(const arguments *given, predictions *out) {
    const flag_values *paths = &given->of[FLAG_OUT];
    for (size_t i = 0; i < out->count; i++) {
        if (!ends_with(paths->items[i], ".npy") && !ends_with(paths->items[i], ".npz"))
            return MISUSE("%s must end with .npy or .npz", paths->items[i]);
        TRY(find_destination(paths->items[i], &out->places[i]));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(out->places[earlier].path, out->places[i].path) == 0)
                return MISUSE("--out names %s twice", paths->items[i]);
    }
    return SUCCEEDED;
}

static outcome make_room(const tpk_node *output, const tpk_shape *shape, tpk_buffer *buffer) {
    const char *name = tpk_layer_name(tpk_node_layer(output));
    size_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        if (__builtin_mul_overflow(count, (size_t)shape->dims[i], &count))
            return FAIL("the output \"%s\" is too large", name);
    *buffer = (tpk_buffer){calloc(count ? count : 1, sizeof(float)), count};
    return buffer->data ? SUCCEEDED : FAIL("no memory for the output \"%s\"", name);
}

/* No file is replaced until all are written, so that a full disk leaves no mixture of old and new. */
static outcome write_all(const session *self, predictions *out) {
    for (size_t i = 0; i < out->count; i++) {
        const tpk_array values = {out->buffers[i].data, TPK_FLOAT32, out->shapes[i]};
        TRY(begin_draft(&out->places[i], ".npy"));
        const char *draft = out->places[i].draft,
                   *name = tpk_layer_name(tpk_node_layer(tpk_model_outputs(self->model).items[i]));
        TRY(check_draft(&out->places[i], ends_with(self->given.of[FLAG_OUT].items[i], ".npz")
                                             ? tpk_npz_save(draft, TPK_NAMES(name), &values, NULL)
                                             : tpk_npy_save(draft, &values)));
    }
    for (size_t i = 0; i < out->count; i++)
        TRY(commit_draft(&out->places[i]));
    return SUCCEEDED;
}

static outcome predict(session *self, predictions *out) {
    TRY(is_first_rank() ? find_places(&self->given, out) : SUCCEEDED);
    TRY(open_model(self, APPLY_FLAGS | EXPECT_WEIGHTS));
    const tpk_nodes outputs = tpk_model_outputs(self->model);
    TRY(check_one_each(self, FLAG_OUT, outputs, "output"));
    tpk_data data;
    TRY(load_data(self, &data));
    for (size_t i = 0; i < out->count; i++) {
        TRY(check(tpk_model_output_shape(self->model, &data, i, &out->shapes[i])));
        TRY(make_room(outputs.items[i], &out->shapes[i], &out->buffers[i]));
    }
    TRY(check(tpk_model_predict(self->model, &data, TPK_OPTS(predict, .batch_size = batch_size(self)),
                                out->buffers, out->count)));
    return is_first_rank() ? write_all(self, out) : SUCCEEDED;
}

static outcome run(session *self) {
    const size_t count = self->given.of[FLAG_OUT].count;
    predictions out = {calloc(count, sizeof *out.places), calloc(count, sizeof *out.buffers),
                       calloc(count, sizeof *out.shapes), count};
    const bool allocated = out.places && out.buffers && out.shapes;
    const outcome result = allocated ? predict(self, &out) : FAIL("out of memory");
    for (size_t i = 0; allocated && i < count; i++) {
        discard_draft(&out.places[i]);
        free(out.buffers[i].data);
    }
    free(out.places);
    free(out.buffers);
    free(out.shapes);
    return result;
}

const command predict_command = {
    .name = "predict",
    .purpose = "Write a model's outputs for the given rows",
    .details = "Give --out, a .npy or .npz file for float32 values, once for each output.\n",
    .under_mpirun = ON_RANKS_WITH_CORES,
    .rules = {.operands = {"MODEL"},
              .required = BIT(FLAG_X) | BIT(FLAG_OUT),
              .optional = BIT(FLAG_PJRT),
              .repeatable = BIT(FLAG_X) | BIT(FLAG_OUT)},
    .run = run,
    .text_form = &predict_text_command,
};
