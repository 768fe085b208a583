"""text.py FOLDER VERSION: Keras's side of test_text.c.

It writes the texts, and for each case Keras's vocabulary, rows and model. Then it stops until the test has
saved its own models, and opens those. Lists of strings are files with a zero byte after each.
"""

import json
import os
import random
import signal
import sys
from pathlib import Path

import numpy as np
import records
import tensorflow as tf

keras, tf_keras = records.import_keras(3), records.import_keras(2)

# In the order of the tables in test_text.c.
LAYERS = [
    {"output_sequence_length": 6},
    {"max_tokens": 12, "standardize": "lower"},
    {"ngrams": 3, "standardize": None, "max_tokens": 200, "output_sequence_length": 40},
    {"ngrams": (3, 1), "split": "character", "standardize": "strip_punctuation"},
    {"split": None, "output_sequence_length": 2},
    {"output_mode": "multi_hot", "ngrams": 2, "max_tokens": 30},
    {"output_mode": "count", "max_tokens": 500, "pad_to_max_tokens": True},
    {"output_mode": "tf_idf", "max_tokens": 20},
    {"output_mode": "count", "split": None},
    {"vocabulary": ["the", "Été", "cat"], "output_sequence_length": 5},
    {
        "output_mode": "tf_idf",
        "vocabulary": ["the", "cat"],
        "idf_weights": [0.5, 2],
        "max_tokens": 5,
        "pad_to_max_tokens": True,
    },
]
TOKENIZERS = [
    ({}, {}),
    ({"num_words": 10, "oov_token": "<OOV>"}, {"maxlen": 7, "padding": "post"}),
    ({"char_level": True, "num_words": 25}, {"maxlen": 20, "truncating": "post"}),
    ({"lower": False, "filters": "é!", "split": ", ", "oov_token": True}, {"maxlen": 4, "value": 1}),
]
SENTENCE = (
    "the The cat CAT cat's dog, dog! a b c Été été ÉTÉ İz ΟΔΟΣ straße 猫 😀 [UNK] ... it\u2019s "
    "x\xa0y p\x85q <br/> e\u0301 3.5 _ ~a\\^`"
)
WORDS = SENTENCE.split(" ")
EDGES = ["", " ", "!?", "[UNK]", " the\tcat\x0bdog\x0ca\x1cb "]


def make_texts(seed, count):
    draw = random.Random(seed)
    words = [*WORDS, f"new{seed}"]
    return EDGES + [" ".join(draw.choices(words, k=draw.randrange(1, 12))) for _ in range(count)]


# Keras cannot save a vocabulary that has a line break in it.
TRAINING, NEW = make_texts(1, 30), [*make_texts(2, 60), "the\r\ncat"]


def write_strings(path, strings):
    path.write_bytes("".join(f"{string}\0" for string in strings).encode())


def make_model(library, layer, case):
    """Takes turns among the ways in which people put the layer in front of a model."""
    layers, is_ids = library.layers, layer.get_config()["output_mode"] == "int"
    rest = [layers.Embedding(layer.vocabulary_size(), 4), layers.GlobalAveragePooling1D()] if is_ids else []
    rest.append(layers.Dense(3, "softmax"))
    text = library.Input((1,) if is_ids or not layer.get_config()["split"] else (), dtype="string")
    if case % 3 == 0:
        model = library.Sequential([text, layer, *rest])
    elif case % 3 == 1:
        model = library.Model(text, library.Sequential(rest)(layer(text)))
    else:
        x = layer(text)
        for part in rest:
            x = part(x)
        model = library.Model(text, x)
    for weight in model.trainable_weights:
        weight.assign(np.random.default_rng(case).normal(size=weight.shape).astype("float32"))
    return model


def predict(model, rows):
    return np.concatenate([model(rows[at : at + 32]) for at in range(0, len(rows), 32)])


def save_layer(folder, case, options):
    layer = keras.layers.TextVectorization(**options)
    if "vocabulary" not in options:
        layer.adapt(TRAINING)
    write_strings(folder / f"layer{case}.vocabulary", layer.get_vocabulary())
    np.save(folder / f"layer{case}.npy", layer(tf.constant(NEW)[:, None]))
    save_model(folder / f"keras{case}", make_model(keras, layer, case))


def save_model(stem, model):
    model.save(stem.with_suffix(".keras"))
    np.save(stem.with_suffix(".npy"), predict(model, tf.constant(NEW)[:, None]))


def save_tokenizer(folder, case, options, padding):
    tokenizer = tf_keras.preprocessing.text.Tokenizer(**options)
    tokenizer.fit_on_texts(TRAINING)
    text = tokenizer.to_json()
    (folder / f"tokenizer{case}.json").write_text(json.dumps(text) if case % 2 else text)
    (folder / f"index{case}.json").write_text(json.dumps(tokenizer.word_index))
    rows = keras.utils.pad_sequences(tokenizer.texts_to_sequences(NEW), **padding)
    np.save(folder / f"tokenizer{case}.npy", rows)


def saves(folder):
    write_strings(folder / "training", TRAINING)
    write_strings(folder / "new", NEW)
    for case, options in enumerate(LAYERS):
        save_layer(folder, case, options)
    for case, options in enumerate([{"ngrams": (1, 2)}, {"output_mode": "tf_idf"}], len(LAYERS)):
        layer = tf_keras.layers.TextVectorization(**options)
        layer.adapt(TRAINING)
        save_model(folder / f"keras{case}", make_model(tf_keras, layer, case))
    for case, (options, padding) in enumerate(TOKENIZERS):
        save_tokenizer(folder, case, options, padding)
    text = keras.Input((1,), dtype="string")
    custom = keras.layers.TextVectorization(standardize=shout, vocabulary=["A"])
    keras.Model(text, keras.layers.Embedding(3, 2)(custom(text))).save(folder / "custom.keras")


def shout(text):
    return tf.strings.upper(text)


def loads(folder):
    for case in range(len(LAYERS) + 3):
        path = folder / f"ours{case}.keras"
        got = predict(keras.models.load_model(path), tf.constant(NEW)[:, None])
        np.testing.assert_allclose(got, np.load(path.with_suffix(".npy")), atol=1e-5, err_msg=path.name)
    got = predict(tf_keras.models.load_model(folder / "ours0.h5"), np.load(folder / "layer0.npy"))
    np.testing.assert_allclose(got, np.load(folder / "ours0.npy"), atol=1e-5)


saves(Path(sys.argv[1]))
os.kill(os.getpid(), signal.SIGSTOP)
loads(Path(sys.argv[1]))
