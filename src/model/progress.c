/* Keras's progress bar. */
#include "model/progress.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

static const double REDRAW_SECONDS = 0.05;

/* mpirun gives its ranks a terminal, wherever their output really goes. */
static bool is_terminal(void) {
    return isatty(fileno(stdout)) && tpk_launched_ranks().count == 1;
}

progress tpk_progress_begin(int32_t verbose, int64_t steps) {
    const double now = verbose ? monotonic_seconds() : 0;
    return (progress){verbose > 0, verbose == 1 && is_terminal(), steps, .started = now, .last_step = now};
}

/* Prints up to a limit, since a line that wraps cannot be redrawn. */
typedef struct {
    int room;
} line;

static void TPK_PRINTF(2, 3) put(line *out, const char *format, ...) {
    char piece[2 * MAX_NAME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    const int length = (int)strlen(piece);
    if (length <= out->room)
        fputs(piece, stdout);
    out->room -= length;
}

static void draw(const progress *bar, const tpk_logs *logs, bool last, int room) {
    line out = {room};
    const double per_step = (bar->last_step - bar->started) / (double)max64(bar->done - bar->untimed, 1);
    if (bar->redraws)
        fputs("\r\033[K", stdout);
    const int64_t steps = last && bar->steps < 0 ? bar->done : bar->steps;
    if (steps < 0)
        put(&out, "%lld/Unknown", (long long)bar->done);
    else
        put(&out, "%*lld/%lld", snprintf(NULL, 0, "%lld", (long long)steps), (long long)bar->done,
            (long long)steps);
    if (bar->redraws && steps >= 0) {
        const int filled = (int)(BAR_WIDTH * bar->done / max64(steps, 1));
        put(&out, " [%.*s%.*s]", filled, "====================", BAR_WIDTH - filled, ">...................");
    }
    if (last || steps < 0)
        put(&out, " - %.1fs", monotonic_seconds() - bar->started);
    else
        put(&out, " - ETA %.0fs", per_step * (double)(steps - bar->done));
    const int thousands = per_step >= 10 ? 0 : per_step >= 1e-3 ? 1 : 2;
    put(&out, " - %.0f%s/step", per_step * pow(1e3, thousands),
        (const char *const[]){"s", "ms", "us"}[thousands]);
    for (size_t i = 0; logs && i < logs->count; i++) {
        const log_entry *entry = &logs->entries[i];
        const bool tiny = entry->value != 0 && fabs(entry->value) < 1e-3;
        if (entry->known)
            put(&out, tiny ? " - %s: %.4e" : " - %s: %.4f", entry->name, entry->value);
    }
    fputs(last ? "\n" : "", stdout);
    fflush(stdout);
}

void tpk_progress_step(progress *bar, int64_t done, const tpk_logs *logs) {
    if (!bar->visible)
        return;
    bar->done = done;
    bar->last_step = monotonic_seconds();
    if (!bar->redraws || (bar->last_step - bar->last_drawn < REDRAW_SECONDS && bar->done != bar->steps))
        return;
    struct winsize size = {0};
    const bool known = ioctl(fileno(stdout), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    draw(bar, logs, false, (known ? size.ws_col : USUAL_COLUMNS) - 1);
    bar->last_drawn = bar->last_step;
}

void tpk_progress_end(const progress *bar, const tpk_logs *logs) {
    if (bar->visible)
        draw(bar, logs, true, INT32_MAX);
}

void tpk_announce(const tpk_model *model, bool verbose, int64_t epoch, const char *format, ...) {
    if (!verbose || !is_chief(pod_of(model)))
        return;
    /* A terminal may be showing a bar, which the next step draws again. */
    printf("%sEpoch %lld: ", is_terminal() ? "\r\033[K" : "", (long long)epoch + 1);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}
