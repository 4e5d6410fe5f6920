import json
import threading
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.ndimage import gaussian_filter
from torchvision.models import AlexNet
from torchvision.transforms.v2 import functional as vision

from analysis import PRESETS, Comparison, GazediffError, Stimulus, alexnet, save_study
from analysis._base import devices
from analysis._base.cache import private_folder
from analysis.methods.compare.holdout import split_trials
from analysis.methods.network import fitting, models, training
from analysis.methods.network.pictures import FixationPictures, RandomWarp
from benchmarks.peers.literal import literal_network
from tests.support import AB, groups, images_of, study_of, table_of, trials_by_person, within

CPU = torch.device("cpu")
BILINEAR = vision.InterpolationMode.BILINEAR
TINY = replace(PRESETS["quick"], training_pictures=8, batch_size=4, epochs=1)


def rendered(x, y, side=227):
    return FixationPictures(np.array([[x, y]]), Stimulus("s", 640, 480), 30, side, CPU).render(
        torch.tensor([0])
    )


@pytest.mark.parametrize("side", [67, 227])
@pytest.mark.parametrize(("x", "y"), [(500.7, 100.2), (2, 478)])
def test_a_rendered_picture_equals_a_literal_blur_and_resize(x, y, side):
    spike = np.zeros((480, 640), np.float32)
    spike[int(y), int(x)] = 1
    blurred = gaussian_filter(spike, 30, mode="constant", truncate=6)
    literal = Image.fromarray(255 * blurred / blurred.max()).resize((side, side), Image.Resampling.BILINEAR)
    assert rendered(x, y, side)[0, 0].numpy() == pytest.approx(np.asarray(literal), abs=0.02)


def warp_of(preset):
    return RandomWarp(PRESETS[preset].augmentation, 227, torch.Generator().manual_seed(0), CPU)


def ours(picture, angle_deg=0.0, shift_px=(0, 0), scale=(1, 1), mirrored=False):
    signed_scale = (-scale[0] if mirrored else scale[0], scale[1])
    amounts = (torch.tensor([each], dtype=torch.float32) for each in (angle_deg, shift_px, signed_scale))
    return warp_of("paper").warped(picture, *amounts)


@given(st.floats(-20, 20), st.floats(-10, 10), st.floats(-10, 10), st.floats(0.8, 1.2), st.booleans())
def test_augmentation_equals_torchvisions(angle_deg, right_px, down_px, scale, mirrored):
    picture = rendered(450, 130)
    flipped = vision.horizontal_flip(picture) if mirrored else picture
    expected = vision.affine(flipped, angle_deg, [right_px, down_px], scale, [0.0, 0.0], BILINEAR)
    assert (
        ours(picture, angle_deg, (right_px, down_px), (scale, scale), mirrored) - expected
    ).abs().max() < 0.02


def test_scaling_x_and_y_apart_equals_torchvisions():
    picture, corners = rendered(450, 130), np.array([[0, 0], [227, 0], [227, 227], [0, 227]])
    moved = (corners - 113.5) * [0.8, 1.2] + 113.5
    expected = vision.perspective(picture, corners.tolist(), moved.tolist(), BILINEAR)
    assert (ours(picture, scale=(0.8, 1.2)) - expected).abs().max() < 0.02


def test_only_the_paper_preset_mirrors_and_it_spans_the_papers_ranges():
    drawn = {name: warp_of(name).amounts(4_000) for name in PRESETS}
    assert {name for name, each in drawn.items() if (each["scale"] < 0).any()} == {"paper"}
    angle_deg, shift_px, scale = (each.numpy() for each in drawn["paper"].values())
    assert (scale < 0).mean(axis=0) == pytest.approx([0.5, 0], abs=0.03)
    spans = [end(each) for each in (angle_deg, shift_px, abs(scale)) for end in (np.min, np.max)]
    assert spans == pytest.approx([-20, 20, -10, 10, 0.8, 1.2], rel=0.01)


@pytest.mark.parametrize("preset", ["paper", "standard"])
def test_the_plain_networks_are_the_published_ones(preset):
    ours = models.build_network(PRESETS[preset], torch.Generator().manual_seed(0), CPU).eval()
    with torch.device("meta"):
        published = (literal_network() if preset == "paper" else AlexNet(num_classes=2)).eval()
    published.load_state_dict(dict(zip(published.state_dict(), ours.parameters(), strict=True)), assign=True)
    pictures = 255 * torch.randn(1, 3, 227, 227, generator=torch.Generator().manual_seed(1))
    assert torch.allclose(ours(pictures), published(pictures))


def test_splits_hold_out_trials_of_repeaters_and_otherwise_whole_people():
    def split(cells, how):
        return split_trials(images_of(table_of(cells, fixations=1))[0], 0, how)

    def held_out(cells, how):
        found = split(cells, how)
        return sorted(trials_by_person(found.image.only(found.is_held_out)))

    assert held_out(within(3, 5), "share") == [[2, 2]] * 3
    assert np.flatnonzero(split(within(1, 5), "last repetition").is_held_out).tolist() == [4, 9]
    assert held_out(within(10, 1), "share") == [[1, 1]] * 4
    assert held_out(groups(5, 10, 3), "last repetition") == [[0, 3]] * 4 + [[3, 0]] * 2


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_trains_and_gives_the_kernel_decoders_form(preset):
    settings = replace(PRESETS[preset], training_pictures=4, batch_size=2, epochs=1)
    image = alexnet(study_of(table_of(within(3, 2), fixations=1)), AB, preset=settings, shuffles=99)["scene"]
    assert 0 <= image.ci[0] <= image.accuracy <= image.ci[1] <= 1
    assert image.learning_curve[-1].held_out_accuracy == pytest.approx(image.accuracy)
    assert (len(image.published.bootstrap), image.control_curve[-1].step, image.p_population) == (
        100,
        2,
        None,
    )


def test_held_out_data_does_not_touch_training():
    table = table_of(within(3, 3), fixations=1)
    scores = []
    for x in (100.0, 500.0):
        (image,) = images_of(table.assign(x=table["x"].where(table["trial"] % 3 > 0, x)))
        split = split_trials(image, 0, "last repetition")
        trained = training.Trainer(split, TINY, np.random.default_rng(0), CPU)
        training.train_together([trained])
        scores.append(trained.scores[:, ~split.fixation_is_held_out])
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)


def test_finished_images_are_kept_and_not_trained_again(tmp_path):
    study = save_study(study_of(table_of(within(3, 2), fixations=1, stimuli=("one", "two"))), tmp_path / "s")
    first = alexnet(study, AB, preset=TINY, stimuli=["one"])
    messages = set()
    both = alexnet(study, AB, preset=TINY, report=lambda progress: messages.add(progress.message.split()[-1]))
    assert messages == {"two"}
    assert both["one"].learning_curve == first["one"].learning_curve


class KilledError(Exception):
    pass


@pytest.mark.parametrize(("killed_at", "damaged", "resumed_at"), [(6, False, 6), (6, True, 2)])
def test_an_interrupted_training_resumes_to_the_same_network(
    monkeypatch, tmp_path, killed_at, damaged, resumed_at
):
    monkeypatch.setenv("GAZEDIFF_CACHE", str(tmp_path))
    study, settings = (
        study_of(table_of(within(3, 2), fixations=1)),
        replace(TINY, training_pictures=12, epochs=2, steps_per_check=2),
    )
    whole = alexnet(study, AB, preset=settings, shuffles=9)["scene"]

    def kill(progress):
        if progress.done == killed_at:
            raise KilledError

    with monkeypatch.context() as patch, pytest.raises(KilledError):  # noqa: PT012
        patch.setattr(training, "CHECKPOINT_EVERY_S", 0)
        alexnet(study, AB, preset=settings, report=kill)
    for path in private_folder("checkpoints").iterdir() if damaged else ():
        with path.open("r+b") as file:
            file.seek(5_000_000)
            file.write(b"damage")
    steps = []
    resumed = alexnet(
        study, AB, preset=settings, shuffles=9, report=lambda progress: steps.append(progress.done)
    )
    assert steps[0] == resumed_at
    assert (resumed["scene"].learning_curve, resumed["scene"].control_curve) == (
        whole.learning_curve,
        whole.control_curve,
    )
    assert list(private_folder("checkpoints").iterdir()) == []


def test_several_devices_share_the_images_and_give_the_same_networks(monkeypatch):
    study = study_of(table_of(within(3, 2), fixations=1, stimuli=("one", "two")))
    alone = alexnet(study, AB, preset=TINY, shuffles=9, device="cpu")
    both_training, used, train = threading.Barrier(2, timeout=100), set(), training.train_together

    def together(trainers, *arguments):
        used.add(trainers[0].learner.device.index)
        both_training.wait()
        return train(trainers, *arguments)

    monkeypatch.setattr(fitting, "train_together", together)
    two = devices.Choice(tuple(torch.device("cpu", index) for index in (0, 1)))
    monkeypatch.setattr(devices, "choose_devices", lambda _: two)
    shared = alexnet(study, AB, preset=TINY, shuffles=9)
    assert used == {0, 1}
    losses = [
        [each.learning_curve[-1].training_loss for each in result.stimuli] for result in (alone, shared)
    ]
    assert losses[0] == pytest.approx(losses[1], rel=1e-3)


def test_divergence_is_a_refusal():
    with pytest.raises(GazediffError, match="diverged"):
        alexnet(study_of(table_of(within(3, 2))), AB, preset=replace(TINY, learning_rate=10, epochs=2))


def test_running_out_of_device_memory_is_a_refusal(monkeypatch):
    def exhausted(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(training.Trainer, "step", exhausted)
    with pytest.raises(GazediffError, match="ran out of memory on image 'scene'"):
        alexnet(study_of(table_of(within(3, 2))), AB, preset=TINY)


def test_three_levels_are_learnt_each_in_its_own_place():
    table = table_of(within(6, 4), fixations=2, shift_px=400, spread_px=15)
    table.loc[table["trial"] > 6, ["condition", "x"]] = "c", 300
    table["trial"] = np.array([1, 3, 5, 7, 2, 6, 4, 8])[table["trial"] - 1]  # The levels take turns.
    settings = replace(PRESETS["quick"], training_pictures=320, batch_size=16, epochs=2, steps_per_check=40)
    result = alexnet(study_of(table), Comparison("condition"), preset=settings, shuffles=999)
    assert result.confusion.to_numpy() == pytest.approx(np.eye(3), abs=0.2)
    assert result["scene"].learning_curve[-1].held_out_accuracy == pytest.approx(result["scene"].accuracy)
    assert result.p < 0.01
    values = result.classification_image("scene").values
    assert values.max(axis=1).argmax(axis=1) * 600 / values.shape[2] == pytest.approx([100, 500, 300], abs=30)
    assert json.loads(json.dumps(result.as_json(), allow_nan=False))["levels"] == ["a", "b", "c"]


def test_versions_of_an_item_share_one_network_which_is_kept(tmp_path, monkeypatch):
    table = table_of(groups(3, 3), fixations=1).assign(stimulus=lambda rows: rows["condition"], face="Ann")
    study, comparison = save_study(study_of(table), tmp_path / "s"), Comparison("condition", item="face")
    trained = alexnet(study, comparison, preset=TINY, stimuli=["b"])
    monkeypatch.setattr(fitting, "train_all", None)
    assert alexnet(study, comparison, preset=TINY).table.equals(trained.table)
    assert list(trained) == ["Ann"]
