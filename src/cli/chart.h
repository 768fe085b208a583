/* Charts as SVG within a page. Their looks come from the page's style sheet, by class. */
#ifndef TPK_CLI_CHART_H
#define TPK_CLI_CHART_H

#include <stdio.h>

/* With what has a meaning in HTML escaped, so that it is safe in an element or a quoted attribute. */
void print_html_text(FILE *page, const char *text);

typedef struct {
    const char *title;
    double low, high; /* Of the data. begin_chart widens them to round numbers. */
    int base;         /* Of a logarithmic axis, whose data must be positive; 0 for a linear one from zero. */
    double tick;      /* Set by begin_chart: the step of a linear axis, or the factor of a logarithmic one. */
} chart_axis;

typedef struct {
    FILE *page;
    chart_axis x, y;
} chart;

/* Widens an axis that starts zeroed to take in a value. A logarithmic one passes over any that is not
 * positive. */
void include_value(chart_axis *axis, double value);

/* Draws the axes. `description` is for those who cannot see it. */
void begin_chart(chart *self, const char *description);
void end_chart(const chart *self);

void begin_line(const chart *self, const char *class_name);
void add_to_line(const chart *self, double x, double y);
void end_line(const chart *self);

/* Its tooltip is the name, which may hold anything, and then the note. */
void draw_dot(const chart *self, const char *class_name, double x, double y, double radius, const char *name,
              const char *note);

#endif
