"""reference.py FOLDER: writes Keras 2's answers for the case in each of FOLDER's folders.

It reads case.json; ours.h5; and batches, which holds each step's inputs, targets and sample weights in turn.
It writes theirs.h5 and their_model.h5, each with weights of its own, and these, as raw float32:

    FILE.output_N               the first batch's predictions, with the weights of each of the three .h5 files
    gradient/N/LAYER/WEIGHT     the first batch's gradient for model.weights[N], at the weights of ours.h5
    OPTIMIZER/losses            the loss of each step, starting from those weights
    OPTIMIZER/N/LAYER/WEIGHT    the weight after the last step
"""

import functools
import json
import math
import os
import sys
import traceback
import warnings
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np
import tensorflow as tf
import tf_keras as keras


def make_layer(kind, ids=None, **arguments):
    if kind == "Input":
        return keras.Input(dtype="int32" if ids else "float32", **arguments)
    if kind == "Embedding":
        return keras.layers.Embedding(ids, arguments.pop("units"), **arguments)
    return getattr(keras.layers, kind)(**arguments)


def make_model(case):
    layers, nodes, inputs, x = {}, {}, [], None
    for row in map(dict, case["layers"]):
        x = nodes[row.pop("from")] if "from" in row else x
        layer = layers[row["name"]] = layers[row["shares"]] if "shares" in row else make_layer(**row)
        if row.get("kind") == "Input":
            inputs.append(layer)
            x = layer
        else:
            x = layer(x)
        nodes[row["name"]] = x
    model = keras.Model(inputs, [nodes[name] for name in case["outputs"]])
    model.compile(keras.optimizers.RMSprop(), case["loss"])
    return model


def make_optimizer(row):
    top, *path = row["class"].split(".")
    kind = functools.reduce(getattr, path, {"tf": tf, "keras": keras}[top])
    return kind(**{key: value for key, value in row.items() if key not in ("name", "class")})


def read_batches(path, case, model):
    def read(shape, dtype=np.float32):
        return np.fromfile(file, dtype, case["rows"] * math.prod(shape)).reshape(case["rows"], *shape)

    with path.open("rb") as file:
        while file.tell() < path.stat().st_size:
            x = [read(node.shape[1:], node.dtype.as_numpy_dtype) for node in model.inputs]
            y = [read(node.shape[1:]) for node in model.outputs]
            yield x, y, read(()) if case["has_sample_weights"] else None


def write(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.asarray(values, np.float32).tofile(path)


def write_by_weight(folder, model, tensors):
    """The path has both the weight's place and its name, so ours finds it only if both agree."""
    for index, (weight, tensor) in enumerate(zip(model.weights, tensors, strict=True)):
        layer, *_, name = weight.name.removesuffix(":0").split("/")
        write(folder / str(index) / layer / name, tensor)


def answer(folder):
    case = json.loads((folder / "case.json").read_text())
    model = make_model(case)
    batches = list(read_batches(folder / "batches", case, model))

    @tf.function
    def differentiate(x, y, sample_weight):
        with tf.GradientTape() as tape:
            predictions = model(x, training=True)
            loss = model.compute_loss(x, y, predictions, sample_weight)
        # Dense, as a TPU's cross-replica sum leaves them. Given an embedding's sparse gradient, Keras squares
        # repeated ids separately, and tf.train skips unused rows.
        return loss, [tf.convert_to_tensor(gradient) for gradient in tape.gradient(loss, model.weights)]

    def write_predictions(file):
        for index, values in enumerate(tf.nest.flatten(model.predict_on_batch(batches[0][0]))):
            write(folder / f"{file}.output_{index}", values)

    model.load_weights(folder / "ours.h5")
    start = model.get_weights()
    write_predictions("ours.h5")
    write_by_weight(folder / "gradient", model, differentiate(*batches[0])[1])

    for row in case["optimizers"]:
        model.set_weights(start)
        optimizer, losses = make_optimizer(row), []
        for batch in batches:
            loss, gradients = differentiate(*batch)
            optimizer.apply_gradients(zip(gradients, model.weights, strict=True))
            losses.append(loss)
        write(folder / row["name"] / "losses", losses)
        write_by_weight(folder / row["name"], model, model.get_weights())

    # A trained model's file also holds the optimizer's state, which loading has to pass over.
    model.optimizer.build(model.weights)
    random = np.random.default_rng(0)
    for file, save in (("theirs.h5", model.save_weights), ("their_model.h5", model.save)):
        model.set_weights([random.permutation(weight.ravel()).reshape(weight.shape) for weight in start])
        save(str(folder / file))
        write_predictions(file)


def main():
    tf.get_logger().setLevel("ERROR")
    warnings.filterwarnings("ignore", "You are saving your model as an HDF5 file")
    for folder in sorted(Path(sys.argv[1]).iterdir()):
        try:
            answer(folder)
        except Exception:
            # The tests of this case fail for want of its answers, and the other cases still run.
            print(f"Keras failed on {folder.name}:\n{traceback.format_exc()}", file=sys.stderr)


if __name__ == "__main__":
    main()
