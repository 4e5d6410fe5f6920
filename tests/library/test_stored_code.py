"""A stored result belongs to the code that computed it."""

import json

import grimp
import pytest

from analysis import CompareRequest, ObserversRequest, save_study
from analysis._base import source
from analysis.catalogue import METHODS
from analysis.pipeline.store import Store, key_of
from tests.support import AB, study_of, table_of, within


@pytest.fixture
def edit(monkeypatch):
    """Adds a line to a module, as an upgrade would."""

    def edit(edited):
        read = source._source_of
        monkeypatch.setattr(
            source, "_source_of", lambda name: read(name) + "#" if name == edited else read(name)
        )
        source.code_digest.cache_clear()

    yield edit
    source.code_digest.cache_clear()


def test_a_result_of_other_code_is_counted_but_not_served_and_gives_up_its_place(tmp_path, edit):
    study = save_study(study_of(table_of(within(4, 2))), tmp_path / "study")
    request = CompareRequest(comparison=AB, shuffles=99)
    request.run(study)
    edit("analysis.inference.pvalues")
    assert request.stored(study) is None
    assert CompareRequest.run_before(study) == [request]
    request.run(study)
    assert request.stored(study) is not None
    (file,) = (study.folder / "results").iterdir()
    assert json.loads(file.read_text())["request"]["shuffles"] == 99


def test_a_run_that_was_stored_under_a_version_number_is_still_counted(tmp_path):
    study = save_study(study_of(table_of(within(4, 2))), tmp_path / "study")
    request = CompareRequest(comparison=AB, shuffles=99)
    Store(study).save(key_of("decoding", 3, request.as_json(), study.fingerprint), 0, request.as_json())
    assert (CompareRequest.run_before(study), request.stored(study)) == ([request], None)


@pytest.mark.parametrize(
    ("module", "is_kept"),
    [
        ("analysis.pipeline.sentences", True),
        ("analysis.methods.roi.wording", True),
        ("analysis.figures.observers", True),
        ("analysis._base.version", True),
        ("analysis.methods.observers.models", False),
        ("analysis.question.cutting", False),
    ],
)
def test_a_search_of_hours_outlives_changes_to_code_that_it_does_not_run(edit, module, is_kept):
    before = source.code_digest(ObserversRequest.__module__)
    edit(module)
    assert (source.code_digest(ObserversRequest.__module__) == before) == is_kept


def test_the_modules_behind_a_method_are_those_that_an_import_graph_finds():
    graph = grimp.build_graph("analysis", cache_dir=None)
    for module in source._PRESENTING:
        graph.remove_module(module)
    for module in {method.request.__module__ for method in METHODS} & graph.modules:
        assert {module, *graph.find_upstream_modules(module)} <= source.sources_behind(module).keys()
