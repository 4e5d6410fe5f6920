"""The simulated studies that come with gazediff."""

from pathlib import Path

from filelock import FileLock

from analysis._base.cache import kept_folder
from analysis.migrations import move_cached_demo
from analysis.simulation.architecture import save_architecture_demo
from analysis.simulation.demo import save_demo
from analysis.simulation.dot_probe import save_dot_probe_demo

DEMOS = {"sounds": save_demo, "architecture": save_architecture_demo, "dot_probe": save_dot_probe_demo}
# The dashboard makes these at its first launch. The third has hundreds of pictures, and waits to be asked for.
DEMOS_AT_LAUNCH = ("sounds", "architecture")


def demo_folder(name: str) -> Path:
    """The demo, made on first use. From then on it is the user's study: nothing replaces it."""
    folder = kept_folder("demos") / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            move_cached_demo(name, folder)
        if not folder.exists():
            DEMOS[name](folder)
    return folder
