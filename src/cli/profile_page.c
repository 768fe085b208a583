/* A profile as one HTML page, which has no scripts and fetches nothing. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "chart.h"
#include "profile.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    ":root{color-scheme:light dark;--ink:#1c2330;--paper:#fff;--soft:#5b6575;--rule:#dde2ea;"
    "--first:#1f62c4;--second:#0b7d62;--limit:#c0392b}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e6eaf0;--paper:#14181f;--soft:#9ba6b6;--rule:#2e3644;"
    "--first:#6ea8ff;--second:#4fd1ae;--limit:#ff8575}}\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:900px;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere}\n"
    "h1{font-size:1.6em;margin:0}h2{font-size:1.15em;margin:2em 0 .3em}p{color:var(--soft);margin:.3em 0}\n"
    ".cards{display:flex;flex-wrap:wrap;gap:.8em;margin:1.2em 0}\n"
    ".cards div{flex:1 1 11em;border:1px solid var(--rule);border-radius:8px;padding:.6em .9em}\n"
    ".cards b{display:block;font-size:1.5em}.cards span{color:var(--soft);font-size:.9em}\n"
    ".wide{overflow-x:auto}table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.25em .6em;border-bottom:1px solid var(--rule);text-align:right;white-space:nowrap}\n"
    ".words{text-align:left}td:first-child{white-space:normal;overflow-wrap:break-word}\n"
    ".bar{width:20%;min-width:4em}\n"
    ".bar div{height:.7em;background:var(--first);border-radius:2px}\n"
    ".first{color:var(--first)}.second{color:var(--second)}.limit{color:var(--limit)}\n"
    "svg{width:100%}svg text{font-size:13px;fill:var(--soft)}.grid{stroke:var(--rule)}\n"
    "polyline{fill:none;stroke:currentColor;stroke-width:2}.area{fill:currentColor;fill-opacity:.2}\n"
    "circle{fill:currentColor;fill-opacity:.55;stroke:currentColor}circle:hover{fill-opacity:1}\n"
    "</style>\n";

static void print_cards(FILE *page, const tpk_modelled_summary *all) {
    fprintf(page, "<div class='cards'>\n<div><b class='%s'>%s</b><span>%s of a core's %s. ",
            all->fits ? "second" : "limit", all->fits ? "Fits" : "Does not fit",
            bytes_text(all->hbm_bytes).text, bytes_text(all->hbm_capacity_bytes).text);
    if (all->largest_batch_size > 0)
        fprintf(page, "The largest batch that fits is %" PRId64 ".", all->largest_batch_size);
    else
        fputs("No batch fits.", page);
    fprintf(page, "</span></div>\n<div><b>%.2f ms</b><span>A step%s: %.0f examples a second.</span></div>\n",
            all->step_ms, all->fits ? "" : ", if it did", all->examples_per_second);
    fprintf(page, "<div><b>%.1f%% MXU</b><span>The time that the matrix units are busy.", all->mxu_percent);
    if (all->padded_flops > 0)
        fprintf(page, " Of their work, %s is padding.", padding_text(all->flops, all->padded_flops).text);
    fputs("</span></div>\n", page);
    for (int i = 0; i < TIME_PARTS; i++)
        if (strcmp(time_part_at(all, i).name, all->bound) == 0)
            fprintf(page, "<div><b>%s</b><span>The step is bound by %s.</span></div>\n", all->bound,
                    time_part_at(all, i).meaning);
    fputs("</div>\n", page);
}

static void print_advice(FILE *page, const tpk_profile *profile) {
    fprintf(page, "<h2>Advice</h2>\n<p>%s</p>\n<ul>\n",
            tpk_profile_advice(profile, 0) ? "Each change was costed alone."
                                           : "None of the changes that were costed would help.");
    const tpk_modelled_advice *advice = NULL;
    for (size_t i = 0; (advice = tpk_profile_advice(profile, i)); i++) {
        fputs("<li>", page);
        print_html_text(page, advice->text);
        fputs("</li>\n", page);
    }
    fputs("</ul>\n", page);
}

static void begin_table(FILE *page, const char *title, const char *note, const char *headings) {
    fprintf(page, "<h2>%s</h2>\n<p>%s</p>\n<div class='wide'><table>\n<tr>%s\n", title, note, headings);
}

static void end_table(FILE *page) {
    fputs("</table></div>\n", page);
}

static void begin_row(FILE *page, const char *name, const char *kind) {
    fputs("<tr><td class='words'>", page);
    print_html_text(page, name);
    fputs("<td class='words'>", page);
    print_html_text(page, kind);
}

static void print_time(FILE *page, double ms, double longest) {
    fprintf(page, "<td>%.3f<td class='bar'><div style='width:%.1f%%'></div>", ms,
            longest > 0 ? 100 * ms / longest : 0);
}

static void print_parts(FILE *page, const tpk_modelled_summary *all) {
    double longest = 0;
    for (int i = 0; i < TIME_PARTS; i++)
        longest = fmax(longest, time_part_at(all, i).ms);
    begin_table(page, "Where the time goes",
                "A kernel's time goes to its busiest unit. The host's time overlaps the core's.",
                "<th class='words'>Part<th class='words'>Meaning<th>ms<th><th>On");
    for (int i = 0; i < TIME_PARTS; i++) {
        const time_part part = time_part_at(all, i);
        begin_row(page, part.name, part.meaning);
        print_time(page, part.ms, longest);
        fprintf(page, "<td>%s\n", part.place);
    }
    end_table(page);
}

static void print_layers(FILE *page, const tpk_profile *profile) {
    const tpk_modelled_layer *layer = NULL;
    double longest = 0;
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++)
        longest = fmax(longest, layer->ms);
    begin_table(page, "Layers",
                "Each with its gradient and its update. What is fused into a product counts with that.",
                "<th class='words'>Layer<th class='words'>Class<th>ms<th><th>MXU padding<th>HBM at peak"
                "<th>HBM padding");
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++) {
        begin_row(page, layer->name, layer->class_name);
        print_time(page, layer->ms, longest);
        fprintf(page, "<td>%s<td>%s<td>%s\n", padding_text(layer->flops, layer->padded_flops).text,
                bytes_text(layer->hbm_bytes).text,
                padding_text(layer->hbm_unpadded_bytes, layer->hbm_bytes).text);
    }
    end_table(page);
}

static void print_buffers(FILE *page, const tpk_profile *profile) {
    const tpk_modelled_buffer *buffer = NULL;
    begin_table(page, "Largest buffers", "On one core, at the step's peak.",
                "<th class='words'>Buffer<th class='words'>Shape<th>Padded<th>Unpadded");
    for (size_t i = 0; (buffer = tpk_profile_buffer(profile, i)); i++) {
        begin_row(page, buffer->name, buffer->shape);
        fprintf(page, "<td>%s<td>%s\n", bytes_text(buffer->bytes).text,
                bytes_text(buffer->unpadded_bytes).text);
    }
    end_table(page);
}

void print_profile_page(FILE *page, const char *model_name, const tpk_profile *profile) {
    const tpk_modelled_summary *all = tpk_profile_summary(profile);
    fprintf(page, "%s<title>", HEAD);
    print_html_text(page, model_name);
    fprintf(page, " on a %s</title>\n<h1>", all->tpu);
    print_html_text(page, model_name);
    fprintf(page,
            " on a %s</h1>\n<p>A %s step in %s, at a batch of %" PRId64 " (%" PRId64
            " on each core). <b>Every figure is modelled: nothing here was run on a TPU.</b> %s</p>\n",
            all->tpu, step_name(all->step), precision_name(all->precision), all->batch_size,
            all->batch_size / all->cores, all->evidence);
    print_cards(page, all);
    print_advice(page, profile);
    print_parts(page, all);
    print_profile_charts(page, profile);
    print_buffers(page, profile);
    print_layers(page, profile);
    fputs("</html>\n", page);
}
