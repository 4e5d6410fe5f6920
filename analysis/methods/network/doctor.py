"""What this computer can do for AlexNet, and what would help."""

from analysis._base.torch_check import torch_problem
from analysis.methods.network.settings import PRESETS, default_preset


def diagnosis() -> list[str]:
    if problem := torch_problem():
        return [problem]
    import torch

    from analysis._base.devices import choose_devices, name_of
    from analysis.methods.network.learner import Learner
    from analysis.methods.network.self_check import back_end_for

    choice = choose_devices()
    lines = [f"torch {torch.__version__}", *choice.notes]
    for device in choice.devices:
        preset = default_preset(device.type)
        is_plain = back_end_for(device, PRESETS[preset]).learner is Learner
        step = "the plain step" if is_plain else "the fast step, which has just matched the plain one"
        lines.append(f"AlexNet trains on {name_of(device)}, by default with the {preset} preset and {step}.")
    return lines
