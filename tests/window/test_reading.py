import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from marutsuke import sheets
from marutsuke.exam import Exam
from marutsuke.sheets import Role, Sources
from marutsuke_app.window.reading import ReadingDialog, SubmissionsDialog
from marutsuke_app.window.reading.keys import KEY_COLUMN, POINTS_COLUMN
from tests.exam.fakes import FakeScorer, column, reading_of
from tests.sheets.files import KEY, keys, papers, write


@pytest.fixture
def settle(qtbot):
    return lambda dialog: qtbot.waitUntil(lambda: dialog.status.toPlainText() != "Reading…")


@pytest.fixture
def preview(qtbot, tmp_path, settle):
    def preview(content):
        dialog = ReadingDialog(Sources.from_files(write(tmp_path / "a.xlsx", content)))
        qtbot.addWidget(dialog)
        dialog.show()
        settle(dialog)
        return dialog

    return preview


@pytest.fixture
def choose(settle):
    def choose(dialog, roles):
        for index, role in roles.items():
            box = dialog.columns.choice(index)
            box.setCurrentIndex(box.findData(role.value))
            box.activated.emit(box.currentIndex())
            settle(dialog)

    return choose


def test_columns_are_remapped_and_remembered(preview, choose, tmp_path):
    dialog = preview("甲|乙|丙\n1|光合成|呼吸")
    assert not dialog.start.isEnabled()
    assert "no column of answers" in dialog.status.toPlainText()
    choose(dialog, {2: Role.ANSWER, 1: Role.KEY, 0: Role.STUDENT})
    dialog.start.click()
    assert (papers(dialog.reading), keys(dialog.reading)) == ({"1": ["呼吸"]}, ["光合成"])

    following = Sources.from_files(write(tmp_path / "b.csv", "甲|乙|丙\n7|酸素|水素"))
    assert papers(sheets.assemble(following, sheets.Mapping.remembered())) == {"7": ["水素"]}


def test_a_cancelled_mapping_is_not_remembered(preview, choose):
    dialog = preview("甲|乙\na|b")
    choose(dialog, {1: Role.ANSWER})
    dialog.reject()
    assert not preview("甲|乙\na|b").start.isEnabled()


def test_a_mapping_can_be_taken_back(preview, choose, settle):
    dialog = preview("模範解答|解答|メモ\na|b|c")
    choose(dialog, {2: Role.ANSWER})
    dialog.accept()
    assert papers(dialog.reading) == {"#1": ["c"]}
    dialog = preview("模範解答|解答|メモ\na|b|c")
    dialog.forget.click()
    dialog.accept()
    assert papers(dialog.reading) == {"#1": ["b"]}


def test_a_sheet_with_no_header(preview, choose, settle):
    dialog = preview("光合成|呼吸\n光合成|蒸散")
    dialog.header_row.setValue(0)
    settle(dialog)
    choose(dialog, {1: Role.ANSWER, 0: Role.KEY})
    dialog.accept()
    assert papers(dialog.reading) == {"#1": ["呼吸"], "#2": ["蒸散"]}


def test_a_missing_key_is_typed_in_down_the_column(preview, qtbot):
    dialog = preview("番号|問1|問2\n1|Na|Cl")
    assert "no model answer: 2" in dialog.status.toPlainText()
    dialog.keys.item(0, POINTS_COLUMN).setText("３点")
    dialog.keys.item(0, POINTS_COLUMN).setText("many")
    qtbot.waitUntil(dialog.isActiveWindow)
    dialog.keys.setFocus()
    dialog.keys.setCurrentCell(0, KEY_COLUMN)
    qtbot.keyClicks(QApplication.focusWidget(), "Na")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.keys.currentRow() == 1)
    qtbot.keyClicks(QApplication.focusWidget(), "K")
    dialog.start.click()
    assert [(question.key, question.points) for question in dialog.reading.questions] == [
        ("Na", 3),
        ("K", None),
    ]


def test_a_key_file_and_a_sheet_left_out(preview, settle, tmp_path):
    dialog = preview({"1組": "番号|問1|問2\n1|a|b", "2組": "番号|問1|問2\n1|c|d"})
    dialog.use_key(write(tmp_path / "wrong.csv", "甲|乙\na|b"))
    settle(dialog)
    assert "no model answers were found" in dialog.status.toPlainText()
    dialog.use_key(write(tmp_path / "key.csv", KEY))
    settle(dialog)
    dialog.sheet_used.click()
    dialog.accept()
    assert (papers(dialog.reading), keys(dialog.reading)) == ({"2組/1": ["c", "d"]}, ["光合成", "酸素"])


def test_markup_in_a_cell_stays_text_in_its_tooltip(preview):
    assert "&lt;b&gt;a" in preview("模範解答|解答\nx|<b>a").columns.item(1, 2).toolTip()


def test_choosing_an_earlier_submission(qtbot):
    reading = reading_of("模範解答|ア", "1|ア", "2|ア", "1|イ", "2|ウ", header="番号|問1")
    exam = Exam.from_reading(reading, FakeScorer())
    dialog = SubmissionsDialog(exam)
    qtbot.addWidget(dialog)
    dialog.students.setCurrentRow(1)
    assert [dialog.answers.item(0, place).text() for place in range(3)] == ["問1 (differs)", "ア", "ウ"]
    dialog.options.button(1).click()
    dialog.accept()
    assert column(exam, "counted") == [False, True, True, False]
    assert not any(column(exam, "needs_review"))
