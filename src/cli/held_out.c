/* Setting aside rows of every class, for validation. */
#include "held_out.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void swap_rows(text_table *table, size_t a, size_t b) {
    char *text = table->texts[a];
    const int32_t class = table->classes[a];
    table->texts[a] = table->texts[b];
    table->classes[a] = table->classes[b];
    table->texts[b] = text;
    table->classes[b] = class;
}

/* POSIX fixes erand48's sequence, so a seed gives the same rows everywhere. */
static void shuffle(text_table *table, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)(seed >> 32 ^ seed >> 48), (unsigned short)seed,
                               (unsigned short)(seed >> 16)};
    for (size_t left = table->count; left > 1; left--)
        swap_rows(table, left - 1, (size_t)(erand48(state) * (double)left));
}

void hold_out(text_table *table, double share, size_t least, uint64_t seed, table_part *training,
              table_part *held) {
    shuffle(table, seed);
    *training = (table_part){.count = table->count};
    *held = (table_part){0};
    for (size_t row = 0; row < table->count; row++)
        training->by_class[table->classes[row]]++;
    size_t wanted[MAX_CLASSES] = {0}, total = 0;
    for (size_t class = 0; class < table->class_count; class ++) {
        const double rows = (double)training->by_class[class];
        wanted[class] = (size_t)fmin(fmax(round(share * rows), share > 0), rows - 1);
        total += wanted[class];
    }
    for (size_t row = table->count; total >= least && row-- > 0;) {
        const int32_t class = table->classes[row];
        if (held->by_class[class] == wanted[class])
            continue;
        held->by_class[class]++;
        held->count++;
        training->by_class[class]--;
        swap_rows(table, row, --training->count);
    }
    held->first = training->count;
}
