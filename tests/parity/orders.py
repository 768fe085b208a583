"""The order in which model/order.c has a Keras model's calls and weights."""

import collections

import tensorflow as tf

KEYWORDS = ("inputs", "sequences", "query", "value", "key", "initial_state", "mask", "attention_mask")

Walk = collections.namedtuple("Walk", "met finished")


def call_behind(tensor):
    layer, index, _ = tensor._keras_history
    return layer._inbound_nodes[index]


def sources(call):
    given = getattr(call, "arguments", None)
    arguments, keywords = (given.args, given.kwargs) if given else (call.call_args, call.call_kwargs)
    items = tf.nest.flatten([arguments, [keywords.get(key) for key in KEYWORDS], keywords])
    return [call_behind(item) for item in items if hasattr(item, "_keras_history") and not call.is_input]


def walk(graph, follows=lambda _call: True):
    """A functional model's calls, depth first from the outputs."""
    calls = Walk([], [])

    def visit(call):
        if call not in calls.met and follows(call):
            calls.met.append(call)
            for source in sources(call):
                visit(source)
            calls.finished.append(call)

    for output in graph.outputs:
        visit(call_behind(output))
    return calls


def layers(model):
    """Keras's order, but without the operations on masks that Keras 3 counts in a layer's depth."""
    if len(getattr(model, "operations", model.layers)) == len(model.layers):
        return model.layers
    calls, depths = walk(model, lambda call: call.operation in model.layers), collections.Counter()
    for call in reversed(calls.finished):
        depths[call.operation] = max(depths[call.operation], depths[call])
        for source in sources(call):
            depths[source] = max(depths[source], depths[call.operation] + 1)
    return sorted(dict.fromkeys(call.operation for call in calls.met), key=lambda layer: -depths[layer])


def weights(model):
    if not hasattr(model, "operations") and not hasattr(model, "_functional"):
        return model.weights
    return list({id(weight): weight for layer in layers(model) for weight in weights(layer)}.values())
