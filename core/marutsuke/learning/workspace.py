"""Where a run keeps its unfinished work, so that it can go on, and how its result takes its place."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.sheets.writing import replacing

UNFINISHED = "unfinished"
_MODEL_FILES = (
    *("marutsuke.json", "stage-*.onnx", "heads.npz", "config.json", "*.safetensors", "pytorch_model.bin"),
    *("tokenizer*.json", "vocab.txt", "added_tokens.json", "special_tokens_map.json"),
)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def fingerprint(base: str | Path) -> object:
    """Changes when a base model's files do, so that work on the old ones is not resumed."""
    files = _model_files(Path(base))
    return [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files] or str(base)


def check_output(output: Path, report_name: str, *in_use: str | Path) -> None:
    """Only an earlier result of the same command, known by its report, is ever replaced."""
    if output.is_file():
        raise MarutsukeError(tr("{folder} is a file. Name a folder for the result.", folder=output))
    is_read = any(Path(each).resolve() == output.resolve() for each in in_use)
    if is_read or (_model_files(output) and not (output / report_name).is_file()):
        raise MarutsukeError(
            tr("{folder} holds a model that must not be replaced. Choose another folder.", folder=output)
        )


def work_folder(output: Path, *settings: object) -> Path:
    return output / UNFINISHED / f"run-{digest(*settings)}"


def clear_other_work(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    for other in set(work.parent.glob("run-*")) - {work}:
        shutil.rmtree(other)


def clear_work(work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    if not any(work.parent.iterdir()):
        work.parent.rmdir()


def publish(draft: Path, output: Path, report_name: str) -> None:
    """Move a finished model in. Should this be cut short, the same command finishes it."""
    (draft / report_name).replace(output / report_name)
    for file in _model_files(output):
        file.unlink()
    for file in draft.iterdir():
        file.replace(output / file.name)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1))


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(f"{text}\n".encode(errors="replace"))


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MarutsukeError(
            tr(
                "{folder} could not be written ({cause}). Check the folder and its free space, "
                "then try again.",
                folder=folder,
                cause=error.strerror or error,
            )
        ) from error


def _model_files(folder: Path) -> list[Path]:
    return [file for pattern in _MODEL_FILES for file in sorted(folder.glob(pattern))]
