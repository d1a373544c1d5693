import gc
import os
import subprocess
import sys
import threading
import weakref

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea

from marutsuke import Scorer
from marutsuke.folders import user_folder
from marutsuke_app.window import theme
from marutsuke_app.window.application import report_unexpected
from marutsuke_app.window.preferences import preference, set_preference
from marutsuke_resources import MODEL
from tests.window.teacher import CLASS, LIKELY, SURE


def test_the_sample_is_graded_checked_and_exported_by_keyboard(teacher_with_real_model, tmp_path):
    teacher = teacher_with_real_model
    teacher.press("Tab", "Return")
    assert len(teacher.exam.questions) == 7
    assert "AUC" in teacher.page.tuning.roc.summary.text()
    assert {row.decided_by for row in teacher.exam.rows()} == {"teacher", "rule", "model"}

    teacher.press("Ctrl+2")
    for _ in range(200):
        if teacher.workspace.steps.currentIndex() == 3:
            break
        teacher.press("Return")
    assert all(row.confirmed for row in teacher.exam.rows())

    teacher.replies = [tmp_path / "graded"]
    teacher.press("Ctrl+E")
    book = openpyxl.load_workbook(tmp_path / "graded.xlsx")
    assert 211 in [sheet.max_row for sheet in book]
    assert teacher.messages == []


def test_the_window_appears_before_the_heavy_libraries_load_and_no_worker_imports_qt():
    script = (
        "import sys; from PySide6.QtWidgets import QApplication\n"
        "from marutsuke_app.window.application import MainWindow\n"
        "application = QApplication([]); window = MainWindow(); window.show()\n"
        "print(*{'numpy', 'pyqtgraph', 'pandas', 'onnxruntime', 'marutsuke.exam'} & set(sys.modules))\n"
        "import threading, time\n"
        "def watch(event, facts):\n"
        "    is_qt = event == 'import' and facts[0].startswith(('PySide6', 'pyqtgraph', 'marutsuke_app'))\n"
        "    if is_qt and threading.current_thread() is not threading.main_thread(): print(facts[0])\n"
        "sys.addaudithook(watch); window.start([])\n"
        "while 'marutsuke_app.window.workspace.workspace' not in sys.modules:\n"
        "    application.processEvents(); time.sleep(0.01)\n"
        "window.close()"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    ran = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment, timeout=120
    )
    assert (ran.returncode, ran.stdout.strip()) == (0, "")


def test_grading_runs_on_another_thread_and_can_be_cancelled_and_resumed(teacher, scorer, qtbot):
    may_go_on, threads, score = threading.Event(), [], scorer.score_items

    def slowly(items):
        threads.append(threading.current_thread())
        may_go_on.wait(30)
        return score(items)

    scorer.score_items = slowly
    teacher.window.opener.open([teacher.write(CLASS)])
    qtbot.waitUntil(lambda: bool(threads) and teacher.window.statusBar().cancel.isVisible())
    assert not teacher.workspace.export.isEnabled()
    teacher.click("Cancel")
    may_go_on.set()
    teacher.press("Ctrl+2", "Ctrl+4", "Ctrl+Down")
    assert not any(question.is_graded for question in teacher.exam.questions)
    teacher.click("Resume grading")
    assert teacher.workspace.export.isEnabled()
    assert threading.main_thread() not in threads


def test_language_and_colours_change_at_once_and_are_remembered(teacher, monkeypatch):
    teacher.open()
    teacher.press("X", "Ctrl+2")
    teacher.choose("Dark")
    teacher.choose("日本語")
    assert teacher.workspace.steps.currentIndex() == 1
    assert "模範解答" in teacher.reads()
    assert teacher.marks() == {SURE: ("incorrect", 0)}
    monkeypatch.delenv("MARUTSUKE_LANGUAGE")
    monkeypatch.setattr("marutsuke.language._system_language", lambda: "en")
    teacher.restart()
    assert "最近のテスト" in teacher.reads()
    assert theme.colours() == theme.DARK


@pytest.mark.parametrize("language", ["日本語", "English"])
def test_every_step_fits_a_school_laptop_and_a_magnified_screen(teacher, language):
    teacher.open()
    teacher.choose(language)
    for size in ((683, 350), (960, 500), (1366, 680)):
        teacher.window.resize(*size)
        for step in "231":
            teacher.press(f"Ctrl+{step}")
            assert teacher.window.size().toTuple() == size
            areas = [area for area in teacher.window.findChildren(QScrollArea) if area.isVisible()]
            assert not any(area.horizontalScrollBar().maximum() for area in areas)
            marking = [each for each in teacher.page.marks.findChildren(QAbstractButton) if each.isVisible()]
            assert len(marking) >= 6
            assert all(button.visibleRegion().boundingRect() == button.rect() for button in marking), (
                size,
                step,
            )
            if step == "2":
                assert teacher.page.card.answer.verticalScrollBar().value() == 0
        teacher.page.show_tuning.setChecked(True)
        teacher.settle()
        slider = teacher.page.tuning.slider
        assert slider.visibleRegion().boundingRect() == slider.rect()
        assert teacher.workspace.width() < size[0]
        teacher.page.show_tuning.setChecked(False)


@pytest.mark.parametrize("tones", [theme.LIGHT, theme.DARK])
def test_text_has_the_contrast_that_wcag_asks(tones):
    def luminance(colour):
        parts = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    for ink in (tones.text, tones.muted, tones.accent, tones.correct, tones.incorrect, tones.partial):
        for paper in (tones.card, tones.window, tones.selection):
            dark, light = sorted(map(luminance, (ink, paper)))
            assert light / dark >= 4.5, (ink, paper)


def test_the_chosen_model_is_remembered_until_its_folder_is_gone(teacher_with_real_model, tmp_path, qtbot):
    teacher = teacher_with_real_model
    teacher.desk.use_model(tmp_path)
    teacher.settle()
    assert "does not hold a whole Marutsuke model" in teacher.messages[0]
    assert preference("model") == ""

    teacher.desk.use_model(MODEL)
    teacher.settle()
    assert preference("model") == str(MODEL)

    set_preference("model", str(tmp_path / "unplugged"))
    teacher.restart()
    teacher.window.start([])
    qtbot.waitUntil(lambda: "the bundled model is used" in teacher.reads())
    assert teacher.desk.scorer.folder == MODEL


def test_a_model_chosen_in_the_training_window_regrades_and_keeps_the_marks(teacher):
    teacher.open(CLASS[:2])
    teacher.press("X")
    teacher.choose("Train or choose the model…")
    teacher.window.training.page.model_chosen.emit(None)
    teacher.settle()
    assert teacher.desk.question.findings.model == Scorer().identity
    assert teacher.marks() == {SURE: ("incorrect", 0)}


def test_an_unexpected_error_is_a_plain_sentence_and_logs_no_answer(teacher):
    with pytest.raises(KeyError) as caught:
        {}[SURE]
    report_unexpected(caught.type, caught.value, caught.tb)
    log = (user_folder() / "errors.log").read_text(encoding="utf-8")
    assert "KeyError" in log
    assert SURE not in log
    assert "Traceback" not in teacher.messages[0]


def test_on_a_tiny_screen_arrows_stand_in_for_the_question_list(teacher):
    teacher.open()
    teacher.window.resize(683, 360)
    teacher.settle()
    teacher.click("▼")
    assert teacher.desk.question_id == "問2"
    assert teacher.window.size().toTuple() == (683, 360)
    assert teacher.workspace.width() < 683


def test_a_notice_takes_only_the_room_that_its_text_needs(teacher):
    teacher.click("Try the sample test")
    assert teacher.window.notice.isVisible()
    assert teacher.window.notice.height() < 50


@pytest.mark.parametrize("key", ["Escape", "Ctrl+2"])
def test_a_notice_goes_with_escape_or_the_next_step(teacher, key):
    teacher.drop(teacher.write(CLASS))
    assert teacher.window.notice.isVisible()
    teacher.press(key)
    assert not teacher.window.notice.isVisible()


def test_help_lists_the_keys(teacher):
    read = []
    teacher.replies = [lambda dialog: (read.append(teacher.reads()), dialog.reject())] * 2
    teacher.press("F1")
    teacher.choose("About Marutsuke")
    assert "Hold for later" in read[0]
    assert str(user_folder("recovery").resolve()) in read[1]


def test_the_system_going_dark_waits_until_the_teacher_pauses(teacher, qtbot, monkeypatch):
    teacher.open()
    teacher.press("Down")
    for module in ("main_window", "theme"):  # the offscreen platform has no colour scheme to change
        monkeypatch.setattr(f"marutsuke_app.window.{module}.colours_for", lambda _: theme.DARK)
    QApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    teacher.settle()
    teacher.press("X")
    assert (list(teacher.marks()), theme.colours()) == ([LIKELY], theme.LIGHT)
    teacher.window.hide()
    qtbot.waitUntil(lambda: theme.colours() == theme.DARK)


def test_a_closed_test_leaves_memory(teacher):
    teacher.open()
    teacher.press("X", "Ctrl+2", "Ctrl+3", "Ctrl+4")
    teacher.settle()
    held = [weakref.ref(each) for each in (teacher.exam, teacher.desk.question)]
    teacher.press("Ctrl+W")
    teacher.settle()
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_the_results_are_added_up_again_only_after_a_change(teacher, tmp_path, qtbot):
    teacher.open()
    teacher.press("X", "Ctrl+4")
    qtbot.waitUntil(lambda: "Average" in teacher.reads())
    before, tasks = teacher.page.page.summary.text(), []
    run = teacher.desk.run
    teacher.desk.run = lambda task, *rest: (tasks.append(task), run(task, *rest))
    teacher.replies = [tmp_path / "out.csv"]
    teacher.press("Ctrl+E", "Ctrl+Z")
    qtbot.waitUntil(lambda: teacher.page.page.summary.text() != before)
    assert tasks == ["Saving…", "Adding up…"]


def test_marking_goes_on_once_graded_though_the_model_is_damaged(teacher, scorer, tmp_path):
    scorer.folder = tmp_path
    teacher.open()
    teacher.press("X")
    assert teacher.marks() == {SURE: ("incorrect", 0)}
    assert "Mark at least one answer ○ too" in teacher.reads()
