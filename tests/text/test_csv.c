/* Tables as people save them, and the writer. */
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/byte_buffer.h"
#include "base/memory.h"
#include "base/sizes.h"
#include "files/output_stream.h"
#include "files/stream.h"
#include "support/testing.h"
#include "tpukeras/csv.h"

static char *folder;
static path_text path;

static int set_up(void **state __attribute__((unused))) {
    folder = make_folder();
    path = join_path(folder, "table.csv");
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    remove_folder(folder);
    return 0;
}

/* The rows as "text|number/", where a column whose name starts with x is numeric; then any error and
 * warnings. */
static const char *read_table(tpk_csv_options options) {
    static char result[8192];
    const char *warnings = capture_warnings();
    FILE *out = fmemopen(result, sizeof result, "w");
    tpk_csv *csv = NULL;
    options.struct_size = sizeof options;
    tpk_status status = tpk_csv_open(path.text, &options, &csv);
    for (bool more = false; status == TPK_OK && (status = tpk_csv_next(csv, &more)) == TPK_OK && more;)
        for (size_t i = 0, count = tpk_csv_column_count(csv); status == TPK_OK && i < count; i++) {
            double value = 0;
            if ((tpk_csv_column_name(csv, i)[0] | ' ') != 'x')
                fputs(tpk_csv_text(csv, i), out);
            else if ((status = tpk_csv_number(csv, i, &value)) == TPK_OK)
                fprintf(out, "%.10g", value);
            fputs(status != TPK_OK ? "" : i + 1 < count ? "|" : "/", out);
        }
    fprintf(out, "%s%s%c", status == TPK_OK ? "" : tpk_last_error(), warnings, '\0');
    fclose(out);
    tpk_csv_free(csv);
    return result;
}

static void save(const char *text) {
    assert_ok(tpk_write_path(path.text, text, strlen(text)));
}

static const char CLEAN[] = "Café, bon|1234.5/say \"hi\"\nthere|-0.25/";
#define ROW_1 "\"Café, bon\",1234.5"
#define ROW_2 "\"say \"\"hi\"\"\nthere\",-0.25"
#define TABLE "text,x\n" ROW_1 "\n" ROW_2 "\n"

TEST(each_way_of_saving_gives_the_clean_rows) {
    static const char *const files[] = {
        TABLE,
        "\ufefftext,x\r\n" ROW_1 "\r\n\"say \"\"hi\"\"\r\nthere\",-0.25",
        "text,x\r" ROW_1 "\r" ROW_2 "\r",
        "\n\ntext,x\n,\n" ROW_1 "\n  \n" ROW_2 "\n,\n,\n",
        "Reviews\n\n" TABLE,
        "Reviews,\n,\n" TABLE,
        "Exported by us, at noon, on Monday\nRows: 2\n" TABLE,
        "sep=,\n" TABLE,
        " TEXT , X \n \"Cafe\u0301, bon\" , 1234.5\u00a0\n" ROW_2 "\n",
        "text,x,\n" ROW_1 ",\n" ROW_2 "\n",
        "text,x\n" ROW_1 ",\n" ROW_2 ",\n",
        "text,x\n" ROW_1 "\n\ufefftext,x\n" ROW_2 "\n",
        TABLE "Total,1234.25\n\n",
        "text;x\nCafé, bon;1234,5\n\"say \"\"hi\"\"\nthere\";-0,25\n",
        "text\tx\nCafé, bon\t1.234,5\n\"say \"\"hi\"\"\nthere\"\t\u22120,25\n",
        "text|x\nCafé, bon|1,234.5\n\"say \"\"hi\"\"\nthere\"|-2.5E-1\n",
        "text,x\n\"Café, bon\",\"1\u00a0234,5\"\n\"say \"\"hi\"\"\nthere\",\"-,25\"\n",
    };
    for (size_t i = 0; i < 2 * TPK_COUNT(files); i++) {
        save(files[i / 2]);
        const char *result =
            read_table((tpk_csv_options){.columns = i % 2 ? TPK_NAMES("text", "x") : (tpk_names){0}});
        if (strncmp(result, CLEAN, strlen(CLEAN)) != 0 ||
            (result[strlen(CLEAN)] && !strstr(result, "is left out\n")))
            fail_test("file %zu gives %s", i / 2, result);
    }
}

static void save_encoded(const char *text, const char *encoding, bool gzip) {
    size_t left = strlen(text), capacity = 4 * left, room = capacity;
    char *bytes = allocate((int64_t)capacity, 1), *copy = strdup(text), *in = copy, *out = bytes;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    output_stream *output = NULL;
    assert_ok(tpk_output_open(path.text, gzip, &output));
    assert_ok(tpk_output_finish(output, tpk_output_write(output, bytes, capacity - room)));
    free(bytes);
    free(copy);
}

TEST(encodings_are_found_or_named) {
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    for (size_t i = 0; i < TPK_COUNT(encodings) + 2; i++) {
        save_encoded(i < TPK_COUNT(encodings) ? "\ufeff" TABLE : TABLE, encodings[i % TPK_COUNT(encodings)],
                     i % 2);
        assert_string_equal(read_table((tpk_csv_options){0}), CLEAN);
    }
    save_encoded(TABLE "“5 €”,1\n", "CP1252", false);
    assert_contains(read_table((tpk_csv_options){0}), CLEAN, "“5 €”|1/",
                    "line 2, so it is read as Windows-1252");
    save_encoded("text\nхороший фильм\n", "CP1251", false);
    assert_contains(read_table((tpk_csv_options){0}), "line 2", "name its encoding");
    assert_string_equal(read_table((tpk_csv_options){.encoding = "cp1251"}), "хороший фильм/");
}

/* Characters, line ends and quoted cells fall across the buffers' ends, and the first accent comes late. */
TEST(a_long_file_is_read_whole_without_allocating) {
    enum { ROWS = 30000, PLAIN_ROWS = 9000 };
    byte_buffer text = {0};
    assert_ok(append_bytes(&text, "x,text\r\n", 8));
    for (int i = 0; i < ROWS; i++) {
        char row[64];
        assert_ok(append_bytes(
            &text, row,
            (size_t)snprintf(row, sizeof row, "%d,\"%s\r\nb\"\r\n", i, i < PLAIN_ROWS ? "a" : "€é")));
    }
    static const char *const encodings[] = {"UTF-8", "UTF-16", "CP1252"};
    for (size_t e = 0; e < TPK_COUNT(encodings); e++) {
        save_encoded(text.bytes, encodings[e], false);
        tpk_csv *csv = NULL;
        assert_ok(tpk_csv_open(path.text, NULL, &csv));
        const uint64_t allocations = tpk_allocation_count();
        int rows = 0;
        for (bool more = false; assert_ok(tpk_csv_next(csv, &more)), more; rows++) {
            double value = -1;
            assert_ok(tpk_csv_number(csv, 0, &value));
            assert_true(value == rows && tpk_csv_line(csv) == 2 + 2 * rows);
            assert_string_equal(tpk_csv_text(csv, 1), rows < PLAIN_ROWS ? "a\nb" : "€é\nb");
        }
        assert_int_equal(rows, ROWS);
        assert_in_range(tpk_allocation_count() - allocations, 0, 3);
        tpk_csv_free(csv);
    }
    tpk_release(text.bytes);
}

TEST(odd_tables_are_read_or_refused_by_name) {
    const struct {
        const char *file, *result;
        tpk_csv_options options;
    } cases[] = {
        {"text\nwell, yes\nno, never\n", "well, yes/no, never/", {.columns = TPK_NAMES("Text")}},
        {"x\n1,5\n2,25\n", "1.5/2.25/", {.columns = TPK_NAMES("x")}},
        {"text\n\ntext,x\na,1\n", "a/", {.columns = TPK_NAMES("text")}},
        {",Review Text\n0,a\n1,b\n", "a/b/", {.columns = TPK_NAMES("review_text")}},
        {",text\n0,a\n1,b\n", "0|a/1|b/", {0}},
        {"n;text\n1;\"a,b\nc,d\ne,f\ng,h\"\n", "1|a,b\nc,d\ne,f\ng,h/", {0}},
        {"a,A\n1,2\n", "2|1/", {.columns = TPK_NAMES("A", "a")}},
        {"a,b,a\n1,2,3\n", "columns 1 and 3 are both named \"a\"", {.columns = TPK_NAMES("a")}},
        {"Title\na;b\n1;2\n", "has no column \"c\"; it has \"a\", \"b\"", {.columns = TPK_NAMES("a", "c")}},
        {"1;a\n2;b\n", "a/b/", {.columns = TPK_NAMES("text"), .column_names = TPK_NAMES("x", "text")}},
        {"1,2\n3,4\n", "line 1: there are numbers where the header should be", {0}},
        {"a:b\nc:d\n1:2\n", "1|2/", {.separator = ":", .skip_lines = 1}},
        {"a,b\n5\" disk,\"x, y\"\n", "5\" disk|x, y/", {0}},
        {"a\tb\n\"Great\" film\t1\n\"Poor\t2\nso \"so\"\t3\n\"last\t4\n",
         "\"Great\" film|1/\"Poor|2/so \"so\"|3/\"last|4/",
         {0}},
        {"a,b\n\"x\", y \n", "\"x\"| y /", {.literal_quotes = true, .verbatim = true}},
        {"a,b\n1,2\n3,\"cut sh", "line 3: a quote is never closed", {0}},
        {"a,b\n1,2\n3,\"x \"y\", z\"\n", "line 3: a quoted cell is not closed, or has a quote", {0}},
        {"a,b\n1,2\n\n3,x, y\n", "line 4: the row that starts \"3\" has 3 cells, but the table has 2", {0}},
        {"a,b\n1,2\nx, y,\n", "line 3: the row that starts \"x\" has 3 cells", {0}},
        {"a,b\n1,2\n3\n", "line 3: the row that starts \"3\" has 1 cell,", {0}},
        {"a,x\ntotal,1\nb,2\n", "total|1/b|2/", {0}},
        {"a,x\nb,1.234\n", "b|1.234/", {0}},
        {"a;x\nb;1.234\n", "line 2, column \"x\": \"1.234\" may have decimals or thousands", {0}},
        {"a,x\nb,\"1,234\"\n", "may have decimals or thousands", {0}},
        {"a,x\nb,\"1,234\"\n", "b|1234/", {.decimal = "."}},
        {"a;x\nb;1.234\nc;0,5\n", "b|1234/c|0.5/", {0}},
        {"x1;x2\n1,234;0,5\n", "1.234|0.5/", {0}},
        {"x1\tx2\n1.234\t0,5\n", "may have decimals or thousands", {0}},
        {"a;x\nb;1.5\nc;2,5\n", "\"2,5\" does not go with the decimal point of line 2", {0}},
        {"a,x\nb,TRUE\nc,false\nd,-inf\ne,N/A\nf,\n",
         "b|1/c|0/d|-inf/e|-1/f|-1/",
         {.missing_value = TPK_SET(-1)}},
        {"a,x\nb,\n", "line 2, column \"x\": \"\" stands for a missing number", {0}},
        {"a,x\nb,12 kg\n", "\"12 kg\" is not a number", {0}},
        {"a,x\nb,1e999\n", "is not a number", {0}},
        {"a,x\nb,1.2.3\n", "is not a number", {0}},
        {"a,b\n\u00e9\u00e9,1\n\xe9,2\n", "line 3: the byte 0xE9 is not UTF-8", {0}},
        {"\n \n", "is empty", {0}},
        {"PK\3\4", "save its sheet as CSV", {0}},
        {"a\n", "the encoding \"runes\" is unknown", {.encoding = "runes"}},
        {"a\n", "separator is \"ab\"", {.separator = "ab"}},
    };
    for (size_t i = 0; i < TPK_COUNT(cases); i++) {
        save(cases[i].file);
        const char *result = read_table(cases[i].options), *found = strstr(result, cases[i].result);
        if (!found || (strchr(cases[i].result, '/') && found != result))
            fail_test("%s gives %s", cases[i].file, result);
    }
}

TEST(reading_goes_on_after_a_bad_row) {
    save("a,b\n1,2\n3\n5,6\n");
    tpk_csv *csv = NULL;
    bool more = false;
    size_t column = 0;
    assert_ok(tpk_csv_open(path.text, NULL, &csv));
    assert_ok(tpk_csv_find_column(csv, "B", &column));
    assert_ok(tpk_csv_next(csv, &more));
    assert_fails(tpk_csv_next(csv, &more), TPK_ERROR_DATA, "line 3");
    assert_null(tpk_csv_text(csv, column));
    assert_ok(tpk_csv_next(csv, &more));
    assert_string_equal(tpk_csv_text(csv, column), "6");
    tpk_csv_free(csv);
}

/* Each line closes a quote and opens another. To follow them all to the end would take hours. */
TEST(a_quote_that_stays_open_is_followed_only_once) {
    enum { LINES = 300000 };
    char *text = allocate(LINES + 2, 6), *end = stpcpy(text, "a,b\n");
    for (int i = 0; i < LINES; i++)
        end = stpcpy(end, "1\",\"2\n");
    stpcpy(end, "5,6\n");
    save(text);
    free(text);
    tpk_csv *csv = NULL;
    bool more = false;
    assert_ok(tpk_csv_open(path.text, TPK_OPTS(csv, .separator = ","), &csv));
    for (int i = 0; i < LINES; i++)
        assert_fails(tpk_csv_next(csv, &more), TPK_ERROR_DATA, "never closed");
    assert_ok(tpk_csv_next(csv, &more));
    assert_string_equal(tpk_csv_text(csv, 1), "6");
    tpk_csv_free(csv);
}

static tpk_dataset *two_files(void) {
    static const char second[] = "Export\nLabel;B;A;Text\n3;0,5;4;last\n";
    save("a,b,text,label\n1,2.5,first,1\n1,2\n1,2,bad,2.5\n1,1e39,large,2\n");
    const path_text other = join_path(folder, "other.csv");
    assert_ok(tpk_write_path(other.text, second, strlen(second)));
    return tpk_dataset_read_csv(tpk_dataset_from_strings(TPK_NAMES(path.text, other.text)),
                                TPK_CSV_FIELDS({TPK_NAMES("a", "b"), TPK_FLOAT32},
                                               {TPK_NAMES("text"), TPK_UINT8},
                                               {TPK_NAMES("label"), TPK_INT64}),
                                NULL);
}

TEST(a_dataset_gives_the_fields_of_each_row) {
    tpk_dataset *rows = two_files();
    tpk_iterator *iterator = NULL;
    const tpk_item *item = NULL;
    assert_ok(tpk_iterator_new(rows, NULL, &iterator));
    assert_ok(tpk_iterator_next(iterator, &item));
    assert_string_equal(tpk_item_arrays(item)[1].data, "first");
    assert_fails(tpk_iterator_next(iterator, &item), TPK_ERROR_DATA, "table.csv, line 3: the row");
    assert_fails(tpk_iterator_next(iterator, &item), TPK_ERROR_DATA, "line 4, column \"label\": \"2.5\"",
                 "int64");
    assert_fails(tpk_iterator_next(iterator, &item), TPK_ERROR_DATA, "\"1e39\"", "float32");
    tpk_iterator_free(iterator);

    rows = tpk_dataset_batch(tpk_dataset_ignore_errors(rows), 4, TPK_OPTS(batch, .pad = true));
    assert_ok(tpk_iterator_new(rows, NULL, &iterator));
    assert_ok(tpk_iterator_next(iterator, &item));
    const tpk_array *arrays = tpk_item_arrays(item);
    assert_int_equal(arrays[0].shape.dims[0], 2);
    assert_memory_equal(arrays[0].data, ((float[]){1, 2.5F, 4, 0.5F}), 4 * sizeof(float));
    assert_memory_equal(arrays[1].data, "firstlast", 10);
    assert_memory_equal(arrays[2].data, ((int64_t[]){1, 3}), 2 * sizeof(int64_t));
    assert_int_equal(tpk_dataset_ignored_count(rows), 3);
    tpk_iterator_free(iterator);

    save("a,b\n1,2\n");
    assert_ok(tpk_iterator_new(rows, NULL, &iterator));
    assert_fails(tpk_iterator_next(iterator, &item), TPK_ERROR_NOT_FOUND, "no column \"text\"");
    tpk_iterator_free(iterator);
    tpk_dataset_free(rows);
}

TEST(written_text_is_never_a_formula) {
    static const char *const texts[] = {"=1+1", "+A1",     "-2+3", "@SUM(A1)", " =1", "\t=1",
                                        "a;=1", "a\n\"=1", "＝1",  "-1",       "a=b", "a,\"b\""};
    const double numbers[] = {-3, 0x1p40, (double)0.1F, 0.1 + 0.2};
    tpk_csv_writer *writer = NULL;
    unlink(path.text);
    assert_ok(tpk_csv_writer_new(path.text, NULL, &writer));
    for (size_t i = 0; i < TPK_COUNT(texts); i++)
        tpk_csv_write_text(writer, texts[i]);
    tpk_csv_end_row(writer);
    for (size_t i = 0; i < TPK_COUNT(numbers); i++)
        tpk_csv_write_number(writer, numbers[i]);
    assert_int_not_equal(access(path.text, F_OK), 0);
    assert_ok(tpk_csv_writer_finish(writer));
    assert_fails(tpk_csv_end_row(writer), TPK_ERROR_STATE, "has finished");
    tpk_csv_writer_free(writer);
    const char expected[] =
        "'=1+1,'+A1,'-2+3,'@SUM(A1),\"' =1\",\"\t'=1\",\"a;'=1\",\"a\n'\"\"=1\",'＝1,-1,a=b,\"a,\"\"b\"\"\"\n"
        "-3,1099511627776,0.1,0.30000000000000004\n";
    void *bytes = NULL;
    size_t size = 0;
    assert_ok(tpk_read_path(path.text, &bytes, &size));
    assert_int_equal(size, strlen(expected));
    assert_memory_equal(bytes, expected, size);
    tpk_release(bytes);

    FILE *full = fopen("/dev/full", "we");
    assert_ok(tpk_csv_writer_new(NULL, TPK_OPTS(csv_writer, .stream = full), &writer));
    tpk_csv_write_text(writer, "a");
    assert_fails(tpk_csv_writer_finish(writer), TPK_ERROR_IO, "No space left");
    tpk_csv_writer_free(writer);
    fclose(full);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_saving_gives_the_clean_rows),
        cmocka_unit_test(encodings_are_found_or_named),
        cmocka_unit_test(a_long_file_is_read_whole_without_allocating),
        cmocka_unit_test(odd_tables_are_read_or_refused_by_name),
        cmocka_unit_test(reading_goes_on_after_a_bad_row),
        cmocka_unit_test(a_quote_that_stays_open_is_followed_only_once),
        cmocka_unit_test(a_dataset_gives_the_fields_of_each_row),
        cmocka_unit_test(written_text_is_never_a_formula),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
