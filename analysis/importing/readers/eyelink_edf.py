"""EyeLink's binary `.edf`. It is converted in a process of its own, since the library can crash on a damaged file."""

import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from analysis.importing.readers import eyelink_asc, eyelink_edf_text
from analysis.importing.recording import Reading, Recording
from analysis.importing.text import unpacked

NAME = "EyeLink .edf"
MAGIC = b"SR_RESEARCH"
# The library takes only ASCII paths, so it works on a copy in its own folder.
_COPY, _TEXT = "copy.edf", "copy.asc"


def read(reading: Reading) -> Recording:
    if find_spec("eyelinkio") is None:
        raise reading.refusal(
            'reading .edf needs an extra: run pip install ".[edf]" in the checkout, or convert it with edf2asc.'
        )
    with unpacked(reading.path) as plain, tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(plain, Path(folder) / _COPY)
        command = [sys.executable, "-P", eyelink_edf_text.__file__, _COPY, _TEXT]
        converter = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if eyelink_edf_text.LOADED not in converter.stdout:
            cause = converter.stderr.strip()[-200:] or "it crashes"
            raise reading.refusal(
                f"SR Research's library does not load on this computer ({cause}). "
                "The file may well be whole: convert it with edf2asc, and import the .asc."
            )
        if converter.returncode:
            raise reading.refusal(
                "SR Research's library cannot read it, so it is damaged or cut short. Copy it from the tracker again."
            )
        return eyelink_asc.read(reading, Path(folder) / _TEXT)
