"""PyTorch on oneDNN, in float32 or bfloat16 autocast, and its model exported to ONNX Runtime."""

import io

import torch
from torch import nn
from torch.nn import functional


class Recurrent(nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.layer = {"lstm": nn.LSTM, "gru": nn.GRU}[workload.encoder](workload.features, workload.units)
        self.width = workload.units

    def forward(self, x):
        state = self.layer(x)[1]
        return (state[0] if isinstance(state, tuple) else state)[0]


class Bidirectional(nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.width = 2 * workload.units
        self.first = nn.LSTM(workload.features, workload.units, bidirectional=True)
        self.second = nn.LSTM(self.width, workload.units, bidirectional=True)

    def forward(self, x):
        _, (hidden, _) = self.second(functional.dropout(self.first(x)[0], 0.2))
        return functional.dropout(torch.cat((hidden[0], hidden[1]), 1), 0.2)


class Block(nn.Module):
    """Unlike TransformerEncoderLayer it drops no attention weights, and so gets the fused attention."""

    def __init__(self, width, units):
        super().__init__()
        self.project, self.join = nn.Linear(width, 3 * 4 * 32), nn.Linear(4 * 32, width)
        self.feed = nn.Sequential(nn.Linear(width, units), nn.ReLU(inplace=True), nn.Linear(units, width))
        self.first_norm, self.second_norm = nn.LayerNorm(width, 1e-3), nn.LayerNorm(width, 1e-3)

    def forward(self, x):
        heads = (part.transpose(1, 2) for part in self.project(x).unflatten(2, (3, 4, 32)).unbind(2))
        attended = functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        x = self.first_norm(x + functional.dropout(self.join(attended), 0.1))
        return self.second_norm(x + functional.dropout(self.feed(x), 0.1))


class Transformer(nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.width = workload.features
        self.blocks = nn.Sequential(Block(self.width, workload.units), Block(self.width, workload.units))

    def forward(self, x):
        return self.blocks(x).mean(1)


ENCODERS = {"lstm": Recurrent, "gru": Recurrent, "bilstm": Bidirectional, "transformer": Transformer}


class Classifier(nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.embed = nn.Embedding(workload.words, workload.features) if workload.words else nn.Identity()
        self.encode = ENCODERS[workload.encoder](workload)
        self.out = nn.Linear(self.encode.width, 1)

    def forward(self, x):
        batch_first = isinstance(self.encode, Transformer)
        return self.out(self.encode(self.embed(x if batch_first else x.transpose(0, 1))))


def make_step(peer, workload, threads):
    """Returns step(x, y) and the peer's version."""
    if peer.endswith("bf16") and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        raise NotImplementedError("oneDNN has no bfloat16 on this CPU")
    torch.set_flush_denormal(True)  # Vanishing gradients otherwise slow it several times over.
    torch.set_num_threads(threads)
    model = Classifier(workload)
    if peer == "onnxruntime":
        return make_onnx_step(model, workload, threads)
    if workload.optimizer == "adam":
        optimizer = torch.optim.Adam(model.parameters(), 1e-3, eps=1e-7, fused=True)
    else:
        optimizer = torch.optim.RMSprop(model.parameters(), 1e-3, alpha=0.9)
    if "compiled" in peer:
        if workload.encoder != "transformer":
            raise NotImplementedError("torch.compile leaves recurrent layers as they are")
        model = torch.compile(model)

    def step(x, y):
        with torch.set_grad_enabled(workload.trains), torch.autocast("cpu", enabled=peer.endswith("bf16")):
            logits = model(torch.from_numpy(x)).float()
        if workload.trains:
            optimizer.zero_grad()
            functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(y)).backward()
            optimizer.step()

    return step, torch.__version__


def make_onnx_step(model, workload, threads):
    import onnxruntime  # Here, so that PyTorch's start and memory do not pay for it.

    graph = io.BytesIO()
    row = torch.zeros(1, workload.length, dtype=torch.int32)
    torch.onnx.export(
        model.eval(), (row,), graph, dynamo=False, input_names=["x"], dynamic_axes={"x": {0: "batch"}}
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    runner = onnxruntime.InferenceSession(graph.getvalue(), options)
    return lambda x, _: runner.run(None, {"x": x}), onnxruntime.__version__
