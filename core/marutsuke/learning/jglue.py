"""JGLUE's sentence pairs as graded answers, by the paper's tables 1 and 2."""

import hashlib
import http.client
import json
import urllib.request
from pathlib import Path
from typing import Any

from marutsuke.errors import MarutsukeError
from marutsuke.folders import user_folder
from marutsuke.language import tr
from marutsuke.learning.examples import Example
from marutsuke.sheets.writing import replacing

REPOSITORY = "https://raw.githubusercontent.com/yahoojapan/JGLUE/6f071c09316baae89c3d083a90985b4b1cb9968c"
CHECKSUMS = {
    "jsts": "db6bd653270ac9786759920413a48973164d322998f34dd4ae32202af5e66969",
    "jnli": "c506354d1310807f7300cfa8ad49482c6359a84fe85eea8d5e667d90d338d1c4",
}
_MOST_BYTES = 20_000_000
_TIMEOUT_SECONDS = 60
_WRONG_UP_TO, _RIGHT_FROM = 0.5, 4.5
_IS_RIGHT = {"entailment": True, "neutral": False, "contradiction": False}


def jglue_examples(
    task: str, folder: str | Path | None = None, *, drop_neutral: bool = False, swap: bool = False
) -> list[Example]:
    """The first sentence is the model answer and the second the student's, unless `swap`."""
    path = training_file(task, folder)
    if path is None:
        raise MarutsukeError(
            tr(
                "{task}'s training file was not found in {folder}. Give JGLUE's folder (--jglue), "
                "or have it downloaded (--download-jglue).",
                task=task.upper(),
                folder=_or_downloads(folder),
            )
        )
    examples, number = [], 1
    try:
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            if line.strip():
                row = json.loads(line)
                first, second = row["sentence1"].strip(), row["sentence2"].strip()
                if (correct := _label(task, row["label"], drop_neutral)) is not None:
                    pair = (second, first) if swap else (first, second)
                    examples.append(Example(*pair, correct, group=f"{task} {number}"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise _not_jglue(task, path, number) from error
    if not examples:
        raise _not_jglue(task, path, 1)
    return examples


def training_file(task: str, folder: str | Path | None = None) -> Path | None:
    """The newest, in JGLUE's repository, its datasets folder or the task's own. Never a test file."""
    root = _or_downloads(folder)
    patterns = [f"datasets/{task}*/train*.json*", f"{task}*/train*.json*", f"{task}*train*.json*"]
    if root.name.lower().startswith(task):
        patterns.append("train*.json*")
    return next((max(found) for pattern in patterns if (found := list(root.glob(pattern)))), None)


def download_jglue(task: str, folder: str | Path | None = None) -> Path:
    """Fetch one task's training file, unless it is there already."""
    name = f"{task}-v1.3/train-v1.3.json"
    path = _or_downloads(folder) / name
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == CHECKSUMS[task]:
        return path
    try:
        with urllib.request.urlopen(f"{REPOSITORY}/datasets/{name}", timeout=_TIMEOUT_SECONDS) as response:
            data = response.read(_MOST_BYTES)
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, http.client.HTTPException) as error:
        raise MarutsukeError(
            tr(
                "JGLUE could not be downloaded ({cause}). Check the connection, or give a folder "
                "that holds it.",
                cause=error,
            )
        ) from error
    if hashlib.sha256(data).hexdigest() != CHECKSUMS[task]:
        raise MarutsukeError(tr("The download's checksum is not JGLUE's, so it was discarded. Try again."))
    with replacing(path) as file:
        file.write(data)
    return path


def _label(task: str, label: Any, drop_neutral: bool) -> bool | None:
    if task == "jnli":
        return None if drop_neutral and label == "neutral" else _IS_RIGHT[label]
    similarity = float(label)
    return None if _WRONG_UP_TO < similarity < _RIGHT_FROM else similarity >= _RIGHT_FROM


def _or_downloads(folder: str | Path | None) -> Path:
    return Path(folder) if folder else user_folder("jglue")


def _not_jglue(task: str, path: Path, line: int) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "{file}, line {line}: this is not a {task} sentence pair. Get the file from JGLUE again.",
            file=path,
            line=line,
            task=task.upper(),
        )
    )
