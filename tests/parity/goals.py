"""goals.py FOLDER VERSION save|load: what that Keras's evaluate and train_on_batch report, for test_goals.c.

`save` gives each case a folder, CASE.kerasVERSION, with its model, its one batch, the logs `evaluated` and
`trained`, and the record of that step. `load` evaluates the files that we then saved there; their logs
go in the folder of that name with .loaded after it.
"""

import sys
from pathlib import Path

import lines
import numpy as np
import records

ROWS, STEPS, CLASSES = 43, 5, 4


def cases(keras):
    """By name: the model, compile's arguments, x, y, and the weights."""
    layers, losses, metrics = keras.layers, keras.losses, keras.metrics
    random = np.random.default_rng(3)

    def floats(*shape):
        return random.uniform(-1, 1, (ROWS, *shape)).astype(np.float32)

    def labels(*shape, low=0, high=CLASSES):
        return random.integers(low, high, (ROWS, *shape)).astype(np.float32)

    def weights(*shape):
        return 0.75 * labels(*shape, high=5)

    def dense(units, activation=None):
        return keras.Sequential([keras.Input((6,)), layers.Dense(units, activation)])

    one_hot = np.eye(CLASSES, dtype=np.float32)[labels().astype(int)]
    compiled = {
        "loss": "binary_crossentropy",
        "metrics": [
            "accuracy",
            metrics.BinaryAccuracy("strict", threshold=0.7),
            metrics.Precision(name="precision"),
            metrics.Recall(0.3, name="recall"),
            metrics.AUC(name="roc"),
            metrics.AUC(11, "PR", name="pr"),
            metrics.AUC(thresholds=[0.6, 0.2, 0.45], name="listed"),
        ],
        "weighted_metrics": ["accuracy", metrics.AUC(curve="PR", name="pr_by_weight")],
    }
    yield "binary", dense(1, "sigmoid"), compiled, [floats(6)], [labels(1, high=2)], {"sample": [weights()]}

    compiled = {
        "loss": losses.BinaryCrossentropy(from_logits=True),
        "metrics": [metrics.AUC(from_logits=True, name="roc"), "mae", metrics.RootMeanSquaredError("rmse")],
    }
    yield "labels", dense(3), compiled, [floats(6)], [labels(3, high=2)], {}

    compiled = {
        "loss": "categorical_crossentropy",
        "metrics": ["acc", metrics.TopKCategoricalAccuracy(2, "top_2")],
        "weighted_metrics": [metrics.CategoricalCrossentropy("entropy", label_smoothing=0.1)],
    }
    yield "classes", dense(CLASSES, "softmax"), compiled, [floats(6)], [one_hot], {"class": [1, 0, 3, 0.5]}

    ids = keras.Input((STEPS,), dtype="int32")
    embedded = layers.Embedding(lines.WORDS, 4, mask_zero=True)(ids)
    model = keras.Model(ids, layers.Dense(CLASSES, "softmax", kernel_regularizer="l2")(embedded))
    compiled = {
        "loss": "sparse_categorical_crossentropy",
        "metrics": ["accuracy", metrics.SparseTopKCategoricalAccuracy(2, "top_2")],
        "weighted_metrics": ["accuracy"],
    }
    x = lines.padded_ids(random, (1, ROWS, STEPS))[0]
    yield "masked_steps", model, compiled, [x], [labels(STEPS)], {"sample": [weights(STEPS)]}

    start = keras.Input((6,))
    shared = layers.Dense(5, "tanh")(start)
    heads = [layers.Dense(2, name="size"), layers.Dense(CLASSES, "softmax", name="kind")]
    model = keras.Model(start, [head(shared) for head in heads])
    compiled = {
        "loss": {"kind": "sparse_categorical_crossentropy", "size": "huber"},
        "loss_weights": {"kind": 0.25, "size": 3.0},
        "metrics": {"size": ["mse", "mae"], "kind": ["accuracy"]},
    }
    yield "heads", model, compiled, [floats(6)], [floats(2), labels()], {"sample": [weights(), weights()]}

    start = keras.Input((6,))
    hidden = layers.Dense(5, "tanh", name="hidden")(start)
    model = keras.Model(start, [hidden, layers.Dense(2, name="size")(hidden)])
    yield "unjudged", model, {"loss": [None, "mae"]}, [floats(6)], [floats(5), floats(2)], {}


def evaluate(model, folder):
    model.run_eagerly = True
    x, y, weights = records.read_batches(folder)[0]
    return model.evaluate(x, y, sample_weight=weights, batch_size=ROWS, verbose=0, return_dict=True)


def write_logs(path, logs):
    path.write_text("".join(f"{name} {float(value)!r}\n" for name, value in logs.items()))


def save(root, keras, version):
    keras.utils.set_random_seed(1)
    for name, model, compiled, x, y, weights in cases(keras):
        folder = root / f"{name}.keras{version}"
        with records.failure_kept_in(folder):
            for stem, arrays in (("x", x), ("y", y), ("sample_weight", weights.get("sample", []))):
                records.write_arrays(folder, stem, [array[None] for array in arrays])
            class_weight = dict(enumerate(weights.get("class", []))) or None
            if class_weight:
                records.write_arrays(folder, "class_weight", [np.array(weights["class"], np.float64)])
            lines.perturb(model)
            model.compile(keras.optimizers.SGD(0.25), **compiled)
            write_logs(folder / "evaluated", evaluate(model, folder))
            model.save(str(folder / ("model.h5" if version == 2 else "model.keras")))
            model.reset_metrics()
            logs = model.train_on_batch(*records.read_batches(folder)[0], class_weight, return_dict=True)
            write_logs(folder / "trained", logs)
            records.write_arrays(folder, "weight", model.get_weights())


def load(root, keras, version):
    for path in sorted(root.glob(f"*/for_keras{version}.*")):
        with records.failure_kept_in(Path(f"{path}.loaded")):
            logs = evaluate(keras.models.load_model(str(path)), path.parent)
            write_logs(Path(f"{path}.loaded") / "evaluated", logs)


if __name__ == "__main__":
    {"save": save, "load": load}[sys.argv[3]](
        Path(sys.argv[1]), records.import_keras(int(sys.argv[2])), int(sys.argv[2])
    )
