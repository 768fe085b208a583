"""Makes each of test_images.c's results again with TensorFlow, and compares."""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

FOLDER = Path(sys.argv[1])
# Float32's rounding, in sums of up to 135 values of up to 255.
RESIZE_TOLERANCE = 5e-4


def decode_png(name, data, channels, dtype):
    if channels == 2:  # TensorFlow cannot be asked for that.
        return np.dstack([decode_png(name, data, 1, dtype), decode_png(name, data, 4, dtype)[..., 3]])
    pixels = tf.io.decode_png(data, channels, dtype).numpy()
    if channels == 4 and name in ("grey1.png", "palette.png"):
        pixels[..., 3] = dtype.max  # Its alpha for an opaque file of 1 or 4 bits is 1 or 15, all but clear.
    return pixels


def decode(ours, name, channels, bits, dct):
    data, channels = (FOLDER / name).read_bytes(), int(channels)
    if name.endswith(".png"):
        return ours, decode_png(name, data, channels, tf.uint16 if bits == "16" else tf.uint8), 0
    # TensorFlow gives a JPEG neither 16 bits nor alpha, and has no grey for CMYK.
    colours = {2: 1, 4: 3}.get(channels, channels)
    is_grey_from_inks = colours == 1 and ("cmyk" in name or "ycck" in name)
    pixels = tf.io.decode_jpeg(data, 3 if is_grey_from_inks else colours, dct_method=dct.upper()).numpy()
    if is_grey_from_inks:
        pixels = (pixels @ np.array([[299], [587], [114]]) + 500) // 1000
    if colours != channels:
        pixels = np.dstack([pixels, np.full(pixels.shape[:2], 255)])
    return ours, pixels.astype(int) * (257 if bits == "16" else 1), 0


def resize(ours, name, height, width, method, antialias, crop):
    image, size = np.load(FOLDER / name).astype("float32"), (int(height), int(width))
    if crop == "1":
        theirs = keras.ops.image.resize(image, size, method, crop_to_aspect_ratio=True)
    else:
        theirs = tf.image.resize(image, size, method, antialias=antialias == "1")
    return ours, theirs, 0 if method == "nearest" else RESIZE_TOLERANCE


def save(values, name):
    pixels = np.clip(np.floor(values + 0.5), 0, 255).astype("uint8")
    written = tf.io.decode_image((FOLDER / name).read_bytes())
    return written, pixels if name.endswith(".png") else tf.io.decode_jpeg(tf.io.encode_jpeg(pixels)), 0


def main():
    records, failures = sorted(FOLDER.glob("* *.npy")), 0
    for record in records:
        kind, *arguments = record.stem.split()
        ours, theirs, tolerance = {"decode": decode, "resize": resize, "save": save}[kind](
            np.load(record), *arguments
        )
        ours, theirs = np.array(ours, float), np.array(theirs, float)
        error = np.abs(ours - theirs).max() if ours.shape == theirs.shape else np.inf
        if not error <= tolerance:
            print(f"{record.stem}: off by {error}; the shapes are {ours.shape} and {theirs.shape}")
            failures += 1
    return 1 if failures or not records else 0


sys.exit(main())
