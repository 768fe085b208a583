/* Tables: the decoding of their text, their layout, records and numbers. The first byte sets the options. */
#include "files/output_stream.h"
#include "fuzz/harness.h"
#include "text/utf8.h"

enum {
    NAMED_COLUMNS = 1,
    NO_HEADER = 2,
    LITERAL_QUOTES = 4,
    VERBATIM = 8,
    SEMICOLONS = 16,
    SKIPS_A_LINE = 32,
    JAPANESE = 64,
    FILLS_GAPS = 128
};

static tpk_csv_options take_options(slice *input) {
    static const char *const names[] = {"text", "unit price", "label"};
    const unsigned flags = take_byte(input);
    return (tpk_csv_options){.struct_size = sizeof(tpk_csv_options),
                             .columns = {names, flags & NAMED_COLUMNS ? 2 : 0},
                             .column_names = {names, flags & NO_HEADER ? 3 : 0},
                             .separator = flags & SEMICOLONS ? ";" : NULL,
                             .decimal = flags & SEMICOLONS ? "," : NULL,
                             .encoding = flags & JAPANESE ? "SHIFT_JIS" : NULL,
                             .skip_lines = (flags & SKIPS_A_LINE) != 0,
                             .missing_value = {.is_set = flags & FILLS_GAPS},
                             .literal_quotes = flags & LITERAL_QUOTES,
                             .verbatim = flags & VERBATIM};
}

static void read_cells(tpk_csv *csv) {
    for (size_t column = 0; column < tpk_csv_column_count(csv); column++) {
        const slice text = slice_of(tpk_csv_text(csv, column));
        assert_int_equal(tpk_utf8_length(text.bytes, text.size), text.size);
        double number = 0;
        succeeded(tpk_csv_number(csv, column, &number));
    }
}

static bool read_table(slice input) {
    const tpk_csv_options options = take_options(&input);
    tpk_csv *csv = NULL;
    if (!succeeded(tpk_csv_open(scratch_file("a.csv", input).text, &options, &csv)))
        return false;
    size_t column = 0;
    succeeded(tpk_csv_find_column(csv, "Label", &column));
    read_string(tpk_csv_column_name(csv, column));
    bool sound = true;
    for (int64_t line = 0;; line = tpk_csv_line(csv)) {
        bool has_row = false;
        const tpk_status status = tpk_csv_next(csv, &has_row);
        sound &= succeeded(status);
        if (!has_row && status != TPK_ERROR_DATA)
            break;
        assert_true(tpk_csv_line(csv) > line);
        if (has_row)
            read_cells(csv);
    }
    tpk_csv_free(csv);
    return sound;
}

static bool read_items(slice input) {
    tpk_csv_options options = take_options(&input);
    options.columns.count = 0;
    const path_text path = scratch_file("a.csv", input);
    const tpk_csv_fields fields =
        TPK_CSV_FIELDS({TPK_NAMES("text"), TPK_UINT8}, {TPK_NAMES("unit price", "label"), TPK_FLOAT32},
                       {TPK_NAMES("label"), TPK_INT32}, {TPK_NAMES("label"), TPK_INT64});
    return read_and_free_dataset(
        tpk_dataset_read_csv(tpk_dataset_from_strings(TPK_NAMES(path.text)), fields, &options));
}

static void add_table(unsigned flags, slice table) {
    pile input = {0};
    append(&input, &(uint8_t){(uint8_t)flags}, 1);
    append(&input, table.bytes, table.size);
    add_seed(read_table, slice_over(input));
    add_seed(read_items, slice_over(input));
    free(input.bytes);
}

static void seed(void) {
    const slice plain =
        SLICE("text,unit price,label\n\"a, \"\"b\"\"\nc\",\"1,234.5\",1\ne\xcc\x81,-2e3,true\n");
    add_table(0, plain);
    add_table(VERBATIM | NAMED_COLUMNS, plain);
    add_table(0, SLICE("\xef\xbb\xbfsep=;\r\nText;Unit_Price;Label\r\nx;1.234,5;0\r\nTotal;1 234,5;0\r\n"));
    add_table(0, SLICE("An export\n\ntext\tunit-price\tlabel\ncaf\xe9\t.5\t2\n5\" disk\tinf\t3\n"));
    add_table(NO_HEADER | SEMICOLONS | SKIPS_A_LINE | FILLS_GAPS, SLICE("title\na;;1\nb;N/A;2"));
    add_table(JAPANESE | LITERAL_QUOTES, SLICE("text|unit price|label\n\"\x82\xa0|1|2\n"));
    add_seed(read_table, SLICE("\0\xff\xfe"
                               "a\0,\0b\0\n\0x\0,\0y\0\n\0"));
    add_seed(read_table, SLICE("\0\0a\0,\0b\0\n\0x\0,\0y\0\n"));

    const path_text packed = scratch_path("seed.gz");
    output_stream *output = NULL;
    assert_ok(tpk_output_open(packed.text, true, &output));
    assert_ok(tpk_output_finish(output, tpk_output_write(output, plain.bytes, plain.size)));
    pile file = {0};
    append_file(&file, packed.text);
    add_table(0, slice_over(file));
    free(file.bytes);
}

const fuzz_target csv_target = {
    "csv",
    {read_table, read_items},
    seed,
    .dictionary = "text label \"\" \r\n sep= total NaN #N/A false infinity e-99999 e308 1,000 1.000 1'000 "
                  "2147483648 9223372036854775808 \u00a0 \u202f \u2212 \u2019 \u3000 \ufeff \u0301 \u0344 "
                  "\ufdfa \u1100\u1161 \U0001d160 \xff\xfe \xfe\xff"};
