/* Charts as SVG within a page. */
#include "chart.h"

#include <math.h>

enum {
    WIDTH = 880,
    HEIGHT = 340,
    LEFT = 72,
    RIGHT = WIDTH - 24,
    TOP = 16,
    BOTTOM = HEIGHT - 48,
    MOST_TICKS = 8
};

void print_html_text(FILE *page, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at == '&' || *at == '<' || *at == '>' || *at == '"' || *at == '\'')
            fprintf(page, "&#%d;", *at);
        else if (*at < ' ')
            fputs("&#xfffd;", page);
        else
            fputc(*at, page);
}

void include_value(chart_axis *axis, double value) {
    if (value > 0 && axis->base > 0 && (axis->low == 0 || value < axis->low))
        axis->low = value;
    axis->high = fmax(axis->high, value);
}

static void round_axis(chart_axis *axis) {
    if (axis->high <= 0)
        include_value(axis, 1);
    if (axis->base == 0) {
        const double least = axis->high / MOST_TICKS, decade = pow(10, floor(log10(least)));
        axis->tick = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
        axis->high = ceil(axis->high / axis->tick) * axis->tick;
        return;
    }
    const double unit = log(axis->base), first = floor(log(axis->low) / unit + 1e-9);
    const double last = fmax(ceil(log(axis->high) / unit - 1e-9), first + 1);
    axis->low = pow(axis->base, first);
    axis->high = pow(axis->base, last);
    axis->tick = pow(axis->base, ceil((last - first) / (2 * MOST_TICKS)));
}

/* From 0 to 1. */
static double share_of(const chart_axis *axis, double value) {
    return axis->base ? log(value / axis->low) / log(axis->high / axis->low) : value / axis->high;
}

static double across(const chart *self, double x) {
    return LEFT + (RIGHT - LEFT) * share_of(&self->x, x);
}

static double down(const chart *self, double y) {
    return BOTTOM - (BOTTOM - TOP) * share_of(&self->y, y);
}

/* NaN past the last. */
static double tick_at(const chart_axis *axis, int index) {
    const double value = axis->base ? axis->low * pow(axis->tick, index) : index * axis->tick;
    return value <= axis->high * (1 + 1e-9) ? value : (double)NAN;
}

static void print_tick(FILE *page, double value) {
    static const char *const prefixes[] = {"", "k", "M", "G"};
    int thousands = 0;
    while (value >= 1e4 && thousands < 3 && value >= pow(1000, thousands + 1))
        thousands++;
    fprintf(page, "%g%s", value / pow(1000, thousands), prefixes[thousands]);
    fputs("</text>\n", page);
}

void begin_chart(chart *self, const char *description) {
    FILE *page = self->page;
    round_axis(&self->x);
    round_axis(&self->y);
    fprintf(page, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>\n", WIDTH, HEIGHT, description);
    for (int i = 0; !isnan(tick_at(&self->x, i)); i++) {
        const double x = across(self, tick_at(&self->x, i));
        fprintf(page, "<path class='grid' d='M%.1f %dV%d'/><text x='%.1f' y='%d' text-anchor='middle'>", x,
                TOP, BOTTOM, x, BOTTOM + 18);
        print_tick(page, tick_at(&self->x, i));
    }
    for (int i = 0; !isnan(tick_at(&self->y, i)); i++) {
        const double y = down(self, tick_at(&self->y, i));
        fprintf(page, "<path class='grid' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>", LEFT, y,
                RIGHT, LEFT - 8, y + 4);
        print_tick(page, tick_at(&self->y, i));
    }
    fprintf(page, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n", (LEFT + RIGHT) / 2, HEIGHT - 8,
            self->x.title);
    fprintf(page, "<text transform='translate(14 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
            (TOP + BOTTOM) / 2, self->y.title);
}

void end_chart(const chart *self) {
    fputs("</svg>\n", self->page);
}

void begin_line(const chart *self, const char *class_name) {
    fprintf(self->page, "<polyline class='%s' points='", class_name);
}

void add_to_line(const chart *self, double x, double y) {
    fprintf(self->page, "%.1f,%.1f ", across(self, x), down(self, y));
}

void end_line(const chart *self) {
    fputs("'/>\n", self->page);
}

void draw_dot(const chart *self, const char *class_name, double x, double y, double radius, const char *name,
              const char *note) {
    fprintf(self->page, "<circle class='%s' cx='%.1f' cy='%.1f' r='%.1f'><title>", class_name,
            across(self, x), down(self, y), radius);
    print_html_text(self->page, name);
    fprintf(self->page, ": %s</title></circle>\n", note);
}
