"""Sets up `.venv` in this checkout, then runs gazediff or its checks.

python3 run.py              opens the dashboard on the simulated demo
python3 run.py ARGUMENTS    the same as `gazediff ARGUMENTS`
python3 run.py docs         builds the manual's site in docs/_build
python3 run.py test         runs the linters, mypy, that build and the tests; further arguments go to pytest
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
OLDEST_PYTHON = (3, 11)
PIP_INSTALL = (PYTHON, "-m", "pip", "install", "--quiet")
TORCH_BUILDS = "https://download.pytorch.org/whl"
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# Deno's linter cannot be told that scripts run in a browser, so these are let through as defined.
PAGE_GLOBALS = {
    *("gazediff", "dash_clientside", "dash_component_api", "Plotly"),
    *("document", "history", "innerHeight", "innerWidth", "matchMedia", "requestAnimationFrame", "scrollTo"),
    *("CSS", "DOMPoint", "MutationObserver", "Option", "PopStateEvent", "ResizeObserver"),
}


def succeeds(*command: object) -> bool:
    return subprocess.call([str(word) for word in command], cwd=ROOT) == 0


def call(*command: object, folder: Path = ROOT) -> None:
    if code := subprocess.call([str(word) for word in command], cwd=folder):
        sys.exit(code)


def nvidia_cards() -> str:
    """A line for each, with its compute capability and the driver's version."""
    if not shutil.which("nvidia-smi"):
        return ""
    query = ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    return subprocess.run(query, capture_output=True, text=True, errors="replace").stdout


def torch_index(system: str, cards: str) -> str | None:
    """Where the build of torch for these cards is. None is pip's usual place.

    PyPI's build has no CUDA on Windows. On Linux it has CUDA 13, which needs capability 7.5 and driver 580.
    CUDA 12.6 drives older cards, and none after capability 9.
    """
    found = re.findall(r"^(\d+\.\d+), (\d+)", cards, re.MULTILINE)
    if not found:
        return None
    capability, driver = max((float(capability), int(driver)) for capability, driver in found)
    if capability < 7.5 or (driver < 580 and capability <= 9):
        return f"{TORCH_BUILDS}/cu126"
    return f"{TORCH_BUILDS}/cu130" if system == "win32" else None


def install_torch(packages: list[str]) -> bool:
    """The build for this computer's GPU, or else any. False if there is none."""
    index = torch_index(sys.platform, nvidia_cards())
    if index and succeeds(*PIP_INSTALL, "--upgrade", "--index-url", index, *packages):
        return True
    if index:
        print(f"torch could not be had from {index}. `doctor` will say if the GPU is used.", file=sys.stderr)
    return succeeds(*PIP_INSTALL, *packages)


def install_packages(extras: str) -> None:
    import tomllib  # Here, so that an older Python gets as far as being told.

    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    torch = next(each for each in needed if each.startswith("torch"))
    # Tried on any computer, whatever its markers say. torchvision has to be of the same build.
    has_torch = install_torch([torch.partition(";")[0], *(["torchvision"] if extras else [])])
    if has_torch or extras:
        call(*PIP_INSTALL, "--editable", f".{extras}")
        return
    print(
        "Going on without torch, which only the networks need. To try again, delete .venv.", file=sys.stderr
    )
    call(*PIP_INSTALL, *(each for each in needed if not each.startswith(("torch", "transformers"))))
    call(*PIP_INSTALL, "--no-deps", "--editable", ".")


def install(extras: str) -> None:
    """Does nothing while the checkout's place and requirements are as they were."""
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}.txt"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. The first time takes some minutes, since torch is large.", file=sys.stderr)
    if not (PYTHON.parent / ("pip.exe" if os.name == "nt" else "pip")).exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install_packages(extras)
    stamp.write_text(wanted)


def install_browser() -> None:
    if os.environ.get("GAZEDIFF_CHROMIUM") or any(map(shutil.which, BROWSERS)):
        return
    if Path("/etc/debian_version").exists() and os.geteuid() == 0 and not shutil.which("snap"):
        call("apt-get", "update", "-qq")
        call("apt-get", "install", "-y", "-qq", "chromium")
    else:
        call(PYTHON, "-m", "playwright", "install", "chromium")


def lint_scripts() -> None:
    """Deno's recommended rules, which refuse unused variables, and its rule against undefined names."""
    rules = "--rules-include=no-undef", "--rules-exclude=no-window,no-window-prefix"
    command = [str(PYTHON), "-m", "deno", "lint", "--no-config", "--json", *rules, "assets"]
    found = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE).stdout)
    defined = {f"{name} is not defined" for name in PAGE_GLOBALS}
    faults = [f"{each['file_path']}: {each['message']}" for each in found["errors"]] + [
        f"{each['filename']}:{each['range']['start']['line']}: {each['message']}"
        for each in found["diagnostics"]
        if each["message"] not in defined
    ]
    if faults:
        sys.exit("\n".join(faults))


def build_manual() -> None:
    call(PYTHON, "-m", "sphinx", "--fail-on-warning", "--fresh-env", "--quiet", "docs", "docs/_build")


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("gazediff needs Python 3.11 or later.")
    if arguments == ["docs"]:
        install("[dev]")
        build_manual()
        print(f"The manual is at {(ROOT / 'docs/_build/index.html').as_uri()}")
        return
    if arguments[:1] != ["test"]:
        install("")
        call(PYTHON, "-P", "-m", "dashboard", *arguments, folder=Path.cwd())
        return
    install("[dev]")
    install_browser()
    call(PYTHON, "-m", "ruff", "check", ".")
    call(PYTHON, "-m", "ruff", "format", "--check", ".")
    lint_scripts()
    with ThreadPoolExecutor() as pool:  # Each of these uses one core.
        types_checked = pool.submit(call, PYTHON, "-m", "mypy")
        call(PYTHON.parent / "lint-imports")
        build_manual()
        types_checked.result()
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))  # pytest's workers share the cores already.
    os.environ.pop(
        "PYTHONDONTWRITEBYTECODE", None
    )  # Each of the many subprocesses would compile it all again.
    # The long browser tests come first, so that short files end the run.
    workers = "--numprocesses", "logical", "--dist", "loadfile", "--no-loadscope-reorder"
    call(PYTHON, "-m", "pytest", *workers, *arguments[1:])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
