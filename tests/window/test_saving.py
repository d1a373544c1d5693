import threading

import openpyxl
import pytest

from marutsuke import load
from marutsuke_app.window import recent
from tests.window.teacher import CLASS, LIKELY, SURE


def test_an_export_says_how_much_is_unconfirmed(teacher, tmp_path):
    teacher.open()
    teacher.replies = [tmp_path / "out.jsonl"]
    teacher.click("Export…")
    assert len((tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()) == len(CLASS)
    assert "Marks not yet confirmed: 6." in teacher.reads()


def test_an_export_never_replaces_the_answers(teacher):
    path = teacher.open()
    before = path.read_bytes()
    teacher.replies = [path, "&Yes"]
    teacher.press("Ctrl+E")
    assert "is not overwritten" in teacher.messages[-1]
    assert path.read_bytes() == before


def test_saving_as_moves_the_grading_out_of_the_recovery_folder(teacher, tmp_path):
    teacher.open()
    teacher.replies = [tmp_path / "1組 理科"]
    teacher.press("X", "Ctrl+S", "O")
    teacher.restart()
    assert list(recent.recovery_folder().iterdir()) == []
    teacher.drop(tmp_path / "1組 理科.marutsuke")
    assert teacher.marks() == {SURE: ("incorrect", 0), LIKELY: ("correct", 4)}
    assert len(recent.recent_tests()) == 1


def test_a_mark_that_cannot_be_saved_is_not_shown(teacher):
    teacher.open(step=2)
    asked = teacher.page.current
    teacher.exam._store._connection.execute("PRAGMA query_only = ON")
    teacher.press("O")
    assert "the last change was not made" in teacher.messages[0]
    assert (teacher.marks(), teacher.page.current) == ({}, asked)


def test_a_saved_key_takes_its_alternatives_to_the_next_class(teacher, tmp_path):
    teacher.open()
    teacher.press("Down", "A")
    teacher.replies = [tmp_path / "key.xlsx"]
    teacher.choose("Save the key for the next class…")
    next_class = teacher.write([f"1,問1,{LIKELY}"], "next.csv", "生徒ID,問題ID,解答")
    assert load(next_class, tmp_path / "key.xlsx").question("問1").record.alternatives == (LIKELY,)


def test_slips_are_written(teacher, tmp_path):
    teacher.open()
    teacher.replies = [tmp_path / "slips"]
    teacher.click("Slips (PDF)…")
    if teacher.messages:
        assert "no Japanese font" in teacher.messages[0]
    else:
        assert (tmp_path / "slips.pdf").read_bytes().startswith(b"%PDF")


def test_a_template_has_the_questions_asked_for(teacher, tmp_path):
    teacher.replies = [lambda dialog: (dialog.setIntValue(3), dialog.accept()), tmp_path / "blank"]
    teacher.click("Make an empty template…")
    header = next(openpyxl.load_workbook(tmp_path / "blank.xlsx").worksheets[0].values)
    assert header[-3:] == ("問1", "問2", "問3")


@pytest.mark.parametrize("folder_stays", [True, False])
def test_closing_waits_for_an_export_and_stays_open_if_it_fails(teacher, tmp_path, qtbot, folder_stays):
    teacher.open()
    may_go_on, export, stick = threading.Event(), teacher.exam.export, tmp_path / "stick"
    stick.mkdir()
    teacher.exam.export = lambda path: may_go_on.wait(30) and export(path)
    teacher.replies = [stick / "out.csv"]
    teacher.window.saver.export()
    assert not teacher.window.close()
    if not folder_stays:
        stick.rmdir()
    may_go_on.set()
    qtbot.waitUntil(lambda: bool(teacher.messages) or not teacher.window.isVisible())
    assert (stick / "out.csv").exists() == folder_stays
    assert teacher.window.isVisible() == teacher.desk.is_open == (not folder_stays)
