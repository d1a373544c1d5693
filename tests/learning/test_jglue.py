import hashlib
import json
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from marutsuke import MarutsukeError
from marutsuke.learning import jglue
from marutsuke.learning.jglue import download_jglue, jglue_examples
from marutsuke.learning.recipe import Recipe
from tests.learning.tiny import write_jglue


def write(path, labels):
    rows = [{"sentence1": "前提", "sentence2": str(label), "label": label} for label in labels]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\r\n".join(map(json.dumps, rows)) + "\r\n\r\n", encoding="utf-8-sig")


def pairs(*arguments, **options):
    return [each[:3] for each in jglue_examples(*arguments, **options)]


@pytest.mark.parametrize("given", ["", "datasets", "datasets/jsts-v1.3"])
def test_jsts_keeps_the_two_ends_of_the_newest_training_file(given, tmp_path):
    write(tmp_path / "datasets/jsts-v1.3/train-v1.3.json", [0, 0.5, 0.6, 4.4, 4.5])
    write(tmp_path / "datasets/jsts-v1.1/train-v1.1.json", [5])
    write(tmp_path / "datasets/jsts-v1.3/valid-v1.3.json", [5])
    assert pairs("jsts", tmp_path / given) == [
        ("前提", "0", False),
        ("前提", "0.5", False),
        ("前提", "4.5", True),
    ]


def test_jnli_and_its_options(tmp_path):
    write(tmp_path / "jnli-v1.3/train-v1.3.json", ["entailment", "neutral", "contradiction"])
    assert [correct for *_, correct in pairs("jnli", tmp_path)] == [True, False, False]
    assert pairs("jnli", tmp_path, drop_neutral=True, swap=True) == [
        ("entailment", "前提", True),
        ("contradiction", "前提", False),
    ]


def test_the_real_jsts_gives_the_papers_counts(public_data):
    folder = public_data / "jglue"
    assert Counter(each.correct for each in jglue_examples("jsts", folder)) == {False: 2270, True: 348}
    assert (
        hashlib.sha256(jglue.training_file("jsts", folder).read_bytes()).hexdigest()
        == jglue.CHECKSUMS["jsts"]
    )


def test_a_missing_or_foreign_file_is_named(tmp_path):
    with pytest.raises(MarutsukeError, match="JNLI's training file was not found"):
        jglue_examples("jnli", tmp_path)
    write(tmp_path / "jnli-v1.3/train-v1.3.json", ["neutral", 3.0])
    with pytest.raises(MarutsukeError, match="line 2"):
        jglue_examples("jnli", tmp_path)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    served = write_jglue(tmp_path / "served/datasets") / "jsts-v1.3/train-v1.3.json"
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(jglue, "REPOSITORY", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setitem(jglue.CHECKSUMS, "jsts", hashlib.sha256(served.read_bytes()).hexdigest())
    yield served
    server.shutdown()
    server.server_close()


def test_jglue_is_downloaded_only_on_request_and_only_once(repository):
    with pytest.raises(MarutsukeError, match="not found"):
        Recipe(augment="jsts").jglue_examples()
    assert len(Recipe(augment="jsts", download_jglue=True).jglue_examples()) == 12
    repository.unlink()
    assert len(Recipe(augment="jsts", download_jglue=True, jglue_pairs=5).jglue_examples()) == 5


def test_a_bad_download_leaves_nothing(repository):
    repository.write_text("<html>Sign in to the school's network</html>")
    with pytest.raises(MarutsukeError, match="checksum"):
        download_jglue("jsts")
    repository.unlink()
    with pytest.raises(MarutsukeError, match="404"):
        download_jglue("jsts")
    assert jglue.training_file("jsts") is None


@pytest.mark.parametrize(
    ("augment", "expected"),
    [("none", [(0.0125, 16)]), ("jsts", [(0.0032, 8), (0.01, 64)]), ("jnli", [(0.0064, 64), (0.0001, 4)])],
)
def test_the_paper_preset_is_table_5(augment, expected):
    recipe = Recipe(preset="paper", augment=augment)
    schedules = [recipe.drill_schedule(), *([recipe.jglue_schedule()] if augment != "none" else [])]
    assert [(each.learning_rate, each.batch_size) for each in schedules] == expected
    assert {(each.optimizer, each.epochs) for each in schedules} == {("sgd", 8)}
    assert (recipe.start, recipe.hints) == ("tohoku-nlp/bert-base-japanese-v3", False)
