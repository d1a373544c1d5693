import pickle
import shutil
import zipfile

import numpy as np
import pytest

from marutsuke import MarutsukeError, Scorer
from marutsuke.folders import user_folder
from marutsuke.learning import library


def test_a_model_is_carried_to_another_computer(trained_model, tmp_path):
    library.export_model(trained_model, tmp_path / "理科 1年.zip")
    first, second = (library.import_model(tmp_path / "理科 1年.zip") for _ in range(2))
    assert {model.name for model in library.list_models()} == {"bundled", "理科 1年", "理科 1年 (2)"}
    assert Scorer(first.folder).score("電流", ["磁石"]) == Scorer(trained_model).score("電流", ["磁石"])
    assert "Learned 72 answers" in first.summary()
    library.remove_model(library.find_model(second.name))
    assert library.list_models()[1:] == [first]
    with pytest.raises(MarutsukeError, match="cannot be removed"):
        library.remove_model(library.find_model("bundled"))


def test_only_a_models_own_files_are_taken(weak_model, tmp_path):
    folder = shutil.copytree(weak_model, tmp_path / "folder")
    (folder / "answers.csv").write_text("private")
    with zipfile.ZipFile(
        shutil.make_archive(tmp_path / "by-hand", "zip", tmp_path, "folder"), "a"
    ) as archive:
        archive.writestr("../../outside.py", "")
    for source in (folder, tmp_path / "by-hand.zip"):
        imported = library.import_model(source).folder
        assert {path.name for path in imported.iterdir()} == {path.name for path in weak_model.iterdir()}
    assert not list(user_folder().rglob("outside.py"))


@pytest.mark.parametrize("damaged", ["stage-1.onnx", "tokenizer.json", "marutsuke.json", "heads.npz"])
def test_a_damaged_model_is_refused_and_never_unpickled(damaged, weak_model, tmp_path, monkeypatch):
    folder = shutil.copytree(weak_model, tmp_path / "broken")
    (folder / damaged).write_bytes(b"cut short")
    if damaged == "heads.npz":
        np.savez(folder / damaged, **{"0.weight": np.array([{}])})
    unpickled = []
    monkeypatch.setattr(pickle, "load", lambda *args, **_: unpickled.append(args))
    with pytest.raises(MarutsukeError, match="broken does not hold a whole"):
        library.import_model(folder)
    assert (unpickled, list(user_folder("models").iterdir())) == ([], [])


def test_other_files_and_huge_ones_are_refused(weak_model, tmp_path, monkeypatch):
    (tmp_path / "notes.zip").write_text("notes")
    with pytest.raises(MarutsukeError, match="not an exported model"):
        library.import_model(tmp_path / "notes.zip")
    library.export_model(weak_model, tmp_path / "model.zip")
    monkeypatch.setattr(library, "MOST_BYTES", 1000)
    with pytest.raises(MarutsukeError, match="unpacks to over"):
        library.import_model(tmp_path / "model.zip")
