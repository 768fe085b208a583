"""Turns timings into tables of ratios, each beside its target.

`results` maps a workload to its jobs' names, and those to their figures. A job that failed is absent.
"""

SPEEDUP_TARGETS = {
    "imdb-train": 10,
    "imdb-train-full": 5,
    "imdb-predict": 8,
    "imdb-predict-1": 5,
    "imdb-train-units-50": 2,
    "imdb-train-units-100": 2,
    "imdb-train-embedding-300": 2,
    "imdb-train-vocabulary-200000": 2,
    "imdb-train-end-padding": 2,
    "gru-train": 3,
    "bilstm-train": 3,
    "transformer-train": 1,
    "mlp-train": 1.1,
    "lstm-wide-train": 1.1,
    "unet-train": 1.1,
    "resnet18-predict-1": 1,
}
FIRST_RESULT_LIMITS_S = {"imdb-train": 0.5}
PEAK_LIMITS_MIB = {"imdb-train": 200}
BF16_SLOWDOWN_LIMIT = 1.25
TWO_THREAD_TARGET = 1.8
SINGLE_ROW_WORKLOADS = {"imdb-predict-1"}  # They stay on the caller's thread by design.
TENFOLD_LIMIT = 11
EIGHT_CORE_LIMIT = 1.1
TWO_RANK_TARGET = 0.85

F32, BF16, MIXED = "tpukeras-f32", "tpukeras-bf16", "tpukeras-mixed_bf16"


def judge(text, value, at_least=None, at_most=None):
    if at_least is not None:
        return f"{text} ({'meets' if value >= at_least else 'MISSES'} >= {at_least})"
    if at_most is not None:
        return f"{text} ({'meets' if value <= at_most else 'MISSES'} <= {at_most})"
    return text


def show(jobs, name, figure="median_ms", **target):
    if name not in jobs:
        return "-"
    value = jobs[name][figure]
    return judge(f"{value:.0f}" if value >= 100 else f"{value:.3g}", value, **target)


def ratio(jobs, above, below, figure="median_ms", **target):
    if above not in jobs or below not in jobs:
        return "-"
    value = jobs[above][figure] / jobs[below][figure]
    return judge(f"{value:.2f}x", value, **target)


def print_table(title, rows):
    """Prints Markdown. Each row maps the headings to its cells."""
    if not rows:
        return
    widths = {heading: max(len(heading), *(len(row[heading]) for row in rows)) for heading in rows[0]}
    print(f"\n{title}\n")
    for row in ({h: h for h in widths}, {h: "-" * width for h, width in widths.items()}, *rows):
        print("| " + " | ".join(row[heading].ljust(width) for heading, width in widths.items()) + " |")


def speedup_rows(results, peers):
    for workload, jobs in results.items():
        if timed := [peer for peer in peers if peer in jobs]:
            fastest = min((jobs[peer]["median_ms"], peer) for peer in timed)[1]
            in_f32 = [(jobs[peer]["median_ms"], peer) for peer in timed if "bf16" not in peer]
            fastest_f32 = min(in_f32)[1] if in_f32 else fastest
            own = [(jobs[name]["median_ms"], name) for name in (F32, BF16, MIXED) if name in jobs]
            best, target = min(own, default=(0, F32))[1], SPEEDUP_TARGETS.get(workload)
            yield {
                "workload": workload,
                "fastest in float32": fastest_f32,
                "f32 against that": ratio(jobs, fastest_f32, F32, at_least=target),
                "fastest peer": fastest,
                "its ms": show(jobs, fastest),
                "its MiB": show(jobs, fastest, "peak_mib"),
                "our best": best.removeprefix("tpukeras-"),
                "against that": ratio(jobs, fastest, best, at_least=target),
            }


def own_rows(results):
    for workload, jobs in results.items():
        yield {
            "workload": workload,
            "f32 ms": show(jobs, F32),
            "bf16 ms": show(jobs, BF16),
            "mixed ms": show(jobs, MIXED),
            "bf16 / f32": ratio(jobs, BF16, F32, at_most=BF16_SLOWDOWN_LIMIT),
            "f32 first result s": show(
                jobs, F32, "first_result_s", at_most=FIRST_RESULT_LIMITS_S.get(workload)
            ),
            "f32 MiB": show(jobs, F32, "peak_mib", at_most=PEAK_LIMITS_MIB.get(workload)),
            "bf16 MiB": show(jobs, BF16, "peak_mib", at_most=PEAK_LIMITS_MIB.get(workload)),
            "mixed MiB": show(jobs, MIXED, "peak_mib"),
        }


def core_rows(results):
    for workload, jobs in results.items():
        yield {
            "workload": workload,
            "1 core ms": show(jobs, "1 core"),
            "8 cores ms": show(jobs, F32),
            "cost": ratio(jobs, F32, "1 core", at_most=EIGHT_CORE_LIMIT),
        }


def rank_rows(results, networks):
    for workload, jobs in results.items():
        yield {"workload": workload, "1 process ms": show(jobs, "1 rank")} | {
            f"speed over {name}": ratio(jobs, "1 rank", f"2 ranks, {name}", at_least=TWO_RANK_TARGET)
            for name in networks
        }


def rewrite_rows(results, rewrites):
    for workload, jobs in results.items():
        yield {"workload": workload} | {name: ratio(jobs, f"no {name}", F32) for name in rewrites}


def thread_rows(results):
    for workload, jobs in results.items():
        target = None if workload in SINGLE_ROW_WORKLOADS else TWO_THREAD_TARGET
        yield {
            "workload": workload,
            "1 thread ms": show(jobs, "1 thread"),
            "2 threads ms": show(jobs, "2 threads"),
            "speed-up": ratio(jobs, "1 thread", "2 threads", at_least=target),
        }


def tenfold_rows(results):
    for workload, jobs in results.items():
        yield {"workload": workload} | {
            f"{size}: {cost}": ratio(jobs, f"10x {size}", F32, figure, at_most=TENFOLD_LIMIT)
            for size in ("rows", "length")
            for cost, figure in (("time", "median_ms"), ("memory", "peak_mib"))
        }
