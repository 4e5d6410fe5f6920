import gzip
import json

import pytest

from analysis import GazediffError
from tests.importing.made_up import rows

RUN = "sub-07/beh/sub-07_task-view_"
PHYSIO = {"SamplingFrequency": 50, "Columns": ["timestamp", "x_coordinate", "y_coordinate", "pupil_size"]}
PHYSIO_EVENTS = {"Columns": ["onset", "duration", "trial_type"], "OnsetSource": "timestamp"}
SAMPLES = [f"{7_000 + 20 * n}\t{100.5 + 100 * (n // 50)}\t50\t900\n" for n in range(150)]
FIXATIONS = "".join(f"{7_100 + 1_000 * n}\t0.3\tfixation\n" for n in range(3))
EVENTS = rows(
    "onset|duration|stim_file", (0, 0.9, "a.png"), (0.9, 0.1, "n/a"), (1, 0.9, "b.png"), (2, 0.9, "c.png")
)
EXPECTED = [["1", "a.png", 100.5, 100, 300], ["2", "b.png", 200.5, 100, 300], ["3", "c.png", 300.5, 100, 300]]


@pytest.fixture
def load_run(load):
    def run(
        samples=SAMPLES,
        physio=PHYSIO,
        fixations=FIXATIONS,
        onsets=PHYSIO_EVENTS,
        events=EVENTS,
        screen=(600, 400),
        gz=".gz",
    ):
        pack = gzip.compress if gz else bytes
        files = {
            f"recording-eye1_physio.tsv{gz}": pack("".join(samples).encode()),
            "recording-eye1_physio.json": json.dumps(physio),
            f"recording-eye1_physioevents.tsv{gz}": pack(fixations.encode()),
            "recording-eye1_physioevents.json": json.dumps(onsets),
            "events.tsv": events,
            "events.json": json.dumps({"StimulusPresentation": {"ScreenResolution": screen}}),
        }
        return load({RUN + name: content for name, content in files.items()}, size_px=(600, 400))

    return run


def fixations_of(study):
    return study.fixations[["trial", "stimulus", "x", "onset", "duration"]].to_numpy().tolist()


SAME = {
    "as BIDS has it": {},
    "unpacked": {"gz": ""},
    "samples out of order": {"samples": SAMPLES[:20] + SAMPLES[80:] + SAMPLES[20:80]},
    "no first timestamp": {"samples": ["n/a\tn/a\tn/a\tn/a\n", *SAMPLES[1:]]},
    "empty lines": {"samples": [*SAMPLES, "\n\n"], "fixations": f"\n{FIXATIONS}"},
    "decimal commas": {"fixations": FIXATIONS.replace(".", ",")},
    "names as words": {"events": EVENTS.replace("stim_file", "Stim file")},
    "an unknown screen": {"screen": "n/a"},
    "onsets that count rows": {
        "samples": [each.partition("\t")[2] for each in SAMPLES],
        "physio": PHYSIO | {"Columns": PHYSIO["Columns"][1:]},
        "fixations": "".join(f"{5 + 50 * n}\t0.3\tfixation\n" for n in range(3)),
        "onsets": PHYSIO_EVENTS | {"OnsetSource": "n/a"},
    },
}


@pytest.mark.parametrize("change", SAME.values(), ids=SAME)
def test_a_run_saved_another_way_gives_the_same_fixations(load_run, change):
    assert fixations_of(load_run(**change)) == EXPECTED


def test_without_the_trackers_events_fixations_are_detected(load_run):
    assert load_run(fixations="").fixations["duration"].tolist() == [900] * 3


def test_a_column_called_stimulus_is_kept_beside_the_picture(load_run):
    study = load_run(events=rows("onset|duration|stimulus|stim_file", (0, 0.9, "face", "a.png")))
    assert study.recorded[["stimulus", "stimulus (file)"]].to_numpy().tolist() == [["a.png", "face"]]


@pytest.mark.parametrize("row", [0, 1])
def test_an_event_without_an_onset_does_not_renumber_the_others(load_run, row):
    study = load_run(events=EVENTS.replace(f"\n{row}\t", "\nn/a\t"))
    assert fixations_of(study) == EXPECTED[:row] + EXPECTED[row + 1 :]
    assert any(note.endswith(f"no start or end: trial {row + 1}.") for note in study.notes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"samples": []}, "it has no rows"),
        ({"samples": [*SAMPLES, "10000\t3"]}, "line 151: 2 cells"),
        ({"samples": [f"1\t{each}" for each in SAMPLES]}, "line 1: 5 cells"),
        ({"samples": [each.replace("\t", ";") for each in SAMPLES]}, "line 1: 1 cells"),
        ({"samples": ["#REF!\t5\t5\t5\n", *SAMPLES]}, "line 1, column 'timestamp': '#REF!'"),
        ({"physio": PHYSIO | {"StartTime": "n/a"}}, "_physio.json does not follow BIDS at StartTime"),
        ({"physio": PHYSIO | {"SamplingFrequency": 0}}, "at SamplingFrequency"),
        ({"screen": ["n/a", 400]}, "at StimulusPresentation.ScreenResolution"),
        ({"onsets": {"Columns": PHYSIO_EVENTS["Columns"]}}, "does not say what its onsets are"),
        ({"onsets": PHYSIO_EVENTS | {"OnsetSource": "n/a"}}, "none of its onsets lies within"),
        ({"fixations": FIXATIONS.replace("0.3", "-0.3", 1)}, "negative duration"),
        ({"events": EVENTS.replace("onset", "start")}, "needs the columns 'onset' and 'duration'"),
    ],
)
def test_a_run_that_could_be_misread_is_refused_by_place(load_run, change, message):
    with pytest.raises(GazediffError, match=message):
        load_run(**change)
