"""Times gazediff and each peer on the same work, each in a new process, and prints ratios and peak memory.

Needs `pip install -e ".[peers]"`, and a within-participants study with ROIs.
"""

import argparse
import importlib
import json
import sys
from dataclasses import replace
from pathlib import Path

from analysis import Comparison, open_study, saved_rois
from benchmarks.measuring import run_measured
from benchmarks.peers.timing import Work
from benchmarks.simulated import print_row

# The work, its peer, and the module with our function and the peer's.
ROWS = {
    "decoding": (
        "Decoding, 10,000 shuffles",
        "scikit-learn",
        "inference",
        "our_decoding",
        "scikit_learn_decoding",
    ),
    "clusters": ("Cluster test, 10,000 shuffles", "MNE", "inference", "our_clusters", "mne_clusters"),
    "roi": ("ROI sweep", "SciPy and statsmodels", "inference", "our_sweep", "scipy_sweep"),
    "mixed": ("A 2 x 4 design's map, simulated", "statsmodels", "mixed", "our_maps", "statsmodels_maps"),
    "salience": (
        "A map's four scores, simulated",
        "pysaliency",
        "salience",
        "our_scores",
        "pysaliency_scores",
    ),
    "multimatch": (
        "MultiMatch, 3,000 pairs",
        "multimatch-gaze",
        "scanpaths",
        "our_multimatch",
        "multimatch_gaze",
    ),
    "idt": ("I-DT, simulated samples", "pymovements", "events", "our_detection", "pymovements_detection"),
    "asc": ("Reading a simulated .asc", "pymovements", "events", "our_reading", "pymovements_reading"),
}


def contest(arguments: argparse.Namespace) -> None:
    module, function = arguments.contestant
    study = open_study(arguments.study)
    work = Work(
        replace(study, folder=None),
        Comparison(arguments.by, arguments.levels),
        saved_rois(study),
    )
    timed = getattr(importlib.import_module(f"benchmarks.peers.{module}"), function)(work)
    print(json.dumps([timed.seconds, timed.remark]))


def measured(module: str, function: str) -> tuple[float, str]:
    used = run_measured(
        sys.executable, "-m", "benchmarks.peers", *sys.argv[1:], "--contestant", module, function
    )
    seconds, remark = json.loads(used.output.splitlines()[-1])
    amount = f"{seconds:,.0f}" if seconds >= 100 else f"{seconds:.3g}"
    remark = f" ({remark})" if remark else ""
    return seconds, f"{amount} s{remark}, {used.peak_mb:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", type=Path)
    parser.add_argument("--by", required=True)
    parser.add_argument("--levels", required=True, nargs=2)
    parser.add_argument("--only", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--contestant", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.contestant:
        contest(arguments)
        return
    print_row("Work", "gazediff", "Peer", "Its time and memory", "Ratio")
    for title, peer, module, *functions in (row for name, row in ROWS.items() if name in arguments.only):
        (our_s, ours), (their_s, theirs) = (measured(module, each) for each in functions)
        ratio = their_s / our_s
        print_row(title, ours, peer, theirs, f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}")


if __name__ == "__main__":
    main()
