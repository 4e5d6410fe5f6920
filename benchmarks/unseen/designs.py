"""Studies for the tests of whole patterns of gaze. Each docstring says what exactly is null."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from analysis import Roi, Study
from benchmarks.unseen.gaze import Recording, draw_pictures, draw_viewers, look, shuffled, targets, with_gaps

Simulated = tuple[Study, list[Roi]]


def later_memory(rng: Generator) -> Simulated:
    """Given the person and the picture, a trial's gaze has nothing to do with its being remembered."""
    pictures, recording = draw_pictures(rng, 12), Recording()
    for viewer in draw_viewers(rng, 20):
        skill = 10 * (viewer.share - 0.35) - 5 * np.log(viewer.duration_ms / 260)
        for picture in shuffled(rng, pictures):
            remembered = rng.logistic() < 0.7 + skill + 12 * picture.pull
            fixations = look(rng, viewer, picture)
            recording.add(viewer, picture, fixations, memory="remembered" if remembered else "forgotten")
    return recording.study(), targets(pictures)


def toddlers(rng: Generator) -> Simulated:
    """The groups' true gaze is the same; only its recording differs."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 22)):
        group, lost_share = "adult", rng.beta(1, 30)
        if number < 9:
            group, lost_share = "toddler", rng.beta(3, 9)
            scatter_px = float(np.hypot(viewer.scatter_px, rng.uniform(5, 25)))
            viewer = replace(viewer, scatter_px=scatter_px, offset_px=2 * viewer.offset_px)
        for picture in shuffled(rng, pictures):
            fixations = with_gaps(rng, look(rng, viewer, picture, viewing_ms=4000), lost_share)
            recording.add(viewer, picture, fixations, group=group)
    return recording.study(), targets(pictures)


def fatigue(rng: Generator) -> Simulated:
    """The task does nothing; gaze slows and the calibration drifts with time on task."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 16)):
        tasks = ("free", "memory") if number < 12 else ("memory", "free")
        slowing, drift_px = rng.gamma(4, 0.05), rng.normal((0, 15), 8)
        trials = [(task, picture) for task in tasks for picture in shuffled(rng, pictures)]
        for trial, (task, picture) in enumerate(trials):
            worn = 1 - np.exp(-trial / 5)  # most of the change comes early, as with practice
            tired = replace(
                viewer,
                duration_ms=viewer.duration_ms * (1 + slowing * worn),
                offset_px=viewer.offset_px + drift_px * trial / len(trials),
            )
            recording.add(viewer, picture, look(rng, tired, picture), task=task)
    return recording.study(), targets(pictures)


def picture_kinds(rng: Generator) -> Simulated:
    """Both kinds of picture come from one population, and people's leanings to a kind average zero."""
    pictures, recording = draw_pictures(rng, 16), Recording()
    threats = {picture.name for picture in pictures[:5]}
    for viewer in draw_viewers(rng, 14):
        paces = {"threat": rng.lognormal(0, 0.07), "neutral": rng.lognormal(0, 0.07)}
        shifts = {"threat": rng.uniform(-0.12, 0.12), "neutral": rng.uniform(-0.12, 0.12)}
        for picture in shuffled(rng, pictures):
            kind = "threat" if picture.name in threats else "neutral"
            reacting = replace(viewer, duration_ms=viewer.duration_ms * paces[kind])
            recording.add(viewer, picture, look(rng, reacting, picture, shift=shifts[kind]), kind=kind)
    return recording.study(), targets(pictures)


def growing_up(rng: Generator) -> Simulated:
    """At any one age the groups are the same."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 26)):
        group = "patient" if number < 12 else "control"
        age = rng.uniform(4, 13) if group == "patient" else rng.uniform(6, 18)
        youth = np.exp(-(age - 4) / 4)
        child = replace(viewer, duration_ms=viewer.duration_ms * (1 + 0.5 * youth))
        for picture in shuffled(rng, pictures):
            fixations = look(rng, child, picture, shift=0.3 * youth)
            recording.add(viewer, picture, fixations, group=group, age=round(age, 1))
    return recording.study(), targets(pictures)


def school_classes(rng: Generator) -> Simulated:
    """Classes differ, but the training that whole classes were given does nothing."""
    pictures, recording = draw_pictures(rng, 5), Recording()
    class_of = np.repeat(np.arange(10), rng.permutation([2, 2, 2, 2, 3, 3, 3, 4, 4, 5]))
    shifts, stickiness = rng.uniform(-0.15, 0.15, 10), rng.uniform(0, 0.25, 10)
    for viewer, number in zip(draw_viewers(rng, len(class_of)), class_of, strict=True):
        pupil = replace(viewer, stickiness=viewer.stickiness + stickiness[number])
        group = "trained" if number % 2 else "untrained"
        for picture in shuffled(rng, pictures):
            fixations = look(rng, pupil, picture, viewing_ms=4000, shift=shifts[number])
            recording.add(viewer, picture, fixations, group=group, classroom=f"class{number}")
    return recording.study(), targets(pictures)


def spoken_answers(rng: Generator) -> Simulated:
    """True gaze is the same at each moment; speaking only ends trials sooner and loses more of them."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    trials = [(mode, picture) for mode in ("spoken", "key") for picture in pictures]
    for viewer in draw_viewers(rng, 18):
        usual_ms, lost_share = rng.lognormal(np.log(4000), 0.2), rng.beta(2, 10)
        for index in rng.permutation(len(trials)):
            mode, picture = trials[index]
            viewing_ms = usual_ms * rng.lognormal(-0.3 if mode == "spoken" else 0, 0.3)
            fixations = look(rng, viewer, picture, viewing_ms=viewing_ms, early_shift=0.4)
            fixations = with_gaps(rng, fixations, lost_share if mode == "spoken" else 0.02)
            recording.add(viewer, picture, fixations, answer_mode=mode)
    return recording.study(), targets(pictures)


def idiosyncratic_patients(rng: Generator) -> Simulated:
    """The groups' expected maps are the same; each patient just strays further from that map."""
    pictures, recording = draw_pictures(rng, 4), Recording()
    for number, viewer in enumerate(draw_viewers(rng, 24)):
        group = "patient" if number < 6 else "control"
        if group == "patient":  # the same means as everyone's share and tastes
            tastes = rng.dirichlet(np.array([6, 4, 3]) / 8)
            viewer = replace(viewer, share=0.08 + 0.81 * rng.beta(0.8, 1.6), tastes=tastes)
        for picture in shuffled(rng, pictures):
            recording.add(viewer, picture, look(rng, viewer, picture, viewing_ms=5000), group=group)
    return recording.study(), targets(pictures)


def hasty_viewers(rng: Generator) -> Simulated:
    """Each person's gaze at each moment is the same under both instructions; only who is left differs."""
    pictures, recording = draw_pictures(rng, 6), Recording()
    trials = [(stress, picture) for stress in ("speed", "accuracy") for picture in pictures]
    for viewer in draw_viewers(rng, 20):
        haste = 0.35 + 3 * (viewer.share - 0.35)  # those who favour the target can hurry most
        for index in rng.permutation(len(trials)):
            stress, picture = trials[index]
            viewing_ms = 400 + 2600 * rng.lognormal(-haste if stress == "speed" else 0, 0.35)
            fixations = look(rng, viewer, picture, viewing_ms=viewing_ms, early_shift=0.4)
            recording.add(viewer, picture, fixations, instruction=stress)
    return recording.study(), targets(pictures)
