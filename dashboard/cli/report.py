"""`report`: a paper, a page, a deck, figures and tables."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis import (
    CompareRequest,
    Comparison,
    GazediffError,
    MeansRequest,
    ModelRequest,
    Request,
    RoiRequest,
    Study,
    open_study,
    planned_test,
    write_report,
)
from analysis.interface.addresses import comparable_factors, field_types
from analysis.interface.questions import IDENTITY
from analysis.interface.reports import usual_comparison
from analysis.interface.words import counted
from dashboard.cli import options
from dashboard.cli.flags import add_settings
from dashboard.cli.output import note, print_json, progress_notes
from dashboard.cli.plan import mark_if_asked

_OF_THE_MODEL = ("outcome", "factors", "covariates", "scale", "pool_variances")


def register(commands: options.Commands) -> None:
    parser = commands.add_parser(
        "report", help="write a paper's text, an HTML page, a deck, figures and tables"
    )
    options.add_comparison(parser, is_required=False)
    add = parser.add_argument
    add("--out", required=True, type=Path, metavar="DIR")
    add("--describe", action="store_true", help="compare nothing, even if the study has a factor")
    add("--other-runs", action="store_true", help="also report this comparison's runs with other settings")
    add_settings(add, ModelRequest, only=_OF_THE_MODEL)
    options.add_rois(add)
    parser.set_defaults(run=_report)


def _report(arguments: argparse.Namespace) -> None:
    study = open_study(arguments.study)
    arguments.rois = options.rois_from(arguments.rois, study)
    rois, draws = (
        options.given(arguments, "rois", "names", "union", "margin_px"),
        options.given(arguments, "shuffles", "seed"),
    )
    leading = _model(arguments, study, rois)
    comparison = _comparison(arguments, study, leading)
    if arguments.names or arguments.rois:
        RoiRequest(comparison=comparison, **rois).chosen(study)
    if leading:
        leading.run(study, progress_notes())  # A model that cannot be fitted is refused before it is marked.
    main = (
        CompareRequest(comparison=comparison, **draws)
        if comparison.has_term
        else MeansRequest(comparison=comparison, **rois, **draws)
    )
    mark_if_asked(arguments, leading or main)
    settings = {"leading": leading, "other_runs": arguments.other_runs, **rois, **draws}
    written = write_report(study, comparison, arguments.out, report=progress_notes(), **settings)
    note(*written.omissions, f"Wrote {counted(len(written.files), 'file')} to {arguments.out}.")
    if arguments.json:
        print_json(written.first.as_json() | {"files": written.files})
    else:
        print(written.first.lead)


def _model(arguments: argparse.Namespace, study: Study, rois: dict[str, Any]) -> ModelRequest | None:
    """Without --factors, it takes those of the comparison."""
    settings = options.given(arguments, *_OF_THE_MODEL)
    if not arguments.outcome:
        if settings:
            raise GazediffError("A model needs --outcome NAME: a measure, or a column of the trials.")
        return None
    if arguments.by or arguments.slope:
        return ModelRequest(comparison=options.comparison_from(arguments), **settings, **rois)
    filters = Comparison(IDENTITY, **options.given(arguments, *options.FILTERS))
    if "factors" not in settings and comparable_factors(study) and not arguments.describe:
        raise GazediffError("Say what the outcome is compared by, with --factors or --by.")
    return ModelRequest(comparison=filters, **settings, **rois)


def _comparison(arguments: argparse.Namespace, study: Study, leading: Request[Any] | None) -> Comparison:
    """Without a term, the usual one, with whatever else the command says of the comparison."""
    if arguments.describe and (arguments.by or arguments.slope):
        raise GazediffError("--describe compares nothing, so it cannot go with --by or --slope.")
    if arguments.by or arguments.slope or arguments.describe:
        return options.comparison_from(arguments)
    if arguments.levels or arguments.against:
        raise GazediffError("Levels belong to a factor. Name it with --by.")
    said = {
        name: value for name, value in options.given(arguments, *field_types(Comparison)).items() if value
    }
    return replace(usual_comparison(study, leading or planned_test(study)), **said)
