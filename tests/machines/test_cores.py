"""Images on several threads."""

import threading
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from analysis import (
    CompareRequest,
    Comparison,
    MapsRequest,
    compare,
    difference_maps,
    grid_maps,
    measures,
    model,
    save_study,
)
from analysis._base import cores
from analysis._base.progress import silent
from analysis._base.workers import for_images
from analysis.inference.mixed import reml
from analysis.inference.mixed.likelihood import traces_of
from analysis.reporting import processes
from tests.support import AB, study_of, table_of, within

THREADS = 3


@pytest.fixture
def threads(monkeypatch):
    monkeypatch.setattr(cores, "thread_count", lambda: THREADS)
    monkeypatch.setattr(cores, "_HEAD_START_S", 0)


def mapped(work, items, count, report=silent):
    return for_images(work, items, names=[str(n) for n in range(count)], verb="Trying", report=report)


def blas_threads():
    return {library["num_threads"] for library in cores._blas().info()}


def test_images_run_together_with_one_blas_thread_each_and_come_in_order(threads):
    all_begun, before = threading.Barrier(THREADS, timeout=60), blas_threads()

    def work(number):
        all_begun.wait()
        return number, blas_threads() <= {1}

    assert list(mapped(work, range(9), 9)) == [(number, True) for number in range(9)]
    assert blas_threads() == before


def test_only_a_few_images_are_loaded_ahead(threads):
    loaded = []
    images = (loaded.append(number) or number for number in range(50))
    assert max(len(loaded) - number for number in mapped(int, images, 50)) <= THREADS + 1


@pytest.mark.parametrize("failing", ["report", "work"])
def test_an_error_stops_the_work_and_frees_the_cores(threads, failing):
    begun, before = [], (blas_threads(), set(threading.enumerate()))

    def work(number):
        begun.append(number)
        if failing == "work" and number == 2:
            raise KeyboardInterrupt

    def report(progress):
        if failing == "report" and progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(mapped(work, range(50), 50, report))
    assert len(begun) <= 3 + THREADS
    assert blas_threads() == before[0]
    assert set(threading.enumerate()) <= before[1]
    assert not cores._ALL_CORES.locked()


def test_work_may_itself_go_through_images(threads):
    assert list(mapped(lambda count: sum(mapped(int, range(count), count)), [2, 3, 4], 3)) == [1, 3, 6]


@pytest.mark.skipif(not blas_threads(), reason="Apple's BLAS has no limit to read")
def test_a_limit_on_blas_threads_holds_for_images_too():
    with threadpool_limits(1):
        assert set(mapped(lambda _: threading.get_ident(), range(4), 4)) == {threading.get_ident()}


def test_a_model_is_fitted_on_one_blas_thread_and_gives_the_others_back(monkeypatch, demo):
    seen = []
    monkeypatch.setattr(reml, "traces_of", lambda inverse: seen.append(blas_threads()) or traces_of(inverse))
    with threadpool_limits(2, "blas"):
        before = blas_threads()
        model(replace(demo, folder=None), "fixations", ["condition"])
        assert blas_threads() == before
    assert seen
    assert set().union(*seen) <= {1}


@pytest.mark.parametrize("method", [compare, difference_maps, grid_maps, measures])
def test_threads_give_the_same_numbers_where_images_differ_in_design(threads, monkeypatch, demo, method):
    is_kept = np.random.default_rng(0).random(demo.trial_id.max() + 1)[demo.trial_id] < 0.8
    study = replace(demo, fixations=demo.fixations[is_kept].reset_index(drop=True), folder=None)
    together = method(study, Comparison("condition"), shuffles=99).as_json()
    monkeypatch.setattr(cores, "thread_count", lambda: 1)
    with threadpool_limits(1):
        assert method(study, Comparison("condition"), shuffles=99).as_json() == together


def test_a_reports_tests_give_the_same_numbers_in_other_processes_and_a_refusal_waits(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "thread_count", lambda: 2)
    unsaved = study_of(table_of(within(6, 2), shift_px=40))
    study = save_study(unsaved, tmp_path / "study")
    tests = [kind(comparison=AB, shuffles=99) for kind in (CompareRequest, MapsRequest)]
    refused = MapsRequest(comparison=Comparison("condition", where={"participant": "nobody"}))
    processes.store_side_by_side([refused, *tests], study, silent)
    get_reusable_executor().shutdown()
    for request in tests:
        pd.testing.assert_frame_equal(request.stored(study).table, request.run(unsaved).table)


def test_a_process_that_is_replaced_alarms_nobody(recwarn):
    assert not list(processes.in_processes([], "Nothing", lambda _: None))
    warnings.warn("A worker stopped while some jobs were given to the executor.", stacklevel=1)
    assert not recwarn
