import pytest
from hypothesis import given
from hypothesis import strategies as st

from marutsuke.sheets.formats.number_formats import is_date_format, shown_number

AFTERNOON = 46026.5437  # 4 January 2026, 13:02:56


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (20260101001234, "General", "20260101001234"),
        (101, "0000", "0101"),
        (2.675, "0.00", "2.68"),
        (2.5, "0.0#", "2.5"),
        (1234567, "#,##0", "1,234,567"),
        (1234567, '#,##0,"千円"', "1,235千円"),
        (0.255, "0.0%", "25.5%"),
        (-3, "0_);[Red]\\(0\\)", "(3)"),
        (-3, '0;"▲"0', "▲3"),
        (-3, '0.0"cm"', "-3.0cm"),
        (1200, "[$¥-411]#,##0", "¥1,200"),
        (7, "[$-411]0", "7"),
        (1234567, "[<=999]000;000\\-0000", "123-4567"),
        (6.02e23, "0.00E+00", "6.02E+23"),
        (9.999, "0.0E+00", "1.0E+01"),
        (0.25, "# ?/?", "1/4"),
        (1.5, "# ?/?", "1 1/2"),
        (1.5, "?/?", "3/2"),
        (0.5, "# ?/4", "2/4"),
        (4, 'General"点"', "4点"),
        (4, ";;;", "4"),
        (AFTERNOON, 'm"月"d"日"(aaa)', "1月4日(日)"),
        (AFTERNOON, '[$-411]ggge"年"m"月";@', "令和8年1月"),
        (AFTERNOON, "ge.m.d", "R8.1.4"),
        (AFTERNOON, "d-mmm", "4-Jan"),
        (AFTERNOON, "yyyy/mm/dd h:mm", "2026/01/04 13:02"),
        (AFTERNOON, "h:mm:ss AM/PM", "1:02:56 PM"),
        (1.5, "[h]:mm", "36:00"),
        (61.25 / 86400, "mm:ss.00", "01:01.25"),
        (1e30, "yyyy/m/d", "1E+30"),
    ],
)
def test_numbers_read_as_excel_shows_them(value, code, shown):
    assert shown_number(value, code, False) == shown


def test_the_1904_calendar():
    assert shown_number(1, "yyyy/m/d", True) == "1904/1/2"


def test_letters_in_literals_make_no_date():
    assert [is_date_format(code) for code in ('0"ms"', "[Red]0", "0.0E+00", "General", "m/d")] == [
        False
    ] * 4 + [True]


@given(st.floats(), st.text('0#?.,%/;"\\[]$-+<=eEymdhsga@_* 4', max_size=12))
def test_no_format_loses_a_number(value, code):
    assert shown_number(value, code, False)
