"""time_one.py PEER FOLDER THREADS SECONDS: times a peer on what `tpukeras-bench --dump FOLDER` wrote."""

import importlib
import itertools
import json
import os
import resource
import statistics
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np


def seconds_since_start():
    start = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - start / os.sysconf("SC_CLK_TCK")


def main(peer, folder, threads, seconds):
    workload = SimpleNamespace(**json.loads((folder / "workload.json").read_text()))
    x, y = np.load(folder / "x.npy"), np.load(folder / "y.npy")
    workload.shape = x.shape[1:]
    batches = itertools.cycle(zip(x, y, strict=True))
    module = importlib.import_module("peer_keras" if peer.startswith("keras") else "peer_torch")
    try:
        step, version = module.make_step(peer, workload, threads)
    except NotImplementedError as reason:
        print(json.dumps({"peer": peer, "workload": workload.name, "skipped": str(reason)}))
        return
    step(*next(batches))
    first_result = seconds_since_start()
    step(*next(batches))
    times, total = [], 0
    while len(times) < 3 or total < seconds:
        batch, before = next(batches), time.perf_counter()
        step(*batch)
        times.append(time.perf_counter() - before)
        total += times[-1]
    result = {
        "peer": peer,
        "workload": workload.name,
        "median_ms": round(1e3 * statistics.median(times), 4),
        "min_ms": round(1e3 * min(times), 4),
        "first_result_s": round(first_result, 2),
        "peak_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "version": version,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4]))
