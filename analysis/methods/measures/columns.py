"""Every standard measure of a design's trials, ready to be tested."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats
from analysis.methods.measures.areas import Areas, Membership
from analysis.methods.measures.definitions import ROI_MEASURES, roi_measures
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.of_trials import of_trials
from analysis.methods.measures.own_columns import column_as_measure, measurable_columns
from analysis.methods.measures.result import Key, Wait
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.waits import limit_of, restricted_waits, watched_until
from analysis.question.design import Design


def measured_columns(
    design: Design, areas: Areas, wanted: Sequence[str], versus: Sequence[str], scan: Scan | None = None
) -> tuple[dict[Key, Floats], list[Wait]]:
    """(trials,) values of each wanted measure that any trial has, and a `Wait` for each waiting time among them."""
    scan = scan or Scan.of_design(design, areas)
    columns = {Key(name): values for name, values in of_trials(scan, wanted).items() if values.any()}
    for name in filter(wanted.__contains__, measurable_columns(study := scan.study)):
        columns[Key(name)] = column_as_measure(study, name)[1][scan.trial_id]
    waits: list[Wait] = []
    if areas.names:
        members = Membership(scan, areas)
        measured = InRois(scan, members.is_inside, members)
        by_measure = {}
        for name in filter(wanted.__contains__, roi_measures(study)):
            by_roi = _by_roi(members, measured.measure(name), with_elsewhere=ROI_MEASURES[name].is_amount)
            if ROI_MEASURES[name].is_wait:
                by_roi, restricted = _restricted(design, scan, members, name, by_roi, bool(versus))
                waits += restricted
            by_measure[name] = by_roi
        for roi in members.names:
            columns |= {Key(name, roi): own[roi] for name, own in by_measure.items() if roi in own}
        columns = {
            key: values for key, values in columns.items() if not _is_the_rest(key, columns, areas.elsewhere)
        }
        for roi in (each for each in areas.names if versus and each not in versus):
            for name, own in by_measure.items():
                key = Key(name, roi, tuple(versus))
                columns[key] = own[roi] - np.mean([own[other] for other in versus], axis=0)
                none = (None,) * len(design.term.cells)
                waits += [
                    Wait(key, each.limit, each.arrived, none) for each in waits if each.key == Key(name, roi)
                ]
    return {key: values for key, values in columns.items() if not np.isnan(values).all()}, waits


def _is_the_rest(key: Key, keys: Iterable[Key], elsewhere: str) -> bool:
    """Whether this is the share outside a single ROI. That is 1 less the share inside, so it would repeat a finding."""
    rois = sum(each.measure == key.measure for each in keys) - 1
    return key.roi == elsewhere and ROI_MEASURES[key.measure].is_share_of_gaze and rois == 1


def _has_roi(members: Membership, code: int) -> np.ndarray:
    """(trials, slots) whether each trial has an area there. 'Elsewhere' exists only on pictures with some ROI."""
    return (members.area == code) & (members.area[:, :1] >= 0)


def _by_roi(members: Membership, by_slot: Floats, with_elsewhere: bool) -> dict[str, Floats]:
    """(trials,) for each ROI, NaN on pictures without it."""
    columns = {}
    for code, roi in enumerate(members.names if with_elsewhere else members.names[:-1]):
        trial, slot = np.nonzero(_has_roi(members, code))
        columns[roi] = np.full(len(by_slot), np.nan)
        columns[roi][trial] = by_slot[trial, slot]
    return columns


def _restricted(
    design: Design, scan: Scan, members: Membership, name: str, waits: dict[str, Floats], are_compared: bool
) -> tuple[dict[str, Floats], list[Wait]]:
    """Turn waiting times into restricted means. ROIs that are compared with each other get the same limit."""
    watched = watched_until(scan, name)
    until = {
        roi: np.where(_has_roi(members, code).any(axis=1), watched, np.nan) for code, roi in enumerate(waits)
    }
    limits = {roi: limit_of(waits[roi], until[roi], design.cell) for roi in waits}
    if are_compared:
        limits = dict.fromkeys(limits, min(filter(None, limits.values()), default=0))
    values, found = {}, []
    for roi, limit in limits.items():
        values[roi] = restricted_waits(waits[roi], until[roi], design.cell, name, limit)[0]
        has_arrived = pd.Series(np.where(np.isnan(until[roi]), np.nan, ~np.isnan(waits[roi])))
        arrived = has_arrived.groupby(design.cell).mean().reindex(range(len(design.term.cells))).fillna(0)
        plain = pd.Series(waits[roi]).groupby(design.cell).mean().dropna()
        found.append(Wait(Key(name, roi), limit, tuple(arrived), tuple(map(plain.get, arrived.index))))
    return values, found
