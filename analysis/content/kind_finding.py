"""Finding the kinds of thing that were looked at: k-means on the fixations' features, blind to every label."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
from annotated_types import Interval

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.progress import Progress, Reporter, progress_bar
from analysis.content.classifier import looked_at
from analysis.content.features import (
    fixation_features,
    make_features,
    patch_grid,
    picture_key,
    pictured,
    unit_length,
)
from analysis.content.kind_shares import COSINE_STEPS, names_a_kind, unmapped
from analysis.content.model import MODEL
from analysis.study.kinds import KindMaps, Kinds, file_name_of
from analysis.study.model import Stimulus, Study
from analysis.study.saved_kinds import kinds_of, with_kinds
from analysis.study.seen import PLANNED_FILE

USUAL_KINDS, FEWEST_KINDS, MOST_KINDS = 8, 2, 16
STARTS = 5  # of k-means, of which the best is kept
_MOST_FIXATIONS = 20_000
_FEWEST_FIXATIONS_A_KIND = 10


def find_kinds(
    study: Study,
    count: int = USUAL_KINDS,
    *,
    seed: int = 0,
    model_folder: str | Path | None = None,
    report: Reporter | None = None,
) -> Study:
    """Find the kinds of thing that were looked at, in place of any that the study has, and of their names.

    If the very same kinds are found, they keep their names.
    The first run on a picture takes a pretrained network, which is downloaded if it is not on this computer.

    Parameters
    ----------
    study
        The data, with its pictures. If it has a folder, the kinds are saved there.
    count
        How many kinds, from 2 to 16.
    seed
        The seed of the clustering's random starts.
    model_folder
        A folder with the network's `config.json` and `model.safetensors`, for a computer that is offline.
    report
        A function that is called with the progress. Without one, a long run shows a bar.

    Returns
    -------
    Study
        The study with its kinds, numbered from 1. Their shares are the measures `kind:1`, `kind:2` and so on.

    Examples
    --------
    >>> list(find_kinds(save_study(pictured, "copy"), 3).kinds.numbers)
    [1, 2, 3]
    """
    count = checked("count", count, Annotated[int, Interval(ge=FEWEST_KINDS, le=MOST_KINDS)])
    seed = checked("seed", seed, Annotated[int, Interval(ge=0)])
    _require_no_plan_on_a_kind(study)
    rng = np.random.default_rng(seed)
    fixations = _sampled_fixations(study, count, rng)
    with progress_bar(report) as report:
        make_features(study, report, model_folder)
        report(Progress("Finding the kinds"))
        features = fixation_features(study, fixations)
        mean = features.mean(axis=0)
        centres = _centres(unit_length(features - mean), count, rng)
        content = _with_maps_of(pictured(study), KindMaps(centres, mean, {}), report)
    kinds = Kinds(
        names=("",) * count,
        model=MODEL,
        fixations=len(fixations),
        pictures=fixations["stimulus"].nunique(),
        seed=seed,
        file=file_name_of(content),
        content=content,
    )
    return with_kinds(
        study, lambda old: replace(kinds, names=old.names) if old and old.file == kinds.file else kinds
    )


def _require_no_plan_on_a_kind(study: Study) -> None:
    plan = study.folder / PLANNED_FILE if study.folder else None
    if plan and plan.is_file() and names_a_kind(plan.read_text("utf-8", "replace")):
        raise GazediffError(
            "The planned test names a kind by its number, which new kinds would give to something else. To find "
            "them anyway, first take its mark away, on the Export page or with `gazediff plan STUDY --undo`."
        )


def with_new_pictures_mapped(
    study: Study, model_folder: str | Path | None = None, report: Reporter | None = None
) -> Study:
    """The saved kinds, carried to the pictures that lack them. No other picture's shares change."""
    if not (lacking := unmapped(study)):
        return study
    with progress_bar(report) as report:
        make_features(study, report, model_folder)
        content = _with_maps_of(lacking, kinds_of(study).maps, report)
    extended = replace(kinds_of(study), file=file_name_of(content), content=content)
    return with_kinds(study, lambda _: extended)


def _sampled_fixations(study: Study, count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Of all levels together, so that nothing of a comparison can shape the kinds."""
    rows = looked_at(study)
    if len(rows) < (fewest := count * _FEWEST_FIXATIONS_A_KIND):
        raise GazediffError(
            f"Finding {count} kinds takes at least {fewest} fixations on pictures, and there are {len(rows)}."
        )
    if len(rows) > _MOST_FIXATIONS:
        return rows.iloc[np.sort(rng.choice(len(rows), _MOST_FIXATIONS, replace=False))]
    return rows


def _centres(features: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """(kinds, features) of length 1, the most looked at first."""
    from sklearn.cluster import KMeans

    if len(np.unique(features[:, :8].round(4), axis=0)) < count:
        raise GazediffError(f"The places that were looked at are too alike to make {count} kinds.")
    clusters = KMeans(count, n_init=STARTS, random_state=int(rng.integers(2**31))).fit(features)
    by_size = np.argsort(-np.bincount(clusters.labels_, minlength=count), kind="stable")
    return unit_length(clusters.cluster_centers_[by_size])


def _with_maps_of(stimuli: list[Stimulus], maps: KindMaps, report: Reporter) -> bytes:
    by_picture = dict(maps.by_picture)
    for done, stimulus in enumerate(stimuli):
        report(Progress("Mapping the kinds", done, len(stimuli)))
        patches = unit_length(unit_length(patch_grid(stimulus).astype(np.float32)) - maps.mean)
        by_picture[picture_key(stimulus)] = np.rint(COSINE_STEPS * patches @ maps.centres.T).astype(np.int8)
    return replace(maps, by_picture=by_picture).as_bytes()
