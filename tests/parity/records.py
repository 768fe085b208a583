"""Runs a Keras model on a folder's batches, and records the results for records.c to compare.

Batches are x0.npy, x1.npy..., y0.npy... and perhaps sample_weight0.npy, each of shape (steps, rows, ...).
A record is a folder with any of output0.npy..., weight0.npy... and loss0.npy, which has each step's loss.
"""

import contextlib
import gc
import importlib
import itertools
import logging
import os
import traceback
import warnings

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On tiny tensors, threads cost more than they save.
os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
# It is the default only on some CPUs, and without it TensorFlow lacks dilated transposed convolutions.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "1"

import cpu_convolutions
import numpy as np
import orders
import steps
import tensorflow as tf


def save_time(source, version):
    gc.freeze()  # What is imported is never garbage, and is most of what a collection would go through.
    tf.debugging.disable_traceback_filtering()
    if version == 2:
        # It traces and differentiates each LSTM and GRU once more, for a GPU.
        source.layers.rnn.gru_lstm_utils.function_register = lambda *_arguments, **_keywords: None
    else:
        source.utils.traceback_utils.disable_traceback_filtering()


def import_keras(version):
    os.environ["KERAS_BACKEND"] = "tensorflow"
    for logger in (tf.get_logger(), logging.getLogger("absl")):
        logger.setLevel("ERROR")
    for text in (
        "as an HDF5 file",
        "Do not pass an `input_shape`",
        "does not support masking",
        "rms_scaling",
    ):
        warnings.filterwarnings("ignore", f".*{text}")
    name = {2: "tf_keras", 3: "keras"}[version]
    keras = importlib.import_module(name)
    source = importlib.import_module(f"{name}.src")
    steps.install(keras, source, version)
    cpu_convolutions.install(source, version)
    save_time(source, version)
    return keras


@contextlib.contextmanager
def failure_kept_in(folder):
    """The tests that read this folder then fail with the traceback, and the others still run."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except Exception:
        (folder / "failure").write_text(traceback.format_exc(limit=-4))


def write_arrays(folder, stem, arrays):
    folder.mkdir(parents=True, exist_ok=True)
    for index, array in enumerate(arrays):
        np.save(folder / f"{stem}{index}.npy", array)


def read_arrays(folder, stem):
    paths = (folder / f"{stem}{index}.npy" for index in itertools.count())
    return [np.load(path) for path in itertools.takewhile(os.path.exists, paths)]


def read_batches(folder):
    """Each step's x, y and sample_weight, as Keras takes them."""

    def at(step, arrays):
        tensors = [tf.constant(array[step]) for array in arrays]
        return tensors if len(tensors) > 1 else next(iter(tensors), None)

    parts = [read_arrays(folder, stem) for stem in ("x", "y", "sample_weight")]
    return [tuple(at(step, arrays) for arrays in parts) for step in range(len(parts[0][0]))]


def differentiate(model, x, y, sample_weight):
    with tf.GradientTape() as tape:
        loss = model.compute_loss(x, y, model(x, training=True), sample_weight)
    # Dense, as a TPU's cross-replica sum leaves them. Given an embedding's sparse gradient, Keras squares
    # repeated ids separately, and tf.train skips unused rows.
    return loss, [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, model.trainable_weights)]


def reset_states(model):
    for layer in model._flatten_layers():
        if getattr(layer, "stateful", False) and hasattr(layer, "cell"):
            layer.reset_states()


def train(model, batches, optimizer=None, differentiate=differentiate, first_step=0, cores=1):
    losses = []
    reset_states(model)
    for number, batch in enumerate(batches, first_step):
        with steps.training_step(model, number, len(tf.nest.flatten(batch[0])[0]), cores):
            loss, gradients = differentiate(model, *batch)
        (optimizer or model.optimizer).apply_gradients(zip(gradients, model.trainable_weights, strict=True))
        losses.append(loss)
    return np.array(losses, np.float32)


def weights_of(model):
    """A Normalization's count is an integer in Keras alone."""
    return [np.float32(weight.numpy()) for weight in orders.weights(model)]


def record_predictions(folder, model, batches):
    reset_states(model)
    write_arrays(folder, "output", tf.nest.flatten(model(batches[0][0], training=False)))
    write_arrays(folder, "weight", weights_of(model))


def record_training(folder, model, batches, **options):
    write_arrays(folder, "loss", [train(model, batches, **options)])
    write_arrays(folder, "weight", weights_of(model))
