/* Times reading, decoding and resizing TFRecords of photographs, for compare.py. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <tpukeras/tpukeras.h>

enum { PARALLEL_READS = 4 };

static tpk_status decode(const tpk_item *input, tpk_item *output, void *user_data) {
    const int64_t side = *(const int64_t *)user_data;
    const tpk_array *features = tpk_item_arrays(input);
    tpk_image *image = NULL;
    tpk_status status = tpk_image_decode(features[0].data, (size_t)features[0].shape.dims[0],
                                         TPK_OPTS(image_decode, .channels = 3), &image);
    if (status == TPK_OK)
        status =
            tpk_image_resize(tpk_image_array(image), TPK_OPTS(image_resize, .height = side, .width = side),
                             tpk_item_allocate(output, TPK_FLOAT32, TPK_SHAPE(side, side, 3)),
                             (size_t)(side * side * 3) * sizeof(float));
    tpk_image_free(image);
    return status == TPK_OK ? tpk_item_add(output, &features[1]) : status;
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Prints the images, the seconds by the clock and of CPU time, and the sum of each image's last value. */
static tpk_status time_pass(const tpk_dataset *dataset) {
    const double wall = seconds_on(CLOCK_MONOTONIC), cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    tpk_iterator *iterator = NULL;
    const tpk_item *batch = NULL;
    int64_t images = 0;
    double sum = 0;
    tpk_status status = tpk_iterator_new(dataset, NULL, &iterator);
    while (status == TPK_OK && (status = tpk_iterator_next(iterator, &batch)) == TPK_OK && batch) {
        const int64_t *dims = tpk_item_arrays(batch)->shape.dims;
        for (int64_t row = 1; row <= dims[0]; row++)
            sum +=
                (double)((const float *)tpk_item_arrays(batch)->data)[row * dims[1] * dims[2] * dims[3] - 1];
        images += dims[0];
    }
    tpk_iterator_free(iterator);
    printf("%lld %f %f %f\n", (long long)images, seconds_on(CLOCK_MONOTONIC) - wall,
           seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu, sum);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: tpukeras-records-bench GLOB SIDE BATCH_SIZE REPEATS\n", stderr);
        return 2;
    }
    int64_t side = strtoll(argv[2], NULL, 10);
    tpk_dataset *dataset = tpk_dataset_list_files(argv[1], NULL);
    dataset = tpk_dataset_read_tfrecord(dataset, TPK_OPTS(tfrecord, .num_parallel_reads = PARALLEL_READS));
    dataset = tpk_dataset_repeat(dataset, strtoll(argv[4], NULL, 10));
    dataset = tpk_dataset_parse_example(
        dataset, TPK_FEATURES({.name = "image", .dtype = TPK_UINT8}, {.name = "class", .dtype = TPK_INT64}));
    dataset = tpk_dataset_map(dataset, decode, TPK_OPTS(map, .user_data = &side));
    dataset = tpk_dataset_batch(dataset, strtoll(argv[3], NULL, 10), NULL);
    const tpk_status status = time_pass(dataset);
    if (status != TPK_OK)
        fprintf(stderr, "error: %s\n", tpk_last_error());
    tpk_dataset_free(dataset);
    return status != TPK_OK;
}
