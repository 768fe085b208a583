"""keras_saves.py FOLDER VERSION [LINE...]: that Keras saves each line's model, and records what it does next.

FOLDER/LINE.kerasVERSION gets the batches, a file for each refusal that the line expects, and:

    blank.*        the compiled model with its initial weights, into which the weights alone are loaded
    model.*, ...   the model in each format, after some training
    saved/         the record of its predictions and weights then
    continued/     the record of training it further
    restarted/     the record of training it instead with plain SGD on the mean squared error
    *.sharded/     those two on several cores, for a model whose results depend on their number
    static_batch   an empty file, if an input fixes the number of rows
    own_keras_only another, if the line says so
    several_axes   another, if a layer has them or none, which Keras 3 cannot read from an .h5
    every_format   another, without which there are only the whole-model .h5 and .keras, and no restart

The other formats differ from those two in how they find a layer, a weight or an optimizer's state, and not
by a layer's options. So they are for the lines of structure.txt, for the first line with each class of layer
or optimizer, and for any line that asks; a line may also decline.
"""

import sys
from pathlib import Path

import lines
import numpy as np
import records

# test_models.c has the same. The rows do not divide among eight cores, as a static batch would have to.
ROWS, STEPS, RESTART_RATE = lines.ROWS, 3, 0.125
CORES, STATIC_CORES = 8, 4
OPEN_SIZE = 6
REFUSALS = ("unsupported", "other_keras_refusal", "needs_amending", "untrainable")


def write_batches(folder, line):
    random = np.random.default_rng(2)

    def draw(node, index, is_target):
        shape = (2 * STEPS, ROWS, *(size or OPEN_SIZE for size in node.shape[1:]))
        own = line.y if is_target else line.x
        if own := own[index] if isinstance(own, list) else own:
            values = own(random, shape)
            return values.astype(np.int32 if values.dtype.kind in "iu" else np.float32)
        if "int" in str(node.dtype):
            return random.integers(0, lines.WORDS, shape, np.int32)
        values = random.uniform(-1, 1, shape)
        return (values > 0 if is_target and line.loss == "binary_crossentropy" else values).astype(np.float32)

    records.write_arrays(folder, "x", [draw(node, i, False) for i, node in enumerate(line.model.inputs)])
    outputs = line.model.outputs
    if any(None in node.shape[1:] for node in outputs):
        outputs = records.tf.nest.flatten(line.model(records.read_batches(folder)[0][0]))
    records.write_arrays(folder, "y", [draw(node, i, True) for i, node in enumerate(outputs)])
    if line.sample_weights:
        # Some are zero and their mean is not 1, so dividing by anything but the number of rows shows.
        weights = 0.75 * random.integers(0, 5, (2 * STEPS, ROWS))
        records.write_arrays(folder, "sample_weight", [weights.astype(np.float32)])


def save(folder, model, version, every_format):
    if every_format:
        (folder / "model.json").write_text(model.to_json())
        model.save_weights(str(folder / ("weights.h5" if version == 2 else "model.weights.h5")))
    if every_format and version == 2:
        # We read no traced function, and they are slow to make. The published files have them.
        model.save(str(folder / "saved_model"), save_traces=False)
    if version == 3:
        model.save(folder / "model.keras")
    # Last, since Keras 3.15 drops the optimizer from the model's compile config as it writes one.
    model.save(str(folder / "model.h5"))


def depends_on_cores(model):
    return any(not getattr(layer, "synchronized", True) for layer in model._flatten_layers())


def record_on_cores(folder, model, batches, cores):
    """Leaves the weights as they were."""
    variables = model.optimizer.variables
    variables = [*model.weights, *(variables() if callable(variables) else variables)]
    before = [variable.numpy() for variable in variables]
    if depends_on_cores(model):
        records.record_training(Path(f"{folder}.sharded"), model, batches, cores=cores)
        for variable, value in zip(variables, before, strict=True):
            variable.assign(value)
    records.record_training(folder, model, batches)
    for variable, value in zip(model.weights, before, strict=False):
        variable.assign(value)


def save_line(folder, keras, version, line, every_format):
    model = line.model
    for refusal in REFUSALS:
        if getattr(line, refusal):
            (folder / refusal).write_text(getattr(line, refusal))
    if line.own_keras_only:
        (folder / "own_keras_only").touch()
    if any(np.size(getattr(layer, "axis", 0)) != 1 for layer in model._flatten_layers()):
        (folder / "several_axes").touch()
    is_static = any(node.shape[0] for node in model.inputs)
    if is_static:
        (folder / "static_batch").touch()
    write_batches(folder, line)
    batches = records.read_batches(folder)
    if every_format:
        (folder / "every_format").touch()
        model.save(str(folder / ("blank.h5" if version == 2 else "blank.keras")))

    lines.perturb(model)
    records.train(model, batches[-2:])
    records.reset_states(model)
    save(folder, model, version, every_format)
    records.record_predictions(folder / "saved", model, batches)

    cores = STATIC_CORES if is_static else CORES
    record_on_cores(folder / "continued", model, batches[:STEPS], cores)
    if every_format or line.needs_amending:
        model.compile(keras.optimizers.SGD(RESTART_RATE), "mse")
        record_on_cores(folder / "restarted", model, batches[:STEPS], cores)


def main():
    root, version, wanted = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    keras, structures, seen = records.import_keras(version), lines.read_lines(version, ["structure"]), set()
    for name, arguments in lines.read_lines(version, wanted).items():
        folder = root / f"{name}.keras{version}"
        with records.failure_kept_in(folder):
            line = lines.build(keras, arguments)
            classes = {type(part) for part in (*line.model._flatten_layers(), line.model.optimizer)}
            # A restart's loss may not suit a line's own targets.
            is_due = name in structures or (classes - seen and not line.y)
            every_format = is_due if line.every_format is None else line.every_format
            save_line(folder, keras, version, line, every_format)
            if every_format and not any(getattr(line, refusal) for refusal in REFUSALS):
                seen |= classes


if __name__ == "__main__":
    main()
