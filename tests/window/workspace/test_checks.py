from PySide6.QtWidgets import QApplication

from marutsuke.grading.stopping import SPOT_CHECK_SIZE
from marutsuke_app.window.workspace.answer_table import Column
from tests.window.teacher import LIKELY, SURE, lines, shown


def test_only_a_finished_spot_check_says_that_one_may_stop(teacher, qtbot):
    teacher.open(lines([f"水が蒸発して食塩の結晶が残るから。{number}" for number in range(40)]))
    qtbot.waitUntil(lambda: "Wrong marks left" in teacher.reads())
    assert "you can stop" not in teacher.reads()
    teacher.click("Spot check…")
    teacher.press("Return", "Backspace", *["Return"] * (SPOT_CHECK_SIZE - 1))
    assert "Left: 1" in teacher.reads()
    teacher.press("X")
    assert f"You changed 1 of {SPOT_CHECK_SIZE} marks." in teacher.reads()
    assert "you can stop" in teacher.reads()
    teacher.press("Escape")
    assert QApplication.activeModalWidget() is None
    assert len(teacher.marks()) == SPOT_CHECK_SIZE


def test_near_identical_answers_with_different_marks_can_be_put_right(teacher):
    twin = SURE.replace("から", "からだ")
    teacher.open(lines([SURE, twin, LIKELY], marks="○× "))
    teacher.click("Check consistency…")
    assert shown(QApplication.activeModalWidget().table, Column.ANSWER) == [SURE, twin]
    teacher.press("Down", "O", "Escape")
    assert teacher.marks()[twin] == ("correct", 4)
    teacher.click("Check consistency…")
    assert "No near-identical answers" in teacher.reads()


def test_undo_in_a_check_leaves_the_marks_made_before_it(teacher):
    twin = SURE.replace("から", "からだ")
    teacher.open(lines([SURE, twin, LIKELY], marks=" × "))
    teacher.click_row(teacher.page.table, shown(teacher.page.table, Column.ANSWER).index(SURE))
    teacher.press("O")
    before = teacher.marks()
    for check in ("Spot check…", "Check consistency…"):
        teacher.click(check)
        teacher.press("H")
        assert teacher.marks() != before
        teacher.press("Backspace", "Backspace", "Ctrl+Z", "Escape")
        assert teacher.marks() == before
