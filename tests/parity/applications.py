"""applications.py FOLDER VERSION: that Keras saves whole image models, and records their predictions.

FOLDER/NAME.kerasVERSION gets one batch, the model as model.h5 or model.keras, and the record saved/; and
if loading it should draw one, a part of the warning.
Beside Keras's own applications, Keras 2 makes the files that older versions and Theano would have.
"""

import json
import sys
from pathlib import Path

import h5py
import lines
import numpy as np
import records

ROWS, SIDE = 3, 32


def record(folder, model, x):
    records.write_arrays(folder, "x", [x[np.newaxis]])
    records.write_arrays(folder / "saved", "output", [model(x, training=False)])


def save_application(folder, keras, name, ending):
    """Its moving statistics are a batch's own. With the initial ones, all images would give the same."""
    model = getattr(keras.applications, name)(
        weights=None, input_shape=(SIDE, SIDE, 3), classes=10, classifier_activation=None
    )
    random = np.random.default_rng(1)
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0
            layer.gamma.assign(random.uniform(0.2, 0.6, layer.gamma.shape).astype(np.float32))
            layer.beta.assign(random.uniform(0, 1, layer.beta.shape).astype(np.float32))
    x = random.uniform(0, 255, (4 * ROWS, SIDE, SIDE, 3)).astype(np.float32)
    model(x, training=True)
    model.save(str(folder / f"model{ending}"))
    record(folder, model, x[:ROWS])


def save_constants(folder, keras, ending):
    """Bare arithmetic, as preprocess_input has it, and Keras 2's EfficientNet with its trained weights."""
    start = keras.Input((2, 4, 3))
    model = keras.Model(start, 2 - (start / 127.5 - 1) * np.float32([[[[1, 2, -0.5]]]]) + 0.5)
    record(folder, model, np.random.default_rng(2).uniform(0, 255, (ROWS, 2, 4, 3)).astype(np.float32))
    model.save(str(folder / f"model{ending}"))


def as_keras1(layer):
    """The class and config that Keras 1.2 would have saved."""
    kind, config = type(layer).__name__, layer.get_config()
    ordering = {"channels_first": "th", "channels_last": "tf"}.get(config.get("data_format"))
    old = {key: config[key] for key in ("name", "batch_input_shape", "activation") if key in config}
    if "Conv" in kind:
        old |= {"nb_filter": layer.filters, "border_mode": layer.padding, "bias": True, "init": "he_normal"}
    if kind == "Conv1D":
        return "Convolution1D", old | {"filter_length": layer.kernel_size[0], "subsample_length": 1}
    if "Conv" in kind:
        old |= dict(zip(("nb_row", "nb_col"), layer.kernel_size, strict=True))
        kind = "Convolution2D" if kind == "Conv2D" else "Deconvolution2D"
        return kind, old | {"subsample": layer.strides, "dim_ordering": ordering}
    if kind == "MaxPooling1D":
        return kind, old | {"pool_length": 2, "stride": 2, "border_mode": "valid"}
    if kind == "ZeroPadding2D":
        return kind, old | {"padding": sum(layer.padding, ())}
    return kind, old | {key: config[key] for key in ("size", "target_shape") if key in config}


def save_as_keras1(path, model, kernel_axes):
    model.save(str(path))
    weights = model.get_weights()
    with h5py.File(path, "r+") as file:
        layers = [
            dict(zip(("class_name", "config"), as_keras1(layer), strict=True)) for layer in model.layers
        ]
        file.attrs["model_config"] = json.dumps({"class_name": "Sequential", "config": layers})
        for group in (file, file["model_weights"]):
            del group.attrs["keras_version"], group.attrs["backend"]
        file.attrs["keras_version"] = "1.2.2"
        for layer, axes in zip((layer for layer in model.layers if layer.weights), kernel_axes, strict=True):
            group, kernel = file["model_weights"][layer.name], layer.kernel.numpy()
            del group[layer.kernel.name]
            group[layer.kernel.name] = (kernel if kernel.ndim == 4 else kernel[:, np.newaxis]).transpose(axes)
    # Keras 2 still converts such weights, so it can vouch for their layout.
    model.load_weights(str(path))
    assert all(map(np.array_equal, weights, model.get_weights()))


def save_as_theano(path, model):
    model.save(str(path))
    with h5py.File(path, "r+") as file:
        for group in (file, file["model_weights"]):
            group.attrs.update(keras_version="2.2.4", backend="theano")
        for layer in model.layers:
            if type(layer).__name__.startswith("Conv"):
                kernel = file["model_weights"][layer.name][layer.kernel.name]
                kernel[...] = np.flip(kernel[...], range(kernel.ndim - 2))


def save_old_files(root, keras):
    def make(name, shape, *layers):
        model = eval(f"Sequential([{', '.join(layers)}])", lines.vocabulary(keras) | {"shape": shape})
        lines.perturb(model)
        x = np.random.default_rng(2).uniform(-1, 1, (ROWS, *shape)).astype(np.float32)
        record(root / f"{name}.keras2", model, x)
        return root / f"{name}.keras2" / "model.h5", model

    first, sequence = 'data_format="channels_first"', ("Reshape((-1, 3))", "Conv1D(2, 4)", "MaxPooling1D()")
    # With three channels and filters, a kernel's shape does not show its layout.
    th = [f"ZeroPadding2D(((1, 0), (2, 1)), {first}, input_shape=shape)", f"Conv2D(3, 3, {first})"]
    th += [f"UpSampling2D({first})", f"Conv2DTranspose(3, (2, 3), 2, {first})"]
    save_as_keras1(*make("th", (3, 4, 5), *th, *sequence), [(3, 2, 0, 1), (2, 3, 0, 1), (3, 2, 0, 1)])
    last = ["Conv2D(4, (3, 2), 2, input_shape=shape)", "Conv2DTranspose(3, (2, 3))"]
    save_as_keras1(*make("tf", (7, 6, 2), *last, *sequence), [(0, 1, 2, 3), (0, 1, 3, 2), (0, 1, 2, 3)])
    save_as_theano(
        *make("theano", (7, 6, 2), *last, 'SeparableConv2D(3, 2, 1, "same", name="even")', *sequence)
    )
    (root / "theano.keras2" / "warning").write_text('layer "even" was trained on Theano')

    path, model = make("tf1", (4, 3, 2), 'UpSampling2D((2, 3), interpolation="bilinear", input_shape=shape)')
    model.save(str(path))
    with h5py.File(path, "r+") as file:
        file.attrs["keras_version"] = "2.3.1"
    x = records.read_arrays(path.parent, "x")[0][0]
    record(path.parent, lambda x, training: records.tf.compat.v1.image.resize_bilinear(x, (8, 9)), x)


def save_adapted(folder, keras):
    """Its input has no size in the file."""
    x = np.random.default_rng(2).normal(5, 3, (ROWS, 4)).astype(np.float32)
    layer = keras.layers.Normalization()
    layer.adapt(x)
    model = keras.Sequential([layer, keras.layers.Dense(2)])
    assert model.input_shape == (None, None)
    record(folder, model, x)
    model.save(str(folder / "model.h5"))


def main():
    root, version = Path(sys.argv[1]), int(sys.argv[2])
    keras, ending = records.import_keras(version), ".h5" if version == 2 else ".keras"
    keras.utils.set_random_seed(1)
    for name in ("ResNet50", "MobileNetV2", "EfficientNetB0"):
        with records.failure_kept_in(folder := root / f"{name}.keras{version}"):
            save_application(folder, keras, name, ending)
    save_constants(root / f"constants.keras{version}", keras, ending)
    if version == 2:
        save_old_files(root, keras)
        save_adapted(root / "adapted.keras2", keras)


if __name__ == "__main__":
    main()
