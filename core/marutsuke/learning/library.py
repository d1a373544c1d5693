"""The models on this computer, and carrying one to another. Needs no torch."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.folders import user_folder
from marutsuke.grading.model_folder import MANIFEST, Manifest, unreadable_model
from marutsuke.grading.scorer import Item, Scorer
from marutsuke.language import tr
from marutsuke.learning.training_report import REPORT, TrainingReport
from marutsuke.learning.workspace import writing_to
from marutsuke.sheets.writing import check_extension, replacing
from marutsuke_resources import MODEL

EXTENSION = ".zip"
MOST_BYTES = 2_000_000_000
_BUNDLED = "bundled"
_PART = re.compile(
    r"marutsuke\.json|config\.json|tokenizer\.json|training\.json|heads\.npz|stage-\d{1,2}\.onnx"
)


class Model(NamedTuple):
    name: str
    folder: Path

    @property
    def is_bundled(self) -> bool:
        return self.folder == MODEL

    def summary(self) -> str:
        if self.is_bundled:
            return tr("Comes with Marutsuke")
        try:
            return TrainingReport.read(self.folder).summary()
        except (OSError, ValueError, TypeError, KeyError):
            return ""  # it grades just as well without its report


def list_models() -> list[Model]:
    """The bundled one, then the newest first."""
    manifests = sorted(
        user_folder("models").glob(f"[!.]*/{MANIFEST}"), key=lambda path: -path.stat().st_mtime
    )
    return [Model(_BUNDLED, MODEL), *(Model(path.parent.name, path.parent) for path in manifests)]


def find_model(name: str) -> Model:
    for model in list_models():
        if model.name == name:
            return model
    raise MarutsukeError(tr("There is no model named {name}. See the list: marutsuke models", name=name))


def export_model(folder: Path, path: Path) -> None:
    check_extension(path, (EXTENSION,))
    _check(folder)
    with replacing(path) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        for part in _parts(folder):
            archive.write(part, part.name)


def import_model(source: Path) -> Model:
    """From an exported file or a model's folder. Only the files that grading reads are taken."""
    with _draft() as draft:
        if source.is_dir():
            Manifest.read(source)
            for part in _parts(source):
                shutil.copyfile(part, draft / part.name)
        else:
            _unpack(source, draft)
        try:
            _check(draft)
        except MarutsukeError as error:
            raise MarutsukeError(str(error).replace(str(draft), source.name)) from error
        return keep_model(draft, source.resolve().name.removesuffix(EXTENSION))


def keep_model(folder: Path, name: str) -> Model:
    """Move a folder from elsewhere in the user's data into the list, under a name that is free."""
    name = name.strip(". ") or "model"
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    free = next(each for each in names if each != _BUNDLED and not (user_folder("models") / each).exists())
    with writing_to(user_folder("models")):
        return Model(free, folder.rename(user_folder("models") / free))


def remove_model(model: Model) -> None:
    if model.is_bundled:
        raise MarutsukeError(tr("The bundled model cannot be removed."))
    with writing_to(model.folder):
        shutil.rmtree(model.folder)


@contextmanager
def _draft() -> Iterator[Path]:
    home = user_folder("models")
    with writing_to(home), tempfile.TemporaryDirectory(prefix=".", dir=home) as scratch:
        draft = Path(scratch) / "model"
        draft.mkdir()
        yield draft


def _parts(folder: Path) -> list[Path]:
    names = Manifest.read(folder).files()
    return [folder / name for name in (*names, REPORT) if (folder / name).is_file()]


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            # By the last part of the name, so that a folder zipped by hand works too.
            named = {each.filename.rpartition("/")[2]: each for each in archive.infolist()}
            parts = {name: each for name, each in named.items() if _PART.fullmatch(name)}
            # zipfile never unpacks more than a part declares.
            if sum(each.file_size for each in parts.values()) > MOST_BYTES:
                raise MarutsukeError(tr("{file} unpacks to over 2 GB, which no model does.", file=path.name))
            for name, each in parts.items():
                with archive.open(each) as packed, (folder / name).open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (FileNotFoundError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise MarutsukeError(
            tr("{file} is missing, damaged or not an exported model. Export it again.", file=path.name)
        ) from error


def _check(folder: Path) -> None:
    """A model that cannot score one answer must not get as far as a teacher's test."""
    try:
        Scorer(folder).stage_logits([Item(("答え",), "答え")])
    except MarutsukeError:
        raise
    except Exception as error:  # onnxruntime's errors share no class
        raise unreadable_model(folder) from error
