import shutil

from PySide6.QtWidgets import QApplication

from marutsuke import load
from marutsuke_app.window import recent
from marutsuke_app.window.preferences import preference, set_preference
from tests.window.teacher import CLASS, HEADER, HOPELESS, LIKELY, SURE, lines


def kept():
    return list(recent.recovery_folder().iterdir())


def test_a_file_opens_by_dialog_and_by_argument(teacher, qtbot):
    teacher.replies = [teacher.write(CLASS, "first.csv")]
    teacher.click("Choose a file…")
    assert teacher.window.windowTitle() == "first - Marutsuke"
    teacher.window.start([teacher.write(CLASS, "second.csv")])
    qtbot.waitUntil(lambda: teacher.window.windowTitle() == "second - Marutsuke")


def test_pasted_cells_open_and_are_kept_even_unmarked(teacher):
    QApplication.clipboard().setText("one word")
    teacher.press("Ctrl+V")
    assert "with their header row" in teacher.messages[0]
    QApplication.clipboard().setText("\n".join([HEADER, *CLASS]).replace(",", "\t"))
    teacher.press("Ctrl+V")
    teacher.restart()
    teacher.click("Pasted answers")
    assert len(teacher.exam.rows()) == len(CLASS)


def test_a_damaged_file_gets_one_sentence_and_leaves_the_open_test(teacher, tmp_path):
    teacher.open()
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    teacher.replies = ["A different test"]
    teacher.drop(tmp_path / "broken.xlsx")
    assert "broken.xlsx" in teacher.messages[-1]
    teacher.press("X")
    assert teacher.marks() == {SURE: ("incorrect", 0)}


def test_a_missing_key_shows_the_preview(teacher):
    titles = []
    teacher.replies = [lambda dialog: (titles.append(dialog.windowTitle()), dialog.reject())]
    teacher.drop(teacher.write(["1,問1,光合成", "2,問1,呼吸"], header="生徒ID,問題ID,解答"))
    assert titles == ["How the file was read"]
    assert not teacher.desk.is_open


def test_reading_the_files_again_keeps_the_marks(teacher):
    teacher.open()
    teacher.press("X")
    teacher.write(CLASS[:6])
    teacher.replies = [lambda dialog: dialog.accept()]
    teacher.choose("Check how the file was read…")
    assert [question.id for question in teacher.exam.questions] == ["問1"]
    assert teacher.marks() == {SURE: ("incorrect", 0)}


def test_reading_again_keeps_a_key_that_is_in_no_file(teacher):
    teacher.open(lines(["光合成"], key="光合成"))
    teacher.write(lines(["光合成"], key=""))
    teacher.replies = [lambda dialog: dialog.accept()]
    teacher.choose("Check how the file was read…")
    assert teacher.desk.question.record.key == "光合成"


def test_several_files_open_as_one_test(teacher):
    teacher.drop(teacher.write(CLASS, "2組.csv"), teacher.write(CLASS, "1組.csv"))
    assert teacher.window.windowTitle() == "1組 and 1 more - Marutsuke"
    assert len(teacher.exam.rows()) == 2 * len(CLASS)


def test_a_question_that_nobody_sat_can_be_shown_in_every_step(teacher):
    teacher.open(lines(["欠席"]) + lines([SURE], "問2", first=2))
    teacher.press("O", "Return", "S", "A", "Ctrl+2", "O", "Ctrl+3", "Space", "Ctrl+4")
    assert (teacher.marks(), teacher.messages) == ({}, [])


def test_a_fully_marked_file_is_only_compared_with(teacher):
    teacher.open(lines([SURE, LIKELY, HOPELESS, ""], marks="○×× "))
    assert teacher.marks() == {}
    assert "only compared" in teacher.reads()
    teacher.click("Only compare with the file's marks")
    assert teacher.marks()[LIKELY] == ("incorrect", 0)


def test_a_fully_marked_export_keeps_the_teachers_marks(teacher, tmp_path):
    teacher.open(lines([SURE, HOPELESS]))
    teacher.press("X", "O")
    teacher.replies = [tmp_path / "out.xlsx", "A different test"]
    teacher.press("Ctrl+E")
    teacher.drop(tmp_path / "out.xlsx")
    assert teacher.window.windowTitle() == "out - Marutsuke"
    assert teacher.marks() == {SURE: ("incorrect", 0), HOPELESS: ("correct", 4)}


def test_late_answers_join_the_test_and_keep_its_marks(teacher):
    teacher.open()
    teacher.press("X")
    teacher.replies = ["Late or corrected answers to this test"]
    teacher.drop(teacher.write(lines([SURE], first=7), "late.csv"))
    assert "Answers added: 1." in teacher.reads()
    assert [row.verdict for row in teacher.exam.rows() if row.student == "7"] == ["incorrect"]
    teacher.press("Ctrl+Z")
    assert len(teacher.exam.rows()) == len(CLASS)
    assert "Undone: the answers added or read again." in teacher.reads()
    teacher.click("Redo")
    assert len(teacher.exam.rows()) == len(CLASS) + 1
    assert "Undone" not in teacher.reads()


def test_a_file_that_opens_at_once_says_what_was_read_and_offers_the_preview(teacher):
    titles = []
    teacher.open()
    assert "Students: 6. Questions: 2. Answers: 12." in teacher.reads()
    teacher.replies = [lambda dialog: (titles.append(dialog.windowTitle()), dialog.reject())]
    teacher.click("Check how the file was read…")
    assert titles == ["How the file was read"]


def test_dropping_the_same_file_another_day_continues_with_its_changes(teacher):
    path = teacher.open()
    teacher.press("X")
    teacher.restart()
    teacher.write(CLASS + lines([LIKELY], first=7))
    teacher.replies = ["Continue grading"]
    teacher.drop(path)
    assert teacher.marks() == {SURE: ("incorrect", 0)}
    assert len(teacher.exam.rows()) == len(CLASS) + 1
    assert "has changed since" in teacher.messages[-1]
    teacher.press("Ctrl+W")
    teacher.replies = ["Continue grading"]
    teacher.drop(path)
    assert "has changed since" not in teacher.messages[-1]


def test_starting_afresh_keeps_the_earlier_grading(teacher):
    path = teacher.open()
    teacher.press("X", "Ctrl+W")
    teacher.replies = ["Start afresh"]
    teacher.drop(path)
    assert teacher.marks() == {}
    teacher.press("O", "Ctrl+W")
    assert len(kept()) == len(recent.recent_tests()) == 2


def test_after_a_crash_every_mark_is_offered_on_start(teacher, tmp_path):
    teacher.open()
    teacher.press("X", "P")
    grading, listed = teacher.exam.path, preference("recent")
    shutil.copy(grading, tmp_path / "as it was")
    teacher.press("Ctrl+W")
    shutil.copy(tmp_path / "as it was", grading)
    set_preference("recent", listed)
    teacher.restart()
    assert "was left open" in teacher.reads()
    teacher.press("Return")
    assert teacher.marks() == {SURE: ("incorrect", 0), LIKELY: ("partial", 2)}


def test_a_grading_outlives_the_recent_list(teacher):
    teacher.open()
    teacher.press("X", "Ctrl+W")
    set_preference("recent", "{damaged")
    teacher.restart()
    teacher.click("answers")
    assert teacher.marks() == {SURE: ("incorrect", 0)}


def test_no_copy_is_kept_of_a_test_that_was_only_looked_at(teacher):
    teacher.open()
    teacher.restart()
    assert kept() == []
    teacher.click("answers")
    assert teacher.desk.is_graded


def test_deleting_a_grading_asks_first_and_spares_one_that_is_open(teacher):
    teacher.open()
    teacher.press("X", "Ctrl+W")
    teacher.replies = ["Keep them", "Delete the marks", "Delete the marks"]
    teacher.click("Delete…")
    with load(kept()):
        teacher.click("Delete…")
    assert "open in another Marutsuke window" in teacher.messages[-1]
    assert len(kept()) == 1
    teacher.click("Delete…")
    assert kept() == recent.recent_tests() == []


def test_with_no_room_for_the_recovery_file_another_place_is_asked_for(teacher, tmp_path, monkeypatch):
    monkeypatch.setattr(recent, "new_recovery_file", lambda _: tmp_path / "gone" / "a.marutsuke")
    teacher.replies = [tmp_path / "elsewhere"]
    teacher.open()
    assert "cannot be written" in teacher.messages[0]
    assert teacher.exam.path.name == "elsewhere.marutsuke"


def test_second_submissions_are_offered_for_a_choice(teacher):
    rows = ["2026/5/1 9:00,1," + HOPELESS, "2026/5/1 9:05,1," + SURE, "2026/5/1 9:06,2," + SURE]
    teacher.open([f",模範解答,{SURE}", *rows], header="タイムスタンプ,番号,問1")
    teacher.replies = [lambda dialog: (dialog.options.button(1).click(), dialog.accept())]
    teacher.click("Choose which counts…")
    assert [row.answer for row in teacher.exam.rows() if row.counted and row.student == "1"] == [HOPELESS]
