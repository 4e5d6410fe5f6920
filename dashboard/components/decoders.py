"""Getting the chosen decoder's result for a page, or showing why it is not there yet."""

from dataclasses import dataclass, replace

from analysis import AlexNetRequest, CompareRequest, DecodingResult, GazediffError
from analysis.methods.network.run import Networks
from dashboard.components.choices import toggle
from dashboard.components.job_card import job_card
from dashboard.components.parts import Children, answer, controls
from dashboard.components.results import result_or_job
from dashboard.components.training import chosen_networks, preset_field, training_offer
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import RunTask
from dashboard.state.view import View


@dataclass(frozen=True)
class Decoded:
    result: DecodingResult | None
    fields: Children  # the controls that choose the decoder
    status: Children  # jobs and offers to train
    lack: str  # why there is no result

    def waiting(self) -> Children:
        return [answer(self.lack), controls(*self.fields), *self.status]


def chosen_result(view: View) -> Decoded:
    decoder = "alexnet" if view.get("decoder") == "alexnet" else "kernel"
    choice = toggle("Decoder", "decoder", {"kernel": "Kernel", "alexnet": "AlexNet"}, decoder)
    if decoder == "kernel":
        result, cards = result_or_job(view, view.request(CompareRequest))
        return Decoded(result, [choice], cards, "The comparison has no result yet.")
    try:
        networks = chosen_networks(view)
    except GazediffError as error:
        return Decoded(None, [choice], [], str(error))
    fits = networks.stored() if networks else {}
    jobs = [
        job_card(view, job)
        for job in Board.of(view.study).jobs()
        if networks and _is_wanted(view, job, networks, list(fits))
    ]
    return Decoded(
        result=networks.infer(fits) if networks and fits else None,
        fields=[choice, preset_field(networks.settings.preset) if networks else None],
        status=[*training_offer(view, networks), *jobs],
        lack="AlexNet has no result for this comparison yet.",
    )


def _is_wanted(view: View, job: Job, networks: Networks, trained: list[str]) -> bool:
    """Whether the job is at networks that this view lacks, or failed at them."""
    asked = job.order.task.request if isinstance(job.order.task, RunTask) else None
    return (
        isinstance(asked, AlexNetRequest)
        and replace(asked, stimuli=()).key(view.study) == networks.request.key(view.study)
        and job.status.state in ("running", "failed")
        and any(name not in trained for name in asked.stimuli or networks.images)
    )
