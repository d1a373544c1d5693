from functools import partial

import pytest

from marutsuke_app.window.desk import Desk
from marutsuke_app.window.preferences import set_preference
from tests.exam.fakes import FakeScorer
from tests.window.teacher import LOGITS, PATIENCE, Teacher


@pytest.fixture(autouse=True)
def patience(qtbot):
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=PATIENCE)


@pytest.fixture
def teacher_with_real_model(qtbot, tmp_path):
    set_preference("folder", str(tmp_path))
    teacher = Teacher(qtbot, tmp_path)
    yield teacher
    teacher.leave()


@pytest.fixture
def scorer(monkeypatch):
    scorer = FakeScorer(LOGITS)
    monkeypatch.setattr(Desk, "scorer", scorer)
    return scorer


@pytest.fixture
def teacher(scorer, teacher_with_real_model):
    return teacher_with_real_model
