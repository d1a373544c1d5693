import csv
import io
import random
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from marutsuke import MarutsukeError, sheets
from tests.sheets.files import keys, ods, ods_row, pack, papers, repack, write

CASES = Path(__file__).parents[1] / "cases" / "layouts"
HEADER = ["生徒ID", "模範解答", "解答"]
TYPED = ["0101", "NA", "None", "=1+2", "①ｳ髙～", 'a,"b";c', "一行目\n二行目", " 前後 ", "TRUE"]
TABLE = [HEADER, *([f"{number:02}", "光合成", answer] for number, answer in enumerate(TYPED, 1))]


def answers(reading):
    return [answer.answer for answer in reading.answers]


def flagged(reading):
    return [(answer.answer, answer.notice) for answer in reading.answers]


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_text_files(tmp_path, encoding, name, delimiter):
    (tmp_path / name).write_bytes(delimited(TABLE, delimiter).encode(encoding))
    assert papers(sheets.read(tmp_path / name)) == {row[0]: [row[2]] for row in TABLE[1:]}


def test_spaces_after_the_commas_are_not_part_of_the_cells(tmp_path):
    (tmp_path / "a.csv").write_text('模範解答, 解答\n光合成, "呼吸, 蒸散"', encoding="utf-8")
    assert answers(sheets.read(tmp_path / "a.csv")) == ["呼吸, 蒸散"]


def test_digits_wrapped_for_excel_are_read_as_excel_shows_them(tmp_path):
    (tmp_path / "a.csv").write_text('生徒ID,模範解答,解答\n="0101",1/2,="1/2"', encoding="utf-8")
    assert papers(sheets.read(tmp_path / "a.csv")) == {"0101": ["1/2"]}


def test_pasted_cells_may_begin_with_a_quotation_mark():
    text = '模範解答\t解答\r\na\t"氷"ができる\r\na\t"一\n二"\r\n'
    assert answers(sheets.read_pasted(text)) == ['"氷"ができる', "一\n二"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.xlsm", "misnamed.xls"])
def test_workbooks(tmp_path, name):
    with xlsxwriter.Workbook(tmp_path / name, {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number + 3, 2, row)
    assert answers(sheets.read(tmp_path / name)) == TYPED


NUMBERS = [(101, "0000"), (0.5, "0%"), (2.5, "0.00"), (3, "General"), (datetime(2026, 1, 2), 'm"月"d"日"')]
SHOWN = [("0101", ""), ("50%", ""), ("2.50", ""), ("3", ""), ("1月2日", "date")]


def test_numbers_dates_and_formulas_in_xlsx(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    for number, (value, code) in enumerate([*NUMBERS, ("=1+2", "General"), ("=2x", "General")], 1):
        book.active.append([number, "1/2", value])
        book.active.cell(number + 1, 3).number_format = code
    book.save(tmp_path / "a.xlsx")
    assert flagged(sheets.read(tmp_path / "a.xlsx")) == [*SHOWN, ("=1+2", ""), ("=2x", "error")]


def test_a_lookup_gives_its_value(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ["1", "光合成"])
        sheet.write_formula(1, 2, "=B2", value="光合成")
    assert flagged(sheets.read(tmp_path / "a.xlsx")) == [("光合成", "")]


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for column, title in enumerate(HEADER):
        sheet.write(0, column, title)
    cells = [*((text, "@") for text in TYPED), *NUMBERS]
    sheet.write_merge(1, len(cells), 1, 1, "1/2")
    for row, (value, code) in enumerate(cells, 1):
        sheet.write(row, 0, row)
        sheet.write(row, 2, value, xlwt.easyxf(num_format_str=code))
    book.save(tmp_path / "a.xls")
    reading = sheets.read(tmp_path / "a.xls")
    assert flagged(reading) == [*((text, "") for text in TYPED), *SHOWN]
    assert {row[1] for row in reading.tables[0].rows} == {"1/2"}


def test_ods(tmp_path):
    ruby = "<text:ruby-base>呼吸</text:ruby-base><text:ruby-text>こきゅう</text:ruby-text>"
    rows = [
        ods_row(*HEADER),
        ods_row("1", ('table:number-rows-spanned="4"', "1/2"), f"<text:ruby>{ruby}</text:ruby>"),
        ods_row("2", "", 'a<text:s text:c="2"/>b'),
        ods_row("3", "", ('office:value-type="date"', "1月2日")),
        ods_row("4", "", ('table:formula="of:=1+2"', "3")),
        ods_row(
            ('table:number-columns-repeated="16384"', ""), attributes='table:number-rows-repeated="1048000"'
        ),
    ]
    reading = sheets.read(ods(tmp_path / "a.ods", "".join(rows)))
    assert flagged(reading) == [("呼吸", ""), ("a  b", ""), ("1月2日", "date"), ("=1+2", "")]
    assert len(reading.questions) == 1


@pytest.mark.parametrize("extension", [".ods", ".xls", ".xlsx"])
def test_a_workbook_saved_by_libreoffice(extension):
    reading = sheets.read(CASES.parent / f"saved-by-libreoffice{extension}")
    assert flagged(reading)[:4] == [("0101", ""), ("1/4", ""), ("50%", ""), ("1月2日", "date")]
    assert [table.sheet for table in reading.tables] == ["Sheet"]  # and not the hidden one


def test_furigana_is_not_part_of_the_text(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ["1", "光合成", "呼吸"])

    def add_furigana(parts):
        name, reading = "xl/sharedStrings.xml", '<rPh sb="0" eb="2"><t>コキュウ</t></rPh>'
        parts[name] = parts[name].replace("</t></si>", f"</t>{reading}</si>")

    assert answers(sheets.read(repack(tmp_path / "a.xlsx", add_furigana))) == ["呼吸"]


def test_a_key_in_a_csv_file_needs_no_header(tmp_path):
    key = write(tmp_path / "key.csv", "問1|酸素\n問2|水")
    assert keys(sheets.read_pasted("番号\t問1\t問2\n1\ta\tb", key)) == ["酸素", "水"]


def test_dates_in_a_csv_file_are_flagged_unless_the_question_asks_for_one(tmp_path):
    path = write(tmp_path / "a.csv", "模範解答|解答\n1/2|1月2日\n1/2|2-Jan\n1/2|#NAME?\n8月15日|8月6日")
    assert [notice for _, notice in flagged(sheets.read(path))] == ["date", "date", "error", ""]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.xlsx", b"", "is empty"),
        ("a.csv", b"\r\n,,\r\n", "is empty"),
        ("a.xlsx", (CASES / "key.xlsx").read_bytes()[:2000], "is damaged"),
        ("a.xlsx", b"<html>", "is damaged"),
        ("a.xls", b"<html><table>", "save it again as .xlsx"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("~$a.xlsx", b"lock", "lock file"),
        ("a.csv", '模範解答,解答\na,b\na,"c\na,d'.encode(), "row 3: a quotation mark"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\xff\x81\x00", "not a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_files_are_refused_by_name(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(MarutsukeError, match=message) as refusal:
        sheets.read(tmp_path / name)
    assert name in str(refusal.value)


def test_an_encrypted_ods(tmp_path):
    path = pack(
        tmp_path / "a.ods", {"content.xml": "", "META-INF/manifest.xml": "<manifest:encryption-data/>"}
    )
    with pytest.raises(MarutsukeError, match="password"):
        sheets.read(path)


def test_a_locked_file(tmp_path, monkeypatch):
    def refuse(path):
        raise PermissionError

    path = write(tmp_path / "a.csv", TABLE)
    monkeypatch.setattr(Path, "read_bytes", refuse)
    with pytest.raises(MarutsukeError, match="Close it in Excel"):
        sheets.read(path)


def test_a_damaged_workbook_is_read_or_refused_but_never_crashes(tmp_path):
    generator, refusals = random.Random(0), 0

    def damage(parts):
        name = generator.choice([name for name in parts if name.startswith("xl/") and "theme" not in name])
        at = generator.randrange(len(parts[name]))
        parts[name] = parts[name][:at] + generator.choice(["", "9", "<", '"']) + parts[name][at + 3 :]

    for _ in range(60):
        (tmp_path / "a.xlsx").write_bytes((CASES / "long-title-merged.xlsx").read_bytes())
        try:
            sheets.read(repack(tmp_path / "a.xlsx", damage))
        except MarutsukeError:
            refusals += 1
    assert refusals > 0


WORDS = "|".join(
    [
        "||生徒ID|氏名|組|問題ID|問題|模範解答|解答|配点|正誤|判定|判定者|提出回",
        "問1|問2|解答1|(1)|1|○|欠席|1組|〃|平均| ",
    ]
).split("|")


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1, max_size=5))
def test_any_table_of_known_words_gives_distinct_answers_or_a_message(rows):
    with suppress(MarutsukeError):
        reading = sheets.read_pasted(delimited(rows, "\t"))
        names = [(a.class_name, a.student, a.question, a.submission) for a in reading.answers]
        assert len(set(names)) == len(names)
        assert {answer.question for answer in reading.answers} <= {
            question.id for question in reading.questions
        }
