/* The IMDB recipe on the real reviews, for which TensorFlow reaches a test accuracy of about 0.80. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "examples/examples.h"

TEST(the_median_of_three_seeds_reaches_77_percent) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    if (!data || access(join_path(data, "aclImdb_v1.tar.gz").text, R_OK) != 0)
        skip_without("aclImdb_v1.tar.gz in $TPUKERAS_DATA_DIR");
    const char *const seeds[] = {"1", "2", "3"};
    char *folder = make_folder();
    double found[3];
    for (int i = 0; i < 3; i++) {
        const child_result run = RUN_PROGRAM(NULL, IMDB_LSTM, "--seed", seeds[i], "--weights",
                                             join_path(folder, "weights.h5").text);
        found[i] = final_accuracy(&run);
        assert_null(strstr(run.output, "GENERATED"));
        print_message("seed %s: %.4f\n", seeds[i], found[i]);
    }
    remove_folder(folder);
    const double median = fmax(fmin(found[0], found[1]), fmin(fmax(found[0], found[1]), found[2]));
    if (!(median >= 0.77))
        fail_test("the median test accuracy is %.4f, below 0.77", median);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_of_three_seeds_reaches_77_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
