from pypdf import PdfReader

from marutsuke_app.slips import write_slips
from tests.exam.classes import two_classes
from tests.exam.fakes import KEY, exam_of


def pages(exam, folder):
    write_slips(exam, folder / "slips.pdf")
    return ["".join(page.extract_text().split()) for page in PdfReader(folder / "slips.pdf").pages]


def test_a_page_a_student_with_only_their_own_results(qapp, tmp_path):
    exam = two_classes()
    exam.comment(exam.rows()[12], "<i>見直そう</i>")
    slips = pages(exam, tmp_path)
    assert [[letter for letter in "ABCDEF" if f"生徒{letter}" in page] for page in slips] == [
        *map(list, "ABCDEF")
    ]
    assert all(text in slips[1] for text in ("5/9", "<b>消える</b>", "<i>見直そう</i>", "Unconfirmed", "5.3"))
    assert "Unconfirmed" not in slips[0]
    assert "absent" in slips[5]
    assert KEY[:4] in slips[0] and KEY[:4] not in slips[5]


def test_a_long_answer_runs_on_to_more_pages_and_loses_nothing(qapp, tmp_path):
    slips = pages(exam_of("あ" * 3000 + "\0\x1b\ufdd0END"), tmp_path)
    assert len(slips) > 1
    assert all("s1" in page for page in slips)
    assert sum(page.count("あ") for page in slips) >= 3000  # a line that a page clips is in its text too
    assert "END" in slips[-1]
