"""Studies for the tests of one number a trial. Each docstring says what exactly is null."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from benchmarks.unseen.designs import Simulated
from benchmarks.unseen.gaze import Recording, draw_pictures, draw_viewers, look, shuffled, targets


def giving_up(rng: Generator) -> Simulated:
    """The wait for the target has one distribution in both groups; patients only give up sooner."""
    pictures, recording = draw_pictures(rng, 10, pull=0.03), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 24)):
        group = "patient" if number < 8 else "control"
        searcher = replace(viewer, share=0.03 + rng.gamma(2, 0.04))
        patience_ms = rng.lognormal(np.log(2200 if group == "patient" else 4000), 0.3)
        for picture in shuffled(rng, pictures):
            fixations = look(rng, searcher, picture, viewing_ms=patience_ms * rng.lognormal(0, 0.3))
            recording.add(viewer, picture, fixations, group=group)
    return recording.study(), targets(pictures)


def skewed_trait(rng: Generator) -> Simulated:
    """The expected share on the target is the same at every score; high scorers only vary more."""
    pictures, recording = draw_pictures(rng, 8), Recording()
    for viewer in draw_viewers(rng, 24):
        anxiety = round(rng.lognormal(2, 0.8))
        reach = 0.04 + 0.32 * min(anxiety / 30, 1)
        scorer = replace(viewer, share=0.45 + reach * rng.uniform(-1, 1))
        for picture in shuffled(rng, pictures):
            recording.add(viewer, picture, look(rng, scorer, picture), anxiety=anxiety)
    return recording.study(), targets(pictures)


def additive_effects(rng: Generator) -> Simulated:
    """Group and task each move the target's share, and the task by as many points in both groups."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    trials = [(task, picture) for task in ("search", "free") for picture in pictures]
    for number, viewer in enumerate(draw_viewers(rng, 24)):
        patient = number < 7
        gain = 0.22 + rng.uniform(-1, 1) * (0.2 if patient else 0.06)
        for index in rng.permutation(len(trials)):
            task, picture = trials[index]
            if rng.random() < (0.3 if patient else 0.05):
                continue
            fixations = look(rng, viewer, picture, shift=gain * (task == "search") - 0.14 * patient)
            recording.add(viewer, picture, fixations, task=task, group="patient" if patient else "control")
    return recording.study(), targets(pictures)


def uneven_lists(rng: Generator) -> Simulated:
    """A caption's effect averages zero over the population of pictures, though not over those shown."""
    pictures, recording = draw_pictures(rng, 10), Recording()
    effects = 0.55 * (rng.beta(1, 4, len(pictures)) - 0.2)  # a few captions help much, most hinder a little
    for number, viewer in enumerate(draw_viewers(rng, 24)):
        for index in rng.permutation(len(pictures)):
            captioned = (index + (number < 15)) % 2 == 1
            fixations = look(rng, viewer, pictures[index], viewing_ms=4000, shift=effects[index] * captioned)
            recording.add(viewer, pictures[index], fixations, caption="caption" if captioned else "plain")
    return recording.study(), targets(pictures)


def neglected_logo(rng: Generator) -> Simulated:
    """Expected dwell on the logo is equal; most experts all but ignore it, and a few study it."""
    pictures, recording = draw_pictures(rng, 8, pull=0), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 26)):
        group = "expert" if number < 8 else "novice"
        concentration = 12 if group == "expert" else 60
        reader = replace(viewer, share=rng.beta(0.06 * concentration, 0.94 * concentration))
        for picture in shuffled(rng, pictures):
            recording.add(viewer, picture, look(rng, reader, picture), group=group)
    return recording.study(), targets(pictures)


def few_responders(rng: Generator) -> Simulated:
    """The drug's effect on the target's share averages zero over people, but is skewed."""
    pictures, recording = draw_pictures(rng, 8), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 12)):
        effect = 0.55 * (rng.beta(0.6, 2.4) - 0.2)
        for dose in ("drug", "placebo") if number % 2 else ("placebo", "drug"):
            calibrated = replace(viewer, offset_px=rng.normal(0, 9, 2))  # anew on each day
            for picture in shuffled(rng, pictures):
                fixations = look(rng, calibrated, picture, shift=effect * (dose == "drug"))
                recording.add(viewer, picture, fixations, dose=dose)
    return recording.study(), targets(pictures)


def cued_first_looks(rng: Generator) -> Simulated:
    """The cue changes who reaches the target, but not how long anybody's fixations last."""
    pictures, recording = draw_pictures(rng, 6, pull=0.02), Recording()
    trials = [(cue, picture) for cue in ("cued", "uncued") for picture in pictures]
    for viewer in draw_viewers(rng, 20):
        # Without the cue, slow viewers seldom find the target, so their long fixations go missing.
        shares = {"cued": 0.4, "uncued": min(0.02 + 0.08 * (260 / viewer.duration_ms) ** 6, 0.4)}
        for index in rng.permutation(len(trials)):
            cue, picture = trials[index]
            # Cutting the last fixation would shorten late first looks, which is a true effect.
            fixations = look(rng, replace(viewer, share=shares[cue]), picture, cut_last=False)
            recording.add(viewer, picture, fixations, cue=cue)
    return recording.study(), targets(pictures)


def rare_invalid_cues(rng: Generator) -> Simulated:
    """Reaction times have one distribution after both cues, so the null holds on any scale."""
    pictures, recording = draw_pictures(rng, 8), Recording()
    for viewer in draw_viewers(rng, 14):
        paces = {"valid": rng.lognormal(0, 0.05), "invalid": rng.lognormal(0, 0.05)}
        tail_ms, attention = rng.lognormal(np.log(150), 0.4), rng.normal()
        for picture in shuffled(rng, pictures * 4):
            cue = "invalid" if rng.random() < 0.2 else "valid"
            attention = 0.8 * attention + 0.6 * rng.normal()  # it wanders over successive trials
            lapse_ms = rng.exponential(1500) * (rng.random() < 0.04)
            usual_ms = 2 * viewer.duration_ms * picture.pace * np.exp(0.1 * attention)
            rt_ms = paces[cue] * (usual_ms + rng.exponential(tail_ms)) + lapse_ms
            fixations = look(rng, viewer, picture, viewing_ms=rt_ms)
            recording.add(viewer, picture, fixations, cue=cue, rt=round(rt_ms))
    return recording.study(), targets(pictures)


def near_ceiling(rng: Generator) -> Simulated:
    """Both groups are right in 88% of trials; most patients do better than that, and a few far worse."""
    pictures, recording = draw_pictures(rng, 16), Recording()
    mean_pull = np.mean([picture.pull for picture in pictures])
    for number, viewer in enumerate(draw_viewers(rng, 28)):
        group = "patient" if number < 9 else "control"
        concentration = 5 if group == "patient" else 40
        error_rate = rng.beta(0.12 * concentration, 0.88 * concentration)
        for picture in shuffled(rng, pictures):
            # Hard and easy pictures cancel, and the chance stays between 0 and 1.
            chance = error_rate + 6 * (picture.pull - mean_pull) * error_rate * (1 - error_rate)
            fixations = look(rng, viewer, picture, viewing_ms=1000)
            recording.add(viewer, picture, fixations, group=group, correct=int(rng.random() >= chance))
    return recording.study(), targets(pictures)


def generous_raters(rng: Generator) -> Simulated:
    """Given the person and the picture, a trial's rating has nothing to do with its gaze."""
    pictures, recording = draw_pictures(rng, 12), Recording()
    for viewer in draw_viewers(rng, 24):
        generosity = 10 * (viewer.share - 0.35) + rng.normal(0, 0.6)
        for picture in shuffled(rng, pictures):
            liking = np.clip(round(4 + generosity + 10 * picture.pull + rng.normal()), 1, 7)
            recording.add(viewer, picture, look(rng, viewer, picture), liking=int(liking))
    return recording.study(), targets(pictures)


def groups_by_kinds(rng: Generator) -> Simulated:
    """Over the population of pictures, group and kind add up; each picture has its own group difference."""
    pictures, recording = draw_pictures(rng, 12), Recording()
    quirks = rng.uniform(-0.14, 0.14, len(pictures))
    for number, viewer in enumerate(draw_viewers(rng, 24)):
        dieter, appetite = number < 9, 0.15 + rng.uniform(-0.08, 0.08)
        for index in rng.permutation(len(pictures)):
            food = index < 4
            shift = appetite * food + (0.08 + quirks[index]) * dieter
            fixations = look(rng, viewer, pictures[index], viewing_ms=5000, shift=shift)
            group, kind = "dieter" if dieter else "control", "food" if food else "tool"
            recording.add(viewer, pictures[index], fixations, group=group, kind=kind)
    return recording.study(), targets(pictures)
