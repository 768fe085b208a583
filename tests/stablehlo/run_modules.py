"""run_modules.py FOLDER: has XLA compile and run the module.mlir of each folder in FOLDER, on CPU devices.

The arguments are the arg0, arg1, ... of its inputs.npz, and the results go to out0, out1, ... of its
outputs.npz. Each has a first axis for the replicas, which is 1 for an argument that they share.
"""

import os
import sys
from pathlib import Path

os.environ["JAX_PLATFORMS"] = "cpu"
# These programs are tiny, so all their time is in making machine code. One's own XLA_FLAGS replaces these.
os.environ.setdefault(
    "XLA_FLAGS",
    "--xla_backend_optimization_level=0 --xla_cpu_use_fusion_emitters=false"
    " --xla_cpu_parallel_codegen_split_count=1",
)
os.environ["XLA_FLAGS"] += " --xla_force_host_platform_device_count=8 --xla_allow_excess_precision=false"

import jax
import numpy as np
from jax.extend.mlir import ir
from jax.interpreters import mlir
from jaxlib import xla_client


def compile_module(text):
    with mlir.make_ir_context():
        module = ir.Module.parse(text)
        devices = jax.devices()[: module.operation.attributes["mhlo.num_replicas"].value]
        options = xla_client.CompileOptions()
        options.num_replicas = len(devices)
        options.device_assignment = xla_client.DeviceAssignment.create(np.array([[d.id] for d in devices]))
        program = devices[0].client.compile_and_load(module, xla_client.DeviceList(tuple(devices)), options)
        return program, devices


def spread(values, devices):
    """JAX takes this for one replicated array, and never compares the devices' values."""
    sharding = jax.NamedSharding(jax.sharding.Mesh(devices, "replicas"), jax.P())
    parts = [jax.device_put(np.array(values[i % len(values)]), device) for i, device in enumerate(devices)]
    return jax.make_array_from_single_device_arrays(values.shape[1:], sharding, parts)


def run(case):
    program, devices = compile_module((case / "module.mlir").read_text())
    with np.load(case / "inputs.npz") as inputs:
        arguments = [spread(inputs[f"arg{i}"], devices) for i in range(len(inputs))]
    results = program.execute_sharded(arguments).disassemble_into_single_device_arrays()
    np.savez(case / "outputs.npz", **{f"out{i}": np.stack(parts) for i, parts in enumerate(results)})


for module_path in sorted(Path(sys.argv[1]).glob("*/module.mlir")):
    try:
        run(module_path.parent)
    except Exception as error:
        sys.exit(f"{module_path}: {error}")
