"""Times libtpukeras and its peers on the same batches and CPUs, and prints the ratios."""

import argparse
import json
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

import tables
from runner import NETWORKS, PEERS, Job, on_two_ranks, output_of, peer_job, run_rounds

REWRITES = (
    "distinct_ids",
    "shared_prefix",
    "row_groups",
    "shared_packing",
    "fusion",
    "kept_tables",
    "winograd",
)


def parse_flags():
    cpus = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(
        "tests/bench/run",
        description=__doc__,
        epilog="The peers are taken from $PEERS (~/.cache/tpukeras-peers), and installed there if missing.",
    )
    add = parser.add_argument
    add("--program", required=True, help=argparse.SUPPRESS)
    add("workloads", nargs="*", metavar="WORKLOAD", help="default all that tpukeras-bench --list shows")
    add(
        "--peers",
        default=",".join(name for name, peer in PEERS.items() if peer.by_default),
        help=f"'none', or some of {', '.join(PEERS)}; default %(default)s",
    )
    add("--threads", type=int, default=cpus, help="for us and the peers alike; default %(default)s")
    add("--rounds", type=int, default=1, help="interleaved rounds, of which the median counts")
    add("--seconds", type=int, default=3, help="of timed steps in each run; default %(default)s")
    add("--rewrites", action="store_true", help="also time float32 with each rewrite off in turn")
    add("--thread-scaling", action="store_true", help="also time float32 on one thread and on two")
    add("--core-scaling", action="store_true", help="also time float32 training on one emulated core")
    add("--rank-scaling", action="store_true", help="also time float32 training on two MPI ranks")
    add("--size-scaling", action="store_true", help="also time float32 on ten times the rows, and length")
    flags = parser.parse_intermixed_args()

    flags.peers = [] if flags.peers == "none" else flags.peers.split(",")
    if unknown := [name for name in flags.peers if name not in PEERS]:
        parser.error(f"there is no peer '{unknown[0]}'; the peers are {', '.join(PEERS)}")
    if not 1 <= flags.threads <= cpus:
        parser.error(f"--threads must be from 1 to {cpus}, the number of CPUs allowed")
    if (flags.thread_scaling or flags.rank_scaling) and cpus < 2:
        parser.error("--thread-scaling and --rank-scaling need two CPUs")
    if flags.rounds < 1 or flags.seconds < 0:
        parser.error("--rounds must be at least 1, and --seconds at least 0")
    known = [line.split()[0] for line in output_of(flags.program, "--list").splitlines()]
    if unknown := [name for name in flags.workloads if name not in known]:
        parser.error(f"libtpukeras has no workload '{unknown[0]}'; it has {', '.join(known)}")
    flags.workloads = flags.workloads or known
    return flags


def describe_cpu():
    # The family and model tell which core it is where a virtual machine hides the name.
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    keys = ("cpu family", "model", "CPU implementer", "CPU part")
    details = ", ".join(f"{key} {fields[key]}" for key in keys if key in fields)
    return f"{fields.get('model name', platform.machine())} ({details})"


def make_jobs(flags, workload, folder):
    def ours(*extra, threads=flags.threads):
        command = [flags.program, workload, "--threads", threads, "--seconds", flags.seconds, *extra]
        return Job(command, threads)

    # Dumping also fills the cache of encoded reviews, so that no timed run pays for that.
    output_of(flags.program, workload, "--dump", folder)
    sizes = json.loads((folder / "workload.json").read_text())
    jobs = {f"tpukeras-{name}": ours("--precision", name) for name in ("f32", "bf16", "mixed_bf16")}
    if flags.core_scaling and sizes["trains"]:
        jobs["1 core"] = ours("--cores", 1)
    if flags.rewrites:
        jobs |= {f"no {name}": ours("--disable", name) for name in REWRITES}
    if flags.thread_scaling:
        jobs |= {"1 thread": ours(threads=1), "2 threads": ours(threads=2)}
    if flags.rank_scaling and sizes["trains"]:
        steps = ("--steps", 5 * max(flags.seconds, 1))
        jobs["1 rank"] = ours(*steps, threads=2)
        jobs |= {f"2 ranks, {name}": on_two_ranks(ours(*steps, threads=1), name) for name in NETWORKS}
    if flags.size_scaling:
        longer = ("--length", str(10 * sizes["length"]))
        output_of(flags.program, workload, *longer, "--rows", "1", "--dump", folder / "longer")
        jobs |= {"10x rows": ours("--rows", 10 * sizes["rows"]), "10x length": ours(*longer)}
    for name in flags.peers:
        if PEERS[name].trains or not sizes["trains"]:
            jobs[name] = peer_job(name, folder, flags.threads, flags.seconds)
    return jobs


def print_tables(flags, results):
    tables.print_table("libtpukeras", [*tables.own_rows(results)])
    tables.print_table("Against the fastest peer", [*tables.speedup_rows(results, flags.peers)])
    if flags.rewrites:
        tables.print_table("Slowdown with one rewrite off", [*tables.rewrite_rows(results, REWRITES)])
    if flags.thread_scaling:
        tables.print_table("One thread against two", [*tables.thread_rows(results)])
    if flags.core_scaling:
        tables.print_table("Eight emulated cores against one", [*tables.core_rows(results)])
    if flags.rank_scaling:
        title = "Two ranks of one thread against one process of two"
        tables.print_table(title, [*tables.rank_rows(results, NETWORKS)])
    if flags.size_scaling:
        tables.print_table("The cost of ten times the size", [*tables.tenfold_rows(results)])
        print("\nReal reviews grow mostly by padding; imdb-train-full and lstm-wide-train grow by real work.")


def main():
    flags = parse_flags()
    print(f"CPU: {describe_cpu()}; threads: {flags.threads}; rounds: {flags.rounds}", flush=True)
    results, failed = {}, []
    for workload in flags.workloads:
        with tempfile.TemporaryDirectory(prefix="tpukeras-bench-") as folder:
            jobs = make_jobs(flags, workload, Path(folder))
            results[workload], names = run_rounds(jobs, flags.rounds)
        failed += [f"{name} on {workload}" for name in names]
    print_tables(flags, results)
    if failed:
        sys.exit(f"\nThese failed, and the tables leave them out: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
