"""Times reading, decoding and resizing TFRecords of photographs, here and in tf.data at its best."""

import argparse
import itertools
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tensorflow as tf
from runner import KEEP_FREED_MEMORY

SHARDS = 8
TRIAL_REPEATS = 3
TUNABLES = "GLIBC_TUNABLES"
FEATURES = {"image": tf.io.FixedLenFeature([], tf.string), "class": tf.io.FixedLenFeature([], tf.int64)}


class Timing(NamedTuple):
    images: float
    wall: float
    cpu: float
    checksum: float  # The sum of each image's last value.


class Settings(NamedTuple):
    parallel_calls: int
    deterministic: bool
    fused: bool  # Whether map and batch are one op.


def pack(photos, folder):
    paths = sorted(photos.glob("*/*.jpg"))
    if not paths:
        sys.exit(f"{photos} has no folders of .jpg files")
    classes = sorted({path.parent for path in paths})
    for shard in range(SHARDS):
        with tf.io.TFRecordWriter(f"{folder}/{shard}.tfrecord") as writer:
            for path in paths[shard::SHARDS]:
                example = tf.train.Example()
                example.features.feature["image"].bytes_list.value.append(path.read_bytes())
                example.features.feature["class"].int64_list.value.append(classes.index(path.parent))
                writer.write(example.SerializeToString())
    return f"{folder}/*.tfrecord"


def their_dataset(pattern, side, batch_size, repeats, settings):
    def decode(record):
        example = tf.io.parse_single_example(record, FEATURES)
        return tf.image.resize(tf.io.decode_jpeg(example["image"], channels=3), (side, side)), example[
            "class"
        ]

    options = tf.data.Options()
    options.deterministic = settings.deterministic
    options.experimental_optimization.map_and_batch_fusion = settings.fused
    records = tf.data.TFRecordDataset(tf.data.Dataset.list_files(pattern), num_parallel_reads=4).repeat(
        repeats
    )
    images = records.map(decode, num_parallel_calls=settings.parallel_calls)
    batches = images.batch(batch_size, num_parallel_calls=None if settings.fused else settings.parallel_calls)
    return batches.prefetch(tf.data.AUTOTUNE).with_options(options)


def time_theirs(dataset):
    wall, cpu, count, checksum = time.perf_counter(), time.process_time(), 0, 0.0
    for images, _ in dataset:
        last = memoryview(images).cast("B").cast("f")[:: -math.prod(images.shape[1:])]  # Copies nothing.
        count, checksum = count + len(last), checksum + sum(last)
    return Timing(count, time.perf_counter() - wall, time.process_time() - cpu, checksum)


def time_ours(program, *arguments):
    usual = {name: value for name, value in os.environ.items() if name != TUNABLES}
    done = subprocess.run(
        [program, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True, env=usual
    )
    return Timing(*map(float, done.stdout.split()))


def compare(given, pattern, batch_size):
    job = (pattern, given.side, batch_size, given.repeats)
    calls = [tf.data.AUTOTUNE, len(os.sched_getaffinity(0))]
    tried = [Settings(*each) for each in itertools.product(calls, [False, True], [True, False])]
    trial = (pattern, given.side, batch_size, min(given.repeats, TRIAL_REPEATS))
    time_theirs(their_dataset(*trial, tried[0]))  # So that no setting pays for TensorFlow's start.
    best = min(tried, key=lambda settings: getattr(time_theirs(their_dataset(*trial, settings)), given.clock))
    dataset = their_dataset(*job, best)
    pairs = [(time_ours(given.program, *job), time_theirs(dataset)) for _ in range(given.rounds)]
    for ours, theirs in pairs:
        if ours.images != theirs.images or not math.isclose(ours.checksum, theirs.checksum, rel_tol=1e-5):
            sys.exit(f"the two made different images: {ours}, {theirs}")
    rates = [
        statistics.median(t.images / getattr(t, given.clock) for t in side)
        for side in zip(*pairs, strict=True)
    ]
    ratios = sorted(getattr(theirs, given.clock) / getattr(ours, given.clock) for ours, theirs in pairs)
    spread = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(f"| {batch_size} | {rates[0]:.0f} | {rates[1]:.0f} | {spread} | {best} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--program", required=True, help="tpukeras-records-bench")
    photos = Path(os.environ.get("TPUKERAS_DATA_DIR", ".")) / "flowers"
    parser.add_argument("--photos", type=Path, default=photos, help="a folder of JPEGs by class")
    parser.add_argument("--side", type=int, default=512, help="of the resized images")
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[16, 128], help="a row for each")
    parser.add_argument(
        "--repeats", type=int, default=10, help="times through the photographs in a timed pass"
    )
    parser.add_argument("--rounds", type=int, default=5, help="pairs of timed passes")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall", help="cpu suits a busy machine")
    given = parser.parse_args()
    cpus = len(os.sched_getaffinity(0))
    tuned = os.environ.get(TUNABLES) == KEEP_FREED_MEMORY
    allocator = "keeps freed memory" if tuned else "is as usual"
    print(f"\nImages a second of {given.clock} time, on {cpus} CPUs; tf.data's malloc {allocator}\n")
    print(
        f"| Batch | libtpukeras | tf.data {tf.__version__} | Times as fast | Its best settings |\n"
        + "|---" * 5
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        pattern = pack(given.photos, folder)
        for batch_size in given.batch_sizes:
            compare(given, pattern, batch_size)
    if not tuned:  # The C library reads this only when a process starts.
        os.execve(
            sys.executable, [sys.executable, "-B", *sys.argv], os.environ | {TUNABLES: KEEP_FREED_MEMORY}
        )


if __name__ == "__main__":
    main()
