/* What takes the place of jpeg.c and png.c in a build without the image codecs. */
#include "base/unused.h"
#include "images/image.h"

static tpk_status refuse(const char *action, const char *what) {
    return TPK_FAIL(TPK_ERROR_UNSUPPORTED,
                    "cannot %s %s: this libtpukeras was built without the image codecs; build it again with "
                    "-DTPUKERAS_IMAGE_CODECS=ON",
                    action, what);
}

tpk_status tpk_decode_jpeg(const decode_request *request, raster *pixels UNUSED) {
    return refuse("decode", request->name);
}

tpk_status tpk_decode_png(const decode_request *request, raster *pixels UNUSED) {
    return refuse("decode", request->name);
}

tpk_status tpk_encode_jpeg(const raster *pixels UNUSED, int quality UNUSED, output_stream *file UNUSED) {
    return refuse("write", "a JPEG");
}

tpk_status tpk_encode_png(const raster *pixels UNUSED, output_stream *file UNUSED) {
    return refuse("write", "a PNG");
}
