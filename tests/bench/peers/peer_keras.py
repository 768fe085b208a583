"""Keras 2 on TensorFlow, and Keras 3 on the back end that KERAS_BACKEND names."""

import importlib


def add_bilstm(layers, x, units):
    for return_sequences in (True, False):
        x = layers.Bidirectional(layers.LSTM(units, return_sequences=return_sequences))(x)
        x = layers.Dropout(0.2)(x)
    return x


def add_transformer(layers, x, units):
    def add_and_normalize(x, change):
        return layers.LayerNormalization()(layers.Add()([x, layers.Dropout(0.1)(change)]))

    for _ in range(2):
        x = add_and_normalize(x, layers.MultiHeadAttention(4, 32)(x, x))
        x = add_and_normalize(x, layers.Dense(x.shape[-1])(layers.Dense(units, activation="relu")(x)))
    return layers.GlobalAveragePooling1D()(x)


def add_mlp(layers, x, classes):
    for units in (512, 256, 128, 64):
        x = layers.Dense(units, activation="relu")(x)
    return layers.Dense(classes, activation="softmax")(x)


def add_unet(layers, x, filters):
    def level(x, filters):
        for _ in range(2):
            x = layers.Conv2D(filters, 3, padding="same", activation="relu")(x)
        return x

    top = level(x, filters)
    middle = level(layers.MaxPooling2D()(top), 2 * filters)
    x = level(layers.MaxPooling2D()(middle), 4 * filters)
    for skip in (middle, top):
        x = level(layers.Concatenate()([layers.UpSampling2D()(x), skip]), skip.shape[-1])
    return layers.Conv2D(1, 1, activation="sigmoid")(x)


def add_resnet18(layers, x, classes):
    def convolve(x, filters, size, stride):
        return layers.BatchNormalization()(layers.Conv2D(filters, size, stride, "same", use_bias=False)(x))

    x = layers.MaxPooling2D(3, 2, "same")(layers.ReLU()(convolve(x, 64, 7, 2)))
    for filters in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = filters // x.shape[-1]
        y = convolve(layers.ReLU()(convolve(x, filters, 3, stride)), filters, 3, 1)
        x = layers.ReLU()(layers.Add()([y, x if stride == 1 else convolve(x, filters, 1, stride)]))
    return layers.Dense(classes)(layers.GlobalAveragePooling2D()(x))


WHOLE_MODELS = {"mlp": add_mlp, "unet": add_unet, "resnet18": add_resnet18}
ENCODERS = {
    "lstm": lambda layers, x, units: layers.LSTM(units)(x),
    "gru": lambda layers, x, units: layers.GRU(units)(x),
    "bilstm": add_bilstm,
    "transformer": add_transformer,
}


def make_model(keras, workload):
    if workload.encoder in WHOLE_MODELS:
        source = keras.Input(workload.shape[1:])
        return keras.Model(source, WHOLE_MODELS[workload.encoder](keras.layers, source, workload.units))
    if workload.words:
        source = keras.Input((workload.length,), dtype="int32")
        x = keras.layers.Embedding(workload.words, workload.features)(source)
    else:
        x = source = keras.Input((workload.length, workload.features))
    x = ENCODERS[workload.encoder](keras.layers, x, workload.units)
    return keras.Model(source, keras.layers.Dense(1, activation="sigmoid")(x))


def make_step(peer, workload, threads):
    """Returns step(x, y) and the peer's version. JAX takes its number of threads from the affinity mask."""
    backend = importlib.import_module("jax" if peer.endswith("jax") else "tensorflow")
    if backend.__name__ == "tensorflow":
        backend.config.threading.set_intra_op_parallelism_threads(threads)
        backend.config.threading.set_inter_op_parallelism_threads(threads)
    keras = importlib.import_module("tf_keras" if peer.startswith("keras2") else "keras")
    model = make_model(keras, workload)
    uses_xla = peer.endswith(("xla", "jax"))
    optimizer = {"rmsprop": keras.optimizers.RMSprop, "adam": keras.optimizers.Adam}[workload.optimizer]
    loss = "sparse_categorical_crossentropy" if workload.encoder == "mlp" else "binary_crossentropy"
    model.compile(optimizer(1e-3), loss, jit_compile=uses_xla)
    step = model.train_on_batch if workload.trains else lambda x, _: model.predict_on_batch(x)
    return step, backend.__version__
