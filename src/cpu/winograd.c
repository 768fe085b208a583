/* Running 3 x 3 convolutions by Winograd's method. A task transforms a block of tiles, multiplies each
 * point's matrices, and transforms the products back, all within the second-level cache as far as the
 * channels allow.
 *
 * It computes in float32. In bfloat16 the operands are rounded first, as the MXU's contract has it. */
#include "cpu/convolution.h"
#include "cpu/product.h"

/* A block of tiles should fit in the second-level cache. A deep kernel, by the product of its channels, comes
 * from further away than that, and needs more tiles to repay the wait; so does the sum that is a kernel's
 * gradient. */
enum { BLOCK_TILES = 24, LARGE_BLOCK_TILES = 48, DEEP_KERNEL = 128 * 128, BLOCK_CHANNELS = 128 };

/* With fewer blocks than this they are made smaller, or the tasks share out a deep kernel's columns. */
enum { FEW_BLOCKS = 12, SMALL_BLOCK_TILES = 14 };

/* The parts of the kernel's gradient. */
enum { MIN_PART_TILES = 384, WANTED_TASKS = 32 };

/* The pixels that are transformed together stay in the first-level cache. */
enum { STAGED_FLOATS = 4096 };

/* Floats between matrices, which would otherwise crowd a few sets of the cache. */
enum { SKEW = 16 };

/* An image under a grid of tiles. */
typedef struct {
    int64_t m, side;                 /* Each tile is m past the last, and has `side` pixels each way. */
    int64_t down, across, top, left; /* How many tiles there are, and where the first starts. */
    int64_t height, width, channels;
} tile_grid;

/* A matrix for each point, with a row for each tile. */
typedef struct {
    float *data;
    int64_t point, row;
} point_matrices;

static int64_t points_of(int64_t m) {
    return (m + 2) * (m + 2);
}

static point_matrices matrices_for(int64_t tiles, int64_t width) {
    const int64_t point = round_up(tiles * width, (int64_t)2 * SKEW) + SKEW;
    return (point_matrices){NULL, point, width};
}

static point_matrices carve_matrices(carver *scratch, int64_t m, int64_t tiles, int64_t width) {
    point_matrices made = matrices_for(tiles, width);
    made.data = tpk_carve(scratch, points_of(m) * made.point, sizeof(float));
    return made;
}

static tile_strides strides_of(const point_matrices *matrices, int64_t m) {
    return (tile_strides){matrices->row, (m + 2) * matrices->point, matrices->point};
}

static float *carve_stage(carver *scratch, int64_t m, int64_t width) {
    return tpk_carve(scratch, max64(STAGED_FLOATS, (m + 2) * (m + 2) * width), sizeof(float));
}

/* Neighbouring tiles of one line, and where they are in the image. */
typedef struct {
    int64_t count, image, top, left;
} tile_run;

static tile_run run_at(const tile_grid *grid, int64_t tile, int64_t most, int64_t width) {
    const int64_t line = tile / grid->across, column = tile % grid->across;
    const int64_t fit = max64(1, (STAGED_FLOATS / (grid->side * width) - (grid->side - grid->m)) / grid->m);
    return (tile_run){min64(min64(most, fit), grid->across - column), line / grid->down,
                      grid->top + line % grid->down * grid->m, grid->left + column * grid->m};
}

static int64_t pixels_of(const tile_grid *grid, const tile_run *run) {
    return (run->count - 1) * grid->m + grid->side;
}

/* What it takes to transform some channels of an image's tiles. */
typedef struct {
    const kernel_set *kernels;
    const tile_grid *grid;
    stored_floats image; /* From the first of those channels on. */
    int64_t channels;
    bool bf16;
    float *stage;
} tile_reader;

/* Copies the pixels under a run, `width` floats apart, with zeros for the padding. */
static void stage_run(const tile_reader *self, const tile_run *run, int64_t width) {
    const tile_grid *grid = self->grid;
    const int64_t pixels = pixels_of(grid, run);
    const int64_t first = min64(max64(0, -run->left), pixels),
                  end = max64(first, min64(pixels, grid->width - run->left));
    for (int64_t i = 0; i < grid->side; i++) {
        float *line = self->stage + i * pixels * width;
        const bool inside = run->top + i >= 0 && run->top + i < grid->height && first < end;
        if (!inside || width > self->channels || end - first < pixels)
            self->kernels->fill(line, 0, pixels * width);
        const int64_t pixel = (run->image * grid->height + run->top + i) * grid->width + run->left + first;
        if (inside)
            self->kernels->copy_rows(&(row_copy){line + first * width,
                                                 stored_at(self->image, pixel * grid->channels), width,
                                                 grid->channels, end - first, self->channels, self->bf16});
    }
}

static void transform_tiles(const tile_reader *self, winograd_transform kind, range tiles,
                            point_matrices to) {
    const tile_grid *grid = self->grid;
    const int64_t width = round_up(self->channels, self->kernels->lanes);
    for (int64_t done = 0; done < tiles.count;) {
        const tile_run run = run_at(grid, tiles.first + done, tiles.count - done, width);
        stage_run(self, &run, width);
        self->kernels->image.winograd[kind](
            &(winograd_call){grid->m,
                             run.count,
                             width,
                             to.data + done * to.row,
                             self->stage,
                             strides_of(&to, grid->m),
                             {grid->m * width, pixels_of(grid, &run) * width, width}});
        done += run.count;
    }
}

/* The tiles of the image that an op makes, or for the kernel's gradient of its second operand. */
static tile_grid output_grid(const ir_type *image, int64_t m) {
    return (tile_grid){.m = m,
                       .side = m,
                       .down = ceil_div(image->dims[1], m),
                       .across = ceil_div(image->dims[2], m),
                       .height = image->dims[1],
                       .width = image->dims[2],
                       .channels = image->dims[3]};
}

static tile_grid input_grid(const ir_op *op, tile_grid output) {
    const ir_type *image = operand_type(op, 0);
    sweep sweeps[IMAGE_AXES];
    tpk_sweeps_of_phase(op, 0, sweeps);
    return (tile_grid){.m = output.m,
                       .side = output.m + 2,
                       .down = output.down,
                       .across = output.across,
                       .top = sweeps[HEIGHT].origin,
                       .left = sweeps[WIDTH].origin,
                       .height = image->dims[1],
                       .width = image->dims[2],
                       .channels = image->dims[3]};
}

/* Tasks go through the blocks of columns first, then those of rows, and then the blocks or parts of the
 * tiles. */
typedef struct {
    tile_grid input, output;
    bool bf16;
    int64_t tiles, block_tiles, columns, column_blocks;
    int64_t depth;                      /* The input's channels in whole vectors, or a block of them. */
    bool shares_input;                  /* A step of its own transforms it, into the temporary. */
    int64_t row_blocks, tiles_per_part; /* Of the kernel's gradient. */
} winograd_plan;

static winograd_plan *plan_for(const ir_op *op, const ir_type *output) {
    winograd_plan *plan = tpk_ir_allocate(op->graph->module, 1, sizeof *plan);
    if (!plan)
        return NULL;
    plan->output = output_grid(output, op->attributes.sequences);
    plan->input = input_grid(op, plan->output);
    plan->bf16 = has_flag(op, PRODUCT_BF16);
    plan->tiles = output->dims[0] * plan->output.down * plan->output.across;
    return plan;
}

static double cost_of(const winograd_plan *plan) {
    return product_cost(plan->tiles * points_of(plan->input.m), plan->output.channels, plan->input.channels);
}

typedef struct {
    point_matrices input, output;
    float *stage;
} winograd_scratch;

static winograd_scratch carve_winograd(carver *scratch, const winograd_plan *plan) {
    const int64_t m = plan->input.m;
    winograd_scratch made = {.stage = carve_stage(scratch, m, max64(plan->depth, plan->columns))};
    made.input = carve_matrices(scratch, m, plan->shares_input ? 0 : plan->block_tiles, plan->depth);
    made.output = carve_matrices(scratch, m, plan->block_tiles, plan->columns);
    return made;
}

static point_matrices shared_input(const task *t, int64_t first_tile) {
    const winograd_plan *plan = t->step->plan;
    point_matrices all = matrices_for(plan->tiles, plan->depth);
    all.data = (float *)task_temporary(t) + first_tile * all.row;
    return all;
}

static void transform_input(const task *t, range tiles, point_matrices to, float *stage) {
    const winograd_plan *plan = t->step->plan;
    tile_reader reader = {task_kernels(t),      &plan->input, task_floats(t, 0),
                          plan->input.channels, plan->bf16,   NULL};
    reader.stage = stage;
    transform_tiles(&reader, WINOGRAD_INPUT, tiles, to);
}

static void run_shared_input(const task *t) {
    const winograd_plan *plan = t->step->plan;
    const range tiles = piece_of(plan->tiles, plan->input.across, t->index);
    transform_input(t, tiles, shared_input(t, tiles.first), (float *)t->scratch);
}

static void write_tiles(const task *t, const tile_sink *sink, range tiles, range columns,
                        const winograd_scratch *scratch) {
    const tile_grid *grid = &((const winograd_plan *)t->step->plan)->output;
    const int64_t m = grid->m, width = round_up(columns.count, task_kernels(t)->lanes);
    for (int64_t done = 0; done < tiles.count;) {
        const tile_run run = run_at(grid, tiles.first + done, tiles.count - done, width);
        const int64_t line = run.count * m * width;
        task_kernels(t)->image.winograd[WINOGRAD_OUTPUT](
            &(winograd_call){m,
                             run.count,
                             width,
                             scratch->stage,
                             scratch->output.data + done * scratch->output.row,
                             {m * width, line, width},
                             strides_of(&scratch->output, m)});
        for (int64_t i = 0; i < min64(m, grid->height - run.top); i++) {
            const int64_t pixel = (run.image * grid->height + run.top + i) * grid->width + run.left;
            tpk_write_tile(sink,
                           (tile_place){pixel * grid->channels + columns.first, grid->channels,
                                        min64(run.count * m, grid->width - run.left), columns.count},
                           scratch->stage + i * line, width);
        }
        done += run.count;
    }
}

static void run_winograd(const task *t) {
    const winograd_plan *plan = t->step->plan;
    const kernel_set *kernels = task_kernels(t);
    const int64_t blocks = plan->shares_input ? plan->column_blocks : 1, depth = plan->input.channels;
    const range tiles = piece_of(plan->tiles, plan->block_tiles, t->index / blocks);
    carver memory = {.base = t->scratch};
    const tile_sink sink = tpk_open_sink(t, &memory, STAGED_FLOATS);
    winograd_scratch scratch = carve_winograd(&memory, plan);
    if (plan->shares_input)
        scratch.input = shared_input(t, tiles.first);
    else
        transform_input(t, tiles, scratch.input, scratch.stage);
    for (int64_t block = t->index % blocks; block < plan->column_blocks; block += blocks) {
        const range columns = piece_of(plan->output.channels, plan->columns, block);
        kernels->image.multiply_points(
            &(point_products){.points = points_of(plan->input.m),
                              .rows = tiles.count,
                              .columns = round_up(columns.count, kernels->lanes),
                              .depth = depth,
                              .a = scratch.input.data,
                              .a_point = scratch.input.point,
                              .a_row = scratch.input.row,
                              .a_column = 1,
                              .b = (const float *)task_operand(t, 1) + columns.first * depth,
                              .b_point = round_up(plan->output.channels, kernels->panel_columns) * depth,
                              .b_row = kernels->panel_columns,
                              .b_panel = kernels->panel_columns * depth,
                              .c = scratch.output.data,
                              .c_point = scratch.output.point,
                              .c_row = scratch.output.row});
        write_tiles(t, &sink, tiles, columns, &scratch);
    }
}

static const char *infer_winograd(const ir_op *op, ir_type *results) {
    return tpk_op_packed_convolution.infer(op, results);
}

const ir_op_def tpk_op_winograd = {
    .name = "winograd", .flag_names = {"bf16", "", "transposed"}, .infer = infer_winograd};

void tpk_lower_winograd(lowering *lower) {
    const ir_op *op = tpk_producer_in(lower->op);
    const kernel_set *kernels = lower->schedule->host.kernels;
    winograd_plan *plan = plan_for(op, &op->results[0].type);
    if (!plan)
        return;
    const int64_t channels = plan->output.channels;
    const bool deep = plan->input.channels * channels > DEEP_KERNEL;
    const int64_t usual = deep ? LARGE_BLOCK_TILES : BLOCK_TILES;
    const bool few = plan->tiles * lower->schedule->host.replicas < FEW_BLOCKS * usual;
    plan->shares_input = few && deep;
    plan->block_tiles = few && !deep ? tile_size(plan->tiles, SMALL_BLOCK_TILES, 1)
                                     : tile_size(plan->tiles, usual, kernels->panel_rows);
    const int64_t blocks = ceil_div(plan->tiles, plan->block_tiles);
    plan->columns =
        tile_size(channels, plan->shares_input ? BLOCK_CHANNELS / 2 : BLOCK_CHANNELS, kernels->panel_columns);
    plan->column_blocks = ceil_div(channels, plan->columns);
    plan->depth = round_up(plan->input.channels, kernels->lanes);
    carver scratch = {.only_counts = true};
    carve_winograd(&scratch, plan);
    if (plan->shares_input) {
        const int64_t floats = points_of(plan->input.m) * matrices_for(plan->tiles, plan->depth).point;
        lower->temporary_bytes = (size_t)floats * sizeof(float);
        tpk_add_step(lower,
                     (step){.run = run_shared_input,
                            .tasks = plan->tiles / plan->input.across,
                            .cost = (double)floats,
                            .plan = plan},
                     scratch.used);
    }
    tpk_add_tile_step(lower,
                      (step){.run = run_winograd,
                             .tasks = blocks * (plan->shares_input ? plan->column_blocks : 1),
                             .cost = cost_of(plan),
                             .plan = plan},
                      scratch.used);
}

static point_matrices carve_sums(carver *scratch, const winograd_plan *plan) {
    return carve_matrices(scratch, plan->input.m, plan->depth, plan->columns);
}

/* Transforms the sums back, a row of the kernel at a time. */
static void write_kernel(const task *t, float *kernel, point_matrices sums, range rows, range columns,
                         float *stage) {
    const winograd_plan *plan = t->step->plan;
    const int64_t width = round_up(columns.count, task_kernels(t)->lanes), channels = plan->output.channels;
    for (int64_t row = 0; row < rows.count; row++) {
        task_kernels(t)->image.winograd[WINOGRAD_KERNEL_GRADIENT](
            &(winograd_call){plan->input.m,
                             1,
                             width,
                             stage,
                             sums.data + row * sums.row,
                             {0, 3 * width, width},
                             strides_of(&sums, plan->input.m)});
        float *taps = kernel + (rows.first + row) * channels + columns.first;
        task_kernels(t)->copy_rows(&(row_copy){
            taps, {stage, false}, plan->input.channels * channels, width, 9, columns.count, false});
    }
}

static void run_winograd_over_rows(const task *t) {
    const winograd_plan *plan = t->step->plan;
    const kernel_set *kernels = task_kernels(t);
    const int64_t block = t->index / plan->column_blocks, part = block / plan->row_blocks;
    const range columns = piece_of(plan->output.channels, plan->columns, t->index % plan->column_blocks);
    const range rows = piece_of(plan->input.channels, plan->depth, block % plan->row_blocks);
    const range all = piece_of(plan->tiles, plan->tiles_per_part, part);
    carver memory = {.base = t->scratch};
    const winograd_scratch scratch = carve_winograd(&memory, plan);
    const point_matrices sums = carve_sums(&memory, plan);
    const tile_reader x = {kernels,    &plan->input, stored_at(task_floats(t, 0), rows.first),
                           rows.count, plan->bf16,   scratch.stage};
    const tile_reader y = {kernels,       &plan->output, stored_at(task_floats(t, 1), columns.first),
                           columns.count, plan->bf16,    scratch.stage};
    for (int64_t done = 0; done < all.count; done += plan->block_tiles) {
        const range tiles = {all.first + done, min64(plan->block_tiles, all.count - done)};
        transform_tiles(&x, WINOGRAD_INPUT, tiles, scratch.input);
        transform_tiles(&y, WINOGRAD_OUTPUT_GRADIENT, tiles, scratch.output);
        kernels->image.multiply_points(&(point_products){.points = points_of(plan->input.m),
                                                         .rows = rows.count,
                                                         .columns = round_up(columns.count, kernels->lanes),
                                                         .depth = tiles.count,
                                                         .a = scratch.input.data,
                                                         .a_point = scratch.input.point,
                                                         .a_row = 1,
                                                         .a_column = scratch.input.row,
                                                         .b = scratch.output.data,
                                                         .b_point = scratch.output.point,
                                                         .b_row = scratch.output.row,
                                                         .b_panel = kernels->panel_columns,
                                                         .c = sums.data,
                                                         .c_point = sums.point,
                                                         .c_row = sums.row,
                                                         .accumulate = done > 0});
    }
    write_kernel(t, tpk_part(t, part), sums, rows, columns, scratch.stage);
}

static const char *infer_winograd_over_rows(const ir_op *op, ir_type *results) {
    return tpk_op_convolution.infer(op, results);
}

const ir_op_def tpk_op_winograd_over_rows = {.name = "winograd",
                                             .flag_names = {"bf16", "over_rows"},
                                             .infer = infer_winograd_over_rows,
                                             .sums_rows = true};

void tpk_lower_winograd_over_rows(lowering *lower) {
    const kernel_set *kernels = lower->schedule->host.kernels;
    winograd_plan *plan = plan_for(lower->op, operand_type(lower->op, 1));
    if (!plan)
        return;
    plan->depth = tile_size(plan->input.channels, BLOCK_CHANNELS, kernels->lanes);
    plan->columns = tile_size(plan->output.channels, BLOCK_CHANNELS, kernels->panel_columns);
    plan->row_blocks = ceil_div(plan->input.channels, plan->depth);
    plan->column_blocks = ceil_div(plan->output.channels, plan->columns);
    const int64_t blocks = plan->row_blocks * plan->column_blocks;
    plan->tiles_per_part =
        ceil_div(plan->tiles, max64(1, min64(plan->tiles / MIN_PART_TILES, ceil_div(WANTED_TASKS, blocks))));
    plan->block_tiles = tile_size(plan->tiles_per_part, LARGE_BLOCK_TILES, 1);
    const int64_t parts = ceil_div(plan->tiles, plan->tiles_per_part);
    tpk_use_parts(lower, parts);
    carver scratch = {.only_counts = true};
    carve_winograd(&scratch, plan);
    carve_sums(&scratch, plan);
    tpk_add_step(
        lower,
        (step){.run = run_winograd_over_rows, .tasks = blocks * parts, .cost = cost_of(plan), .plan = plan},
        scratch.used);
    tpk_add_sum_of_parts(lower);
}
