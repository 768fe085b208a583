/* The phases of a window, and the runs of pixels in them. */
#include "cpu/sweep.h"

int64_t tpk_phase_count(const ir_window *window, bool transposed) {
    return transposed ? min64(window->stride, window->input) : 1;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* A phase takes its taps from the last to the first, so that they read the operand in rising order. */
sweep tpk_sweep(const ir_window *w, bool transposed, int64_t phase) {
    if (!transposed)
        return (sweep){.count = w->output,
                       .step = 1,
                       .results = w->output,
                       .origin = -w->before,
                       .stride = w->stride,
                       .spacing = w->dilation,
                       .sources = w->input,
                       .taps = w->size,
                       .tap_step = 1};
    const int64_t common = common_divisor(w->stride, w->dilation), period = w->stride / common;
    int64_t last = w->size - 1;
    while (last >= 0 && (phase + w->before - last * w->dilation) % w->stride != 0)
        last--;
    return (sweep){.count = ceil_div(w->input - phase, w->stride),
                   .start = phase,
                   .step = w->stride,
                   .results = w->input,
                   .origin = (phase + w->before - last * w->dilation) / w->stride,
                   .stride = 1,
                   .spacing = w->dilation / common,
                   .sources = w->output,
                   .taps = last < 0 ? 0 : last / period + 1,
                   .first_tap = last,
                   .tap_step = -period};
}

static range taps_inside(const sweep *s, int64_t start) {
    if (start >= 0 && start + (s->taps - 1) * s->spacing < s->sources)
        return (range){0, s->taps};
    const int64_t first = start < 0 ? ceil_div(-start, s->spacing) : 0;
    const int64_t end = start < s->sources ? min64(s->taps, ceil_div(s->sources - start, s->spacing)) : 0;
    return first < end ? (range){first, end - first} : (range){0, 0};
}

pixel_run tpk_pixel_run(const sweep *sweeps, int64_t place, int64_t most) {
    const sweep *down = &sweeps[HEIGHT], *across = &sweeps[WIDTH];
    const int64_t line = place / across->count, image = line / down->count;
    const int64_t i = line % down->count, j = place % across->count;
    const int64_t top = down->origin + i * down->stride, left = across->origin + j * across->stride;
    pixel_run run = {.count = min64(most, across->count - j),
                     .taps = {taps_inside(down, top), taps_inside(across, left)},
                     .result = (image * down->results + down->start + i * down->step) * across->results +
                               across->start + j * across->step};
    if (run.taps[HEIGHT].count == 0 || across->taps == 0) {
        run.taps[HEIGHT] = run.taps[WIDTH] = (range){0, 0};
        return run;
    }
    const int64_t room = across->sources - 1 - left - (across->taps - 1) * across->spacing;
    run.count = run.taps[WIDTH].count == across->taps ? min64(run.count, room / across->stride + 1) : 1;
    if (run.taps[WIDTH].count == 0)
        run.taps[HEIGHT] = run.taps[WIDTH];
    else
        run.source =
            (image * down->sources + top + run.taps[HEIGHT].first * down->spacing) * across->sources + left +
            run.taps[WIDTH].first * across->spacing;
    return run;
}
