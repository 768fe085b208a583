"""Lets either Keras run channels-first and grouped convolutions with TensorFlow's plain CPU kernels.

Those take only channels last, and have no gradient for groups, for which Keras would compile with XLA.
"""

import functools
import inspect

import steps
import tensorflow as tf


def transpose_around(module, name):
    original = getattr(module, name)

    @functools.wraps(original)
    def wrapped(*arguments, **keywords):
        given = inspect.signature(original).bind(*arguments, **keywords).arguments
        if not (given.get("data_format") or "").startswith("NC"):
            return original(*arguments, **keywords)
        first, image = next(iter(given.items()))
        order = [0, *range(2, len(image.shape)), 1]
        for key in given.keys() & {"ksize", "strides", "output_shape"}:
            if len(given[key]) == len(order):
                given[key] = [given[key][axis] for axis in order]
        given |= {first: tf.transpose(image, order), "data_format": f"N{given['data_format'][2:]}C"}
        return tf.transpose(original(**given), [order.index(axis) for axis in range(len(order))])

    setattr(module, name, wrapped)


def convolve_each_group(original, image, kernel, *arguments, **keywords):
    axis = 1 if keywords["data_format"].startswith("NC") else -1
    groups = image.shape[axis] // kernel.shape[-2]
    if groups == 1:
        return original(image, kernel, *arguments, **keywords)
    parts = zip(tf.split(image, groups, axis), tf.split(kernel, groups, -1), strict=True)
    return tf.concat([original(*part, *arguments, **keywords) for part in parts], axis)


def without_compiling(function):
    def wrapped(*arguments, **keywords):
        tf.config.run_functions_eagerly(True)
        try:
            return function(*arguments, **keywords)
        finally:
            tf.config.run_functions_eagerly(False)

    return wrapped


def install(source, version):
    api = tf.compat.v2 if version == 2 else tf  # Each Keras imports a module of its own.
    for name in ("convolution", "conv_transpose", "separable_conv2d", "avg_pool"):
        transpose_around(api.nn, name)
    transpose_around(api.compat.v1.nn, "max_pool")
    # Predictions keep TensorFlow's own groups.
    steps.replace(api.nn, "convolution", convolve_each_group)
    if version == 2:
        layer = source.layers.convolutional.base_conv.Conv
        layer._jit_compiled_convolution_op = layer.convolution_op
    else:
        source.backend.nn.conv = without_compiling(source.backend.nn.conv)
