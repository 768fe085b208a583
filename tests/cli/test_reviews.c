/* The template on the real IMDB reviews, as CSV files in the archive's order. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/fixtures.h"
#include "files/tarball.h"

static path_text archive;

static void write_review(FILE *file, const char *text, const char *label) {
    fputc('"', file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fprintf(file, "\",%s\n", label);
}

static void write_tables(void) {
    FILE *training = fopen("reviews.csv", "w"), *testing = fopen("test.csv", "w");
    if (!training || !testing)
        fail_test("cannot write the tables");
    fputs("text,label\n", training);
    fputs("text,label\n", testing);
    tarball *reader = NULL;
    const char *name = NULL, *text = NULL;
    assert_ok(tpk_tarball_open(archive.text, &reader));
    for (assert_ok(tpk_tarball_next(reader, &name)); name; assert_ok(tpk_tarball_next(reader, &name))) {
        if (!strstr(name, "/pos/") && !strstr(name, "/neg/"))
            continue;
        assert_ok(tpk_tarball_text(reader, &text));
        write_review(strstr(name, "/train/") ? training : testing, text,
                     strstr(name, "/pos/") ? "pos" : "neg");
    }
    tpk_tarball_close(reader);
    fclose(training);
    fclose(testing);
}

TEST(the_template_reaches_86_percent_on_the_test_reviews) {
    static const char start[] = "{\"version\": 1, \"rows\": 25000, \"accuracy\": ";
    if (!*archive.text)
        skip_without("aclImdb_v1.tar.gz in TPUKERAS_DATA_DIR");
    write_tables();
    const printed *result = run(
        0,
        "fit --template text-lstm --csv reviews.csv --text-column text --label-column label --out m.keras");
    assert_contains(result->out, "training on 22500 rows", "early stopping");
    result = run(0, "evaluate m.keras --csv test.csv --text-column text --label-column label --json");
    assert_memory_equal(result->out, start, strlen(start));
    if (!(strtod(result->out + strlen(start), NULL) >= 0.86))
        fail_test("the accuracy is below 0.86: %s", result->out);
}

int main(void) {
    const char *data = getenv("TPUKERAS_DATA_DIR");
    char *found = data ? realpath(join_path(data, "aclImdb_v1.tar.gz").text, NULL) : NULL;
    snprintf(archive.text, sizeof archive.text, "%s", found ? found : "");
    free(found);
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_template_reaches_86_percent_on_the_test_reviews)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
