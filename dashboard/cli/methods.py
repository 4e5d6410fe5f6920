"""The commands that run a method."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import analysis
from analysis import GazediffError, Result, open_study
from analysis.interface.addresses import field_types
from analysis.interface.figures import METHODS
from analysis.interface.methods import Networks, usual_preset
from analysis.interface.words import counted, duration
from dashboard.cli import options
from dashboard.cli.output import note, print_json, print_result, progress_notes
from dashboard.cli.plan import mark_if_asked


def register(commands: options.Commands) -> None:
    def command(
        name: str, purpose: str, *kinds: Any, run: Callable[..., None] | None = None, describes: Any = None
    ) -> Any:
        """Its flags are the comparison's, and those that the requests declare. Without a term, it `describes`."""

        def answer(arguments: argparse.Namespace) -> None:
            if describes and not (arguments.by or arguments.slope):
                _show(arguments, _result(describes, arguments))
            elif run:
                run(arguments)
            else:
                _show(arguments, _result(kinds[0], arguments))

        parser = commands.add_parser(name, help=purpose)
        parser.set_defaults(run=answer)
        options.add_comparison(parser, *kinds, is_required=kinds[0].takes_term == "always" and not describes)
        return parser.add_argument

    for method in METHODS:
        if method.command:
            command(method.command.name, method.command.help, method.request)
    command(
        "alexnet",
        "the same question, put to one AlexNet for each image",
        analysis.AlexNetRequest,
        run=_alexnet,
    )
    command(
        "measures",
        "test the measures of trials and of each ROI or, without a term, give their means",
        analysis.MeasuresRequest,
        describes=analysis.MeansRequest,
    )
    command(
        "scanpaths",
        "test transitions between ROIs, their entropy, and order",
        analysis.ScanpathsRequest,
        describes=analysis.PathsRequest,
    )
    command(
        "timecourse",
        "decoding and the ROI's share over the trial",
        analysis.RoiCourseRequest,
        run=_time_course,
        describes=analysis.RoiSharesRequest,
    )

    parser = commands.add_parser(
        "individuals", help="each measure's reliability, and its correlation with traits"
    )
    options.add_comparison(parser, analysis.IndividualsRequest, is_required=False)
    parser.set_defaults(run=_individuals)

    parser = commands.add_parser(
        "similarity", help="how like other gaze each person's is, or types of viewer"
    )
    options.add_comparison(parser, analysis.SimilarityRequest, is_required=False)
    parser.add_argument(
        "--types", action="store_true", help="give the matrix of people, and test it for types"
    )
    parser.set_defaults(run=_similarity)

    checks = analysis.AlarmsRequest, analysis.PowerRequest
    add = command("check", "count false alarms on these data, and simulate power", *checks, run=_check)
    add("--only", choices=["alarms", "power"])
    add(
        "--at",
        nargs=2,
        type=float,
        default=(None, None),
        metavar=("X", "Y"),
        help="where the effect is planted (default: the image's first ROI)",
    )

    parser = commands.add_parser(
        "observers", help="decode who is looking, or their group, from how they look"
    )
    options.add_study(parser)
    add = parser.add_argument
    add("--decode", required=True, metavar="participant|FACTOR")
    add("--levels", nargs=2, default=(), metavar=("A", "B"), help="where the factor has more than two")
    options.add_filters_and_settings(parser, analysis.ObserversRequest)
    parser.set_defaults(run=_observers)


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
    # Of two time courses, --roi chooses the ROI's.
    mark_if_asked(arguments, results[-1 if getattr(arguments, "names", None) else 0].request)
    note(*dict.fromkeys(line for each in results for line in each.account))
    if arguments.json:
        print_json(content or results[0].as_json())
        return
    for each in results:
        print_result(each)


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
    try:
        decoding = _result(analysis.CourseRequest, arguments)
    except GazediffError as error:
        if roi is None:
            raise
        note(f"There is no time course of the whole map. {error}")
        _show(arguments, roi, content=roi.as_json() | {"decoding": None, "roi": roi.as_json()})
        return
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


def _individuals(arguments: argparse.Namespace) -> None:
    """The people's own scores are too wide to read, and come with --json."""
    result = _result(analysis.IndividualsRequest, arguments)
    if arguments.json:
        _show(arguments, result)
        return
    mark_if_asked(arguments, result.request)
    note(*result.account)
    print_result(result, {name: each for name, each in result.more_tables.items() if name != "people"})


def _similarity(arguments: argparse.Namespace) -> None:
    kind: Any = (
        analysis.SimilarityRequest if arguments.by or arguments.slope else analysis.MeanSimilarityRequest
    )
    if arguments.types:
        kind = analysis.ViewerTypesRequest
        if options.given(arguments, "measure", "rois", "names", "union", "margin_px"):
            raise GazediffError(
                "Types of viewer come from the correlation of maps, so --types takes no measure or ROI."
            )
    _show(arguments, _result(kind, arguments))


def _observers(arguments: argparse.Namespace) -> None:
    settings = options.given(arguments, "levels", *options.FILTERS, *field_types(analysis.ObserversRequest))
    study = open_study(arguments.study)
    _show(arguments, analysis.decode_observers(study, report=progress_notes(), **settings))
