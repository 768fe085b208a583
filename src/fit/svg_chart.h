/* Line charts over epochs, as SVG. */
#ifndef TPK_FIT_SVG_CHART_H
#define TPK_FIT_SVG_CHART_H

#include "base/error.h"

typedef struct {
    int64_t epoch; /* As it is shown. */
    double value;
} chart_point;

typedef struct {
    const char *label;
    chart_point *points; /* In the order of their epochs. */
    size_t count;
} chart_line;

enum { CHART_LINES = 2 };

typedef struct {
    const char *name;
    chart_line lines[CHART_LINES]; /* The second may have no points. */
    enum { BEST_UNKNOWN, BEST_LOWEST, BEST_HIGHEST } best;
} chart;

/* Lays the charts out in a grid under the title, which may be NULL. Names may hold any bytes. */
tpk_status tpk_save_charts(const char *path, const char *title, const chart *charts, size_t count,
                           int64_t first_epoch, int64_t last_epoch);

#endif
