/* Small JPEG and PNG files of every kind. */
#include "support/image_files.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>

#include "base/sizes.h"

enum { ROW_BYTES = SAMPLE_WIDTH * 8 };

typedef struct {
    const char *name;
    int colour, bits; /* A J_COLOR_SPACE, or a PNG's colour type. */
    bool in_passes, has_transparent_colour, lacks_adobe_marker;
} image_file;

static const image_file kinds[] = {
    {"colour.jpg", JCS_YCbCr, .bits = 8},
    {"progressive.jpg", JCS_YCbCr, 8, .in_passes = true},
    {"grey.jpg", JCS_GRAYSCALE, .bits = 8},
    {"rgb.jpg", JCS_RGB, .bits = 8},
    {"cmyk.jpg", JCS_CMYK, .bits = 8},
    {"ycck.jpg", JCS_YCCK, .bits = 8},
    {"plain_cmyk.jpg", JCS_CMYK, 8, .lacks_adobe_marker = true},
    {"rgb.png", PNG_COLOR_TYPE_RGB, .bits = 8},
    {"interlaced.png", PNG_COLOR_TYPE_RGB, 8, .in_passes = true},
    {"keyed.png", PNG_COLOR_TYPE_GRAY, 2, .has_transparent_colour = true},
    {"rgba.png", PNG_COLOR_TYPE_RGB_ALPHA, .bits = 8},
    {"rgba16.png", PNG_COLOR_TYPE_RGB_ALPHA, .bits = 16},
    {"grey.png", PNG_COLOR_TYPE_GRAY, .bits = 8},
    {"grey1.png", PNG_COLOR_TYPE_GRAY, .bits = 1},
    {"grey16.png", PNG_COLOR_TYPE_GRAY, .bits = 16},
    {"grey_alpha.png", PNG_COLOR_TYPE_GRAY_ALPHA, .bits = 8},
    {"palette.png", PNG_COLOR_TYPE_PALETTE, .bits = 4},
    {"palette_alpha.png", PNG_COLOR_TYPE_PALETTE, 8, .has_transparent_colour = true},
};

const char *image_file_name(size_t kind) {
    return kind < TPK_COUNT(kinds) ? kinds[kind].name : NULL;
}

static void write_jpeg(FILE *file, const image_file *kind, uint8_t **rows) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct state = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&state);
    jpeg_stdio_dest(&state, file);
    const bool has_inks = kind->colour == JCS_CMYK || kind->colour == JCS_YCCK;
    state.image_height = SAMPLE_HEIGHT;
    state.image_width = SAMPLE_WIDTH;
    state.in_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    state.input_components = has_inks ? 4 : 3;
    jpeg_set_defaults(&state);
    jpeg_set_colorspace(&state, (J_COLOR_SPACE)kind->colour);
    if (kind->lacks_adobe_marker)
        state.write_Adobe_marker = FALSE;
    if (kind->in_passes)
        jpeg_simple_progression(&state);
    jpeg_start_compress(&state, TRUE);
    jpeg_write_scanlines(&state, rows, SAMPLE_HEIGHT);
    jpeg_finish_compress(&state);
    jpeg_destroy_compress(&state);
}

static void write_png(FILE *file, const image_file *kind, uint8_t **rows) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SAMPLE_WIDTH, SAMPLE_HEIGHT, kind->bits, kind->colour,
                 kind->in_passes ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
    if (kind->colour == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, (png_const_colorp)rows[0], 1 << kind->bits);
    if (kind->has_transparent_colour)
        png_set_tRNS(png, info, rows[2], kind->colour == PNG_COLOR_TYPE_PALETTE ? 100 : 0,
                     &(png_color_16){.gray = 1});
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
}

path_text write_image_file(const char *folder, const char *name) {
    const image_file *kind = kinds;
    while (strcmp(kind->name, name) != 0)
        if (++kind == kinds + TPK_COUNT(kinds))
            fail_test("there is no kind of image named %s", name);
    uint8_t noise[SAMPLE_HEIGHT * ROW_BYTES], *rows[SAMPLE_HEIGHT];
    uint64_t seed = 1;
    next_bytes(&seed, noise, sizeof noise);
    for (size_t y = 0; y < SAMPLE_HEIGHT; y++)
        rows[y] = noise + y * ROW_BYTES;
    const path_text path = join_path(folder, name);
    FILE *file = fopen(path.text, "wb");
    if (!file)
        fail_test("cannot write %s", path.text);
    (strstr(name, ".jpg") ? write_jpeg : write_png)(file, kind, rows);
    assert_int_equal(fclose(file), 0);
    return path;
}
