"""The work that an import does for each picture."""

from pathlib import Path

from PIL import Image

from analysis import import_study
from benchmarks.many_pictures import write_displays


def imported(folder, out="study", **settings):
    return import_study(folder / "simulated.asc", folder / out, stimuli=folder / "pictures", **settings)


def test_more_pictures_do_not_list_folders_more_often(tmp_path_factory, monkeypatch):
    glob, listed, counts = Path.glob, [], []
    monkeypatch.setattr(Path, "glob", lambda folder, *rest: listed.append(folder) or glob(folder, *rest))
    for displays in (2, 6):
        write_displays(folder := tmp_path_factory.mktemp("displays"), displays)
        steps = []
        assert len(imported(folder, report=steps.append).stimuli) == 2 * displays
        for stage in ("Checking the pictures", "Saving the study"):
            assert sum(step.message == stage for step in steps) == 2 * displays
        counts.append(len(listed))
        listed.clear()
    assert counts[0] == counts[1] > 0


def test_a_picture_that_changed_since_the_last_import_is_measured_again(tmp_path):
    write_displays(tmp_path, 1)
    assert list(imported(tmp_path).stimuli) == ["left1.png", "right1.png"]
    Image.new("L", (790, 500)).save(tmp_path / "pictures" / "left1.png")  # Now it lies under the other.
    assert list(imported(tmp_path, "again").stimuli) == ["left1.png"]
