/* For a library without its optional parts: a call that needs one fails, and says which. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tpukeras/tpukeras.h>

static void expect_refusal(tpk_status status, const char *words) {
    if (status != TPK_ERROR_UNSUPPORTED || !strstr(tpk_last_error(), words)) {
        fprintf(stderr, "expected \"%s\", not status %d and \"%s\"\n", words, status, tpk_last_error());
        exit(1);
    }
    puts(tpk_last_error());
}

int main(void) {
    static const char url[] = "http://127.0.0.1:1/file.npy";
    const uint8_t bytes[] = {0xff, 0xd8, 0xff};
    const tpk_array *pixel = &TPK_ARRAY(bytes, TPK_UINT8, 1, 1, 3);
    tpk_image *image = NULL;
    expect_refusal(tpk_image_decode(bytes, sizeof bytes, NULL, &image), "without the image codecs");
    expect_refusal(tpk_image_decode("\x89PNG", 4, NULL, &image), "without the image codecs");
    expect_refusal(tpk_image_save("pixel.jpg", pixel, NULL), "without the image codecs");
    expect_refusal(tpk_image_save("pixel.png", pixel, NULL), "without the image codecs");
    expect_refusal(tpk_image_load(url, NULL, &image), "without libcurl");

    tpk_strategy *strategy = NULL;
    setenv("OMPI_COMM_WORLD_RANK", "0", 1);
    setenv("OMPI_COMM_WORLD_SIZE", "2", 1);
    expect_refusal(tpk_strategy_new(TPK_OPTS(strategy, .tpu = "v2-8"), &strategy), "without MPI");
    return 0;
}
