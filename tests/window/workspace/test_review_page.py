import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from marutsuke_app.window.workspace.answer_table import Column
from tests.window.teacher import HOPELESS, LIKELY, SURE, UNLIKELY, lines, shown


def send(key, text, repeats=False):
    event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text, repeats)
    QApplication.sendEvent(QApplication.focusWidget(), event)


def test_each_key_gives_its_mark_and_undo_returns_to_the_answer(teacher):
    teacher.open(step=2)
    expected = {
        "O": ("correct", 4),
        "X": ("incorrect", 0),
        "P": ("partial", 2),
        "H": ("held", 0),
        "Return": ("correct", 4),
        "0": ("incorrect", 0),
        "3": ("partial", 3),
        "4": ("correct", 4),
    }
    for key, mark in expected.items():
        assert teacher.page.current.answer == LIKELY
        teacher.press(key)
        assert teacher.marks() == {LIKELY: mark}
        assert teacher.page.current is None or teacher.page.current.answer != LIKELY
        teacher.press("Backspace")
    teacher.press("5")
    assert teacher.marks() == {}
    teacher.press("Ctrl+Y")
    assert teacher.marks() == {LIKELY: ("correct", 4)}


def test_a_mark_made_earlier_can_be_picked_and_changed(teacher):
    teacher.open(step=2)
    teacher.press("O", "X")
    assert shown(teacher.page.history, Column.ANSWER) == [UNLIKELY, LIKELY]
    teacher.click_row(teacher.page.history, 1)
    teacher.press("1")
    assert teacher.marks() == {LIKELY: ("partial", 1), UNLIKELY: ("incorrect", 0)}


def test_half_points_can_be_typed(teacher):
    teacher.open(step=2)
    teacher.page.marks.points.setFocus()
    teacher.page.marks.points.selectAll()
    teacher.press("1", ".", "5", "Return", "P")
    assert teacher.marks() == {LIKELY: ("partial", 1.5)}


@pytest.mark.parametrize("step", [1, 2, 3])
def test_the_ime_is_switched_off_where_the_keys_are_read(teacher, step):
    teacher.open(step=step)
    teacher.press("O", "Down")
    assert not QApplication.focusWidget().testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)


def test_full_width_and_kana_keys_mark_but_a_held_key_does_not(teacher):
    teacher.open()
    send(0xFF38, "ｘ")
    send(Qt.Key.Key_O, "ら")
    send(Qt.Key.Key_O, "o", repeats=True)
    send(Qt.Key.Key_Return, "\r", repeats=True)
    assert teacher.marks() == {SURE: ("incorrect", 0), LIKELY: ("correct", 4)}


def test_the_queue_stays_on_one_question_and_pauses_before_the_next(teacher):
    teacher.open(step=2)
    assert "Left to check: 2 (students: 3)" in teacher.reads()
    while teacher.page.current:
        assert teacher.page.current.question == "問1"
        teacher.press("Return")
    assert not {SURE, HOPELESS} & set(teacher.marks())
    teacher.press("X", "Return")
    assert teacher.page.current.answer == "呼吸"
    teacher.press("X", "Ctrl+Up", "Ctrl+Z")
    assert (teacher.desk.question_id, teacher.page.current.answer) == ("問2", "呼吸")
    teacher.press("X", "Return")
    assert (teacher.workspace.steps.currentIndex(), teacher.desk.question_id) == (2, "問1")


def test_why_names_shared_and_lacking_words_and_the_nearest_mark(teacher):
    teacher.open(lines([LIKELY, UNLIKELY], key="水蒸気が冷やされて食塩が残るから。"), step=2)
    teacher.press("X")
    why = teacher.page.card.answer.toPlainText().split("\n")
    assert why[why.index("Has") + 1] == "食塩"
    assert why[why.index("Lacks") + 1] == "水蒸気・冷やす・残る"
    assert why[why.index("Nearest you marked") + 1] == f"×  {LIKELY}"


def test_a_long_answer_scrolls_by_keyboard(teacher):
    teacher.open(lines([SURE * 200]), step=2)
    teacher.press("PgDown")
    assert teacher.page.card.answer.verticalScrollBar().value() > 0


def test_elements_suggest_a_partial_mark_that_enter_accepts(teacher):
    row = "1,問1,水が蒸発して食塩の結晶が残るから。,5,水が蒸発(3点);食塩の結晶が残る(2点),水が蒸発"
    teacher.open([row], step=2, header="生徒ID,問題ID,模範解答,配点,採点要素,解答")
    assert "○ 水が蒸発 (3 pt)" in teacher.page.card.answer.toPlainText()
    teacher.press("Return")
    assert teacher.marks() == {"水が蒸発": ("partial", 3)}


def test_an_edited_key_regrades_the_question(teacher):
    def retype(editor):
        editor.key.setPlainText("呼吸")
        editor.accept()

    teacher.open(step=2)
    teacher.replies = [retype]
    teacher.press("Ctrl+Down", "Ctrl+K")
    assert teacher.page.current.answer == "光合成"


def test_p_works_straight_from_the_points_box(teacher):
    teacher.open(step=2)
    teacher.page.marks.points.setFocus()
    teacher.press("Up", "P", "X")
    assert teacher.marks() == {LIKELY: ("partial", 3), UNLIKELY: ("incorrect", 0)}


def test_both_digits_of_ten_or_more_points_go_to_one_answer(teacher):
    teacher.open([row.replace(",4,", ",15,") for row in lines([SURE, LIKELY, UNLIKELY, HOPELESS])])
    teacher.press("1", "5", "Return", "1", "2", "Return", "P", "3")
    assert teacher.marks() == {
        SURE: ("correct", 15),
        LIKELY: ("partial", 12),
        UNLIKELY: ("partial", 7),
        HOPELESS: ("partial", 3),
    }
