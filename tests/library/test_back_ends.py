"""The fast training steps against the plain one, and the choice of a device."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from analysis import PRESETS, GazediffError, alexnet
from analysis._base import devices
from analysis.methods.network import self_check
from analysis.methods.network.fast.cpu import CpuLearner, ToomCookConvolution
from analysis.methods.network.fast.cuda import CudaLearner, MixedPrecisionLearner
from analysis.methods.network.fast.layers import GreyConvolution, ResponseNorm
from analysis.methods.network.learner import Learner
from analysis.methods.network.self_check import disagreement, made_up_batches
from tests.support import AB, study_of, table_of, within

CPU, GPU = torch.device("cpu"), torch.device("cuda", 0)
TINY = replace(PRESETS["quick"], training_pictures=4, batch_size=2, epochs=1)
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("fast", [CpuLearner, MixedPrecisionLearner])
@pytest.mark.parametrize("preset", ["paper", "quick"])
def test_a_fast_step_equals_the_plain_one_on_the_cpu(preset, fast):
    assert disagreement(fast, CPU, replace(PRESETS[preset], batch_size=2, input_px=99)) < 1e-3


@given(st.integers(11, 30), st.integers(1, 9), st.sampled_from([3, 5]), st.sampled_from([0, 2]))
def test_fast_layers_equal_torchs_at_any_size(rows, channels, taps, margin):
    torch.manual_seed(0)
    activity = (100 * torch.randn(2, channels, rows, rows, dtype=torch.float64)).requires_grad_()
    convolution = torch.nn.Conv2d(channels, 2, taps, padding=taps // 2).double()
    first, norm = torch.nn.Conv2d(3, 2, 11, 4, margin).double(), torch.nn.LocalResponseNorm(5)
    for ours, plain in (
        (ToomCookConvolution(convolution)(activity), convolution(activity)),
        (GreyConvolution(first)(activity[:, :1]), first(activity[:, :1].expand(-1, 3, -1, -1))),
        (ResponseNorm(norm, channels, CPU)(activity), norm(activity)),
    ):
        assert torch.allclose(ours, plain)
        gradients = (torch.autograd.grad(each.square().sum(), activity)[0] for each in (ours, plain))
        assert torch.allclose(*gradients, atol=1e-5)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_recorded_step_never_reads_a_value_back(monkeypatch, preset):
    """Tensors on the meta device have no values, so reading one fails."""
    monkeypatch.setattr(
        MixedPrecisionLearner, "is_fused", False
    )  # torch's fused optimiser does not run there.
    settings = PRESETS[preset]
    learner = MixedPrecisionLearner(made_up_batches(settings, 2, torch.device("meta")), settings)
    learner.batches.reshuffle()
    learner.step()
    assert all(each.grad.is_meta and each.grad.shape == each.shape for each in learner.weights)


class Forgetful(CpuLearner):
    def features_of(self, pictures):
        return super().features_of(pictures).detach()


class Broken(CpuLearner):
    def step(self):
        raise RuntimeError("no kernel image\nmore")


@pytest.mark.parametrize(("fast", "said"), [(Forgetful, "disagrees"), (Broken, "fails (no kernel image)")])
def test_a_faulty_fast_path_gives_way_to_the_plain_one_and_says_so(monkeypatch, fast, said):
    monkeypatch.setitem(self_check.FAST_LEARNERS, "cpu", fast)
    monkeypatch.setattr(self_check, "_checked", self_check._checked.__wrapped__)
    result = alexnet(study_of(table_of(within(3, 2))), AB, preset=TINY, shuffles=9, device="cpu")
    assert any(said in note for note in result.notes)


def pretend(monkeypatch, cuda, mps, problems=None):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(devices, "_problem_of", lambda device: (problems or {}).get(str(device)))


@pytest.mark.parametrize(
    ("cuda", "mps", "wanted", "expected"),
    [
        (True, True, None, ["cuda:0", "cuda:1"]),
        (True, False, "cuda:1", ["cuda:1"]),
        (True, False, "cpu", ["cpu"]),
        (False, True, None, ["mps"]),
        (False, False, None, ["cpu"]),
    ],
)
def test_the_best_device_is_taken_unless_another_is_named(monkeypatch, cuda, mps, wanted, expected):
    pretend(monkeypatch, cuda, mps)
    assert list(map(str, devices.choose_devices(wanted).devices)) == expected


def test_a_gpu_that_torch_cannot_drive_gives_way_with_the_reason(monkeypatch):
    pretend(monkeypatch, True, False, {"cuda:0": "Too old.", "cuda:1": "Too new."})
    assert devices.choose_devices() == devices.Choice((CPU,), ("Too old.", "Too new."))
    with pytest.raises(GazediffError, match=r"no working cuda:0 device\. Too old"):
        devices.choose_devices("cuda:0")


def test_a_device_is_tried_before_it_is_trusted():
    assert devices._problem_of(CPU) is None
    assert "cannot drive the GPU cuda:99" in devices._problem_of(torch.device("cuda", 99))


def test_a_card_beside_a_torch_without_cuda_is_named(monkeypatch):
    pretend(monkeypatch, False, False)
    monkeypatch.setattr(devices.shutil, "which", lambda _: "nvidia-smi")
    monkeypatch.setattr(torch.version, "cuda", None)
    assert "built without CUDA" in devices.choose_devices().notes[0]


@needs_gpu
@pytest.mark.parametrize("preset", PRESETS)
def test_on_a_gpu_the_graph_passes_its_self_check(preset):
    assert self_check.back_end_for(GPU, PRESETS[preset]) == self_check.BackEnd(CudaLearner)


@needs_gpu
@pytest.mark.parametrize("kind", [CudaLearner, Learner])
def test_on_a_gpu_steps_and_new_epochs_never_wait_for_it(kind):
    learner = kind(made_up_batches(PRESETS["paper"], 4, GPU), PRESETS["paper"])
    with learner.working():
        learner.step()
        torch.cuda.set_sync_debug_mode("error")
        try:
            learner.batches.reshuffle()
            learner.set_learning_rate(1e-4)
            learner.step()
            learner.step()
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert learner.batches.cursor[0] == 64


@needs_gpu
def test_on_a_gpu_a_planted_difference_is_learnt_and_a_seed_gives_one_network():
    study = study_of(table_of(within(6, 5), shift_px=200))
    first, second = (alexnet(study, AB, preset="standard", shuffles=99)["scene"] for _ in range(2))
    assert first.accuracy > 0.9
    assert first.learning_curve == second.learning_curve
