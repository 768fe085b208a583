/* What an LSTM's forward pass over a group of rows leaves for its backward pass.
 *
 * The arrays hold step after step, each with only the rows that are running then, in the order of `starts`.
 * So a pass reads or writes each array straight through, and a shared prefix takes no room. */
#ifndef TPK_CPU_LSTM_TAPE_H
#define TPK_CPU_LSTM_TAPE_H

#include "cpu/prefix.h"
#include "cpu/recurrent.h"

enum { LINE_FLOATS = ALIGNMENT / sizeof(float) };

/* Offsets in floats. The rows' starts come first. */
typedef struct {
    int64_t h, c; /* The states that each step began with, and then the last ones. */
    int64_t saved, end;
} tape_layout;

/* Every part grows in step with the rows and keeps the alignment, so a batch's tape can be cut into
 * groups. */
static inline tape_layout lay_out_tape(int64_t rows, int64_t steps, int64_t width) {
    const int64_t line = LINE_FLOATS, states = rows * round_up((steps + 1) * width, line);
    tape_layout tape = {.h = rows * line};
    tape.c = tape.h + states;
    tape.saved = tape.c + states;
    tape.end = tape.saved + rows * round_up(steps * LSTM_SAVED_WIDTHS * width, line);
    return tape;
}

/* For one row and one step, forward; backward is about twice this. */
static inline double lstm_cost(int64_t width) {
    return 0.25 * (double)width * (double)width + 5 * (double)width;
}

#endif
