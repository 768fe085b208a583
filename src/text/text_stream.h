/* People's text files, in whatever encoding they were saved, as streams of UTF-8. */
#ifndef TPK_TEXT_TEXT_STREAM_H
#define TPK_TEXT_TEXT_STREAM_H

#include "base/byte_buffer.h"
#include "files/stream.h"

/* Opens a text, plain or gzip, as valid UTF-8 with no byte order mark, and with \n for each kind of line end.
 * A mark in the file decides its encoding; then `encoding`, a name that iconv knows, unless it is NULL; then
 * the bytes, which may be UTF-8, UTF-16 or, with a warning, Windows-1252. Bytes that do not fit are
 * TPK_ERROR_FORMAT, with their line, and so is a workbook, an archive or another file that is not text. */
tpk_status tpk_text_open(const char *path, const char *encoding, stream **opened);

/* Appends the next line, with its \n if it has one, and puts a NUL after it. It appends nothing at the end. A
 * line of more than `max_bytes` is TPK_ERROR_FORMAT. */
tpk_status tpk_stream_read_line(stream *input, size_t max_bytes, byte_buffer *line);

#endif
