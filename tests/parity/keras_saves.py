"""keras_saves.py FOLDER VERSION [LINE...]: that Keras saves each line's model, and records what it does next.

FOLDER/LINE.kerasVERSION gets the batches, a file for each refusal that the line expects, and:

    blank.*        the compiled model with its initial weights, into which the weights alone are loaded
    model.*, ...   the model in each format, after some training
    saved/         the record of its predictions and weights then
    continued/     the record of training it further
    restarted/     the record of training it instead with plain SGD on the mean squared error
"""

import sys
from pathlib import Path

import lines
import numpy as np
import records

# The rows do not divide among eight cores. test_models.c has the same steps and rate.
ROWS, STEPS, RESTART_RATE = 20, 3, 0.125
OPEN_SIZE = 6


def write_batches(folder, line):
    random = np.random.default_rng(2)

    def draw(node, index, is_target):
        shape = (2 * STEPS, ROWS, *(size or OPEN_SIZE for size in node.shape[1:]))
        own = line.y if is_target else line.x
        if own := own[index] if isinstance(own, list) else own:
            return own(random, shape)
        if "int" in str(node.dtype):
            return random.integers(0, lines.WORDS, shape, np.int32)
        values = random.uniform(-1, 1, shape)
        return (values > 0 if is_target and line.loss == "binary_crossentropy" else values).astype(np.float32)

    records.write_arrays(folder, "x", [draw(node, i, False) for i, node in enumerate(line.model.inputs)])
    records.write_arrays(folder, "y", [draw(node, i, True) for i, node in enumerate(line.model.outputs)])
    if line.sample_weights:
        # Some are zero and their mean is not 1, so dividing by anything but the number of rows shows.
        weights = 0.75 * random.integers(0, 5, (2 * STEPS, ROWS))
        records.write_arrays(folder, "sample_weight", [weights.astype(np.float32)])


def save_in_each_format(folder, model, version):
    (folder / "model.json").write_text(model.to_json())
    if version == 2:
        model.save_weights(str(folder / "weights.h5"))
        model.save(str(folder / "saved_model"))
    else:
        model.save_weights(folder / "model.weights.h5")
        model.save(folder / "model.keras")
    # Last, since Keras 3.15 drops the optimizer from the model's compile config as it writes one.
    model.save(str(folder / "model.h5"))


def save_line(folder, keras, version, arguments):
    line = lines.build(keras, arguments)
    model = line.model
    for refusal in ("unsupported", "other_keras_refusal", "needs_amending", "untrainable"):
        if getattr(line, refusal):
            (folder / refusal).write_text(getattr(line, refusal))
    write_batches(folder, line)
    batches = records.read_batches(folder)
    model.save(str(folder / ("blank.h5" if version == 2 else "blank.keras")))

    lines.perturb(model)
    records.train(model, batches[-2:])
    save_in_each_format(folder, model, version)
    records.record_predictions(folder / "saved", model, batches)

    saved = model.get_weights()
    records.record_training(folder / "continued", model, batches[:STEPS])
    model.set_weights(saved)
    model.compile(keras.optimizers.SGD(RESTART_RATE), "mse")
    records.record_training(folder / "restarted", model, batches[:STEPS])


def main():
    root, version, wanted = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    keras = records.import_keras(version)
    for name, arguments in lines.read_lines(version, wanted).items():
        folder = root / f"{name}.keras{version}"
        with records.failure_kept_in(folder):
            save_line(folder, keras, version, arguments)


if __name__ == "__main__":
    main()
