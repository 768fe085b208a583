/* Writing a timeline in the Trace Event format. */
#include "fit/timeline_file.h"

#include <string.h>

#include "base/number_text.h"
#include "files/output_stream.h"

static tpk_status put(output_stream *output, const char *text) {
    return tpk_output_write(output, text, strlen(text));
}

static tpk_status put_escaped(output_stream *output, const char *text) {
    for (; *text; text++)
        TPK_TRY((unsigned char)*text < ' ' || *text == '"' || *text == '\\'
                    ? put(output, tpk_print_plainly("\\u%04x", (unsigned)*text).text)
                    : tpk_output_write(output, text, 1));
    return TPK_OK;
}

/* Both ends are rounded to whole nanoseconds, so that spans which nest or follow each other still do. */
static tpk_status put_span(output_stream *output, const timed_span *span, double start) {
    const long long first = (long long)((span->start - start) * 1e9),
                    last = (long long)((span->end - start) * 1e9);
    TPK_TRY(put(output, tpk_print_plainly(",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f,"
                                          "\"name\":\"%s\",\"args\":{\"tasks\":%lld,\"layer\":\"",
                                          span->thread + 1, (double)first / 1e3, (double)(last - first) / 1e3,
                                          span->name, (long long)span->tasks)
                            .text));
    TPK_TRY(put_escaped(output, span->layer ? span->layer : ""));
    return put(output, "\"}}");
}

static tpk_status put_events(output_stream *output, const timeline *recorded, double start) {
    TPK_TRY(put(output, "{\"displayTimeUnit\":\"ms\",\"otherData\":{\"version\":1},\"traceEvents\":[\n"
                        "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
                        "\"args\":{\"name\":\"The host's CPU (measured)\"}}"));
    int threads = 0;
    for (const timed_span *span = recorded->spans; span < recorded->spans + recorded->count; span++) {
        for (; threads <= span->thread; threads++)
            TPK_TRY(put(output,
                        tpk_print_plainly(",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%d,\"name\":\"thread_name\","
                                          "\"args\":{\"name\":\"%s\"}}",
                                          threads + 1, threads == 0 ? "caller" : "worker")
                            .text));
        TPK_TRY(put_span(output, span, start));
    }
    return put(output, "\n]}\n");
}

tpk_status tpk_write_timeline(const timeline *recorded, double start, const char *path) {
    output_stream *output = NULL;
    TPK_TRY(tpk_output_open(path, false, &output));
    return tpk_output_finish(output, put_events(output, recorded, start));
}
