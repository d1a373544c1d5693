"""Training in a process of its own, which can be killed, and whose crash takes nothing else down."""

import multiprocessing
import os
import threading
from collections.abc import Iterator
from multiprocessing.process import BaseProcess
from typing import Any

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.learning.schedule import Status
from marutsuke.learning.training_report import TrainingReport


class ChildTraining:
    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._stopped = False
        self._lock = threading.Lock()

    def run(self, **arguments: Any) -> Iterator[Status | TrainingReport]:
        """Takes `train`'s arguments. They go through a pipe, so no student's text is put in a file."""
        context = multiprocessing.get_context("spawn")  # a fork would inherit Qt and its threads
        ours, theirs = context.Pipe()
        with ours:
            with self._lock, theirs:
                if self._stopped:
                    return
                process = context.Process(target=_train, args=(theirs,), daemon=True)
                process.start()
                self._process = process
            try:
                ours.send(arguments)
                while isinstance(message := ours.recv(), Status):
                    yield message
            except (EOFError, OSError):
                message = None if self._stopped else _crash(tr("the process ended"))
            finally:
                process.kill()
                process.join()
        if isinstance(message, MarutsukeError):
            raise message
        if message:
            yield message

    def stop(self) -> None:
        """From any thread. The work up to the last checkpoint is kept."""
        with self._lock:
            self._stopped = True
            if self._process:
                self._process.kill()


def _train(pipe: Any) -> None:
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"  # a windowed program has no stderr to draw them on
    from marutsuke.learning.fine_tuning import train

    try:
        pipe.send(train(**pipe.recv(), on_status=pipe.send))
    except MarutsukeError as error:
        pipe.send(error)
    except Exception as error:
        pipe.send(_crash(type(error).__name__))  # its text could quote an answer


def _crash(cause: str) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "Training stopped unexpectedly ({cause}). Your grading is safe. Close other programs to free "
            "memory, then resume.",
            cause=cause,
        )
    )
