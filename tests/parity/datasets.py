"""Makes each of test_datasets.c's results again with tf.data, and writes TFRecords for it to read."""

import os
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

FOLDER = Path(sys.argv[1])
DATA = Path(os.environ["TPUKERAS_DATA_DIR"])
Dataset, Fixed = tf.data.Dataset, tf.io.FixedLenFeature
RESIZE_TOLERANCE = 5e-4  # As in images.py.
EXAMPLES = 7


def spoil(x, divisor):
    with tf.control_dependencies([tf.debugging.assert_positive(x % divisor)]):
        return tf.identity(x)


STAGES = {
    "range": lambda _, n: Dataset.range(n),
    "count": lambda _, n: Dataset.from_generator(
        lambda: range(n), output_signature=tf.TensorSpec((), tf.int64)
    ),
    "double": lambda d: d.map(lambda x: 2 * x),
    "odd": lambda d: d.filter(lambda x: x % 2 == 1),
    "spoil": lambda d, n: d.map(lambda x: spoil(x, n)),
    "ragged": lambda d: d.map(lambda x: tf.fill([x % 3 + 1], x)),
    "fan": lambda d, *lengths: d.interleave(lambda x: Dataset.range(10 * x, 10 * x + x % 4), *lengths),
    "whole": lambda d, n: d.batch(n, drop_remainder=True),
    "pad": Dataset.padded_batch,
}


def check_stages():
    lines = (FOLDER / "stages.txt").read_text().splitlines()
    assert lines
    for line in lines:
        recipe, dataset = line.split("|")[0], None
        for word in recipe.split():
            name, *numbers = word.split(":")
            dataset = (STAGES.get(name) or getattr(Dataset, name))(dataset, *map(int, numbers))
        items = "".join(",".join(map(str, x.ravel())) + " " for x in dataset.as_numpy_iterator())
        theirs = f"{recipe}|{int(dataset.cardinality())}|{items}"
        assert line == theirs, f"\n{line}\n{theirs}"


def as_array(values):
    """Strings get a last axis of bytes, padded with zeros."""
    values = (tf.sparse.to_dense(values) if isinstance(values, tf.SparseTensor) else values).numpy()
    return values.astype("S")[..., None].view(np.uint8) if values.dtype == object else values


def compare(label, arrays, tolerance=0):
    for index, theirs in enumerate(map(as_array, arrays)):
        ours = np.load(FOLDER / f"{label} {index}.npy")
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), (
            label,
            index,
            ours.shape,
            theirs.shape,
        )
        assert np.abs(ours - theirs).max() <= tolerance and (tolerance or (ours == theirs).all()), (
            label,
            index,
        )


def records(path):
    return list(
        tf.data.TFRecordDataset(str(path), "GZIP" if path.suffix == ".gz" else "").as_numpy_iterator()
    )


def compare_examples(label, serialized, **features):
    parsed = tf.io.parse_example(serialized, features)
    compare(label, [parsed[name] for name in features])


def check_published_files():
    text, whole, real = Fixed([], tf.string), Fixed([], tf.int64), Fixed([], tf.float32)
    for name, features in {
        "images.tfrecord": {"image_raw": text, "height": whole},
        "scalars.tfrecord": {"feature1": whole, "feature2": text, "feature3": real},
        "mnist.tfrecord": {"image_floats": Fixed([28, 28], tf.float32), "image_class": whole},
        "penguins.tfrecord.gz": {"body_mass_g": Fixed([1], tf.float32), "species": whole},
        "taxi.tfrecord.gz": {
            "company": Fixed([], tf.string, "none"),
            "dropoff_latitude": Fixed([], tf.float32, -1.0),
            "dropoff_longitude": tf.io.VarLenFeature(tf.float32),
        },
    }.items():
        compare_examples(name, records(DATA / "tfrecord" / name), **features)


def check_flowers():
    for label, options in {
        "all": {"batch_size": 300, "image_size": (12, 20)},
        "chosen": {
            "label_mode": "binary",
            "class_names": ["tulips", "daisy"],
            "color_mode": "grayscale",
            "validation_split": 0.07,
            "subset": "validation",
        },
        "cropped": {
            "label_mode": "categorical",
            "image_size": (30, 10),
            "interpolation": "bicubic",
            "crop_to_aspect_ratio": True,
        },
    }.items():
        dataset = keras.utils.image_dataset_from_directory(
            DATA / "flowers", shuffle=False, verbose=False, **options
        )
        compare(label, next(iter(dataset)), RESIZE_TOLERANCE)


def example(i):
    lists = {
        "floats": {"float_list": {"value": [i, i + 0.5]}},
        "integers": {"int64_list": {"value": [-i, 2**63 - 1 - i, 300][: i % 4]}},
        "text": {"bytes_list": {"value": [b"a\0b\377cde"[:i]]}},
        "words": {"bytes_list": {"value": [b"abc", b"def"][: i % 3]}},
    }
    features = {name: tf.train.Feature(**values) for name, values in lists.items()}
    return tf.train.Example(features=tf.train.Features(feature=features))


def check_our_records_and_write_theirs():
    expected = [example(i) for i in range(EXAMPLES)]
    for first, name in enumerate(["ours-0", "ours-1.gz"]):
        assert [tf.train.Example.FromString(record) for record in records(FOLDER / name)] == expected[
            first::2
        ]
        for compression in ["", "GZIP", "ZLIB"]:
            with tf.io.TFRecordWriter(
                str(FOLDER / f"{compression or 'plain'}-{first}"), compression
            ) as writer:
                for each in expected[first::2]:
                    writer.write(each.SerializeToString())
    compare_examples(
        "ours",
        [each.SerializeToString() for each in expected],
        floats=Fixed([2], tf.float32),
        integers=tf.io.VarLenFeature(tf.int64),
        text=Fixed([], tf.string),
        words=tf.io.VarLenFeature(tf.string),
    )


check_stages()
check_published_files()
check_flowers()
check_our_records_and_write_theirs()
