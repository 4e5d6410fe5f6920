"""The first demo: a simulated study in Prosser et al.'s design, with a known effect on four of its ten scenes."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from analysis.simulation import props
from analysis.simulation.canvas import Canvas
from analysis.simulation.gaze import Hotspot, Scene, Viewers, simulate_study
from analysis.study.folder import save_study
from analysis.study.model import Stimulus, Study
from analysis.study.rois.shapes import Ellipse, Roi

WIDTH_PX, HEIGHT_PX = 1024, 768
HORIZON_PX = 470
VIEWERS = Viewers(effect_sd=0.08)

_GROUNDS = {
    "grass": ("#9ccb72", "#5f9e52"),
    "sea": ("#5aa6cf", "#2f6f9f"),
    "sand": ("#ead9a8", "#d3b877"),
    "road": ("#a9adb3", "#74787f"),
}

Placed = tuple[props.Prop, int, int]


@dataclass(frozen=True)
class _Layout:
    name: str
    ground: str
    effect: float
    source: Placed  # what makes the sound
    others: tuple[Placed, ...]  # the first draws most looks


_LAYOUTS = (
    _Layout(
        "bells",
        "grass",
        0.45,
        (props.church, 830, 250),
        ((props.person, 440, 440), (props.tree, 150, 390), (props.sun, 330, 120)),
    ),
    _Layout(
        "bird",
        "grass",
        0,
        (props.bird, 170, 190),
        ((props.hiker, 540, 430), (props.house, 830, 440), (props.tree, 250, 430)),
    ),
    _Layout(
        "campfire",
        "sand",
        0,
        (props.campfire, 200, 620),
        ((props.person, 480, 410), (props.tent, 800, 540), (props.pine, 190, 370)),
    ),
    _Layout(
        "car",
        "road",
        0.25,
        (props.car, 810, 640),
        ((props.hiker, 470, 400), (props.house, 180, 400), (props.tree, 800, 310)),
    ),
    _Layout(
        "cow",
        "grass",
        0,
        (props.cow, 130, 570),
        ((props.person, 520, 450), (props.windmill, 820, 250), (props.sun, 180, 130)),
    ),
    _Layout(
        "dog",
        "grass",
        0.35,
        (props.dog, 160, 600),
        ((props.hiker, 530, 420), (props.tree, 850, 400), (props.balloon, 250, 170)),
    ),
    _Layout(
        "foghorn",
        "sea",
        0,
        (props.lighthouse, 850, 220),
        ((props.boat, 440, 520), (props.sun, 170, 140), (props.bird, 520, 190)),
    ),
    _Layout(
        "helicopter",
        "sand",
        0.35,
        (props.helicopter, 780, 150),
        ((props.person, 470, 440), (props.tent, 180, 520), (props.pine, 860, 500)),
    ),
    _Layout(
        "train",
        "grass",
        0,
        (props.train, 200, 630),
        ((props.hiker, 540, 370), (props.house, 840, 420), (props.balloon, 200, 180)),
    ),
    _Layout(
        "windmill",
        "grass",
        0,
        (props.windmill, 190, 270),
        ((props.person, 520, 440), (props.cow, 780, 580), (props.sun, 850, 130)),
    ),
)


def demo_scenes(pictures: Path | None = None) -> list[Scene]:
    """The demo's scenes. With a folder, their pictures are drawn into it."""
    return [
        Scene(
            Stimulus(layout.name, WIDTH_PX, HEIGHT_PX, _draw(layout, pictures) if pictures else None),
            Hotspot(*layout.source[1:], spread_px=34, pull=1.5),
            tuple(
                Hotspot(x_px, y_px, spread_px=38, pull=2 if index == 0 else 1)
                for index, (_, x_px, y_px) in enumerate(layout.others)
            ),
            layout.effect,
        )
        for layout in _LAYOUTS
    ]


def save_demo(folder: Path) -> Study:
    rois = [Roi(layout.name, "sound source", Ellipse(*layout.source[1:], 105, 90)) for layout in _LAYOUTS]
    with tempfile.TemporaryDirectory() as pictures:
        study = simulate_study(demo_scenes(Path(pictures)), VIEWERS, name="Sounds and scenes (simulated)")
        return save_study(study, folder, rois)


def _draw(layout: _Layout, folder: Path) -> Path:
    canvas = Canvas(WIDTH_PX, HEIGHT_PX)
    canvas.band(0, HORIZON_PX, "#7fb8e6", "#e3f1f8")
    if layout.ground != "sea":
        canvas.oval("#b4cfc0", 250, HORIZON_PX, 420, 110)
        canvas.oval("#a2c4ac", 800, HORIZON_PX, 400, 70)
    canvas.band(HORIZON_PX, HEIGHT_PX, *_GROUNDS[layout.ground])
    for prop, x_px, y_px in ((props.cloud, 560, 80), *reversed(layout.others), layout.source):
        with canvas.at(x_px, y_px):
            prop(canvas)
    return canvas.save(folder / f"{layout.name}.jpg")
