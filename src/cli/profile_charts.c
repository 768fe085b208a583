/* The charts of a profile's page. */
#include <inttypes.h>
#include <math.h>

#include "chart.h"
#include "profile.h"

static bool is_on_roofline(const tpk_modelled_layer *layer) {
    return layer->flops > 0 && layer->traffic_bytes > 0;
}

static double teraflops_of(const tpk_modelled_layer *layer) {
    return layer->flops / layer->ms * 1e-9;
}

static void print_roofline(FILE *page, const tpk_profile *profile) {
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    const double peak = all->peak_flops_per_second * 1e-12, rate = all->peak_hbm_bytes_per_second * 1e-12;
    chart plot = {page,
                  {.title = "FLOPs a byte of HBM traffic", .base = 10},
                  {.title = "TFLOP/s of a core", .base = 10}};
    const tpk_modelled_layer *layer = NULL;
    double longest = 0;
    include_value(&plot.x, peak / rate / 10);
    include_value(&plot.x, peak / rate * 2);
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++)
        if (is_on_roofline(layer)) {
            include_value(&plot.x, layer->flops / layer->traffic_bytes);
            include_value(&plot.y, teraflops_of(layer));
            longest = fmax(longest, layer->ms);
        }
    include_value(&plot.y, plot.x.low * rate);
    include_value(&plot.y, peak);
    fputs("<h2>Roofline</h2>\n<p>The <b class='limit'>roof</b> is what HBM and the matrix units allow. Each "
          "<b class='first'>dot</b> is a layer that multiplies matrices, and is larger the longer it takes. "
          "Padding, "
          "sums over the cores and starting kernels keep it below the roof. Point at one for its name.</p>\n",
          page);
    begin_chart(&plot, "Each layer against the roofline");
    const double first = fmax(plot.x.low, plot.y.low / rate);
    begin_line(&plot, "limit");
    add_to_line(&plot, first, first * rate);
    add_to_line(&plot, peak / rate, peak);
    add_to_line(&plot, plot.x.high, peak);
    end_line(&plot);
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++)
        if (is_on_roofline(layer)) {
            char note[96];
            snprintf(note, sizeof note, "%.3f ms, %.3g TFLOP/s", layer->ms, teraflops_of(layer));
            draw_dot(&plot, "first", layer->flops / layer->traffic_bytes, teraflops_of(layer),
                     3 + 6 * sqrt(layer->ms / longest), layer->name, note);
        }
    end_chart(&plot);
}

/* A limit far above the curve would flatten it. */
static void print_memory(FILE *page, const tpk_profile *profile) {
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    const bool shows_limit = all->hbm_capacity_bytes < 4 * all->hbm_bytes,
               is_large = all->hbm_bytes >= 0x1p30;
    const double unit = is_large ? 0x1p30 : 0x1p20, limit = all->hbm_capacity_bytes / unit;
    chart plot = {page, {.title = "ms of the core's time"}, {.title = is_large ? "GiB" : "MiB"}};
    const tpk_modelled_moment *moment = NULL;
    for (size_t i = 0; (moment = tpk_profile_moment(profile, i)); i++)
        include_value(&plot.x, moment->ms);
    include_value(&plot.y, fmax(all->hbm_bytes / unit, shows_limit ? limit : 0));
    fprintf(
        page,
        "<h2>Memory over the step</h2>\n<p>What a core <b class='first'>holds</b> in HBM, with padding. The "
        "<b class='limit'>limit</b> is %s%s.</p>\n",
        bytes_text(all->hbm_capacity_bytes).text, shows_limit ? "" : ", above this chart");
    begin_chart(&plot, "HBM in use over the step");
    begin_line(&plot, "first area");
    double ms = 0;
    add_to_line(&plot, 0, 0);
    for (size_t i = 0; (moment = tpk_profile_moment(profile, i)); i++) {
        add_to_line(&plot, ms, moment->hbm_bytes / unit);
        ms = moment->ms;
        add_to_line(&plot, ms, moment->hbm_bytes / unit);
    }
    add_to_line(&plot, ms, 0);
    end_line(&plot);
    if (shows_limit) {
        begin_line(&plot, "limit");
        add_to_line(&plot, 0, limit);
        add_to_line(&plot, plot.x.high, limit);
        end_line(&plot);
    }
    end_chart(&plot);
}

static double rate_of(const tpk_modelled_scale *scale, bool same_batch) {
    return same_batch ? scale->same_batch_examples_per_second : scale->examples_per_second;
}

static void print_series(const chart *plot, const tpk_profile *profile, bool same_batch) {
    const char *class_name = same_batch ? "second" : "first";
    const tpk_modelled_scale *scale = NULL;
    begin_line(plot, class_name);
    for (size_t i = 0; (scale = tpk_profile_scale(profile, i)); i++)
        if (rate_of(scale, same_batch) > 0)
            add_to_line(plot, (double)scale->cores, rate_of(scale, same_batch));
    end_line(plot);
    for (size_t i = 0; (scale = tpk_profile_scale(profile, i)); i++) {
        char name[32], note[64];
        snprintf(name, sizeof name, "On %" PRId64, scale->cores);
        snprintf(note, sizeof note, "%.0f examples a second", rate_of(scale, same_batch));
        if (rate_of(scale, same_batch) > 0)
            draw_dot(plot, class_name, (double)scale->cores, rate_of(scale, same_batch), 4, name, note);
    }
}

static void print_scaling(FILE *page, const tpk_profile *profile) {
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    chart plot = {page, {.title = "Cores", .base = 2}, {.title = "Examples a second", .base = 10}};
    const tpk_modelled_scale *scale = NULL;
    for (size_t i = 0; (scale = tpk_profile_scale(profile, i)); i++) {
        include_value(&plot.x, (double)scale->cores);
        include_value(&plot.y, scale->examples_per_second);
        include_value(&plot.y, scale->same_batch_examples_per_second);
    }
    fprintf(page,
            "<h2>Scaling with the number of cores</h2>\n<p>With <b class='first'>%" PRId64
            " rows on each core</b>%s, and with <b class='second'>a batch of %" PRId64
            " in all</b> where that divides and fits.</p>\n",
            all->batch_size / all->cores, all->fits ? "" : " if they fitted", all->batch_size);
    begin_chart(&plot, "Examples a second against the number of cores");
    print_series(&plot, profile, false);
    print_series(&plot, profile, true);
    end_chart(&plot);
}

void print_profile_charts(FILE *page, const tpk_profile *profile) {
    print_roofline(page, profile);
    print_memory(page, profile);
    print_scaling(page, profile);
}
