"""Which columns are design and which outcomes: the guess, and setting it."""

import pytest

from analysis import GazediffError, compare, open_study, roles_of, save_study, set_role
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION


def study_with(name, values):
    return Design(Layout((8,), images=8), CONDITION, columns={name: values}).study(0)


def scale(trials, rng):
    return rng.integers(1, 8, len(trials))


def one_of(*values):
    return lambda trials, rng: rng.choice(values, len(trials))


def of_people(trials, rng):
    return rng.integers(10, 40, 99)[trials["person"]]


def rating(trials, rng):
    return (4 + 1.5 * trials["level"] + rng.normal(0, 0.8, len(trials))).round()


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("rating", scale, "outcome"),
        ("key_resp.rt", lambda trials, rng: rng.random(len(trials)), "outcome"),
        ("task_accuracy", one_of(0, 1), "outcome"),
        ("perceived difficulty", scale, "outcome"),
        ("remembered", one_of("yes", "no"), "outcome"),
        ("later", one_of("hit", "miss"), "outcome"),
        ("gefallen", scale, "outcome"),
        ("ados_total", of_people, "outcome"),
        ("difficulty", one_of("hard", "easy"), "design"),
        ("difficulty", scale, "design"),
        ("correct_key", one_of("f", "j"), "design"),
        ("previous_response", one_of("f", "j"), "design"),
        ("response", lambda trials, _: trials["image"] % 2, "design"),
        ("rating", lambda trials, _: trials["image"], "design"),
        ("items", one_of(2, 4, 8, 16), "design"),
        ("stage", lambda trials, _: trials["trial"] // 3, "design"),
        ("sound", one_of("on", "off"), "design"),
        ("iq", of_people, "design"),
    ],
)
def test_a_role_is_guessed(name, values, role):
    assert roles_of(study_with(name, values))[name].role == role


def test_an_outcome_stays_in_the_balance_and_is_held_equal_only_once_it_is_called_design(tmp_path):
    study = save_study(study_with("rating", rating), tmp_path / "study")
    as_outcome = compare(study, CONDITION, shuffles=99)
    row = next(each for each in as_outcome.balance if each.column == "rating")
    assert (row.role, row.p < 0.001, row.is_unbalanced) == ("outcome", True, False)
    as_design = compare(set_role(study, "Rating", "design"), CONDITION, shuffles=99)
    assert "rating" in as_design.held_columns
    assert "rating" not in as_outcome.held_columns


def test_a_role_is_saved_and_copied_and_leaves_the_fingerprint_alone(tmp_path):
    study = save_study(study_with("rating", scale), tmp_path / "study")
    set_role(study, "rating", "design")
    opened = open_study(study.folder)
    assert roles_of(opened)["rating"].reason == "set by you"
    assert opened.fingerprint == study.fingerprint
    assert save_study(opened, tmp_path / "copy").roles == {"rating": "design"}
    set_role(opened, "rating", None)
    assert roles_of(open_study(study.folder))["rating"].role == "outcome"


def test_a_bad_column_role_or_file_is_refused(tmp_path):
    study = save_study(study_with("rating", scale), tmp_path / "study")
    with pytest.raises(GazediffError, match="no column 'x' that can have a role"):
        set_role(study, "x", "design")
    with pytest.raises(GazediffError, match="role"):
        set_role(study, "rating", "mediator")
    (study.folder / "roles.json").write_text('{"rating": "mediator"}')
    with pytest.raises(GazediffError, match=r"roles\.json is damaged"):
        open_study(study.folder)


def test_the_command_lists_and_sets_roles(tmp_path, capsys):
    from dashboard.cli.main import main

    folder = str(save_study(study_with("rating", scale), tmp_path / "study").folder)
    assert main(["roles", folder, "--design", "rating", "--outcome", "nothing"]) != 0
    assert main(["roles", folder]) == 0
    assert "rating: outcome (guessed: its name)" in capsys.readouterr().out
    assert main(["roles", folder, "--design", "rating"]) == 0
    assert "rating: design (set by you)" in capsys.readouterr().out
    assert open_study(folder).roles == {"rating": "design"}
