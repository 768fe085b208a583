/* A dataset's memory: that it is bounded, and that each allocation may fail. The linker routes the
 * allocator's callers through this file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "support/image_files.h"
#include "support/pipelines.h"
#include "tpukeras/tpukeras.h"

void *real_allocate_aligned(size_t count, size_t size) __asm__("__real_tpk_allocate_aligned");
void real_release(void *block) __asm__("__real_tpk_release");
void *counted_allocate(size_t count, size_t size) __asm__("__wrap_tpk_allocate");
void *counted_allocate_aligned(size_t count, size_t size) __asm__("__wrap_tpk_allocate_aligned");
void *counted_reallocate(void *block, size_t count, size_t size) __asm__("__wrap_tpk_reallocate");
char *counted_copy_string(const char *text) __asm__("__wrap_tpk_copy_string");
void counted_release(void *block) __asm__("__wrap_tpk_release");

/* The allocation that takes the countdown to 0 fails. */
static _Atomic int64_t countdown, live_bytes, peak_bytes;

/* A block's size is kept before it. */
static int64_t *header_of(void *block) {
    return (int64_t *)block - ALIGNMENT / sizeof(int64_t);
}

void *counted_allocate_aligned(size_t count, size_t size) {
    int64_t *header = --countdown == 0 ? NULL : real_allocate_aligned(1, ALIGNMENT + count * size);
    if (!header)
        return NULL;
    *header = (int64_t)(count * size);
    const int64_t live = atomic_fetch_add(&live_bytes, *header + 1) + *header + 1;
    for (int64_t peak = peak_bytes; peak < live && !atomic_compare_exchange_weak(&peak_bytes, &peak, live);) {
    }
    return header + ALIGNMENT / sizeof(int64_t);
}

void *counted_allocate(size_t count, size_t size) {
    void *block = counted_allocate_aligned(count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void counted_release(void *block) {
    if (!block)
        return;
    live_bytes -= *header_of(block) + 1;
    real_release(header_of(block));
}

void *counted_reallocate(void *block, size_t count, size_t size) {
    void *made = counted_allocate_aligned(count, size);
    if (made && block) {
        memcpy(made, block, (size_t)min64(*header_of(block), *header_of(made)));
        counted_release(block);
    }
    return made;
}

char *counted_copy_string(const char *text) {
    char *copy = counted_allocate_aligned(strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* Adds up the first array's first values, by place, and frees the dataset. */
static tpk_status digest(tpk_dataset *dataset, int64_t skip, uint64_t *sum) {
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    const void *position = NULL;
    size_t size = 0;
    tpk_status status = tpk_iterator_new(dataset, TPK_OPTS(iterator, .threads = 2), &iterator);
    status = status == TPK_OK ? tpk_iterator_skip(iterator, skip) : status;
    for (*sum = 0; status == TPK_OK && (status = tpk_iterator_next(iterator, &item)) == TPK_OK && item;)
        *sum = 31 * *sum + 1 + *(const uint8_t *)tpk_item_arrays(item)->data;
    status = status == TPK_OK ? tpk_iterator_position(iterator, &position, &size) : status;
    tpk_iterator_free(iterator);
    tpk_dataset_free(dataset);
    return status;
}

static tpk_status write_shard(const char *folder, int shard, int records, int64_t bytes) {
    static const uint8_t zeros[1 << 15];
    char name[32];
    snprintf(name, sizeof name, "%d.tfrecord", shard);
    tpk_tfrecord_writer *writer = NULL;
    tpk_status status = tpk_tfrecord_writer_new(join_path(folder, name).text, NULL, &writer);
    for (int i = 0; status == TPK_OK && i < records; i++)
        status = tpk_tfrecord_write_example(
            writer, TPK_NAMES("n", "bytes"),
            (tpk_array[]){TPK_ARRAY(&i, TPK_INT32, 1), TPK_ARRAY(zeros, TPK_UINT8, bytes)});
    status = status == TPK_OK ? tpk_tfrecord_writer_finish(writer) : status;
    tpk_tfrecord_writer_free(writer);
    return status;
}

static tpk_dataset *read_shards(const char *folder, int64_t buffer_size) {
    tpk_dataset *read = tpk_dataset_list_files(join_path(folder, "*.tfrecord").text, NULL);
    read = tpk_dataset_read_tfrecord(read, TPK_OPTS(tfrecord, .num_parallel_reads = 2));
    read = tpk_dataset_parse_example(
        read, TPK_FEATURES({"n", TPK_INT64, .default_value = &(tpk_array){&(int64_t){0}, .dtype = TPK_INT64}},
                           {"bytes", .dtype = TPK_UINT8}));
    return tpk_dataset_batch(tpk_dataset_shuffle(read, buffer_size, NULL), 16, NULL);
}

/* The stages can hold 100 records in the shuffle and 33 for each file, and three batches ahead and one in
 * use, each with its records and its arrays. With records of 32 KiB that is under 12 MiB, which is less than
 * the smaller files. */
TEST(ten_times_the_data_needs_no_more_memory) {
    char *folder = make_folder();
    for (int records = 200; records <= 2000; records *= 10) {
        for (int shard = 0; shard < 2; shard++)
            assert_ok(write_shard(folder, shard, records, 1 << 15));
        uint64_t sum = 0;
        peak_bytes = 0;
        assert_ok(digest(read_shards(folder, 100), 0, &sum));
        print_message("%d MB of records: at most %.1f MB held\n", records * 2 * (1 << 15) / 1000000,
                      (double)peak_bytes / 1e6);
        assert_in_range(peak_bytes, 100 << 15, 12 << 20);
        assert_int_equal(live_bytes, 0);
    }
    remove_folder(folder);
}

static tpk_status run_scenario(int number, const char *folder, uint64_t *sum) {
    if (number == 0)
        return digest(
            make_pipeline(
                "count:6 fan:2:1 spoil:10 ignore_errors cache repeat:-1 shuffle:3:1 ragged pad:2 take:6"),
            4, sum);
    if (number == 1)
        return digest(make_pipeline("range:6 lucky double batch:1 whole:2 repeat:2 prefetch:1"), 0, sum);
    if (number == 2)
        return digest(tpk_image_dataset_from_directory(
                          folder, TPK_OPTS(image_dataset, .label_mode = "none", .image_size = TPK_SHAPE(4, 4),
                                           .interpolation = "area", .random_crop = TPK_SHAPE(3, 3),
                                           .validation_split = 0.5, .subset = "training")),
                      0, sum);
    const path_text npy = join_path(folder, "a.npy");
    if (number == 3) {
        const tpk_status saved = tpk_npy_save(npy.text, &TPK_ARRAY("abcdef", TPK_UINT8, 3, 2));
        return saved == TPK_OK ? digest(tpk_dataset_from_npy(TPK_NAMES(npy.text, npy.text)), 1, sum) : saved;
    }
    const tpk_status status = write_shard(folder, 0, 2, 3);
    return status == TPK_OK ? digest(read_shards(folder, 2), 0, sum) : status;
}

TEST(a_failed_allocation_is_an_error_or_changes_nothing_and_leaks_nothing) {
    char *folder = make_folder();
    write_image_file(folder, image_file_name(0));
    write_image_file(folder, image_file_name(1));
    for (int scenario = 0; scenario < 5; scenario++) {
        uint64_t expected = 0, sum = 0;
        assert_ok(run_scenario(scenario, folder, &expected));
        assert_int_not_equal(expected, 0);
        int64_t turn = 0;
        for (bool failed = true; failed;) {
            countdown = ++turn;
            const tpk_status status = run_scenario(scenario, folder, &sum);
            failed = countdown <= 0;
            countdown = 0;
            if (status == TPK_OK ? sum != expected : status != TPK_ERROR_MEMORY || !failed)
                fail_test("scenario %d, allocation %lld: status %d, %s", scenario, (long long)turn, status,
                          tpk_last_error());
            assert_int_equal(live_bytes, 0);
        }
        assert_true(turn > 20);
    }
    remove_folder(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_times_the_data_needs_no_more_memory),
        cmocka_unit_test(a_failed_allocation_is_an_error_or_changes_nothing_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
