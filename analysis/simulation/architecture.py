"""The second demo: a simulated study in Lee et al.'s design, with a known effect on five of its 14 scenes."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from analysis.simulation import buildings
from analysis.simulation.canvas import Canvas
from analysis.simulation.gaze import Hotspot, Scene, Viewers, simulate_study
from analysis.simulation.samples import with_samples
from analysis.study.folder import save_study
from analysis.study.model import Stimulus, Study
from analysis.study.rois.shapes import Ellipse, Roi

WIDTH_PX, HEIGHT_PX = 1024, 758
VIEWERS = Viewers(
    group_sizes=(39, 32),
    repetitions=1,
    factor="group",
    levels=("major", "non_major"),
    viewing_ms=10_000,
    effect_sd=0.08,
)
_TINTS = ("#d9c7b0", "#c5d0c8", "#d8b9ae", "#bfc7d6")
_SIGNS = (
    ("EXIT", "#1f7a4d"),
    ("CAFE", "#b3372f"),
    ("TICKETS", "#1d5fa8"),
    ("BOOKS", "#7a3e9d"),
    ("SALE", "#c4620a"),
)


@dataclass(frozen=True)
class _BuildingLayout:
    name: str
    setting: Callable[[Canvas, str], None]
    structure: Callable[[Canvas, float], None]
    effect: float
    structure_px: tuple[int, int]
    sign_px: tuple[int, int]
    people_x_px: int
    plant_x_px: int


_LAYOUTS = (
    _BuildingLayout("arcade", buildings.street, buildings.arch, 0.4, (230, 320), (790, 250), 560, 920),
    _BuildingLayout("atrium", buildings.hall, buildings.stairs, 0, (780, 330), (210, 130), 420, 110),
    _BuildingLayout("concourse", buildings.hall, buildings.truss, 0.4, (690, 170), (200, 280), 380, 940),
    _BuildingLayout("courtyard", buildings.street, buildings.arch, 0, (770, 330), (180, 360), 450, 80),
    _BuildingLayout("foyer", buildings.hall, buildings.column, 0.35, (280, 130), (800, 300), 570, 100),
    _BuildingLayout("gallery", buildings.hall, buildings.column, 0, (740, 140), (250, 240), 470, 920),
    _BuildingLayout("gateway", buildings.street, buildings.arch, 0, (500, 300), (160, 230), 800, 280),
    _BuildingLayout("library", buildings.hall, buildings.stairs, 0.45, (250, 320), (760, 130), 620, 900),
    _BuildingLayout("lobby", buildings.hall, buildings.arch, 0, (220, 290), (620, 110), 780, 480),
    _BuildingLayout("market", buildings.street, buildings.truss, 0, (270, 300), (800, 380), 590, 940),
    _BuildingLayout("museum", buildings.hall, buildings.truss, 0, (330, 160), (820, 260), 620, 90),
    _BuildingLayout("plaza", buildings.street, buildings.column, 0, (790, 300), (230, 200), 400, 120),
    _BuildingLayout("station", buildings.street, buildings.truss, 0.3, (740, 280), (190, 330), 400, 80),
    _BuildingLayout("terrace", buildings.street, buildings.stairs, 0, (260, 360), (700, 220), 820, 560),
)
_PEOPLE_Y_PX, _PLANT_Y_PX = 560, 600


def architecture_scenes(pictures: Path | None = None) -> list[Scene]:
    """Where there is an effect, majors look more at the structure, and others at the sign and the people."""
    return [
        Scene(
            Stimulus(layout.name, WIDTH_PX, HEIGHT_PX, _draw(number, layout, pictures) if pictures else None),
            Hotspot(*layout.structure_px, spread_px=42, pull=2),
            (
                Hotspot(*layout.sign_px, spread_px=34, pull=2),
                Hotspot(layout.people_x_px, _PEOPLE_Y_PX, spread_px=34, pull=2),
                Hotspot(layout.plant_x_px, _PLANT_Y_PX, spread_px=34, pull=0.4),
            ),
            layout.effect,
        )
        for number, layout in enumerate(_LAYOUTS)
    ]


def save_architecture_demo(folder: Path) -> Study:
    rois = [Roi(layout.name, "structure", Ellipse(*layout.structure_px, 125, 95)) for layout in _LAYOUTS]
    with tempfile.TemporaryDirectory() as pictures:
        study = simulate_study(
            architecture_scenes(Path(pictures)), VIEWERS, name="Architecture majors (simulated)"
        )
        study = replace(study, fixations=study.fixations.drop(columns=["repetition", "trial"]))
        return save_study(with_samples(study, VIEWERS.viewing_ms), folder, rois)


def _draw(number: int, layout: _BuildingLayout, folder: Path) -> Path:
    canvas = Canvas(WIDTH_PX, HEIGHT_PX)
    layout.setting(canvas, _TINTS[number % len(_TINTS)])
    with canvas.at(*layout.structure_px):
        layout.structure(canvas, buildings.FLOOR_PX + 25 - layout.structure_px[1])
    with canvas.at(*layout.sign_px):
        buildings.sign(canvas, *_SIGNS[number % len(_SIGNS)])
    with canvas.at(layout.plant_x_px, _PLANT_Y_PX):
        buildings.plant(canvas)
    buildings.couple(canvas, layout.people_x_px, _PEOPLE_Y_PX)
    return canvas.save(folder / f"{layout.name}.jpg")
