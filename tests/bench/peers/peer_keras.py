"""Keras 2 on TensorFlow, and Keras 3 on the back end that KERAS_BACKEND names."""

import importlib


def make_model(keras, workload):
    if workload.words:
        source = keras.Input((workload.length,), dtype="int32")
        x = keras.layers.Embedding(workload.words, workload.features)(source)
    else:
        x = source = keras.Input((workload.length, workload.features))
    x = keras.layers.LSTM(workload.units)(x)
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
    model.compile(keras.optimizers.RMSprop(1e-3), "binary_crossentropy", jit_compile=uses_xla)
    step = model.train_on_batch if workload.trains else lambda x, _: model.predict_on_batch(x)
    return step, backend.__version__
