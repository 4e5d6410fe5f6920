"""Training networks on one image's fixations."""

import time
from collections.abc import Callable, Sequence

import numpy as np
import torch

from analysis._base.arrays import Floats, Ints
from analysis._base.errors import GazediffError
from analysis._base.progress import CurvePoint
from analysis.methods.compare.accuracy import votes_of
from analysis.methods.compare.holdout import Split
from analysis.methods.network.batches import Batches
from analysis.methods.network.checkpoints import Checkpoint, TrainingState
from analysis.methods.network.learner import Learner
from analysis.methods.network.pictures import FixationPictures
from analysis.methods.network.settings import NetworkSettings

CHECKPOINT_EVERY_S = 120
_SCORING_BATCH = 128
_TIMED_S = 0.3
_EPOCH_DRAWS, _STEP_DRAWS = 1, 2


class Trainer:
    """One network, a step at a time. A control has its labels shuffled among its training pictures.

    The last step's network gives `scores`, (levels, fixations) probabilities: held-out data
    never picks a checkpoint.
    """

    def __init__(
        self,
        split: Split,
        settings: NetworkSettings,
        rng: np.random.Generator,
        device: torch.device,
        back_end: type[Learner] = Learner,
        control: bool = False,
        checkpoint: Checkpoint | None = None,
    ) -> None:
        image = split.image
        self._split, self.settings, self._checkpoint = split, settings, checkpoint
        sigma_px = settings.sigma_deg * image.degree_px
        pictures = FixationPictures(image.position_px, image.stimulus, sigma_px, settings.input_px, device)
        chances = split.drawing_weights(held_out=False, trials_equal=settings.trials_weigh_equally)
        fixations = rng.choice(len(chances), settings.training_pictures, p=chances)
        targets = split.level[rng.permutation(fixations) if control else fixations]
        self._seed = int(rng.integers(2**63))
        generator = torch.Generator(device).manual_seed(self._seed)
        self.learner = back_end(
            Batches(pictures, fixations, targets, image.cells, settings, generator), settings
        )

        self.steps_done = 0
        self.curve: tuple[CurvePoint, ...] = ()
        self.scores: Floats = np.zeros(0)
        self._epoch, self._saved_s = -1, time.monotonic()
        if checkpoint and (state := checkpoint.load()):
            self._restore(state)

    def step(self) -> None:
        """Take one training step. Between checks, this only queues work on the device."""
        settings, learner = self.settings, self.learner
        epoch, batches_done = divmod(self.steps_done, settings.steps_per_epoch)
        with learner.working():
            if epoch != self._epoch:
                self._epoch = epoch
                self._reseed(_EPOCH_DRAWS, epoch)
                learner.batches.reshuffle(batches_done)
                drops = epoch // settings.epochs_per_rate_drop
                learner.set_learning_rate(settings.learning_rate * settings.rate_drop**drops)
            if self.steps_done % settings.steps_per_check == 0:
                self._reseed(_STEP_DRAWS, self.steps_done)
            learner.step()
        self.steps_done += 1

    def _reseed(self, *purpose: int) -> None:
        """Seed the draws afresh, so that a run which resumes at a check draws what it would have drawn anyway."""
        self.learner.generator.manual_seed(int(np.random.default_rng([self._seed, *purpose]).integers(2**63)))

    def check_if_due(self) -> None:
        """Add a point to the curve, and now and then save the state."""
        is_finished = self.steps_done == self.settings.steps
        if self.steps_done % self.settings.steps_per_check and not is_finished:
            return
        with self.learner.working():
            steps = self.steps_done - (self.curve[-1].step if self.curve else 0)
            loss, accuracy = (self.learner.totals / steps).tolist()
            self.learner.totals.zero_()
            self.curve += (CurvePoint(self.steps_done, loss, accuracy, self._held_out_accuracy()),)
            if is_finished:
                self.scores = self._scores(np.arange(len(self._split.image.trial)))
            if self._checkpoint and is_finished:
                self._checkpoint.save(TrainingState(self.curve, [self.scores]))
            elif self._checkpoint and time.monotonic() - self._saved_s >= CHECKPOINT_EVERY_S:
                self._checkpoint.save(
                    TrainingState(self.curve, [each.numpy(force=True) for each in self.learner.state])
                )
                self._saved_s = time.monotonic()

    def _restore(self, state: TrainingState) -> None:
        self.curve, self.steps_done = state.curve, state.curve[-1].step
        if self.steps_done == self.settings.steps:
            self.scores = state.arrays[0]
            return
        with self.learner.working():
            for each, values in zip(self.learner.state, state.arrays, strict=True):
                each.detach().copy_(torch.from_numpy(values))

    def time_a_step_s(self) -> float:
        """Seconds for a step and its share of the checks. The trainer is spent afterwards."""
        batch = np.arange(self.settings.batch_size) % len(self._split.image.trial)

        def one_step() -> None:
            self.learner.batches.reshuffle()
            self.learner.step()
            self.learner.totals.tolist()  # Waits for the device.

        with self.learner.working():
            step_s, scoring_s = _seconds_of(one_step), _seconds_of(lambda: self._scores(batch))
        check_s = scoring_s * self._split.fixation_is_held_out.sum() / len(batch)
        return float(step_s + check_s / self.settings.steps_per_check)

    def _scores(self, fixations: Ints) -> Floats:
        batches = torch.tensor(fixations, device=self.learner.device).split(_SCORING_BATCH)
        outputs = torch.cat([self.learner.outputs(batch) for batch in batches]).cpu()
        if not outputs.isfinite().all():
            raise GazediffError("Training diverged. Lower the learning rate.")
        return outputs.double().softmax(dim=1).T.numpy(force=True).copy()

    def _held_out_accuracy(self) -> float:
        """Validation pictures are copies of a few fixations, so each is scored once and weighted."""
        split = self._split
        rows = np.flatnonzero(split.fixation_is_held_out)
        hits = votes_of(self._scores(rows))[split.level[rows], np.arange(len(rows))]
        weights = split.drawing_weights(held_out=True, trials_equal=True)[rows]
        return float(weights @ hits)


def train_together(trainers: Sequence[Trainer], on_step: Callable[[], None] = lambda: None) -> None:
    """Train networks in turns of one step, so that a GPU can work on one while the other waits for memory."""
    while unfinished := [each for each in trainers if each.steps_done < each.settings.steps]:
        for trainer in unfinished:
            trainer.step()
        for trainer in unfinished:
            trainer.check_if_due()
        on_step()


def _seconds_of(work: Callable[[], object]) -> float:
    work()  # The first run allocates.
    start_s, runs = time.perf_counter(), 0
    while time.perf_counter() - start_s < _TIMED_S:
        work()
        runs += 1
    return (time.perf_counter() - start_s) / runs
