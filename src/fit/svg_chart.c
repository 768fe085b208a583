/* Line charts over epochs, as SVG. */
#include "fit/svg_chart.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/number_text.h"
#include "base/sizes.h"
#include "files/output_stream.h"
#include "text/utf8.h"

/* A chart's cell, and the frame of its curves within that. */
enum {
    WIDTH = 460,
    HEIGHT = 350,
    LEFT = 74,
    RIGHT = 436,
    TOP = 52,
    BOTTOM = 256,
    INSET = 8,
    TITLE_HEIGHT = 40
};
enum { MOST_TICKS = 6, MOST_DOTS = 40, MOST_LETTERS = 40, LOGARITHMIC_RATIO = 50 };

/* Colours that stay apart for the colour-blind. */
static const char *const COLOURS[CHART_LINES] = {"#0072b2", "#d55e00"};

/* The output keeps its first failure for the commit. */
static void put(output_stream *out, const char *text) {
    tpk_output_write(out, text, strlen(text));
}

#define PUT(out, ...) put(out, tpk_print_plainly(__VA_ARGS__).text)

/* Writes a heading as XML text, with a mark for each character that XML cannot hold. One that is too wide for
 * `columns` charts is cut. */
static void put_heading(output_stream *out, const char *text, size_t columns) {
    for (size_t room = columns * MOST_LETTERS; *text;) {
        const uint8_t first = (uint8_t)*text;
        const size_t wanted = first < 0xc0   ? 1
                              : first < 0xe0 ? 2
                              : first < 0xf0 ? 3
                                             : 4,
                     width = wanted > 2 ? 2 : 1;
        const bool valid = tpk_utf8_length(text, strnlen(text, wanted)) == wanted;
        if (width > room) {
            put(out, "\u2026");
            return;
        }
        if (!valid || first < ' ' || (first == 0xef && (uint8_t)text[1] == 0xbf && (uint8_t)text[2] >= 0xbe))
            put(out, "\ufffd");
        else if (strchr("<>&", *text))
            PUT(out, "&#%d;", *text);
        else
            tpk_output_write(out, text, wanted);
        text += valid ? wanted : 1;
        room -= width;
    }
}

/* The least of 1, 2 and 5 times a power of ten that is at least `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

/* From `first` to `last` steps, of the values or of their logarithms. */
typedef struct {
    double step, first, last;
    bool logarithmic;
} value_axis;

/* Beyond a float's range a value is drawn as not finite, which keeps the axes' arithmetic finite. */
static bool is_drawn(double value) {
    return fabs(value) <= (double)FLT_MAX;
}

static value_axis choose_axis(const chart *drawn) {
    double low = (double)INFINITY, high = -low;
    for (const chart_line *line = drawn->lines; line < drawn->lines + CHART_LINES; line++)
        for (size_t i = 0; i < line->count; i++)
            if (is_drawn(line->points[i].value)) {
                low = fmin(low, line->points[i].value);
                high = fmax(high, line->points[i].value);
            }
    if (low > high)
        return (value_axis){1, 0, 1, false};
    value_axis axis = {.logarithmic =
                           drawn->best != BEST_HIGHEST && low > 0 && high > LOGARITHMIC_RATIO * low};
    if (axis.logarithmic) {
        low = log10(low);
        high = log10(high);
    } else if (high - low <= 1e-5 * fabs(high) + (double)FLT_MIN) { /* Flat, as far as labels could show. */
        const double margin = fabs(high) > (double)FLT_MIN ? 0.05 * fabs(high) : 1;
        low = low >= 0 ? fmax(low - margin, 0) : low - margin;
        high = high <= 1 ? fmin(high + margin, 1) : high + margin;
    }
    axis.step = round_step(fmax((high - low) / MOST_TICKS, axis.logarithmic));
    axis.first = floor(low / axis.step + 1e-6);
    axis.last = ceil(high / axis.step - 1e-6);
    return axis;
}

typedef struct {
    output_stream *out;
    int64_t first_epoch, last_epoch;
    value_axis axis;
} canvas;

static double x_of(const canvas *on, int64_t epoch) {
    const double span = (double)(on->last_epoch - on->first_epoch);
    return LEFT + INSET +
           (RIGHT - LEFT - 2 * INSET) * (span > 0 ? (double)(epoch - on->first_epoch) / span : 0.5);
}

static double y_of_steps(const canvas *on, double steps) {
    return BOTTOM - (BOTTOM - TOP) * (steps - on->axis.first) / (on->axis.last - on->axis.first);
}

static double y_of(const canvas *on, double value) {
    return y_of_steps(on, (on->axis.logarithmic ? log10(value) : value) / on->axis.step);
}

static number_text tick_text(const value_axis *axis, double steps) {
    const double value = steps * axis->step + 0.0,
                 largest = fmax(fabs(axis->first), fabs(axis->last)) * axis->step;
    if (axis->logarithmic)
        return tpk_print_plainly("%g", pow(10, value));
    if (largest >= 1e6 || largest < 1e-3)
        return tpk_print_plainly("%.7g", value);
    return tpk_print_plainly("%.*f", (int)fmax(0, -floor(log10(axis->step) + 1e-6)), value);
}

static void draw_axes(const canvas *on) {
    for (int tick = 0; tick <= (int)(on->axis.last - on->axis.first); tick++) {
        const double steps = on->axis.first + tick, y = y_of_steps(on, steps);
        PUT(on->out,
            "<path d=\"M%d %.1fH%d\" stroke=\"#e4e4e4\"/><text x=\"%d\" y=\"%.1f\" "
            "text-anchor=\"end\">%s</text>\n",
            LEFT, y, RIGHT, LEFT - 6, y + 4, tick_text(&on->axis, steps).text);
    }
    const int64_t step = (int64_t)round_step(
        fmax(1, (double)(on->last_epoch - on->first_epoch) / (on->last_epoch < 1000 ? 10 : 5)));
    for (int64_t epoch = round_up(on->first_epoch, step); epoch <= on->last_epoch; epoch += step)
        PUT(on->out,
            "<path d=\"M%.1f %dv4\" stroke=\"#888\"/><text x=\"%.1f\" y=\"%d\" "
            "text-anchor=\"middle\">%lld</text>\n",
            x_of(on, epoch), BOTTOM, x_of(on, epoch), BOTTOM + 17, (long long)epoch);
    PUT(on->out,
        "<path d=\"M%d %dV%dH%d\" stroke=\"#888\" fill=\"none\"/><text x=\"%d\" y=\"%d\" "
        "text-anchor=\"middle\">epoch</text>\n",
        LEFT, TOP, BOTTOM, RIGHT, (LEFT + RIGHT) / 2, BOTTOM + 33);
    if (on->axis.logarithmic)
        PUT(on->out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">log scale</text>\n", RIGHT, BOTTOM + 33);
}

static void draw_cross(output_stream *out, double x, double y, const char *colour) {
    PUT(out, "<path d=\"M%.1f %.1fl7 7m0 -7l-7 7\" stroke=\"%s\" stroke-width=\"1.5\"/>\n", x - 3.5, y - 3.5,
        colour);
}

/* A value that is not finite breaks the line, and gets a cross above the frame. */
static void draw_line(const canvas *on, const chart_line *line, int index) {
    const chart_point *points = line->points;
    PUT(on->out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"1.6\" stroke-linejoin=\"round\" d=\"",
        COLOURS[index]);
    for (size_t i = 0; i < line->count; i++)
        if (is_drawn(points[i].value))
            PUT(on->out, "%c%.1f %.1f", i > 0 && is_drawn(points[i - 1].value) ? 'L' : 'M',
                x_of(on, points[i].epoch), y_of(on, points[i].value));
    put(on->out, "\"/>\n");
    for (size_t i = 0; i < line->count; i++) {
        const bool joined = (i > 0 && is_drawn(points[i - 1].value)) ||
                            (i + 1 < line->count && is_drawn(points[i + 1].value));
        if (!is_drawn(points[i].value))
            draw_cross(on->out, x_of(on, points[i].epoch), TOP - 7 - 9 * index, COLOURS[index]);
        else if (line->count <= MOST_DOTS || !joined)
            PUT(on->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"%s\"/>\n",
                x_of(on, points[i].epoch), y_of(on, points[i].value), index == 0 ? 3.2 : 2.4, COLOURS[index]);
    }
}

/* The legend gives the last value, and the best if that was another, which is ringed. */
static void draw_legend(const canvas *on, const chart *drawn, int index) {
    const chart_line *line = &drawn->lines[index];
    const chart_point *last = &line->points[line->count - 1], *best = NULL;
    const double sign = drawn->best == BEST_HIGHEST ? 1 : -1;
    size_t missing = 0;
    for (const chart_point *point = line->points; point <= last; point++) {
        missing += !is_drawn(point->value);
        if (is_drawn(point->value) && (!best || sign * point->value > sign * best->value))
            best = point;
    }
    const int y = BOTTOM + 54 + 18 * index;
    const bool shows_best = best && drawn->best != BEST_UNKNOWN && best->value != last->value;
    PUT(on->out, "<path d=\"M%d %dh18\" stroke=\"%s\" stroke-width=\"3\"/><text x=\"%d\" y=\"%d\">%s %.4g",
        LEFT - 44, y - 4, COLOURS[index], LEFT - 20, y, line->label,
        isnan(last->value) ? fabs(last->value) : last->value);
    if (shows_best)
        PUT(on->out, ", best %.4g at epoch %lld", best->value, (long long)best->epoch);
    if (missing > 0)
        PUT(on->out, "; \u00d7 %zu not finite", missing);
    put(on->out, "</text>\n");
    if (shows_best)
        PUT(on->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"6\" fill=\"none\" stroke=\"%s\"/>\n",
            x_of(on, best->epoch), y_of(on, best->value), COLOURS[index]);
}

static void draw_chart(canvas *on, const chart *drawn) {
    on->axis = choose_axis(drawn);
    PUT(on->out, "<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">", LEFT, TOP - 24);
    put_heading(on->out, drawn->name, 1);
    put(on->out, "</text>\n");
    draw_axes(on);
    for (int i = 0; i < CHART_LINES; i++)
        if (drawn->lines[i].count > 0) {
            draw_line(on, &drawn->lines[i], i);
            draw_legend(on, drawn, i);
        }
}

tpk_status tpk_save_charts(const char *path, const char *title, const chart *charts, size_t count,
                           int64_t first_epoch, int64_t last_epoch) {
    canvas on = {.first_epoch = first_epoch, .last_epoch = last_epoch};
    TPK_TRY(tpk_output_open(path, false, &on.out));
    const size_t columns = count > 4 ? 3 : count > 1 ? 2 : 1, top = title ? TITLE_HEIGHT : 0;
    const size_t width = columns * WIDTH, height = top + (count + columns - 1) / columns * HEIGHT;
    PUT(on.out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 %zu %zu\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
        width, height, width, height);
    if (title) {
        PUT(on.out, "<text x=\"%zu\" y=\"28\" font-size=\"16\" font-weight=\"bold\" text-anchor=\"middle\">",
            width / 2);
        put_heading(on.out, title, columns);
        put(on.out, "</text>\n");
    }
    for (size_t i = 0; i < count; i++) {
        PUT(on.out, "<g transform=\"translate(%zu %zu)\">\n", i % columns * WIDTH,
            top + i / columns * HEIGHT);
        draw_chart(&on, &charts[i]);
        put(on.out, "</g>\n");
    }
    put(on.out, "</svg>\n");
    return tpk_output_commit(on.out);
}
