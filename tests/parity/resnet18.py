"""Compares test_resnet18.c's logits with NumPy's in float64, and with PyTorch's if it is installed."""

import importlib.util
import json
import sys
from pathlib import Path

import numpy as np

FOLDER, WEIGHTS = Path(sys.argv[1]), Path(sys.argv[3])
TOLERANCE = 1e-4
DAISY = 985  # ImageNet's class, and what the first photograph shows.


def read_tensors():
    data = WEIGHTS.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    return {
        name: np.frombuffer(data, "<f4", np.prod(entry["shape"]), start + entry["data_offsets"][0]).reshape(
            entry["shape"]
        )
        for name, entry in json.loads(data[8:start]).items()
        if entry.get("dtype") == "F32"
    }


def normalized(pixels):
    return (pixels / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]


def residual_blocks(x, unit, tensors):
    for block in (f"layer{stage}.{index}" for stage in range(1, 5) for index in range(2)):
        shrinks = f"{block}.downsample.0.weight" in tensors
        y = unit(x, f"{block}.conv1", f"{block}.bn1", 2 if shrinks else 1).clip(0)
        shortcut = unit(x, f"{block}.downsample.0", f"{block}.downsample.1", 2) if shrinks else x
        x = (unit(y, f"{block}.conv2", f"{block}.bn2", 1) + shortcut).clip(0)
    return x


def windows(x, size, stride, fill):
    padded = np.pad(x, [(0, 0), (size // 2,) * 2, (size // 2,) * 2, (0, 0)], constant_values=fill)
    return np.lib.stride_tricks.sliding_window_view(padded, (size, size), (1, 2))[:, ::stride, ::stride]


def in_numpy(pixels):
    tensors = {name: values.astype(float) for name, values in read_tensors().items()}

    def unit(x, convolution, norm, stride):
        kernel = tensors[f"{convolution}.weight"]
        x = np.tensordot(windows(x, kernel.shape[-1], stride, 0), kernel, ((3, 4, 5), (1, 2, 3)))
        x = (x - tensors[f"{norm}.running_mean"]) / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
        return x * tensors[f"{norm}.weight"] + tensors[f"{norm}.bias"]

    x = windows(unit(normalized(pixels), "conv1", "bn1", 2).clip(0), 3, 2, -np.inf).max((4, 5))
    return residual_blocks(x, unit, tensors).mean((1, 2)) @ tensors["fc.weight"].T + tensors["fc.bias"]


def in_pytorch(pixels):
    import torch
    from torch.nn import functional

    tensors = {name: torch.tensor(values) for name, values in read_tensors().items()}

    def unit(x, convolution, norm, stride):
        kernel = tensors[f"{convolution}.weight"]
        x = functional.conv2d(x, kernel, stride=stride, padding=kernel.shape[-1] // 2)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(tensors[f"{norm}.{part}"] for part in parts))

    x = torch.tensor(normalized(pixels), dtype=torch.float32).permute(0, 3, 1, 2)
    x = functional.max_pool2d(unit(x, "conv1", "bn1", 2).relu(), 3, stride=2, padding=1)
    x = residual_blocks(x, unit, tensors).mean((2, 3))
    return functional.linear(x, tensors["fc.weight"], tensors["fc.bias"]).numpy()


def main():
    pixels, ours = np.load(FOLDER / "pixels.npy"), np.load(FOLDER / "logits.npy")
    print(f"the likeliest classes: {ours.argmax(1)}")
    agrees = ours[0].argmax() == DAISY
    for reference in (in_numpy, in_pytorch) if importlib.util.find_spec("torch") else (in_numpy,):
        theirs = reference(pixels)
        error = np.abs(ours - theirs).max()
        print(f"{reference.__name__}: logits of up to {np.abs(theirs).max():.1f} differ by up to {error:.1e}")
        agrees &= error <= TOLERANCE
    return 0 if agrees else 1


sys.exit(main())
