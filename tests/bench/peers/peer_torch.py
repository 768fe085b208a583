"""PyTorch on oneDNN, in float32 or bfloat16 autocast, and its model exported to ONNX Runtime."""

import importlib
import io
import itertools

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


def make_mlp(workload):
    sizes = (workload.features, 512, 256, 128, 64)
    hidden = [part for pair in itertools.pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU(True))]
    return nn.Sequential(*hidden, nn.Linear(64, workload.units))


class UNet(nn.Module):
    def __init__(self, workload):
        super().__init__()
        n = workload.units
        self.levels = nn.ModuleList(
            nn.Sequential(nn.Conv2d(a, b, 3, 1, 1), nn.ReLU(True), nn.Conv2d(b, b, 3, 1, 1), nn.ReLU(True))
            for a, b in ((workload.features, n), (n, 2 * n), (2 * n, 4 * n), (6 * n, 2 * n), (3 * n, n))
        )
        self.out = nn.Conv2d(n, 1, 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, x):
        top = self.levels[0](x.permute(0, 3, 1, 2))
        middle = self.levels[1](functional.max_pool2d(top, 2))
        x = self.levels[2](functional.max_pool2d(middle, 2))
        for skip, level in zip((middle, top), self.levels[3:], strict=True):
            x = level(torch.cat([functional.interpolate(x, scale_factor=2), skip], 1))
        return self.out(x).permute(0, 2, 3, 1)


def normalized_convolution(channels, filters, size, stride):
    convolution = nn.Conv2d(channels, filters, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(filters))


class Residual(nn.Module):
    def __init__(self, channels, filters):
        super().__init__()
        stride = filters // channels
        self.first = normalized_convolution(channels, filters, 3, stride)
        self.second = normalized_convolution(filters, filters, 3, 1)
        self.skip = normalized_convolution(channels, filters, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x):
        return (self.second(self.first(x).relu_()) + self.skip(x)).relu_()


class ResNet18(nn.Module):
    def __init__(self, workload):
        super().__init__()
        blocks = [Residual(*pair) for pair in itertools.pairwise((64, 64, 64, 128, 128, 256, 256, 512, 512))]
        stem = (normalized_convolution(workload.features, 64, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1))
        head = (nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, workload.units))
        self.layers = nn.Sequential(*stem, *blocks, *head).to(memory_format=torch.channels_last)

    def forward(self, x):
        return self.layers(x.permute(0, 3, 1, 2))


WHOLE_MODELS = {"mlp": make_mlp, "unet": UNet, "resnet18": ResNet18}


def loss_of(workload, logits, labels):
    if workload.encoder == "mlp":
        return functional.cross_entropy(logits, labels[:, 0].long())
    return functional.binary_cross_entropy_with_logits(logits, labels)


def make_step(peer, workload, threads):
    """Returns step(x, y) and the peer's version."""
    if peer.endswith("bf16") and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        raise NotImplementedError("oneDNN has no bfloat16 on this CPU")
    torch.set_flush_denormal(True)  # Vanishing gradients otherwise slow it several times over.
    torch.set_num_threads(threads)
    model = WHOLE_MODELS.get(workload.encoder, Classifier)(workload).train(workload.trains)
    if peer == "onnxruntime":
        return make_onnx_step(model, workload, threads)
    if workload.optimizer == "adam":
        optimizer = torch.optim.Adam(model.parameters(), 1e-3, eps=1e-7, fused=True)
    else:
        optimizer = torch.optim.RMSprop(model.parameters(), 1e-3, alpha=0.9)
    if "compiled" in peer:
        if workload.encoder in ("lstm", "gru", "bilstm"):
            raise NotImplementedError("torch.compile leaves recurrent layers as they are")
        importlib.import_module("torch._inductor.config").freezing = not workload.trains
        model = torch.compile(model)

    def step(x, y):
        with torch.set_grad_enabled(workload.trains), torch.autocast("cpu", enabled=peer.endswith("bf16")):
            logits = model(torch.from_numpy(x)).float()
        if workload.trains:
            optimizer.zero_grad()
            loss_of(workload, logits, torch.from_numpy(y)).backward()
            optimizer.step()

    return step, torch.__version__


def make_onnx_step(model, workload, threads):
    import onnxruntime  # Here, so that PyTorch's start and memory do not pay for it.

    graph = io.BytesIO()
    batch = torch.zeros(workload.shape, dtype=torch.int32 if workload.words else torch.float32)
    torch.onnx.export(model, (batch,), graph, dynamo=False, input_names=["x"])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    runner = onnxruntime.InferenceSession(graph.getvalue(), options)
    return lambda x, _: runner.run(None, {"x": x}), onnxruntime.__version__
