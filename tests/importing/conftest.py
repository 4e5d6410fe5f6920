import pytest

from analysis import import_study
from analysis._base.interface import COMMAND, worded_for


@pytest.fixture(autouse=True)
def in_the_commands_words():
    """These tests know advice by its flags. `test_import_form` has the other interfaces."""
    with worded_for(COMMAND):
        yield


@pytest.fixture
def load(tmp_path_factory):
    """Imports files given as {name: content}. A `design` is content too."""

    def run(files, design=None, **settings):
        folder = tmp_path_factory.mktemp("import")
        for name, content in files.items():
            (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "in" / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        if design:
            (folder / "design.csv").write_text(design, encoding="utf-8")
        try:
            return import_study(
                folder / "in", folder / "study", design=design and folder / "design.csv", **settings
            )
        except Exception:
            assert {path.name for path in folder.iterdir()} <= {"in", "design.csv"}
            raise

    return run
