"""NSS, AUC, shuffled AUC and correlation of simulated maps, beside pysaliency. Both start from arrays in memory."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from analysis import Stimulus, Study, table
from analysis.study.columns import typed_table
from benchmarks.peers.timing import Timed, Work

SIZE_PX, DEGREE_PX = (1024, 768), 34
PICTURES, PEOPLE, FIXATIONS = 40, 50, 8


def simulated(pictures: int = PICTURES, people: int = PEOPLE) -> Study:
    """Each map is of bytes, as a grey picture is, and has its picture's size."""
    rng = np.random.default_rng(0)
    picture, person = np.divmod(np.arange(pictures * people * FIXATIONS) // FIXATIONS, people)
    rows = pd.DataFrame({"participant": person.astype(str), "stimulus": picture.astype(str)})
    rows[["x", "y"]] = rng.beta(3, 3, (len(rows), 2)) * SIZE_PX
    stimuli = {str(each): Stimulus(str(each), *SIZE_PX) for each in range(pictures)}
    coarse = {name: Image.fromarray(rng.integers(0, 256, (12, 16), np.uint8)) for name in stimuli}
    maps = {name: np.asarray(each.resize(SIZE_PX, Image.Resampling.BICUBIC)) for name, each in coarse.items()}
    return Study("salience", typed_table(rows), stimuli, DEGREE_PX, simulated=True, maps={"model": maps})


def _cpu_time(work: Callable[[], object]) -> Timed:
    start_s = time.process_time()
    work()
    return Timed(time.process_time() - start_s)


def our_scores(_: Work) -> Timed:
    """Every trial's four scores, which is more than the peer's one correlation a picture."""
    names = [f"{score}:model" for score in ("nss", "auc", "sauc", "cc")]
    table(simulated(2, 2), only=names)  # It pays for imports.
    study = simulated()
    return _cpu_time(lambda: table(study, only=names))


def for_pysaliency(study: Study, name: str) -> tuple[Any, Any, Any]:
    """Its model, stimuli and fixations, in the order of the study's table."""
    import pysaliency

    images, rows = study.levels("stimulus"), study.fixations
    sizes_px = [(study.stimuli[each].height_px, study.stimuli[each].width_px) for each in images]
    stimuli = pysaliency.Stimuli([np.full(size, number, np.uint8) for number, size in enumerate(sizes_px)])
    maps = dict(zip(stimuli.stimulus_ids, (study.maps[name][each] for each in images), strict=True))

    class Model(pysaliency.SaliencyMapModel):
        def saliency_map(self, stimulus: Any) -> np.ndarray:
            return np.asarray(maps[stimulus.stimulus_id])

        _saliency_map = saliency_map

    picture, person = (rows[column].cat.codes.to_numpy(int) for column in ("stimulus", "participant"))
    x, y = rows["x"].to_numpy(), rows["y"].to_numpy()
    return Model(), stimuli, pysaliency.Fixations.create_without_history(x, y, picture, person)


def pysaliency_scores(_: Work) -> Timed:
    import pysaliency

    def scores(model: Any, stimuli: Any, fixations: Any) -> None:
        model.NSSs(stimuli, fixations)
        model.AUCs(stimuli, fixations)
        model.sAUCs(stimuli, fixations)
        model.CCs(stimuli, pysaliency.FixationMap(stimuli, fixations, kernel_size=DEGREE_PX))

    scores(*for_pysaliency(simulated(2, 2), "model"))  # It pays for compiling.
    arguments = for_pysaliency(simulated(), "model")
    return _cpu_time(lambda: scores(*arguments))
