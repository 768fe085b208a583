/* Parsing the header of a .npy file, and saying what a file is when it has none. */
#include "files/npy_header.h"

#include <string.h>

#include "base/sizes.h"
#include "base/stored_numbers.h"

/* The first rows are the types in which the dtypes are saved. */
static const npy_type types[] = {
    [TPK_FLOAT32] = {'f', 4, TPK_FLOAT32},
    [TPK_FLOAT64] = {'f', 8, TPK_FLOAT64},
    [TPK_INT32] = {'i', 4, TPK_INT32},
    [TPK_INT64] = {'i', 8, TPK_INT64},
    [TPK_UINT8] = {'u', 1, TPK_UINT8},
    {'b', 1, TPK_UINT8},
    {'i', 1, TPK_INT32},
    {'i', 2, TPK_INT32},
    {'u', 2, TPK_INT32},
    {'u', 4, TPK_INT64},
    {'u', 8, TPK_INT64},
    {'f', 2, TPK_FLOAT32},
};

static const struct {
    const char *kinds, *what;
} refused_kinds[] = {
    {"O", "pickled Python objects, which are never loaded; pad lists of unequal length and save numbers"},
    {"SUa", "strings; convert them to numbers"},
    {"c", "complex numbers; save the real and imaginary parts as floats"},
    {"Mm", "dates or durations; convert them to numbers"},
    {"f", "floats that would lose precision in float64; convert them with astype"},
};

npy_type tpk_npy_type(tpk_dtype dtype) {
    return types[dtype];
}

typedef struct {
    const char *at, *end;
} cursor;

static tpk_status damaged(const char *expected) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "the .npy header is damaged: expected %s", expected);
}

static bool is_one_of(char letter, const char *letters) {
    return letter != '\0' && strchr(letters, letter) != NULL;
}

static void skip_spaces(cursor *text) {
    while (text->at < text->end && is_one_of(*text->at, " \t\r\n"))
        text->at++;
}

/* Moves past `token` if it comes next. */
static bool take(cursor *text, const char *token) {
    skip_spaces(text);
    const size_t length = strlen(token);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0)
        return false;
    text->at += length;
    return true;
}

/* Takes printable ASCII only, since messages repeat it. */
static bool take_string(cursor *text, char *string, size_t room) {
    if (!take(text, "'") && !take(text, "\""))
        return false;
    const char quote = text->at[-1];
    for (size_t length = 0; length < room && text->at < text->end; length++) {
        const char letter = *text->at++;
        string[length] = letter;
        if (letter == quote) {
            string[length] = '\0';
            return true;
        }
        if (letter < ' ' || letter > '~')
            break;
    }
    return false;
}

static tpk_status read_descr(cursor *text, npy_header *header) {
    char descr[32] = "";
    if (take(text, "[") || take(text, "("))
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "it holds a structured array; save each field by itself");
    if (!take_string(text, descr, sizeof descr))
        return damaged("a dtype");
    const char *code = descr + is_one_of(descr[0], "<>|=");
    header->big_endian = descr[0] == '>' || (descr[0] != '<' && host_is_big_endian());
    for (size_t i = 0; i < TPK_COUNT(types); i++)
        if (code[0] == types[i].kind && code[1] == '0' + (int)types[i].size && code[2] == '\0') {
            header->type = types[i];
            return TPK_OK;
        }
    const char *what = "values that are not booleans, integers or floats";
    for (size_t i = 0; i < TPK_COUNT(refused_kinds); i++)
        if (is_one_of(code[0], refused_kinds[i].kinds))
            what = refused_kinds[i].what;
    return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "its dtype '%s' holds %s", descr, what);
}

static tpk_status read_order(cursor *text, npy_header *header) {
    header->fortran_order = take(text, "True");
    return header->fortran_order || take(text, "False") ? TPK_OK : damaged("True or False");
}

static tpk_status read_dimension(cursor *text, int64_t *dimension) {
    skip_spaces(text);
    const char *start = text->at;
    for (*dimension = 0; text->at < text->end && is_one_of(*text->at, "0123456789"); text->at++) {
        *dimension = *dimension * 10 + (*text->at - '0');
        if (*dimension > MAX_ELEMENTS)
            return TPK_FAIL(TPK_ERROR_SHAPE, "it declares a dimension of more than 2^40 elements");
    }
    if (text->at == start)
        return damaged("a dimension");
    take(text, "L"); /* Python 2 marks its long integers. */
    return TPK_OK;
}

static tpk_status read_shape(cursor *text, npy_header *header) {
    tpk_shape *shape = &header->shape;
    if (!take(text, "("))
        return damaged("a shape");
    shape->rank = 0;
    while (!take(text, ")")) {
        int64_t dimension = 0;
        TPK_TRY(read_dimension(text, &dimension));
        if (shape->rank == TPK_MAX_RANK)
            return TPK_FAIL(TPK_ERROR_SHAPE, "it has more than %d dimensions", TPK_MAX_RANK);
        shape->dims[shape->rank++] = dimension;
        if (!take(text, ","))
            return take(text, ")") ? TPK_OK : damaged("the end of the shape");
    }
    return TPK_OK;
}

static const struct {
    const char *key;
    tpk_status (*read)(cursor *text, npy_header *header);
} fields[] = {{"descr", read_descr}, {"fortran_order", read_order}, {"shape", read_shape}};

static tpk_status read_dict(cursor text, npy_header *header) {
    bool seen[TPK_COUNT(fields)] = {false};
    for (size_t count = 0; count < TPK_COUNT(fields); count++) {
        char key[32] = "";
        const bool has_key =
            take(&text, count ? "," : "{") && take_string(&text, key, sizeof key) && take(&text, ":");
        size_t field = 0;
        while (field < TPK_COUNT(fields) && strcmp(key, fields[field].key) != 0)
            field++;
        if (!has_key || field == TPK_COUNT(fields) || seen[field])
            return damaged("'descr', 'fortran_order' and 'shape', once each");
        seen[field] = true;
        TPK_TRY(fields[field].read(&text, header));
    }
    take(&text, ",");
    const bool closed = take(&text, "}");
    skip_spaces(&text);
    return closed && text.at == text.end ? TPK_OK : damaged("the end of the dict");
}

static bool looks_like_text(const char *bytes, size_t size) {
    for (size_t i = 0; i < size && i < 512; i++)
        if ((unsigned char)bytes[i] < ' ' && !is_one_of(bytes[i], "\t\r\n"))
            return false;
    return true;
}

static tpk_status refuse_other_file(const char *bytes, size_t size) {
    const char *what = "it does not start with NumPy's magic string";
    if (size >= 4 && memcmp(bytes, "PK", 2) == 0 && (bytes[2] == 3 || bytes[2] == 5))
        what = "it is a zip archive, such as an .npz, which has a name for each array";
    else if (size >= 2 && (unsigned char)bytes[0] == 0x80 && bytes[1] >= 2 && bytes[1] <= 5)
        what = "it is a Python pickle; write the array with numpy.save";
    else if (looks_like_text(bytes, size))
        what = "it is text, such as CSV; convert it with numpy.loadtxt and numpy.save";
    return TPK_FAIL(TPK_ERROR_FORMAT, "not a .npy file: %s", what);
}

static tpk_status cut_in_header(void) {
    return TPK_FAIL(TPK_ERROR_FORMAT, "the file is truncated within its header");
}

/* After the magic string come two bytes of version, and the dict's length: little-endian, in two bytes for
 * version 1 and in four for the others. */
static tpk_status find_dict(const char *bytes, size_t size, cursor *dict) {
    if (size == 0)
        return TPK_FAIL(TPK_ERROR_FORMAT, "the file is empty");
    if (memcmp(bytes, NPY_MAGIC, size < NPY_MAGIC_BYTES ? size : NPY_MAGIC_BYTES) != 0)
        return refuse_other_file(bytes, size);
    if (size < NPY_MAGIC_BYTES + 2)
        return cut_in_header();
    const unsigned char *version = (const unsigned char *)bytes + NPY_MAGIC_BYTES;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return TPK_FAIL(TPK_ERROR_UNSUPPORTED, "it is in .npy format %d.%d; 1.0, 2.0 and 3.0 can be read",
                        version[0], version[1]);
    const size_t width = version[0] == 1 ? 2 : 4, start = NPY_MAGIC_BYTES + 2 + width;
    if (size < start)
        return cut_in_header();
    const size_t length = little_endian(version + 2, width);
    if (length > size - start)
        return cut_in_header();
    *dict = (cursor){bytes + start, bytes + start + length};
    return TPK_OK;
}

tpk_status tpk_read_npy_header(const char *bytes, size_t size, npy_header *header) {
    cursor dict = {0};
    TPK_TRY(find_dict(bytes, size, &dict));
    *header = (npy_header){.offset = (size_t)(dict.end - bytes)};
    TPK_TRY(read_dict(dict, header));
    if (tpk_shape_elements(&header->shape) < 0)
        return TPK_FAIL(TPK_ERROR_SHAPE, "it declares the shape %s, which has more than 2^40 elements",
                        tpk_shape_text(&header->shape).text);
    return TPK_OK;
}
