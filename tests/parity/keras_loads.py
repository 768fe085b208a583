"""keras_loads.py FOLDER VERSION: that Keras loads the files that we saved for it, and records what they do.

For each FOLDER/*/for_kerasVERSION.ENDING, the folder of that name with .loaded after it gets the record of
the predictions and weights, and the one with .resumed that of further training.
"""

import sys
from pathlib import Path

import lines
import numpy as np
import records
from keras_saves import STEPS


def plain_layers(model):
    for layer in model.layers:
        while type(layer).__name__ == "TimeDistributed":
            layer = layer.layer
        if hasattr(layer, "layers"):
            yield from plain_layers(layer)
        elif type(layer).__name__ != "InputLayer":
            yield layer


def load_weights_alone(keras, path, arguments):
    """Into the line's own model if there is one, so that our config has no say in where a weight goes."""
    whole = keras.models.load_model(path.with_name("for_keras3.keras"))
    model = lines.build(keras, arguments).model if arguments else whole
    # One line can leave different layers trainable in each Keras.
    for layer, saved in zip(plain_layers(model), plain_layers(whole), strict=True):
        layer.trainable = saved.trainable
    model.compile(type(whole.optimizer).from_config(whole.optimizer.get_config()), whole.loss)
    model.optimizer.build(model.trainable_weights)
    model.set_weights([np.zeros_like(weight) for weight in model.get_weights()])
    model.load_weights(path)
    return model


def input_shapes(model):
    """Of each functional model, nested ones included. A Sequential may leave its shape to its first call."""
    if type(model).__name__ != "Sequential":
        yield [tuple(node.shape) for node in model.inputs]
    for layer in model.layers:
        if hasattr(layer, "layers"):
            yield from input_shapes(layer)


def as_in_json(value):
    """Which has no tuples. An inner object loses what a layer does below, and where it came from."""
    if isinstance(value, dict):
        is_object = value.keys() & {"trainable", "class_name"}
        unsaved = {"name", "trainable", "build_config", "module", "registered_name"} if is_object else set()
        return {key: as_in_json(value[key]) for key in value.keys() - unsaved}
    return [as_in_json(item) for item in value] if isinstance(value, list | tuple) else value


def configs(model):
    """What should come back from us as it went. Keras numbers names by how many layers it has made."""
    trained = {id(weight) for weight in model.trainable_weights}
    yield {
        "inputs": list(input_shapes(model)),
        "trained": [id(weight) in trained for weight in model.weights],
    }
    for layer in plain_layers(model):
        config = layer.get_config()
        yield {
            key: as_in_json(config[key]) for key in config.keys() - {"name", "trainable", "batch_input_shape"}
        }


def check_configs(model, original):
    for got, wanted in zip(configs(model), configs(original), strict=True):
        changes = {key: (value, got.get(key)) for key, value in wanted.items() if got.get(key) != value}
        if changes:
            raise ValueError(f"these options went to us as the first and came back as the second: {changes}")


def load_file(keras, version, path, arguments):
    batches = records.read_batches(path.parent)
    if path.name.endswith(".weights.h5"):
        model = load_weights_alone(keras, path, arguments)
    else:
        model = keras.models.load_model(str(path))
        if path.parent.suffix == f".keras{version}":
            check_configs(model, lines.build(keras, arguments).model)
    records.record_predictions(Path(f"{path}.loaded"), model, batches)
    # Keras 3 cannot continue from any whole-model .h5, its own included.
    if path.name != "for_keras3.h5" and not path.with_name("untrainable").exists():
        records.record_training(Path(f"{path}.resumed"), model, batches[STEPS:], first_step=STEPS)


def main():
    root, version = Path(sys.argv[1]), int(sys.argv[2])
    keras, known = records.import_keras(version), lines.read_lines(version)
    for path in sorted(root.glob(f"*/for_keras{version}.*")):
        with records.failure_kept_in(Path(f"{path}.loaded")):
            load_file(keras, version, path, known.get(path.parent.stem))


if __name__ == "__main__":
    main()
