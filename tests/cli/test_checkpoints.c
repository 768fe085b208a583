/* tpukeras fit --checkpoint-dir, and the signals that stop it. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/fixtures.h"
#include "support/models.h"

#define FIT "fit model.h5 --x x.npy --y y.npy --batch-size 8 "
#define TEMPLATE "fit --template text-lstm --text-column text --label-column label --csv texts.csv "

static const printed *run_epochs(const char *line, long epochs) {
    char whole[512];
    snprintf(whole, sizeof whole, "%s --epochs %ld", line, epochs);
    return run(0, whole);
}

TEST(a_signal_ends_it_after_a_save_and_the_run_goes_on_from_there) {
    static const struct {
        int number;
        const char *line;
    } cases[] = {{SIGINT, FIT "--out new.h5 --checkpoint-dir int --checkpoint-steps 1000000000"},
                 {SIGTERM, FIT "--out new.h5 --checkpoint-dir term/inner --checkpoint-steps 1000000000"}};
    for (int i = 0; i < 2; i++) {
        char line[512];
        snprintf(line, sizeof line, "%s --threads 2 --epochs 1000000000", cases[i].line);
        unlink("new.h5");
        const char *note = interrupt(cases[i].number, "Epoch 2/", line)->errors;
        assert_contains(note, "stopped on request after step ", " of epoch ", "the same command again");
        assert_int_equal(count_files("new.h5"), 0);
        const long epochs = strtol(strstr(note, " of epoch ") + strlen(" of epoch "), NULL, 10) + 1;
        const printed *resumed = run_epochs(cases[i].line, epochs);
        assert_contains(resumed->out, "Resuming from ");
        assert_null(strstr(resumed->out, "Epoch 1/"));
        assert_string_equal(resumed->errors, "");
        run_epochs(FIT "--out whole.h5 --threads 1", epochs);
        expect_weights_and_free("new.h5", load_model("whole.h5", 1), 0);
    }
}

TEST(a_finished_run_gives_its_result_again_and_another_run_is_refused) {
    run(0, FIT "--out first.h5 --checkpoint-dir done --epochs 2");
    const printed *again = run(0, FIT "--out again.h5 --checkpoint-dir done --epochs 2");
    assert_string_equal(again->out,
                        "The run has finished; its result is taken from done/step-000000018.ckpt\n");
    expect_weights_and_free("again.h5", load_model("first.h5", 1), 0);
    assert_contains(run(1, FIT "--out other.h5 --checkpoint-dir done --freeze hidden")->errors, "another run",
                    "frozen");
    assert_contains(
        run(1, "fit first.h5 --x x.npy --y y.npy --batch-size 8 --out other.h5 --checkpoint-dir done")
            ->errors,
        "another run", "the weights that it started from");
    assert_contains(run(2, FIT "--out other.h5 --checkpoint-steps 5")->errors, "needs --checkpoint-dir");
    assert_contains(run(1, FIT "--out other.h5 --checkpoint-dir x.npy")->errors, "x.npy", "Not a directory");
    assert_int_equal(count_files("other.h5"), 0);
}

static void write_texts(const char *last_word) {
    char text[2048] = "text,label\n";
    for (int row = 0; row < 60; row++)
        snprintf(strchr(text, '\0'), 32, row % 2 ? "good film %d,yes\n" : "bad film %d,no\n", row % 7);
    snprintf(strchr(text, '\0'), 32, "%s film,no\n", last_word);
    assert_ok(tpk_write_file("texts.csv", text, strlen(text)));
}

TEST(the_template_resumes_with_its_best_weights) {
    write_texts("bad");
    run(0, TEMPLATE "--out whole.keras --epochs 2");
    run(0, TEMPLATE "--out parts.keras --epochs 1 --checkpoint-dir texts --checkpoint-steps 7");
    assert_int_equal(unlink("texts/step-000000020.ckpt"), 0);
    assert_contains(run(0, TEMPLATE "--out parts.keras --epochs 2 --checkpoint-dir texts")->out,
                    "at step 15 of epoch 1");
    tpk_model *parts = load_model("parts.keras", 1), *whole = load_model("whole.keras", 1);
    assert_true(same_weights(parts, whole));
    tpk_model_free(parts);
    tpk_model_free(whole);
    write_texts("good");
    assert_contains(run(1, TEMPLATE "--out parts.keras --checkpoint-dir texts")->errors, "another run",
                    "data's x[0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signal_ends_it_after_a_save_and_the_run_goes_on_from_there),
        cmocka_unit_test(a_finished_run_gives_its_result_again_and_another_run_is_refused),
        cmocka_unit_test(the_template_resumes_with_its_best_weights),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
