/* A profile as text, and the words and figures that its other forms share. */
#include <inttypes.h>

#include "profile.h"

figure bytes_text(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    figure made;
    snprintf(made.text, sizeof made.text, "%.*f %s", unit == 0 ? 0 : 2, bytes, units[unit]);
    return made;
}

figure padding_text(double unpadded, double padded) {
    figure made = {"-"};
    if (padded > 0)
        snprintf(made.text, sizeof made.text, "%.0f%%", 100 * (1 - unpadded / padded));
    return made;
}

time_part time_part_at(const tpk_modelled_summary *summary, int index) {
    const time_part parts[TIME_PARTS] = {
        {"compute", "the matrix units", "core", summary->compute_ms},
        {"vector", "the vector unit", "core", summary->vector_ms},
        {"memory", "reading and writing HBM", "core", summary->memory_ms},
        {"interconnect", "sums over the cores", "core", summary->interconnect_ms},
        {"launch", "starting kernels", "core", summary->launch_ms},
        {"input", "feeding the batch", "host", summary->input_ms},
        {"dispatch", "starting executions", "host", summary->dispatch_ms},
    };
    return parts[index];
}

static void print_summary(const char *model_name, const tpk_modelled_summary *all) {
    printf("Modelled: a %s step of \"%s\" on a %s, in %s, at a batch of %" PRId64 " (%" PRId64
           " on each core)\n\n",
           step_name(all->step), model_name, all->tpu, precision_name(all->precision), all->batch_size,
           all->batch_size / all->cores);
    printf("Fits   %s: %s of a core's %s (%s padding); ", all->fits ? "yes" : "NO",
           bytes_text(all->hbm_bytes).text, bytes_text(all->hbm_capacity_bytes).text,
           padding_text(all->hbm_unpadded_bytes, all->hbm_bytes).text);
    if (all->largest_batch_size > 0)
        printf("the largest batch that fits is %" PRId64 "\n", all->largest_batch_size);
    else
        puts("no batch fits");
    printf("Step   %.2f ms%s, %.0f examples a second\n", all->step_ms, all->fits ? "" : " if it did",
           all->examples_per_second);
    printf("MXU    busy %.1f%% of the time", all->mxu_percent);
    if (all->padded_flops > 0)
        printf("; %s of its work is padding", padding_text(all->flops, all->padded_flops).text);
    printf("\nBound  %s\n\n%-4s  %-12s %10s\n", all->bound, "On", "Time goes to", "ms");
    for (int i = 0; i < TIME_PARTS; i++) {
        const time_part part = time_part_at(all, i);
        printf("%-4s  %-12s %10.3f  %s\n", part.place, part.name, part.ms, part.meaning);
    }
    puts("A kernel's time goes to its busiest unit. The host's time overlaps the core's.");
}

static void print_layers(const tpk_profile *profile) {
    const tpk_modelled_layer *layer = NULL;
    double total = 0;
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++)
        total += layer->ms;
    printf("\n%10s %6s %12s %12s %12s  %s\n", "ms", "Share", "MXU padding", "HBM at peak", "HBM padding",
           "Layer");
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++)
        printf("%10.3f %5.1f%% %12s %12s %12s  %s\n", layer->ms, total > 0 ? 100 * layer->ms / total : 0,
               padding_text(layer->flops, layer->padded_flops).text, bytes_text(layer->hbm_bytes).text,
               padding_text(layer->hbm_unpadded_bytes, layer->hbm_bytes).text, layer->name);
}

void print_profile_text(const char *model_name, const tpk_profile *profile) {
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    print_summary(model_name, all);
    print_layers(profile);
    const tpk_modelled_buffer *buffer = NULL;
    printf("\n%12s %12s  %s\n", "Padded", "Unpadded", "Largest buffers at the peak");
    for (size_t i = 0; (buffer = tpk_profile_buffer(profile, i)); i++)
        printf("%12s %12s  %s, %s\n", bytes_text(buffer->bytes).text, bytes_text(buffer->unpadded_bytes).text,
               buffer->name, buffer->shape);
    puts(tpk_profile_advice(profile, 0) ? "\nAdvice, each change costed alone:"
                                        : "\nNone of the changes that were costed would help.");
    const tpk_modelled_advice *advice = NULL;
    for (size_t i = 0; (advice = tpk_profile_advice(profile, i)); i++)
        printf("- %s\n", advice->text);
    printf("\n%s\n", all->evidence);
}
