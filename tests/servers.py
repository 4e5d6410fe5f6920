"""Real gazediff servers on loopback, for tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from run import BROWSERS
from tests.support import eventually

TOKEN = "test-token"
CHROMIUM = {
    "executable_path": os.environ.get("GAZEDIFF_CHROMIUM")
    or next(filter(None, map(shutil.which, BROWSERS)), None),
    "args": ["--disable-quic"],
}


class Server:
    def __init__(self, study=None, command=None, **environment):
        words = ["serve", *([str(study)] if study else []), "--no-browser"]
        self._command = command or [sys.executable, "-P", "-m", "dashboard", *words]
        self._environment = {"GAZEDIFF_TOKEN": TOKEN} | environment
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log.txt"
        self.port = 0
        self.study_key = None

    def __enter__(self):
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=os.environ | self._environment,
                cwd=self._folder.name,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: "Ctrl-C" in self.output or self._process.poll() is not None)
        assert self._process.poll() is None, self.output
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.output)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()
        assert "Traceback" not in self.output, self.output

    def address(self, path):
        """With the token, and with the study unless that is the server's first."""
        study = f"study={self.study_key}&" if self.study_key else ""
        return f"{self.url}{path}{'&' if '?' in path else '?'}{study}token={TOKEN}"

    @property
    def is_running(self):
        return self._process.poll() is None

    def kill(self):
        self._process.kill()

    def restart(self):
        self.__exit__()
        self.__enter__()

    @property
    def pid(self):
        return self._process.pid

    @property
    def output(self):
        return self._log.read_text()
