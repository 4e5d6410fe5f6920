"""One request is the job, the store's key, the address, the pin and the report's section."""

import shutil
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, urlencode

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from pptx import Presentation

import analysis
from analysis import (
    PRESETS,
    AlexNetRequest,
    CompareRequest,
    Comparison,
    Ellipse,
    GazediffError,
    PlantedEffect,
    Polygon,
    Rectangle,
    Roi,
    alexnet,
    compare,
    open_study,
    power,
    roi_sweep,
    save_study,
    saved_rois,
    write_report,
)
from analysis._base.checked import field_types
from analysis.catalogue import METHODS, Command, Method, method_of
from analysis.figures.printing.files import printed
from analysis.figures.printing.paper import NOTEBOOK
from analysis.figures.printing.photographs import Photograph
from analysis.figures.theme import axis, figure
from analysis.methods.network import fitting
from analysis.methods.viewers.matched import OnSimilarity
from analysis.reporting.address import address_of, request_at
from analysis.reporting.pins import add_pin, pins_of
from dashboard.cli.main import build_parser
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import RunTask
from tests.squares import Squares
from tests.support import AB, ROOT, eventually, study_of, table_of, within
from tests.toy_method import CountRequest

LEFT = Roi("scene", "left", Rectangle(200, 200, 90, 150))
STUDY = study_of(table_of(within(6, 2), shift_px=90))
TWO_PICTURES = study_of(table_of(within(6, 2), shift_px=90, stimuli=("scene", "other")))
KINDS = [each.request for each in METHODS]

names = st.text('ab =&%[{"é<+#', min_size=1, max_size=5)
numbers = st.floats(0.5, 20)
shapes = st.one_of(
    st.builds(Ellipse, numbers, numbers, numbers, numbers, numbers),
    st.builds(Rectangle, numbers, numbers, numbers, numbers),
    st.builds(Polygon, st.lists(st.tuples(numbers, numbers), min_size=3, max_size=4)),
)
filters = {
    "where": st.lists(st.tuples(names, names), max_size=3),
    "window_ms": st.none() | st.tuples(st.floats(-9, 9), st.none() | st.floats(10, 1e4)),
    "fixation_numbers": st.none() | st.tuples(st.integers(1, 3), st.none() | st.integers(3, 9)),
}
terms = st.one_of(
    st.fixed_dictionaries({"factor": names, "levels": st.lists(names, min_size=2, max_size=4, unique=True)}),
    st.fixed_dictionaries({"factor": names}),
    st.fixed_dictionaries({"slope": names}),
    st.just({"factor": "f", "levels": ["x", "y"], "against": ["z"]}),
)
options = {
    "interaction": st.just("other"),
    "adjust": st.just(["order", "years"]),
    "item": st.just("item"),
    "aligned": st.booleans(),
}
comparisons = st.builds(
    lambda term, more: Comparison(**term, **more),
    terms,
    st.fixed_dictionaries({}, optional=filters | options),
)
# Other fields' values come from their declared types.
SETTINGS = {
    "comparison": comparisons,
    "rois": st.lists(st.builds(Roi, names, names, shapes), max_size=2),
    "preset": st.sampled_from([*PRESETS, replace(PRESETS["paper"], sigma_deg=0.5)]),
    "margins_px": st.lists(numbers, max_size=3),
    **dict.fromkeys(
        ("names", "stimuli", "only", "versus", "traits", "factors", "covariates", "maps"),
        st.lists(names, max_size=2),
    ),
    **dict.fromkeys(("stimulus", "participant", "across", "device", "outcome"), names),
    **dict.fromkeys(("bin_ms", "x_px", "y_px", "spread_deg", "left_of_px"), numbers),
    # A window must end after it starts.
    "start_ms": st.floats(0, 500),
    "end_ms": st.floats(501, 5_000),
}


@pytest.mark.parametrize("kind", KINDS)
@given(st.data())
@settings(max_examples=20)
def test_a_request_comes_back_from_its_address_its_job_and_its_script_line(kind, data):
    fields = {name: SETTINGS.get(name, st.from_type(own)) for name, own in field_types(kind).items()}
    fields |= {"measure": names} if issubclass(kind, OnSimilarity) else {}
    request = kind(
        **data.draw(st.fixed_dictionaries({"comparison": fields.pop("comparison")}, optional=fields))
    )
    page, query = address_of(request)
    assert request_at(page, parse_qs(urlencode(query, doseq=True)), STUDY) == request
    assert RunTask.of(request).request == request
    assert eval(repr(request), vars(analysis) | {"CountRequest": CountRequest}) == request


def test_a_new_method_has_its_command_from_the_catalogue(tmp_path, capsys, monkeypatch):
    method = Method(CountRequest, command=Command("counts", "count fixations on the left"))
    monkeypatch.setattr("dashboard.cli.methods.METHODS", [method])
    analysis.save_study(STUDY, tmp_path / "study")
    arguments = build_parser().parse_args(["counts", str(tmp_path / "study"), "--left-of-px", "250"])
    arguments.run(arguments)
    assert f"{(STUDY.fixations['x'] < 250).sum()} fixations lie left of x = 250." in capsys.readouterr().out


def test_a_key_outlives_a_new_setting_and_ignores_how_numbers_are_typed():
    @dataclass(frozen=True, kw_only=True)
    class Later(CompareRequest):
        new_setting: int = 3

    typed = CompareRequest(
        comparison=Comparison("Condition", np.array(["a", "b"])), shuffles=1e2, seed=np.int64(1)
    )
    assert typed.key(STUDY) == Later(comparison=AB, shuffles=100, seed=1).key(STUDY)
    assert typed.key(STUDY) != Later(comparison=AB, shuffles=100, seed=1, new_setting=4).key(STUDY)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compare(STUDY, AB, shuffles=0), "shuffles must be a whole number between 1 and 100,000"),
        (lambda: compare(STUDY, AB, seed=1.5), "seed must be a whole number"),
        (lambda: compare(STUDY.fixations, AB), "study must be a Study"),
        (lambda: compare(STUDY, "condition"), "comparison must be .* Comparison"),
        (lambda: roi_sweep(STUDY, AB, [LEFT], measure="time"), "measure must be 'share', 'dwell'"),
        (lambda: alexnet(STUDY, AB, preset="slow"), "preset must be 'quick', 'standard' or 'paper'"),
        (lambda: Comparison("condition", "ab", window_ms=500), "window_ms must be"),
    ],
)
def test_a_wrong_argument_is_named_with_what_is_allowed(call, message):
    with pytest.raises(GazediffError, match=message):
        call()


@pytest.mark.parametrize("kind", KINDS)
def test_every_result_is_whole_in_a_notebook(kind, colour_network, tmp_path):
    tiny = replace(PRESETS["quick"], training_pictures=4, batch_size=2, epochs=1)
    small = {
        "rois": [LEFT],
        "runs": 2,
        "designs": [(4, 2)],
        "preset": tiny,
        "decode": "levels",
        "shuffles": 99,
    }
    request = kind(comparison=AB, **{name: small[name] for name in small.keys() & field_types(kind)})
    page = method_of(request).page
    study = TWO_PICTURES if page == "/similarity" else STUDY
    result = request.run(Squares(tmp_path).study() if page == "/content" else study)
    assert result.answer.endswith(".")
    assert result.answer in repr(result)
    assert len(repr(result)) < 3_000
    assert str(result.table.columns[0]) in result._repr_html_()
    assert isinstance(sheet := result.plot(), Figure)
    assert sheet.axes[0].has_data() or sheet.axes[0].findobj(Photograph)
    assert result.methods().endswith(".")


def test_the_printer_refuses_what_it_cannot_draw():
    drawn = figure([{"x": [1], "y": [1], "line": {"shape": "spline"}}], xaxis=axis(), yaxis=axis())
    with pytest.raises(GazediffError, match=r"does not draw 'line\.shape'"):
        printed(drawn, STUDY, NOTEBOOK, "png")


def test_a_new_method_gets_its_job_stored_result_pin_and_section(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    study = save_study(study_of(table_of(within(4, 1)).drop(columns="onset")), tmp_path / "study")
    request = CountRequest(comparison=AB, left_of_px=600)
    Board.of(study).start(study, RunTask.of(request))
    assert eventually(lambda: request.stored(study)).answer == "32 fixations lie left of x = 600."
    add_pin(study, *address_of(request))
    power(study, AB, PlantedEffect("scene", 90, 80, 0.3), designs=[(4, 1)], runs=2, seed=5)

    written = write_report(study, AB, str(tmp_path / "out"), shuffles=99)
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert ">Fixations on the left (left of px 600" in page
    assert Presentation(tmp_path / "out/slides.pptx").slides[1].shapes.title.text.startswith("32 fixations")
    assert {"tables/counts.csv", "figures/counts.pdf"} <= {*written.files}
    (kept,) = (each for each in written.results if each.request.name == "power")
    assert (kept.effect.x_px, kept.request.seed, kept.request.runs) == (90, 5, 2)


def test_a_study_of_format_1_opens_with_all_its_work_and_nothing_trains_again(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "train_all", None)
    study = open_study(shutil.copytree(ROOT / "tests/formats/version1_worked", tmp_path / "study"))
    assert (len(study.levels("participant")), len(study.exclusions), saved_rois(study)) == (6, 1, (LEFT,))
    assert AlexNetRequest.run_before(study) == [AlexNetRequest(comparison=AB)]
    assert alexnet(study, AB, preset="quick")["scene"].accuracy == pytest.approx(0.95)
    roi, network, heatmaps = (pin.exhibit(study) for pin in pins_of(study))
    assert "dwell time" in roi.title
    assert any("−16 px" in str(text) for text in vars(roi).values() if isinstance(text, str))
    assert "AlexNet" in network.detail
    assert "P2 alone. From 0 to 300 ms" in heatmaps.detail


@pytest.mark.parametrize(
    "levels", [{}, {"a": ["b", "a"]}, {"a": ["b"], "b": ["a"]}, {"b": ["a"]}, {"a": ["b"]}], ids=str
)
def test_a_pin_keeps_its_levels_however_the_address_spells_them(levels, tmp_path):
    study = save_study(study_of(table_of(within(4, 1))), tmp_path / "study")
    (pin,) = add_pin(study, "/", levels)
    assert pin.request(study).comparison == request_at("/", levels, study).comparison
