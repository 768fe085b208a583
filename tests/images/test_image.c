/* Damaged images, refusals, crops and flips. parity/images compares the pixels with TensorFlow's. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sizes.h"
#include "support/contents.h"
#include "support/image_files.h"
#include "support/model_process.h"
#include "tpukeras/image.h"

static contents sample(const char *name) {
    char *folder = make_folder();
    const contents file = read_contents(write_image_file(folder, name).text);
    remove_folder(folder);
    return file;
}

static tpk_status try_decoding(const void *bytes, size_t size) {
    tpk_image *image = NULL;
    const tpk_status status =
        tpk_image_decode(bytes, size, TPK_OPTS(image_decode, .name = "it", .max_pixels = 100000), &image);
    assert_true((status == TPK_OK) == (image != NULL));
    tpk_image_free(image);
    return status;
}

static uint8_t *find_marker(contents file, const char *marker) {
    uint8_t *found = memmem(file.bytes, file.size, marker, strlen(marker));
    if (!found)
        fail_test("the sample lacks a marker");
    return found;
}

TEST(every_truncation_is_damage_at_its_end) {
    for (size_t kind = 0; image_file_name(kind); kind++) {
        const contents file = sample(image_file_name(kind));
        for (size_t size = file.size - 1; size >= 4; size -= size + 16 > file.size || size < 40 ? 1 : 29) {
            char message[64];
            snprintf(message, sizeof message, "it is damaged at byte %zu:", size);
            assert_fails(try_decoding(file.bytes, size), TPK_ERROR_FORMAT, message, "cut short");
        }
        tpk_release(file.bytes);
    }
}

TEST(changed_bytes_are_decoded_or_refused) {
    uint64_t seed = 1;
    for (size_t kind = 0; image_file_name(kind); kind++) {
        const contents file = sample(image_file_name(kind));
        for (int trial = 0; trial < 150; trial++) {
            const int64_t last = (int64_t)file.size - 1;
            uint8_t *byte = file.bytes + next_between(&seed, 0, trial % 2 ? last : min64(last, 220));
            const uint8_t change = (uint8_t)next_between(&seed, 1, UINT8_MAX);
            *byte ^= change;
            const tpk_status status = try_decoding(file.bytes, file.size);
            if (status != TPK_OK && status != TPK_ERROR_FORMAT && status != TPK_ERROR_UNSUPPORTED)
                fail_test("%s: %s", image_file_name(kind), tpk_last_error());
            if (status == TPK_OK && strcmp(image_file_name(kind), "rgb.png") == 0)
                fail_test("a change at byte %td of a PNG passed its checksums", byte - file.bytes);
            *byte ^= change;
        }
        tpk_release(file.bytes);
    }
}

TEST(damage_within_a_file_is_placed) {
    char *folder = make_folder();
    const contents file = sample("colour.jpg");
    const size_t place = file.size - 300;
    file.bytes[place] = 0xff;
    file.bytes[place + 1] = 0xd9; /* The end of the image. */
    tpk_image *image = NULL;
    assert_fails(tpk_image_load(write_bytes(folder, "a.jpg", file.bytes, file.size).text, NULL, &image),
                 TPK_ERROR_FORMAT, "a.jpg is damaged at byte ");
    assert_in_range(strtol(strstr(tpk_last_error(), "at byte ") + 8, NULL, 10), place - 256,
                    place + 2); /* One block's bytes. */
    tpk_release(file.bytes);
    remove_folder(folder);
}

TEST(padding_before_a_marker_or_after_the_end_is_harmless) {
    const contents file = sample("colour.jpg");
    uint8_t *padded = allocate((int64_t)file.size + 64, 1);
    memcpy(padded, file.bytes, file.size - 2);
    memcpy(padded + file.size + 30, file.bytes + file.size - 2, 2);
    assert_ok(try_decoding(padded, file.size + 64));
    free(padded);
    tpk_release(file.bytes);
}

TEST(limits_hold_before_the_work_is_done) {
    contents file = sample("progressive.jpg");
    const size_t start = (size_t)(find_marker(file, "\xff\xda") - file.bytes);
    const size_t scan =
        (size_t)(find_marker((contents){file.bytes + start, file.size - start}, "\xff\xc4") - file.bytes) -
        start;
    file.bytes[start + 13] = 0; /* The first scan now claims every bit, after which it may come again. */
    uint8_t *repeated = allocate((int64_t)(start + 600 * scan), 1);
    memcpy(repeated, file.bytes, start);
    for (size_t i = 0; i < 600; i++)
        memcpy(repeated + start + i * scan, file.bytes + start, scan);
    assert_fails(try_decoding(repeated, start + 600 * scan), TPK_ERROR_UNSUPPORTED, "more than 500 scans");
    free(repeated);
    tpk_image *image = NULL;
    memset(find_marker(file, "\xff\xc2") + 5, 0xf0, 4);
    assert_fails(tpk_image_decode(file.bytes, file.size, NULL, &image), TPK_ERROR_UNSUPPORTED,
                 "61680 x 61680 pixels", "268435456");
    tpk_release(file.bytes);
    file = sample("grey.png");
    assert_fails(
        tpk_image_decode(file.bytes, file.size, TPK_OPTS(image_decode, .max_pixels = 37 * 51 - 1), &image),
        TPK_ERROR_UNSUPPORTED, "51 x 37 pixels");
    tpk_release(file.bytes);
}

TEST(other_files_are_named_for_what_they_are) {
    static const char *const cases[][2] = {{"", "it is empty"},
                                           {"GIF89a", "a GIF"},
                                           {"RIFFsizeWEBPVP8", "a WebP"},
                                           {"<html>", "an HTML"},
                                           {"version https://git-lfs.", "Git LFS"},
                                           {"\xff", "byte 0"}};
    for (size_t i = 0; i < TPK_COUNT(cases); i++)
        assert_fails(try_decoding(cases[i][0], strlen(cases[i][0])), TPK_ERROR_FORMAT, cases[i][1]);
}

static const int32_t grid[3][4][2] = {{{0, 100}, {1, 101}, {2, 102}, {3, 103}},
                                      {{4, 104}, {5, 105}, {6, 106}, {7, 107}},
                                      {{8, 108}, {9, 109}, {10, 110}, {11, 111}}};
#define GRID (&TPK_ARRAY(grid, TPK_INT32, 3, 4, 2))

static void assert_pixels(const int32_t *pixels, const char *expected) {
    for (size_t i = 0; expected[i]; i++) {
        assert_int_equal("0123456789ab"[pixels[2 * i]], expected[i]);
        assert_int_equal(pixels[2 * i + 1], 100 + pixels[2 * i]);
    }
}

TEST(crops_and_flips_move_whole_pixels_even_in_place) {
    int32_t out[3 * 4 * 2];
    const tpk_array in_place = TPK_ARRAY(out, TPK_INT32, 3, 4, 2);
    assert_ok(tpk_image_crop(GRID, TPK_OPTS(image_crop, .height = 1, .width = 2), out, sizeof out));
    assert_pixels(out, "56");
    assert_ok(tpk_image_crop(
        GRID, TPK_OPTS(image_crop, .height = 2, .width = 2, .top = TPK_SET(1), .left = TPK_SET(0)), out,
        sizeof out));
    assert_pixels(out, "4589");
    assert_ok(tpk_image_flip(GRID, TPK_OPTS(image_flip, .horizontal = true), out, sizeof out));
    assert_pixels(out, "32107654ba98");
    assert_ok(tpk_image_flip(&in_place, TPK_OPTS(image_flip, .vertical = true), out, sizeof out));
    assert_pixels(out, "ba9876543210");
    assert_ok(tpk_image_crop(&in_place, TPK_OPTS(image_crop, .height = 3, .width = 3, .left = TPK_SET(1)),
                             out, sizeof out));
    assert_pixels(out, "a98654210");
}

/* The first pixel tells which choice was made. */
static int32_t choose(bool flips, uint64_t seed, uint64_t index) {
    int32_t out[3 * 4 * 2];
    assert_ok(flips ? tpk_image_flip(GRID,
                                     TPK_OPTS(image_flip, .horizontal = true, .vertical = true,
                                              .random = true, .seed = seed, .index = index),
                                     out, sizeof out)
                    : tpk_image_crop(GRID,
                                     TPK_OPTS(image_crop, .height = 2, .width = 2, .random = true,
                                              .seed = seed, .index = index),
                                     out, sizeof out));
    return out[0];
}

TEST(random_choices_are_even_independent_and_repeatable) {
    int counts[12][12] = {{0}}, alike = 0;
    for (uint64_t i = 0; i < 2400; i++) {
        counts[choose(false, 1, i)][choose(true, 1, i)]++;
        assert_int_equal(choose(false, 1, i), choose(false, 1, i));
        alike += choose(false, 1, i) == choose(false, 2, i);
    }
    static const int crops[] = {0, 1, 2, 4, 5, 6}, flips[] = {0, 3, 8, 11};
    for (size_t i = 0; i < TPK_COUNT(crops) * TPK_COUNT(flips); i++)
        assert_in_range(counts[crops[i / 4]][flips[i % 4]], 60, 140); /* 100, give or take four deviations. */
    assert_in_range(alike, 325, 475);
}

TEST(a_resize_to_bytes_rounds_and_clamps) {
    const float values[] = {-3, 0.49F, 0.5F, 254.5F, 300};
    uint8_t out[5];
    assert_ok(tpk_image_resize(&TPK_ARRAY(values, TPK_FLOAT32, 1, 5, 1),
                               TPK_OPTS(image_resize, .height = 1, .width = 5, .dtype = TPK_UINT8), out,
                               sizeof out));
    assert_memory_equal(out, "\0\0\1\xff\xff", sizeof out);
}

TEST(bad_arguments_change_nothing) {
    float out[8] = {0};
    assert_fails(tpk_image_resize(GRID, NULL, out, sizeof out), TPK_ERROR_ARGUMENT, "height 0");
    assert_fails(tpk_image_resize(GRID, TPK_OPTS(image_resize, .height = 5, .width = 1), out, sizeof out),
                 TPK_ERROR_ARGUMENT, "needs 40 bytes");
    assert_fails(tpk_image_resize(GRID,
                                  TPK_OPTS(image_resize, .height = 1, .width = 1, .interpolation = "cubic"),
                                  out, sizeof out),
                 TPK_ERROR_ARGUMENT, "bicubic");
    assert_fails(tpk_image_flip(&TPK_ARRAY(grid, TPK_INT32, 2, 2), NULL, out, sizeof out), TPK_ERROR_SHAPE,
                 "(2, 2)");
    assert_fails(
        tpk_image_crop(GRID, TPK_OPTS(image_crop, .height = 4, .width = 1, .random = true), out, sizeof out),
        TPK_ERROR_SHAPE, "does not fit");
    assert_fails(tpk_image_crop(GRID, TPK_OPTS(image_crop, .height = 1, .width = 2, .left = TPK_SET(3)), out,
                                sizeof out),
                 TPK_ERROR_SHAPE, "column 3");
    assert_memory_equal(out, (float[8]){0}, sizeof out);
    char *folder = make_folder();
    assert_fails(tpk_image_save(join_path(folder, "a.gif").text, GRID, NULL), TPK_ERROR_ARGUMENT, "a.gif",
                 "png, jpeg");
    assert_fails(tpk_image_save(join_path(folder, "a.jpg").text, GRID, NULL), TPK_ERROR_SHAPE,
                 "1 or 3 channels");
    assert_fails(tpk_image_save(join_path(folder, "no/a.png").text, GRID, NULL), TPK_ERROR_IO, "no/a.png");
    assert_int_equal(count_files(folder), 0);
    remove_folder(folder);
}

typedef struct {
    contents file;
    float result[20 * 30 * 3];
    int failures;
} worker;

/* Every other file is cut short, so that one thread's error meets another's work. */
static void *decode_and_resize(void *context) {
    worker *job = context;
    for (size_t i = 0; i < 100; i++) {
        tpk_image *image = NULL;
        job->failures +=
            tpk_image_decode(job->file.bytes, job->file.size / (1 + i % 2), NULL, &image) ||
            tpk_image_resize(tpk_image_array(image), TPK_OPTS(image_resize, .height = 20, .width = 30),
                             job->result, sizeof job->result);
        tpk_image_free(image);
    }
    return NULL;
}

TEST(threads_get_the_results_of_one) {
    enum { THREADS = 4 };
    static worker alone[2], together[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < 2; i++) {
        alone[i].file = sample(i ? "progressive.jpg" : "palette.png");
        decode_and_resize(&alone[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        together[i].file = alone[i % 2].file;
        assert_int_equal(pthread_create(&threads[i], NULL, decode_and_resize, &together[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(together[i].failures, 50);
        assert_memory_equal(together[i].result, alone[i % 2].result, sizeof alone->result);
    }
    tpk_release(alone[0].file.bytes);
    tpk_release(alone[1].file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_truncation_is_damage_at_its_end),
        cmocka_unit_test(changed_bytes_are_decoded_or_refused),
        cmocka_unit_test(damage_within_a_file_is_placed),
        cmocka_unit_test(padding_before_a_marker_or_after_the_end_is_harmless),
        cmocka_unit_test(limits_hold_before_the_work_is_done),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(crops_and_flips_move_whole_pixels_even_in_place),
        cmocka_unit_test(random_choices_are_even_independent_and_repeatable),
        cmocka_unit_test(a_resize_to_bytes_rounds_and_clamps),
        cmocka_unit_test(bad_arguments_change_nothing),
        cmocka_unit_test(threads_get_the_results_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
