import subprocess
import sys

SLOW_TO_LOAD = {
    "dash",
    "h5py",
    "jinja2",
    "matplotlib",
    "plotly",
    "pptx",
    "scipy",
    "sklearn",
    "torch",
    "transformers",
}


def test_a_command_starts_without_the_libraries_that_only_some_need():
    script = "import sys, dashboard.cli.main; print(*sys.modules)"
    assert not SLOW_TO_LOAD & {*subprocess.check_output([sys.executable, "-c", script], text=True).split()}
