"""Getting the chosen decoder's result for a page, or showing why it is not there yet."""

from functools import partial
from typing import Any

from analysis import AlexNetRequest, CompareRequest, DecodingResult
from analysis.interface.methods import Networks
from dashboard.components import live
from dashboard.components.choices import toggle
from dashboard.components.job_card import job_card
from dashboard.components.parts import Children
from dashboard.components.results import NoResultYetError, result_of
from dashboard.components.training import (
    chosen_networks,
    is_same_training,
    preset_field,
    training_offer,
    was_trained,
)
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import RunTask
from dashboard.state.view import View, once

_DECODERS = {"kernel": "Kernel", "alexnet": "AlexNet"}


def _is_alexnet(view: View) -> bool:
    return view.get("decoder") == "alexnet"


def _decoder(view: View) -> Any:
    return toggle("Decoder", "decoder", _DECODERS, "alexnet" if _is_alexnet(view) else "kernel")


def _preset(view: View) -> Any:
    return preset_field(view) if _is_alexnet(view) else None


DECODER_FIELDS = (_decoder, _preset)


@once
def decoded(view: View) -> DecodingResult:
    if not _is_alexnet(view):
        return result_of(view, view.request(CompareRequest))
    networks = chosen_networks(view)
    if networks and (fits := networks.stored()):
        return networks.infer(fits)
    if networks and was_trained(view, networks):
        raise NoResultYetError(
            "AlexNet's result is out of date: the study's data have changed since it was trained."
        )
    raise NoResultYetError("AlexNet has no result for this comparison yet.")


def training_status(view: View) -> Children:
    """Offers to train what is missing, and the jobs that are at it. It stands under the figures, if there are any."""
    if not _is_alexnet(view):
        return []
    networks = chosen_networks(view)
    trained = list(networks.stored()) if networks else []
    jobs = [
        job for job in Board.of(view.study).jobs() if networks and _is_wanted(view, job, networks, trained)
    ]
    return [
        live.result(training_offer),
        *(live.result(partial(job_card, job=job), name=job.id) for job in jobs),
    ]


def _is_wanted(view: View, job: Job, networks: Networks, trained: list[str]) -> bool:
    """Whether the job is at networks that this view lacks, failed at them, or made some that are out of date."""
    asked = job.order.task.request if isinstance(job.order.task, RunTask) else None
    if not (isinstance(asked, AlexNetRequest) and is_same_training(view, asked, networks)):
        return False
    is_lacking = any(view.design.name_for(name) not in trained for name in asked.stimuli or networks.images)
    is_stale = job.order.fingerprint != view.study.fingerprint and job.status.progress.saved_images > 0
    return is_lacking and (job.status.state != "cancelled" or is_stale)
