"""The commands that run a method."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import analysis
from analysis import PRESETS, GazediffError, Result, open_study
from analysis._base.checked import field_types
from analysis._base.words import counted, duration
from analysis.methods.network.run import Networks, usual_preset
from analysis.methods.roi.settings import MEASURES
from dashboard.cli import options
from dashboard.cli.output import note, print_json, print_result, progress_notes


def register(commands: options.Commands) -> None:
    def command(name: str, purpose: str, run: Callable[[argparse.Namespace], None]) -> Any:
        parser = commands.add_parser(name, help=purpose)
        parser.set_defaults(run=run)
        options.add_comparison(parser)
        return parser.add_argument

    command(
        "compare", "test whether gaze differs, how, and on which images", _showing(analysis.CompareRequest)
    )

    add = command("alexnet", "the same question, put to one AlexNet for each image", _alexnet)
    add("--stimulus", dest="stimuli", action="append", metavar="S", help="only this image")
    add("--preset", choices=list(PRESETS), help="default: standard with a GPU, else quick")
    add("--device", help="cpu, cuda, cuda:N or mps (default: every GPU that works)")

    add = command(
        "maps", "pixel-wise and cluster tests of the difference maps", _showing(analysis.MapsRequest)
    )
    add("--measure", dest="weighting", choices=["count", "dwell"], help="default: count")
    add("--sigma-deg", type=float, metavar="N", help="smoothing (1)")

    add = command("roi", "test ROIs, eroded and dilated by a range of margins", _showing(analysis.RoiRequest))
    options.add_rois(add)
    add("--margins-px", type=_margins, metavar="LIST", help="as in --margins-px=-36,0,23; negative erodes")
    add("--measure", choices=list(MEASURES), help="default: share; first is the time to first fixation")
    add(
        "--all-levels",
        dest="anova_levels",
        action="store_const",
        const="all",
        help="put all levels into the ANOVA",
    )
    add("--across", metavar="FACTOR", help="the ANOVA's second factor: stimulus, roi or a column")

    add = command(
        "measures", "test the standard measures of trials and of each ROI", _showing(analysis.MeasuresRequest)
    )
    options.add_rois(add)
    add("--measure", dest="only", action="append", metavar="NAME", help="only this one; repeatable")
    add("--versus", nargs="+", metavar="ROI", help="also test each other ROI against the mean of these")

    add = command(
        "scanpaths",
        "test transitions between ROIs, their entropy, and order",
        _showing(analysis.ScanpathsRequest),
    )
    options.add_rois(add)
    add("--no-stays", dest="stays", action="store_false", help="leave out steps within one ROI")

    add = command("timecourse", "decoding and the ROI's share over the trial", _time_course)
    options.add_rois(add)
    add("--bin-ms", type=float, metavar="N", help="default: about a twentieth of the trial")

    add = command(
        "gridmap", "decode groups from each image's grid of dwell times", _showing(analysis.GridRequest)
    )
    add("--grid", dest="side_cells", type=int, metavar="N", help="cells a side (20)")

    add = command("check", "count false alarms on these data, and simulate power", _check)
    add("--only", choices=["alarms", "power"])
    add("--stimulus", metavar="S", help="where the effect is planted (default: the first image)")
    add("--at", nargs=2, type=float, default=(None, None), metavar=("X", "Y"), help="default: its first ROI")
    add("--effect", dest="effect_percent", type=float, metavar="PERCENT", help="of fixations that shift (15)")
    add("--runs", type=int, metavar="N", help="default: 100 for alarms, 200 for each point of power")

    parser = commands.add_parser(
        "observers", help="decode who is looking, or their group, from how they look"
    )
    options.add_study(parser)
    add = parser.add_argument
    add("--decode", required=True, metavar="participant|FACTOR")
    add("--levels", nargs=2, default=(), metavar=("A", "B"), help="where the factor has more than two")
    add(
        "--search",
        choices=["short", "paper"],
        default="short",
        help="paper tunes over the whole grid, for hours",
    )
    add(
        "--features",
        choices=["paper", "order"],
        default="paper",
        help="order adds the order and direction of movements, and which region follows which",
    )
    options.add_filters_and_draws(parser)
    parser.set_defaults(run=_observers)


def _margins(text: str) -> list[float]:
    try:
        return [float(each) for each in text.split(",")]
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of pixels, such as -36,0,23") from error


def _request(kind: Any, arguments: argparse.Namespace) -> Any:
    """Options are stored under the names of the request's fields. The study is opened once."""
    if isinstance(arguments.study, Path):
        arguments.study = open_study(arguments.study)
        arguments.rois = options.rois_from(getattr(arguments, "rois", None), arguments.study)
    return kind(comparison=options.comparison_from(arguments), **options.given(arguments, *field_types(kind)))


def _result(kind: Any, arguments: argparse.Namespace) -> Result[Any]:
    return _request(kind, arguments).run(arguments.study, progress_notes())


def _show(
    arguments: argparse.Namespace, *results: Result[Any], content: dict[str, Any] | None = None
) -> None:
    note(*dict.fromkeys(line for each in results for line in each.account))
    if arguments.json:
        print_json(content or results[0].as_json())
        return
    for each in results:
        print_result(each)


def _showing(kind: Any) -> Callable[[argparse.Namespace], None]:
    """The command of a method that needs nothing of its own."""
    return lambda arguments: _show(arguments, _result(kind, arguments))


def _alexnet(arguments: argparse.Namespace) -> None:
    arguments.preset = arguments.preset or usual_preset(arguments.device)
    request = _request(analysis.AlexNetRequest, arguments)
    networks, report = Networks(arguments.study, request), progress_notes()
    if (pending := len(networks.images) - len(networks.stored())) and not arguments.scheduler:
        estimate = networks.estimate(report)
        note(
            f"Training the {estimate.preset} preset on {counted(pending, 'image')} ({estimate.device}) will take "
            f"about {duration(estimate.total_s(pending))}. Ctrl-C stops it, and the same command resumes.",
            *estimate.notes,
        )
    _show(arguments, request.run(arguments.study, report))


def _time_course(arguments: argparse.Namespace) -> None:
    has_rois = _request(analysis.RoiCourseRequest, arguments).suits(arguments.study) or arguments.names
    roi = _result(analysis.RoiCourseRequest, arguments) if has_rois else None
    decoding = _result(analysis.CourseRequest, arguments)
    content = decoding.as_json() | {"decoding": decoding.as_json(), "roi": roi and roi.as_json()}
    _show(arguments, decoding, *filter(None, [roi]), content=content)


def _check(arguments: argparse.Namespace) -> None:
    arguments.x_px, arguments.y_px = arguments.at
    _request(analysis.PowerRequest, arguments).effect(arguments.study)  # Refused now, not after the alarms.
    results = [] if arguments.only == "power" else [_result(analysis.AlarmsRequest, arguments)]
    try:
        results += [] if arguments.only == "alarms" else [_result(analysis.PowerRequest, arguments)]
    except GazediffError as error:
        if not results:
            raise
        note(f"There is no estimate of power. {error}")
    content = dict.fromkeys(["false_alarms", "splits", "power", "detectable_size"])
    _show(arguments, *results, content=content | results[-1].as_json() | results[0].as_json())


def _observers(arguments: argparse.Namespace) -> None:
    settings = options.given(arguments, "levels", *options.FILTERS, "search", "features", "shuffles", "seed")
    study = open_study(arguments.study)
    _show(arguments, analysis.decode_observers(study, arguments.decode, report=progress_notes(), **settings))
