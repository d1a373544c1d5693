"""What every run is made of: opening a base, and stages that are trained once even if the run is stopped."""

import ctypes
import gc
import platform
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from accelerate import PartialState
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from marutsuke.errors import MarutsukeError
from marutsuke.grading.model_folder import MANIFEST, unreadable_model
from marutsuke.language import tr
from marutsuke.learning.examples import Example
from marutsuke.learning.export import restore
from marutsuke.learning.grader import Grader
from marutsuke.learning.recipe import GRADING_HEAD
from marutsuke.learning.schedule import OnStatus, Progress, Schedule, begin

_WEIGHTS = "weights.safetensors"
_COPIES_ON_DISK = 6  # weights and two moments, in the old checkpoint and the new


def in_main_process(action: Callable[[], object]) -> None:
    """Under `accelerate launch` every process runs the same code, but only one may write."""
    processes = PartialState(cpu=not torch.accelerator.is_available())
    processes.wait_for_everyone()
    if processes.is_main_process:
        action()
    processes.wait_for_everyone()


def open_grader(base: str | Path, hints: bool, seed: int) -> Grader:
    """A base that already grades keeps its heads and its input format."""
    if (Path(base) / MANIFEST).is_file():
        try:
            return restore(Path(base))
        except (MarutsukeError, MemoryError):
            raise
        except Exception as error:  # onnx, tokenizers and torch each have their own for a damaged file
            raise unreadable_model(Path(base)) from error
    head = Path(base) / GRADING_HEAD
    if not head.is_file():
        return Grader.from_base(base, hints, seed=seed)
    with safe_open(head, "pt") as file:
        settings = file.metadata()
    grader = Grader.from_base(base, settings["hints"] == "True", [*map(int, settings["exits"].split())])
    grader.classifier.load_state_dict(load_file(head), strict=False)
    return grader


def save_grading_head(grader: Grader, folder: Path) -> None:
    classifier, hints = grader.classifier, grader.pair_encoder.format.hints
    head = {name: each for name, each in classifier.state_dict().items() if not name.startswith("encoder.")}
    settings = {"hints": str(hints), "exits": " ".join(map(str, classifier.depths[:-1]))}
    save_file(head, folder / GRADING_HEAD, settings)


def run_stage(
    model: nn.Module,
    folder: Path,
    title: str,
    on_status: OnStatus,
    fit: Callable[[Path, Callable[[Progress], None], int], None],
) -> None:
    """`fit` takes the last three arguments of `fitting.fit`. A finished stage is loaded, not repeated."""
    if (folder / _WEIGHTS).is_file():
        model.load_state_dict(load_file(folder / _WEIGHTS), strict=False)
        return
    _require_disk(model, folder)
    steps_in_a_minute = 1000 if torch.accelerator.is_available() else 30
    fit(folder / "checkpoints", begin(title, on_status), steps_in_a_minute)
    _release_memory()
    in_main_process(partial(_finish_stage, model, folder))


def fit_grader(
    grader: Grader,
    examples: Sequence[Example],
    schedule: Schedule,
    folder: Path,
    title: str,
    on_status: OnStatus,
) -> None:
    run_stage(grader.classifier, folder, title, on_status, partial(grader.fit, examples, schedule))


def require_finite(model: nn.Module) -> None:
    if not all(weight.isfinite().all() for weight in model.parameters()):
        raise MarutsukeError(tr("Training diverged. Try again with a lower learning rate."))


def _release_memory() -> None:
    gc.collect()  # the Trainer's cycles hold the optimizer, twice the model's size
    if platform.libc_ver()[0] == "glibc":  # which keeps freed tensors, and the export would come on top
        ctypes.CDLL(None).malloc_trim(0)


def _require_disk(model: nn.Module, folder: Path) -> None:
    """Writers of weights report a full disk late, and each in its own way."""
    folder.mkdir(parents=True, exist_ok=True)
    needed = _COPIES_ON_DISK * sum(weight.nbytes for weight in model.parameters())
    held = sum(file.stat().st_size for file in folder.rglob("*"))
    if shutil.disk_usage(folder).free + held < needed:
        raise MarutsukeError(
            tr(
                "Training needs {size:.1f} GB free in {folder}. Make room, then try again.",
                size=needed / 1e9,
                folder=folder,
            )
        )


def _finish_stage(model: nn.Module, folder: Path) -> None:
    trained = {name: weight.data for name, weight in model.named_parameters() if weight.requires_grad}
    save_file(trained, folder / "draft")
    (folder / "draft").replace(folder / _WEIGHTS)
    shutil.rmtree(folder / "checkpoints", ignore_errors=True)
