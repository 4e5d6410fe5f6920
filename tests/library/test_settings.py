"""A setting is declared on its request. The function, the command and the address all go by that."""

import inspect
from dataclasses import fields

import pytest

import analysis
from analysis import Request
from analysis._base.setting import settings_of
from analysis.catalogue import METHODS
from analysis.reporting.address import address_of
from dashboard.cli.main import build_parser
from tests.support import AB

KINDS = [each.request for each in METHODS if each.request.__module__.startswith("analysis.")]
FUNCTIONS = [
    (function, kind)
    for function in filter(inspect.isfunction, vars(analysis).values())
    for kind in KINDS
    if function.__module__ == kind.__module__ and kind.__name__ in function.__code__.co_names
]
# What the manual promises of these, where the request leaves it to the study or the machine.
OWN_DEFAULTS = {("alexnet", "preset"): None, ("false_alarms", "rois"): ()}
OWN_DEFAULTS |= {(name, "comparison"): None for name in ("individuals", "similarity", "viewer_types")}
# They make up the comparison or the planted effect.
NO_SETTINGS = {"study", "report", "effect", "decode", "levels", "where", "window_ms", "fixation_numbers"}
NO_SETTINGS |= {"time_from"}


@pytest.mark.parametrize("kind", KINDS)
def test_every_setting_has_help_and_its_own_key_and_flag(kind):
    settings = settings_of(kind).values()
    assert all(each.help for each in settings)
    for names in ([each.key for each in settings], [each.flag for each in settings if each.flag]):
        assert len(names) == len({*names})


def test_every_method_but_the_summary_has_a_function():
    assert {*KINDS} - {kind for _, kind in FUNCTIONS} == {analysis.SummaryRequest}


@pytest.mark.parametrize(("function", "kind"), FUNCTIONS, ids=lambda each: each.__name__)
def test_a_function_has_the_arguments_and_defaults_of_its_request(function, kind):
    parameters = inspect.signature(function).parameters
    declared = {each.argument: (name, each) for name, each in settings_of(kind).items() if each.argument}
    optional = {"comparison"} | ({"shuffles", "seed"} if kind is analysis.HeatmapsRequest else set())
    # One function serves with a term and without, and only a term is shuffled.
    others = NO_SETTINGS | ({"shuffles"} if kind.takes_term == "never" else set())
    assert declared.keys() - optional <= parameters.keys() <= declared.keys() | others
    defaults = {each.name: each.default for each in fields(kind)}
    for argument in declared.keys() & parameters.keys():
        name, setting = declared[argument]
        expected = OWN_DEFAULTS.get((function.__name__, argument), not setting.switches_to and defaults[name])
        assert parameters[argument].default in (expected, inspect.Parameter.empty), argument


def test_an_argument_of_another_name_reaches_its_setting(monkeypatch):
    monkeypatch.setattr(Request, "run", lambda request, *_: request)
    assert analysis.difference_maps(None, AB, measure="dwell").weighting == "dwell"
    assert analysis.roi_sweep(None, AB, all_levels=True).anova_levels == "all"


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        ("maps --measure dwell", "weighting", "dwell"),
        ("roi --margins-px=-3,0", "margins_px", [-3, 0]),
        ("roi --all-levels", "anova_levels", "all"),
        ("roi --roi a --roi b", "names", ["a", "b"]),
        ("measures --measure x --measure y", "only", ["x", "y"]),
        ("measures --versus a b --versus c", "versus", ["a", "b", "c"]),
        ("scanpaths --no-stays", "stays", False),
        ("gridmap --grid 8", "side_cells", 8),
        ("check --effect 12.5", "effect_percent", 12.5),
        ("alexnet --stimulus a", "stimuli", ["a"]),
    ],
)
def test_a_flag_sets_its_setting(words, name, value):
    assert vars(build_parser().parse_args([*words.split(), "--by", "f", "study"]))[name] == value


@pytest.mark.parametrize("flag", ["--by", "--interaction", "--item", "--seed", "--measure", "--sigma-deg"])
def test_a_second_value_is_refused(flag, capsys):
    value = "count" if flag == "--measure" else "1"
    term = [] if flag == "--by" else ["--by", "f"]
    with pytest.raises(SystemExit):
        build_parser().parse_args(["maps", "study", *term, flag, value, flag, value])
    assert f"{flag}: is given twice" in capsys.readouterr().err


def test_saved_addresses_keep_their_keys():
    heatmaps = analysis.HeatmapsRequest(
        comparison=AB, stimulus="s", weighting="dwell", sigma_deg=2, participant="P", start_ms=1, end_ms=2
    )
    others = [
        analysis.RoiRequest(comparison=AB, names=("a",), anova_levels="all"),
        analysis.GridRequest(comparison=AB, side_cells=5),
        analysis.PowerRequest(comparison=AB, x_px=1, y_px=2, effect_percent=3),
    ]
    keys = {key for request in (heatmaps, *others) for key in address_of(request)[1]}
    assert keys >= {"image", "heat", "sigma", "who", "heat_from", "heat_to"}
    assert keys >= {"roi", "anova", "grid", "x", "y", "effect"}


@pytest.mark.parametrize("kind", KINDS)
def test_shuffles_and_a_seed_make_another_run_only_of_a_method_that_uses_them(kind):
    for name in ("shuffles", "seed"):
        is_unused = settings_of(kind)[name].help.startswith("not used")
        assert (kind(comparison=AB, **{name: 7}) == kind(comparison=AB)) == is_unused
