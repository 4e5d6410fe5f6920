"""Rules on durations judge a fixation whole, though the import cuts it to the picture's time."""

import shutil

import pytest

from analysis import (
    Cleaning,
    Exclusion,
    add_participants,
    clean,
    cleaning_counts,
    exclude,
    import_study,
    open_study,
)
from analysis.study.cleaning import cleaned
from tests.support import ROOT

# Onsets and durations, on a picture that is shown for 1,000 ms. Both edges leave 50 ms of a fixation.
LONG_AT_EDGES = [(-120, 170), (100, 60), (200, 300), (950, 400)]
SHORT_AT_EDGES = [(-20, 70), (100, 60), (200, 300), (950, 70)]


def asc_of(*trials):
    lines = ["** CONVERTED FROM simulated.edf", "MSG\t1 DISPLAY_COORDS 0 0 59 39"]
    for number, fixations in enumerate(trials, 1):
        zero = 10_000 * number
        lines += [f"MSG\t{zero - 200} TRIALID {number}", f"START\t{zero - 150} \tRIGHT\tEVENTS"]
        lines.append(f"MSG\t{zero} !V IMGLOAD CENTER park.png 30 20")
        for nth, (onset, duration) in enumerate(fixations, 1):
            start = zero + onset
            lines.append(f"EFIX R   {start}\t{start + duration - 1}\t{duration}\t{10 * nth}.0\t20.0\t900")
        lines += [f"MSG\t{zero + 1_000} TRIAL_RESULT 0", f"MSG\t{zero + 1_001} !V TRIAL_VAR condition a"]
        lines.append(f"END\t{zero + 1_500} \tEVENTS")
    return "\n".join(lines) + "\n"


def imported(folder, *trials, **settings):
    (folder / "P1.asc").write_text(asc_of(*trials))
    settings |= {"size_px": (60, 40), "px_per_degree": 2, "trial_end": "TRIAL_RESULT"}
    return import_study(folder / "P1.asc", folder / "study", **settings)


def taken(study, **rules):
    return cleaned(study, Cleaning(**rules)).is_removed.astype(int).tolist()


@pytest.mark.parametrize("before_picture", ["clip", "keep"])
def test_rules_and_exclusions_go_by_whole_durations_at_both_edges(tmp_path, before_picture):
    study = imported(tmp_path, LONG_AT_EDGES, SHORT_AT_EDGES, before_picture=before_picture)
    assert study.fixations["duration"][3] == {"clip": 50, "keep": 400}[before_picture]
    assert taken(study, shortest_ms=100) == [0, 1, 0, 0, 1, 1, 0, 1]
    assert taken(study, longest_ms=160) == [1, 0, 1, 1, 0, 0, 1, 0]
    brief = exclude(study, Exclusion("brief", shorter_than_ms=100))
    assert brief.excluded.astype(int).tolist() == taken(study, shortest_ms=100)
    assert "older study" not in " ".join(clean(brief, Cleaning(shortest_ms=100)).exclusion_notes)


def test_a_merged_fixation_has_what_was_cut_from_its_last_part(tmp_path):
    study = imported(tmp_path, [(100, 300), (900, 40), (950, 400)])
    assert taken(study, merge_deg=6, shortest_ms=350) == [1, 0, 1]


def test_format_2_spares_what_it_cannot_judge_and_says_so_but_an_addition_is_judged_whole(tmp_path):
    study = open_study(shutil.copytree(ROOT / "tests/formats/version2", tmp_path / "study"))
    # Its first trial is LONG_AT_EDGES. The last fixation of its second lasted 70 ms, which it did not keep.
    assert taken(study, shortest_ms=100)[:8] == [0, 1, 0, 0, 0, 1, 0, 0]
    assert taken(study, longest_ms=160)[:4] == [1, 0, 1, 0]
    exception = "under 100 ms are left out, but not those that were cut at the picture's end"
    assert exception in study.exclusion_notes[-1]
    assert exception in cleaning_counts(study, study.cleaning)["rule"][0]
    (tmp_path / "P9.asc").write_text(asc_of(LONG_AT_EDGES, SHORT_AT_EDGES))
    larger = add_participants(study, tmp_path / "P9.asc")
    assert taken(larger, shortest_ms=100) == [*taken(study, shortest_ms=100), 0, 1, 0, 0, 1, 1, 0, 1]
