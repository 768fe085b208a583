"""Starts tpukeras-bench and the peers, each in a process of its own on the same CPUs."""

import functools
import json
import os
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

PEER_SCRIPTS = Path(__file__).resolve().parent / "peers"

# Keeping freed memory halves PyTorch's and JAX's step time; it also raises their peak memory.
KEEP_FREED_MEMORY = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=17179869184:glibc.malloc.arena_max=1"
VARIABLES = {
    "tf": {"KERAS_BACKEND": "tensorflow"},
    "jt": {"KERAS_BACKEND": "jax", "GLIBC_TUNABLES": KEEP_FREED_MEMORY},
}
NETWORKS = {"shared memory": "self,vader", "TCP": "self,tcp"}


@dataclass(frozen=True)
class Peer:
    environment: str
    by_default: bool = True
    trains: bool = True


PEERS = {
    "keras2-tf": Peer("tf"),
    "keras3-tf": Peer("tf", by_default=False),
    "keras3-tf-xla": Peer("tf", by_default=False),
    "keras3-jax": Peer("jt"),
    "torch": Peer("jt"),
    "torch-bf16": Peer("jt"),
    "torch-compiled": Peer("jt"),
    "torch-compiled-bf16": Peer("jt"),
    "onnxruntime": Peer("jt", trains=False),
}


@dataclass
class Job:
    command: list
    threads: int
    variables: dict = field(default_factory=dict)


def output_of(*command):
    """Ends the script if the command fails, which has then said why."""
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return done.stdout


@functools.cache
def find_python(environment):
    return output_of(PEER_SCRIPTS / "install", environment).splitlines()[-1]


def peer_job(name, folder, threads, seconds):
    environment = PEERS[name].environment
    command = [find_python(environment), "-B", PEER_SCRIPTS / "time_one.py", name, folder, threads, seconds]
    # Left to choose its platform, JAX would look for a TPU.
    variables = {"JAX_PLATFORMS": "cpu", "TF_CPP_MIN_LOG_LEVEL": "3", "PYTHONWARNINGS": "ignore"}
    return Job(command, threads, variables | VARIABLES[environment])


def on_two_ranks(job, network):
    settings = {
        "pml": "ob1",
        "btl": NETWORKS[network],
        "btl_tcp_if_include": "lo",
        "oob_tcp_if_include": "lo",
    }
    variables = {f"OMPI_MCA_{name}": value for name, value in settings.items()}
    launcher = ["mpirun", "--allow-run-as-root", "--use-hwthread-cpus", "-n", 2]
    return Job([*launcher, *job.command], 2 * job.threads, variables)


def run_job(job):
    """Gives the job's line of JSON, or None if it failed, as a peer does that runs out of memory."""
    command = [str(word) for word in job.command]
    cpus = sorted(os.sched_getaffinity(0))[: job.threads]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        env=os.environ | job.variables,
        preexec_fn=lambda: os.sched_setaffinity(0, cpus),
    )
    if done.returncode == 0:
        return json.loads(done.stdout.splitlines()[-1])
    print(f"{done.stderr}Failed with status {done.returncode}: {' '.join(command)}", file=sys.stderr)
    return None


def run_rounds(jobs, rounds):
    """Runs the named jobs in turn, so that a slow spell of the machine falls on all alike.

    Gives the median of each figure over the rounds for the jobs that were timed, and the names of any that
    failed. A peer that says it cannot run on this CPU is in neither.
    """
    lines = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            line = run_job(job)
            lines[name].append(line)
            if line:
                print(json.dumps(line if name == line["peer"] else line | {"with": name}), flush=True)
    figures = ("median_ms", "first_result_s", "peak_mib")
    medians = {
        name: {figure: statistics.median(line[figure] for line in runs) for figure in figures}
        for name, runs in lines.items()
        if all(line and "skipped" not in line for line in runs)
    }
    return medians, [name for name, runs in lines.items() if not all(runs)]
