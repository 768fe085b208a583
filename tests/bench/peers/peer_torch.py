"""PyTorch on oneDNN, in float32 or bfloat16 autocast, and its model exported to ONNX Runtime."""

import io

import torch
from torch import nn
from torch.nn import functional


class Recurrent(nn.Module):
    def __init__(self, workload):
        super().__init__()
        self.embed = nn.Embedding(workload.words, workload.features) if workload.words else nn.Identity()
        self.lstm = nn.LSTM(workload.features, workload.units)
        self.out = nn.Linear(workload.units, 1)

    def forward(self, x):
        _, (hidden, _) = self.lstm(self.embed(x.transpose(0, 1)))
        return self.out(hidden[0])


def make_step(peer, workload, threads):
    """Returns step(x, y) and the peer's version."""
    if peer.endswith("bf16") and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        raise NotImplementedError("oneDNN has no bfloat16 on this CPU")
    torch.set_flush_denormal(True)  # Vanishing gradients otherwise slow it several times over.
    torch.set_num_threads(threads)
    model = Recurrent(workload)
    if peer == "onnxruntime":
        return make_onnx_step(model, workload, threads)
    optimizer = torch.optim.RMSprop(model.parameters(), 1e-3, alpha=0.9)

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
