/* The way through an image's windows, the same for an op and for its transpose.
 *
 * A transposed op with a stride has as many phases: every stride-th pixel of its result has the same taps.
 * Within a phase it is an ordinary window on its operand, without the zeros that would lie between the
 * pixels. */
#ifndef TPK_CPU_SWEEP_H
#define TPK_CPU_SWEEP_H

#include "cpu/step.h"
#include "ops/image.h"

/* One phase along one axis. Its place i is the result's start + i * step. Tap j of that place reads the
 * operand at origin + i * stride + j * spacing, and is the window's tap first_tap + j * tap_step. */
typedef struct {
    int64_t count, start, step, results;
    int64_t origin, stride, spacing, sources;
    int64_t taps, first_tap, tap_step;
} sweep;

int64_t tpk_phase_count(const ir_window *window, bool transposed);
sweep tpk_sweep(const ir_window *window, bool transposed, int64_t phase);

/* Neighbouring places of one line, whose taps within the operand are the same. */
typedef struct {
    int64_t count;
    range taps[IMAGE_AXES];
    int64_t source; /* The operand's pixel under the first place's first such tap. */
    int64_t result; /* The result's pixel at the first place. */
} pixel_run;

/* The run that starts at `place`, counted through the images, lines and places of the two sweeps. It has at
 * most `most` places. */
pixel_run tpk_pixel_run(const sweep *sweeps, int64_t place, int64_t most);

/* The window's tap, counted along its lines, that is tap (i, j) of the sweeps. */
static inline int64_t tap_in_window(const ir_window *window, const sweep *sweeps, int64_t i, int64_t j) {
    return (sweeps[HEIGHT].first_tap + i * sweeps[HEIGHT].tap_step) * window[WIDTH].size +
           sweeps[WIDTH].first_tap + j * sweeps[WIDTH].tap_step;
}

#endif
