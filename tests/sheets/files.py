"""Teachers' files in a few lines: a row a line, with | between cells."""

import csv
import zipfile

import openpyxl

KEY = "問題ID|模範解答|配点\n問1|光合成|2\n問2|酸素|3"


def rows_of(text):
    return [line.split("|") for line in text.split("\n")] if isinstance(text, str) else text


def write(path, content):
    """`content` is one table, or for a workbook a table for each sheet's name."""
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows_of(content))
        return path
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, table in content.items() if isinstance(content, dict) else [("Sheet1", content)]:
        sheet = book.create_sheet(name)
        for row in rows_of(table):
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(path)
    return path


def papers(reading):
    """Each student's answers, under "class/student"; None where they were absent."""
    found = {}
    for answer in reading.answers:
        student = "/".join(filter(None, (answer.class_name, answer.student)))
        found.setdefault(student, []).append(None if answer.absent else answer.answer)
    return found


def keys(reading):
    return [question.key for question in reading.questions]


def repack(path, edit):
    """Rewrite a workbook's parts. `edit` takes and changes a dict of their text."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    edit(parts)
    return pack(path, parts)


def pack(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def ods(path, rows):
    """`rows` is the XML of one table's rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="S">{rows}</table:table>'
    return pack(path, {"content.xml": f"<office:document-content {spaces}>{table}</office:document-content>"})


def ods_row(*cells, attributes=""):
    """A cell is its text's XML, or (attributes, XML)."""
    pairs = (cell if isinstance(cell, tuple) else ("", cell) for cell in cells)
    xml = "".join(
        f"<table:table-cell {own}><text:p>{text}</text:p></table:table-cell>" for own, text in pairs
    )
    return f"<table:table-row {attributes}>{xml}</table:table-row>"
