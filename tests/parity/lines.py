"""Reads the files of models/, and builds a line's model in either Keras."""

import dataclasses
import re
from pathlib import Path

import numpy as np

WORDS, ROWS = 30, 20


@dataclasses.dataclass
class Line:
    """What follows the colon in a line is the arguments of this class."""

    model: object
    optimizer: object = "rmsprop"
    loss: object = "mse"
    metrics: object = None
    sample_weights: bool = False
    # Functions of a NumPy generator and a shape, (steps, rows, ...), that give each input's or output's data.
    # A list has one, or None, for each.
    x: object = None
    y: object = None
    every_format: bool | None = None  # Unless this is given, keras_saves.py decides.
    own_keras_only: bool = False  # The other Keras predicts the same but trains differently.
    # Each of these is a part of the message with which the library must refuse something.
    unsupported: str = ""  # Loading.
    other_keras_refusal: str = ""  # Saving for the other Keras.
    needs_amending: str = ""  # Training, until it is given another optimizer.
    untrainable: str = ""  # Training, whatever the optimizer.


def read_lines(version, wanted=()):
    """The arguments, by name, of each line that this Keras can build. `wanted` names lines or files."""
    lines = {}
    for path in sorted(Path(__file__).with_name("models").glob("*.txt")):
        for text in path.read_text().splitlines():
            if not text or text.startswith("#"):
                continue
            match = re.fullmatch(r"(\w+)(?: \[Keras ([23])\])?: (.+)", text)
            if not match or match[1] in lines:
                raise ValueError(f"{path.name} has a malformed or repeated line: {text}")
            if match[2] in (None, str(version)) and (not wanted or {match[1], path.stem} & set(wanted)):
                lines[match[1]] = match[3]
    return lines


def zero_some_steps(random, values):
    """Each row keeps at least one step, and loses others at its front, at its end and between."""
    kept = random.random(values.shape[:3]) < 0.6
    kept |= np.arange(kept.shape[2]) == random.integers(0, kept.shape[2], (*kept.shape[:2], 1))
    return np.where(kept.reshape(kept.shape + (1,) * (values.ndim - 3)), values, 0).astype(values.dtype)


def padded_ids(random, shape):
    return zero_some_steps(random, random.integers(1, WORDS, shape, np.int32))


def padded_floats(random, shape):
    return zero_some_steps(random, random.uniform(-1, 1, shape).astype(np.float32))


def vocabulary(keras):
    def chain(start, *layers):
        end = start
        for layer in layers:
            end = layer(end)
        return keras.Model(start, end)

    def frozen(layer):
        layer.trainable = False
        return layer

    def thawed(model, index):
        model.layers[index].trainable = True
        return model

    return {
        **vars(keras.optimizers),
        **vars(keras.layers),
        "keras": keras,
        "Line": Line,
        "Model": keras.Model,
        "Sequential": keras.Sequential,
        "Chain": chain,
        "Frozen": frozen,
        "Thawed": thawed,
        "Floats": lambda *shape, **options: keras.Input(shape, **options),
        "Ids": lambda *shape, **options: keras.Input(shape, dtype="int32", **options),
        "WORDS": WORDS,
        "ROWS": ROWS,
        "np": np,
        "padded_ids": padded_ids,
        "padded_floats": padded_floats,
    }


def build(keras, arguments):
    """The line, with its model compiled."""
    keras.utils.set_random_seed(1)
    line = eval(f"Line({arguments})", vocabulary(keras))
    line.model.compile(line.optimizer, line.loss, metrics=line.metrics)
    return line


def perturb(model):
    """Initial weights leave the biases zero and the outputs alike, which would hide many faults."""
    random = np.random.default_rng(1)
    layers = list(model._flatten_layers())
    kernels = {id(weight) for layer in layers if hasattr(layer, "kernel_size") for weight in layer.weights}
    for weight in model.weights:
        shape = tuple(weight.shape)
        if "int" in str(weight.dtype):
            weight.assign_add(7)
            continue
        if len(shape) <= 1 or "variance" in weight.name:
            noise = 0.5
        elif "embeddings" in weight.name:
            noise = 1
        elif id(weight) in kernels:
            noise = 1.5 / np.sqrt(np.prod(shape[:-1]))
        else:
            # A chaotic recurrence would magnify rounding beyond any tolerance.
            noise = (0.5 if "recurrent_kernel" in weight.name else 2) / np.sqrt(shape[0])
        weight.assign_add(np.float32(random.uniform(-noise, noise, shape)))
    for layer in layers:
        if type(layer).__name__ == "Normalization":
            layer.finalize_state()
