"""The training page, here beside the tiny models that it trains."""

import multiprocessing
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDropEvent

import marutsuke
from marutsuke.folders import user_folder
from marutsuke.learning import library
from marutsuke.learning.comparison import Figures
from marutsuke.learning.schedule import Progress, Status
from marutsuke.learning.training_report import TrainingReport
from marutsuke_app.window import dialogs
from marutsuke_app.window.preferences import set_preference
from marutsuke_app.window.training import TrainingPage
from marutsuke_app.window.training import page as page_module

PATIENCE = 180_000  # ms: the child has to import torch


@pytest.fixture
def open_page(qtbot):
    pages = []

    def make():
        page = TrainingPage()
        qtbot.addWidget(page)
        page.model_chosen.connect(lambda folder: set_preference("model", str(folder or "")))
        page.show()
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.stop_button.click()
        qtbot.waitUntil(lambda page=page: not page.is_training)


def finish(qtbot, page):
    qtbot.waitUntil(lambda: not page.is_training, timeout=PATIENCE)
    return page.headline.text()


def test_training_in_a_child_process_ends_in_a_better_model(
    qtbot, open_page, weak_model, graded, subject_text
):
    set_preference("model", str(weak_model))
    page = open_page()
    page.set_exam(marutsuke.load(graded))
    page.form.corpus.add([subject_text])
    qtbot.waitUntil(lambda: "光合成" in page.form.terms.text(), timeout=PATIENCE)
    page.form.base.setText(f'"{weak_model}"')
    page.form.epochs.setValue(1)
    page.start_button.click()
    assert finish(qtbot, page) == "The new model is better on the held-out questions."
    assert page.progress.curve.isVisibleTo(page.progress)
    page.switch_button.click()
    qtbot.waitUntil(lambda: "(in use)" in page.models.list.item(1).text())
    assert not list(user_folder("training").iterdir())


@pytest.mark.parametrize("how", ["stop", "crash", "close"])
def test_a_training_that_ends_early_leaves_the_page_usable(how, qtbot, open_page, graded, monkeypatch):
    monkeypatch.setattr(dialogs, "ask", lambda *_: 0)
    page = open_page()
    page.form.files.add([graded])
    page.start_button.click()
    qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=PATIENCE)
    {
        "stop": page.stop_button.click,
        "crash": multiprocessing.active_children()[0].kill,
        "close": page.may_close,
    }[how]()
    assert ("unexpectedly" if how == "crash" else "has been stopped") in finish(qtbot, page)
    assert page.start_button.isVisible()
    assert not multiprocessing.active_children()


def test_a_dropped_file_joins_the_list_that_it_lands_on_and_is_never_moved(open_page, graded, subject_text):
    form = open_page().form
    for target, path in ((form.files, graded), (form.corpus, subject_text)):
        data, place = QMimeData(), target.mapTo(form, QPoint(5, 5))
        data.setUrls([QUrl.fromLocalFile(path)])
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        event = QDropEvent(place, actions, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        form.dropEvent(event)
        assert (target.paths(), event.dropAction()) == ([str(path)], Qt.DropAction.CopyAction)


def test_too_little_data_is_explained(qtbot, open_page):
    page = open_page()
    page.start_button.click()
    assert "no marks" in finish(qtbot, page)


def test_a_stopped_training_resumes_another_day_and_a_worse_model_is_not_offered(
    qtbot, open_page, weak_model, graded, monkeypatch
):
    calls = []

    def run(self, output, **arguments):
        calls.append(arguments)
        (output / "unfinished").mkdir(parents=True, exist_ok=True)
        yield Status("Learning", Progress(3, 10, 0.5), 170)
        if len(calls) == 2:
            shutil.rmtree(output)
            shutil.copytree(weak_model, output)
            yield TrainingReport(72, 0, 0, 24, 2, old=Figures(0.9, 0.9), new=Figures(0.8, 0.95))

    monkeypatch.setattr(page_module.ChildTraining, "run", run)
    first = open_page()
    first.form.files.add([graded])
    first.form.augment.setCurrentIndex(1)
    first.start_button.click()
    finish(qtbot, first)
    assert (first.progress.time_left.text(), first.progress.curve.losses) == ("about 3 min left", {3: 0.5})

    page = open_page()
    page.form.epochs.setValue(5)
    assert page.start_button.text() == "Start training"
    page.form.epochs.setValue(0)
    assert page.start_button.text() == "Resume training"
    page.start_button.click()
    assert "not better" in finish(qtbot, page)
    assert calls[0] == calls[1]
    assert not page.switch_button.isVisible()


def test_without_the_extra_models_can_still_be_carried(qtbot, open_page, weak_model, tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "can_train", lambda: False)
    library.export_model(weak_model, tmp_path / "理科.zip")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "理科.zip"])
    monkeypatch.setattr(dialogs, "choose_destination", lambda *_: tmp_path / "again.zip")
    monkeypatch.setattr(dialogs, "ask", lambda *_: 0)
    page = open_page()
    assert "pip install" in page.headline.text()
    assert not page.start_button.isEnabled()
    models, counts = page.models, []
    for button in (models.import_button, models.export_button, models.remove_button):
        button.click()
        qtbot.waitUntil(models.import_button.isEnabled, timeout=PATIENCE)
        counts.append(models.list.count())
    assert counts == [2, 2, 1]
    assert library.import_model(tmp_path / "again.zip").name == "again"
