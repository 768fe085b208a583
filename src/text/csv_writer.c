/* Writing a table in which no text is a formula. */
#include <errno.h>
#include <math.h>

#include "base/byte_buffer.h"
#include "base/number_text.h"
#include "base/options.h"
#include "base/saved_error.h"
#include "base/text.h"
#include "files/output_stream.h"
#include "text/csv_number.h"
#include "tpukeras/csv.h"

struct tpk_csv_writer {
    output_stream *file;
    FILE *stream;
    byte_buffer row;
    size_t cells;
    tpk_status status;
    saved_error error;
};

tpk_status tpk_csv_writer_new(const char *path, const tpk_csv_writer_options *options,
                              tpk_csv_writer **writer) {
    tpk_csv_writer_options given;
    TPK_TRY(tpk_read_options(&given, sizeof given, options, "tpk_csv_writer_options"));
    if (!path == !given.stream || !writer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT,
                        "tpk_csv_writer_new needs either a path or a stream, and a place for the handle");
    tpk_csv_writer *made = tpk_allocate(1, sizeof *made);
    if (!made)
        return TPK_OUT_OF_MEMORY();
    made->stream = given.stream;
    const tpk_status status = path ? tpk_output_open(path, false, &made->file) : TPK_OK;
    if (status == TPK_OK)
        *writer = made;
    else
        tpk_csv_writer_free(made);
    return status;
}

void tpk_csv_writer_free(tpk_csv_writer *writer) {
    if (!writer)
        return;
    tpk_output_discard(writer->file);
    tpk_release(writer->row.bytes);
    tpk_release(writer);
}

static tpk_status check_writer(const tpk_csv_writer *writer) {
    if (!writer)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "the CSV writer is NULL");
    if (writer->status != TPK_OK)
        return restore_error(&writer->error, writer->status);
    return writer->file || writer->stream ? TPK_OK : TPK_FAIL(TPK_ERROR_STATE, "the CSV writer has finished");
}

static tpk_status keep_error(tpk_csv_writer *writer, tpk_status status) {
    if (status != TPK_OK)
        save_error(&writer->error);
    return writer->status = status;
}

/* Spreadsheets pass over spaces and quotes, and some take the full-width signs too. */
static bool starts_formula(const char *text) {
    static const char *const signs[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < TPK_COUNT(signs); i++)
        if (starts_with(text, signs[i]))
            return true;
    return false;
}

static tpk_status put_text(byte_buffer *row, const char *text) {
    double number = 0;
    const bool is_number =
        text[strspn(text, "+-.0123456789eE")] == '\0' && tpk_parse_number(text, MARK_POINT, &number);
    const size_t size = strlen(text);
    const bool quoted =
        strpbrk(text, ",;\t\"\r\n") || (size > 0 && (text[0] == ' ' || text[size - 1] == ' '));
    TPK_TRY(append_bytes(row, "\"", quoted));
    for (const char *at = text; *at; at++) {
        if ((at == text ? !is_number : strchr(";\t\r\n", at[-1]) != NULL) && starts_formula(at))
            TPK_TRY(append_bytes(row, "'", 1));
        TPK_TRY(*at == '"' ? append_bytes(row, "\"\"", 2) : append_bytes(row, at, 1));
    }
    return append_bytes(row, "\"", quoted);
}

static tpk_status put_cell(tpk_csv_writer *writer, const char *text, bool is_users) {
    if (!text)
        return TPK_FAIL(TPK_ERROR_ARGUMENT, "tpk_csv_write_text needs a text");
    TPK_TRY(append_bytes(&writer->row, ",", writer->cells++ > 0));
    return is_users ? put_text(&writer->row, text) : append_bytes(&writer->row, text, strlen(text));
}

tpk_status tpk_csv_write_text(tpk_csv_writer *writer, const char *text) {
    TPK_TRY(check_writer(writer));
    return keep_error(writer, put_cell(writer, text, true));
}

tpk_status tpk_csv_write_number(tpk_csv_writer *writer, double value) {
    TPK_TRY(check_writer(writer));
    const number_text number = value == floor(value) && fabs(value) <= 0x1p53
                                   ? tpk_print_plainly("%.0f", value)
                               : (double)(float)value == value ? tpk_float_text((float)value)
                                                               : tpk_number_text(value);
    return keep_error(writer, put_cell(writer, number.text, false));
}

static tpk_status fail_to_write(void) {
    return TPK_FAIL(TPK_ERROR_IO, "cannot write the table: %s", strerror(errno));
}

static tpk_status send_row(tpk_csv_writer *writer) {
    byte_buffer *row = &writer->row;
    if (writer->cells == 1 && row->size == 0) /* Or it would be a blank line. */
        TPK_TRY(append_bytes(row, "\"\"", 2));
    TPK_TRY(append_bytes(row, "\n", 1));
    const size_t size = row->size;
    row->size = writer->cells = 0;
    if (writer->file)
        return tpk_output_write(writer->file, row->bytes, size);
    return fwrite(row->bytes, 1, size, writer->stream) == size ? TPK_OK : fail_to_write();
}

tpk_status tpk_csv_end_row(tpk_csv_writer *writer) {
    TPK_TRY(check_writer(writer));
    return keep_error(writer, send_row(writer));
}

tpk_status tpk_csv_writer_finish(tpk_csv_writer *writer) {
    TPK_TRY(check_writer(writer));
    if (writer->cells > 0)
        TPK_TRY(tpk_csv_end_row(writer));
    const tpk_status status = writer->file                  ? tpk_output_commit(writer->file)
                              : fflush(writer->stream) == 0 ? TPK_OK
                                                            : fail_to_write();
    writer->file = NULL;
    writer->stream = NULL;
    return keep_error(writer, status);
}
