"""Makes a training step of either Keras ours in what Keras leaves open: the random draws, and the cores.

Keras still does all the arithmetic. Outside `training_step` nothing is changed.
"""

import contextlib
import dataclasses
import functools

import numpy as np
import orders
import tensorflow as tf

SEED = 1  # With which test_models.c loads a model.


def threefry(key, first, second):
    """As tpk_threefry, on arrays of uint32."""
    schedule = [key[0], key[1], key[0] ^ key[1] ^ np.uint32(0x1BD11BDA)]
    a, b = first + key[0], second + key[1]
    for group in range(1, 6):
        for turn in ((17, 29, 16, 24), (13, 15, 26, 6))[group % 2]:
            a = a + b
            b = (b << np.uint32(turn) | b >> np.uint32(32 - turn)) ^ a
        a, b = a + schedule[group % 3], b + schedule[(group + 1) % 3] + np.uint32(group)
    return a, b


@dataclasses.dataclass
class Step:
    number: int
    rows: int
    cores: int
    draws: int = 0

    def uniform(self, shape, by_row=True):
        """The step's next draw, as tpk_draw gives it. Time may be folded into the rows."""
        words = np.array([[SEED], [0], [self.number], [self.draws]], np.uint32)
        self.draws += 1
        rows = self.rows if by_row else 1
        row, element = np.indices((rows, int(np.prod(shape)) // rows), np.uint32)
        low, high = threefry(threefry(words[:2], *words[2:]), element // 32 * 16 + element % 16, row)
        return (((np.where(element // 16 % 2, high, low) >> 9) + 0.5) / 2**23).reshape(shape)

    def factors(self, shape, rate, by_row=True):
        kept = self.uniform(shape, by_row) >= np.float32(rate)
        return np.where(kept, 1 / (1 - rate) if rate < 1 else 0, 0).astype(np.float32)


current = None


def replace(owner, name, function):
    """In a step, function(original, ...) is called in the original's place."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def either(*arguments, **keywords):
        return function(original, *arguments, **keywords) if current else original(*arguments, **keywords)

    setattr(owner, name, either)


def dropout(_original, inputs, rate, noise_shape=None, seed=None):
    if rate == 0:
        return inputs
    given = inputs.shape if noise_shape is None else noise_shape
    shape = [inputs.shape[i] if size is None else int(size) for i, size in enumerate(given)]
    return inputs * current.factors(shape, rate, len(shape) == len(inputs.shape) and shape[0] > 1)


def normal(_original, shape, mean, stddev, **_):
    return tf.cast(mean + stddev * tf.math.ndtri(current.uniform([int(size) for size in shape])), tf.float32)


def cell_masks(cell, inputs, rate, count):
    """Only with recurrent dropout has each gate a mask of its own. All hold across time."""
    gates = count if count and cell.recurrent_dropout else 1
    factors = current.factors((inputs.shape[0], gates, inputs.shape[-1]), rate)
    shape = (inputs.shape[0], *[1] * (len(inputs.shape) - 2), inputs.shape[-1])
    masks = [tf.constant(factors[:, gate % gates].reshape(shape)) for gate in range(count or 1)]
    return masks if count else masks[0]


def normalize_each_shard(original, layer, inputs, training=None, mask=None):
    """Each core starts from the same moving statistics, which then take the mean of the cores' results."""
    if current.cores == 1 or layer.synchronized or not (training and layer.trainable):
        return original(layer, inputs, training=training, mask=mask)
    size = -(-current.rows // current.cores) * inputs.shape[0] // current.rows
    statistics = (layer.moving_mean, layer.moving_variance)
    before, after, outputs = [statistic.numpy() for statistic in statistics], [], []
    for first in range(0, inputs.shape[0], size):
        for statistic, value in zip(statistics, before, strict=True):
            statistic.assign(value)
        part = slice(first, first + size)
        outputs.append(
            original(layer, inputs[part], training=True, mask=None if mask is None else mask[part])
        )
        after.append([statistic.numpy() for statistic in statistics])
    for statistic, value in zip(statistics, np.mean(after, axis=0), strict=True):
        statistic.assign(value)
    return tf.concat(outputs, axis=0)


def install_in_keras2(source):
    def without_self(function):
        return lambda original, _generator, *arguments, **keywords: function(original, *arguments, **keywords)

    def masks_for(rate):
        def create(original, cell, inputs, training, count=1):
            if not training:
                return original(cell, inputs, training, count)
            return cell_masks(cell, inputs, getattr(cell, rate), count if count > 1 else None)

        return create

    generator = source.backend.RandomGenerator
    replace(generator, "dropout", without_self(dropout))
    replace(generator, "random_normal", without_self(normal))
    for rate in ("dropout", "recurrent_dropout"):
        cell = source.layers.rnn.dropout_rnn_cell_mixin.DropoutRNNCellMixin
        replace(cell, f"_create_{rate}_mask", masks_for(rate))


def install_in_keras3(source):
    def create(_original, cell, inputs, rate):
        return cell_masks(cell, inputs, rate, getattr(cell, "dropout_mask_count", None))

    replace(source.backend.random, "dropout", dropout)
    replace(source.backend.random, "normal", normal)
    replace(source.layers.rnn.dropout_rnn_cell.DropoutRNNCell, "_create_dropout_mask", create)


def install(keras, source, version):
    {2: install_in_keras2, 3: install_in_keras3}[version](source)
    replace(keras.layers.BatchNormalization, "call", normalize_each_shard)


@contextlib.contextmanager
def training_step(model, number, rows, cores):
    """Our draws are numbered in the order of our calls, so Keras is made to call its layers in that order."""
    global current
    graphs = {part: nodes for part in model._flatten_layers() if (nodes := vars(part).get("_nodes_by_depth"))}
    for graph in graphs:
        order = orders.walk(graph).finished
        vars(graph)["_nodes_by_depth"] = {len(order) - i: [node] for i, node in enumerate(order)}
    current = Step(number, rows, cores)
    try:
        yield
    finally:
        current = None
        for graph, nodes in graphs.items():
            vars(graph)["_nodes_by_depth"] = nodes
