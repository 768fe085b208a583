/* Running the ops that keep an image's channels apart: pooling and depthwise convolution. */
#include "cpu/convolution.h"

static window_run window_of(const sweep *sweeps, const pixel_run *run, stored_floats image, const ir_op *op) {
    const sweep *down = &sweeps[HEIGHT], *across = &sweeps[WIDTH];
    const int64_t channels = last_dim(operand_type(op, 0));
    return (window_run){.pixels = run->count,
                        .channels = channels,
                        .taps = {run->taps[HEIGHT].count, run->taps[WIDTH].count},
                        .x = stored_at(image, run->source * channels),
                        .x_step = run->taps[WIDTH].count > 0 ? across->stride * channels : 0,
                        .x_strides = {down->spacing * across->sources * channels, across->spacing * channels},
                        .y_step = across->step * channels,
                        .weight_strides = {down->tap_step * op->attributes.window[WIDTH].size * channels,
                                           across->tap_step * channels}};
}

/* Where in a depthwise kernel the run's first tap is. */
static int64_t first_weight(const sweep *sweeps, const pixel_run *run, const ir_op *op) {
    return run->taps[WIDTH].count == 0 ? 0
                                       : tap_in_window(op->attributes.window, sweeps, run->taps[HEIGHT].first,
                                                       run->taps[WIDTH].first) *
                                             last_dim(operand_type(op, 0));
}

static int64_t pixels_per_task(const ir_op *op) {
    return ceil_div(TASK_ELEMENTS / 2, last_dim(&op->results[0].type));
}

static window_kind kind_of(const ir_op *op) {
    return op->def == &tpk_op_depthwise  ? WINDOW_BY_CHANNEL
           : op->def == &tpk_op_max_pool ? WINDOW_MAXIMUM
                                         : WINDOW_SUM;
}

/* Writes some pixels of the result, all in one line, phase by phase. */
static void slide_along_line(const task *t, const ir_op *op, range pixels, float *out) {
    const ir_window *window = op->attributes.window;
    const ir_type *type = &op->results[0].type;
    const bool transposed = has_flag(op, WINDOW_TRANSPOSED);
    const int64_t left = pixels.first % type->dims[2], line = pixels.first / type->dims[2],
                  top = line % type->dims[1];
    const float *weights = op->def == &tpk_op_depthwise ? task_operand(t, 1) : NULL;
    sweep sweeps[IMAGE_AXES];
    sweeps[HEIGHT] = tpk_sweep(&window[HEIGHT], transposed, transposed ? top % window[HEIGHT].stride : 0);
    const int64_t phase_line = line / type->dims[1] * sweeps[HEIGHT].count + top / sweeps[HEIGHT].step;
    for (int64_t phase = 0; phase < tpk_phase_count(&window[WIDTH], transposed); phase++) {
        const sweep *across = &sweeps[WIDTH];
        sweeps[WIDTH] = tpk_sweep(&window[WIDTH], transposed, phase);
        const int64_t end = ceil_div(max64(0, left + pixels.count - phase), across->step);
        for (int64_t place = ceil_div(max64(0, left - phase), across->step); place < end;) {
            const pixel_run run = tpk_pixel_run(sweeps, phase_line * across->count + place, end - place);
            const window_run call = window_of(sweeps, &run, task_floats(t, 0), op);
            task_kernels(t)->image.window[kind_of(op)](
                &call, weights ? weights + first_weight(sweeps, &run, op) : NULL,
                out + (run.result - pixels.first) * call.channels);
            place += run.count;
        }
    }
}

static void run_window(const task *t) {
    const ir_op *op = t->step->plan;
    const ir_type *type = &op->results[0].type;
    const int64_t channels = last_dim(type), width = type->dims[2];
    const range pixels = piece_of(span(type, 0, 3), pixels_per_task(op), t->index);
    carver scratch = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &scratch, pixels.count * channels);
    float *tile = sink.result ? sink.result + pixels.first * channels
                              : tpk_carve(&scratch, pixels.count * channels, sizeof *tile);
    for (int64_t at = pixels.first, end = at + pixels.count, count = 0; at < end; at += count) {
        count = min64(end - at, width - at % width);
        slide_along_line(t, op, (range){at, count}, tile + (at - pixels.first) * channels);
    }
    if (!sink.result)
        tpk_write_tile(&sink, (tile_place){pixels.first * channels, channels, pixels.count, channels}, tile,
                       channels);
}

static double window_cost(const ir_op *op, const ir_type *outputs) {
    const ir_window *window = op->attributes.window;
    return 0.3 * (double)element_count(outputs) * (double)window[HEIGHT].size * (double)window[WIDTH].size;
}

static const char *infer_depthwise(const ir_op *op, ir_type *results) {
    return tpk_op_convolution.infer(op, results);
}

const ir_op_def tpk_op_depthwise = {
    .name = "depthwise", .flag_names = {"", "", "transposed"}, .infer = infer_depthwise};

const ir_op_def tpk_op_depthwise_over_rows = {
    .name = "depthwise", .flag_names = {"", "over_rows"}, .infer = infer_depthwise, .sums_rows = true};

void tpk_lower_window(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const ir_type *type = &op->results[0].type;
    tpk_add_tile_step(
        lower,
        (step){.run = run_window,
               .tasks = ceil_div(span(type, 0, 3), pixels_per_task(op)),
               .cost = window_cost(op, has_flag(op, WINDOW_TRANSPOSED) ? operand_type(op, 0) : type),
               .plan = op},
        (size_t)(pixels_per_task(op) * last_dim(type)) * sizeof(float));
}

static void run_depthwise_over_rows(const task *t) {
    const ir_op *op = t->step->op;
    const range places = piece_of(span(operand_type(op, 1), 0, 3), *(const int64_t *)t->step->plan, t->index);
    float *sums = tpk_part(t, t->index);
    sweep sweeps[IMAGE_AXES];
    tpk_sweeps_of_phase(op, 0, sweeps);
    task_kernels(t)->fill(sums, 0, element_count(&op->results[0].type));
    for (int64_t done = 0; done < places.count;) {
        const pixel_run run = tpk_pixel_run(sweeps, places.first + done, places.count - done);
        const window_run call = window_of(sweeps, &run, task_floats(t, 0), op);
        task_kernels(t)->image.weight_gradient(&call,
                                               stored_at(task_floats(t, 1), run.result * call.channels),
                                               sums + first_weight(sweeps, &run, op));
        done += run.count;
    }
}

void tpk_lower_depthwise_over_rows(lowering *lower) {
    const ir_type *y = operand_type(lower->op, 1);
    int64_t *places_per_part = tpk_ir_allocate(lower->op->graph->module, 1, sizeof *places_per_part);
    if (!places_per_part)
        return;
    const int64_t parts = tpk_split_sum(lower, span(y, 0, 3), INT32_MAX, places_per_part);
    tpk_add_step(lower,
                 (step){.run = run_depthwise_over_rows,
                        .tasks = parts,
                        .cost = window_cost(lower->op, y),
                        .plan = places_per_part},
                 0);
    tpk_add_sum_of_parts(lower);
}

/* A task of a maximum's gradient has a band of lines of one image, and goes through each window that touches
 * it. */
static int64_t band_lines(const ir_op *op) {
    const ir_type *x = &op->results[0].type;
    const ir_window *down = &op->attributes.window[HEIGHT];
    return min64(x->dims[1],
                 round_up(max64(ceil_div(TASK_ELEMENTS, span(x, 2, 4)), down->size), down->stride));
}

static void route_line(const task *t, const sweep *sweeps, int64_t line, range lines, float *band_start) {
    const ir_op *op = t->step->plan;
    const int64_t width = sweeps[WIDTH].sources, spacing = sweeps[HEIGHT].spacing;
    for (int64_t place = 0; place < sweeps[WIDTH].count;) {
        const pixel_run run = tpk_pixel_run(sweeps, line * sweeps[WIDTH].count + place, INT64_MAX);
        const window_run call = window_of(sweeps, &run, task_floats(t, 0), op);
        const int64_t above = lines.first - run.source / width;
        const int64_t first = ceil_div(max64(0, above), spacing);
        const int64_t end = min64(call.taps[0], ceil_div(max64(0, above + lines.count), spacing));
        if (first < end)
            task_kernels(t)->image.maximum_gradient(
                &call, stored_at(task_floats(t, 1), run.result * call.channels),
                band_start + ((first * spacing - above) * width + run.source % width) * call.channels, first,
                end);
        place += run.count;
    }
}

static void run_max_pool_gradient(const task *t) {
    const ir_op *op = t->step->plan;
    const ir_type *x = &op->results[0].type;
    const ir_window *down = &op->attributes.window[HEIGHT];
    const int64_t bands = ceil_div(x->dims[1], band_lines(op)), image = t->index / bands,
                  line_floats = span(x, 2, 4);
    const range lines = piece_of(x->dims[1], band_lines(op), t->index % bands);
    const range in_batch = {image * x->dims[1] + lines.first, lines.count};
    const int64_t count = lines.count * line_floats, reach = (down->size - 1) * down->dilation;
    carver scratch = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &scratch, count);
    float *tile =
        sink.result ? sink.result + in_batch.first * line_floats : tpk_carve(&scratch, count, sizeof *tile);
    sweep sweeps[IMAGE_AXES];
    tpk_sweeps_of_phase(op, 0, sweeps);
    task_kernels(t)->fill(tile, 0, count);
    for (int64_t line = ceil_div(max64(0, lines.first + down->before - reach), down->stride);
         line < down->output && line * down->stride - down->before < lines.first + lines.count; line++)
        route_line(t, sweeps, image * down->output + line, in_batch, tile);
    if (!sink.result)
        tpk_write_tile(&sink, (tile_place){in_batch.first * line_floats, count, 1, count}, tile, count);
}

void tpk_lower_max_pool_gradient(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const ir_type *x = &op->results[0].type;
    tpk_add_tile_step(lower,
                      (step){.run = run_max_pool_gradient,
                             .tasks = x->dims[0] * ceil_div(x->dims[1], band_lines(op)),
                             .cost = 3 * window_cost(op, operand_type(op, 1)),
                             .plan = op},
                      (size_t)(band_lines(op) * span(x, 2, 4)) * sizeof(float));
}
