/* A profile as JSON. */
#include "profile.h"
#include "quoting.h"

enum { FORMAT_VERSION = 1 };

/* Each of these three goes on with an object that has a member already. */

static void put_number(const char *key, double value) {
    printf(", \"%s\": ", key);
    print_json_number(value);
}

static void put_string(const char *key, const char *value) {
    printf(", \"%s\": ", key);
    print_json_string(value);
}

static void begin_list(const char *key) {
    printf(",\n \"%s\": [", key);
}

/* Starts an object of a list, up to the value of its first member. */
static void begin_item(size_t index, const char *key) {
    printf("%s\n  {\"%s\": ", index ? "," : "", key);
}

static void put_summary(const tpk_modelled_summary *all) {
    printf("{\"version\": %d, \"modelled\": true, \"fits\": %s", FORMAT_VERSION,
           all->fits ? "true" : "false");
    put_number("hbm_bytes", all->hbm_bytes);
    put_number("step_ms", all->step_ms);
    put_number("mxu_percent", all->mxu_percent);
    put_string("bound", all->bound);
    put_string("tpu", all->tpu);
    put_number("cores", (double)all->cores);
    put_number("batch_size", (double)all->batch_size);
    put_number("steps_per_execution", (double)all->steps_per_execution);
    put_string("step", step_name(all->step));
    put_string("precision", precision_name(all->precision));
    put_number("hbm_unpadded_bytes", all->hbm_unpadded_bytes);
    put_number("hbm_capacity_bytes", all->hbm_capacity_bytes);
    put_number("largest_batch_size", (double)all->largest_batch_size);
    put_number("examples_per_second", all->examples_per_second);
    put_number("flops", all->flops);
    put_number("padded_flops", all->padded_flops);
    put_number("peak_flops_per_second", all->peak_flops_per_second);
    put_number("peak_hbm_bytes_per_second", all->peak_hbm_bytes_per_second);
    for (int i = 0; i < TIME_PARTS; i++) {
        printf(", \"%s_ms\": ", time_part_at(all, i).name);
        print_json_number(time_part_at(all, i).ms);
    }
    put_string("evidence", all->evidence);
}

static void put_layers(const tpk_profile *profile) {
    const tpk_modelled_layer *layer = NULL;
    begin_list("layers");
    for (size_t i = 0; (layer = tpk_profile_layer(profile, i)); i++) {
        begin_item(i, "name");
        print_json_string(layer->name);
        put_string("class_name", layer->class_name);
        put_number("ms", layer->ms);
        put_number("flops", layer->flops);
        put_number("padded_flops", layer->padded_flops);
        put_number("traffic_bytes", layer->traffic_bytes);
        put_number("hbm_bytes", layer->hbm_bytes);
        put_number("hbm_unpadded_bytes", layer->hbm_unpadded_bytes);
        putchar('}');
    }
    putchar(']');
}

static void put_buffers(const tpk_profile *profile) {
    const tpk_modelled_buffer *buffer = NULL;
    begin_list("largest_buffers");
    for (size_t i = 0; (buffer = tpk_profile_buffer(profile, i)); i++) {
        begin_item(i, "name");
        print_json_string(buffer->name);
        put_string("shape", buffer->shape);
        put_number("bytes", buffer->bytes);
        put_number("unpadded_bytes", buffer->unpadded_bytes);
        putchar('}');
    }
    putchar(']');
}

static void put_scaling(const tpk_profile *profile) {
    const tpk_modelled_scale *scale = NULL;
    begin_list("scaling");
    for (size_t i = 0; (scale = tpk_profile_scale(profile, i)); i++) {
        begin_item(i, "cores");
        print_json_number((double)scale->cores);
        put_number("examples_per_second", scale->examples_per_second);
        put_number("same_batch_examples_per_second", scale->same_batch_examples_per_second);
        putchar('}');
    }
    putchar(']');
}

static void put_advice(const tpk_profile *profile) {
    const tpk_modelled_advice *advice = NULL;
    begin_list("advice");
    for (size_t i = 0; (advice = tpk_profile_advice(profile, i)); i++) {
        begin_item(i, "kind");
        print_json_string(advice->kind);
        put_string("text", advice->text);
        put_string("tpu", advice->tpu);
        put_number("batch_size", (double)advice->batch_size);
        put_number("steps_per_execution", (double)advice->steps_per_execution);
        put_string("precision", precision_name(advice->precision));
        if (advice->old_width > 0) {
            put_number("old_width", (double)advice->old_width);
            put_number("new_width", (double)advice->new_width);
        }
        put_number("step_ms", advice->step_ms);
        put_number("examples_per_second", advice->examples_per_second);
        put_number("hbm_bytes", advice->hbm_bytes);
        putchar('}');
    }
    putchar(']');
}

void print_profile_json(const tpk_profile *profile) {
    put_summary(tpk_profile_summary(profile));
    put_layers(profile);
    put_buffers(profile);
    put_scaling(profile);
    put_advice(profile);
    puts("}");
}
