"""A grading's values as JSON and .npz. Nothing here can run code from a file."""

import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, fields, replace
from itertools import count
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np

from marutsuke.exam.decisions import SpotCheck
from marutsuke.exam.findings import Findings
from marutsuke.exam.question import Learned
from marutsuke.exam.values import Mark
from marutsuke.grading.rules import Reason, Ruling
from marutsuke.sheets.records import AnswerRecord, QuestionRecord, Reading, Table

_ARRAYS = ("scored", "logits", "vectors", "too_long", "element_logits")


def encode_decision(value: Any) -> bytes:
    if isinstance(value, Reading):
        value = _pack_reading(value)
    # json holds every other thread until it calls back, so a large test is written and read by the column.
    text = json.dumps(
        asdict(value) if isinstance(value, QuestionRecord) else value,
        default=lambda column: {"pool": _pool(column)},
        ensure_ascii=False,
        separators=(",", ":"),
    )
    return text.encode(errors="surrogatepass")  # half an emoji, which json.loads reads back


def decode_decision(table: str, text: bytes | str) -> Any:
    decoders: dict[str, Callable[[Any], Any]] = {
        "readings": _unpack_reading,
        "ignore_marks": bool,
        "thresholds": float,
        "keys": _question,
        "marks": lambda value: Mark(*value),
        "comments": str,
        "spot_checks": lambda value: SpotCheck(*value),
        "submissions": int,
    }
    return decoders[table](json.loads(text, object_hook=lambda found: found.get("pool", found)))


def encode_findings(findings: Findings) -> tuple[str, bytes]:
    kinds, picks = _pool(findings.rulings)
    facts = {
        "record": asdict(findings.record),
        "spellings": findings.spellings,
        "rulings": [[asdict(ruling) for ruling in kinds], picks],
        "model": findings.model,
    }
    return json.dumps(facts), _pack_arrays(**{name: getattr(findings, name) for name in _ARRAYS})


def decode_findings(text: str, blob: bytes) -> Findings:
    facts = json.loads(text)
    kinds, picks = facts["rulings"]
    rulings = _unpool([[_ruling(**kind) for kind in kinds], picks])
    arrays = _unpack_arrays(blob)
    return Findings(_question(facts["record"]), facts["spellings"], rulings, model=facts["model"], **arrays)


def encode_learned(learned: Learned) -> bytes:
    marks = np.array(list(learned.marks.items()), np.int64).reshape(-1, 2)
    return _pack_arrays(marks=marks, probabilities=learned.probabilities, priorities=learned.priorities)


def decode_learned(blob: bytes) -> Learned:
    arrays = _unpack_arrays(blob)
    marks = {row: bool(right) for row, right in arrays["marks"].tolist()}
    return Learned(marks, arrays["probabilities"], arrays["priorities"])


def _ruling(reason: dict[str, Any], **rest: Any) -> Ruling:
    return Ruling(reason=_reason(**reason), **rest)


def _reason(code: str, values: list[str], also: dict[str, Any] | None) -> Reason:
    return Reason(code, tuple(values), _reason(**also) if also else None)


def _question(values: dict[str, Any]) -> QuestionRecord:
    return replace(QuestionRecord(**values), alternatives=tuple(values["alternatives"]))


def _attributes(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _pack_reading(reading: Reading) -> dict[str, Any]:
    # By column, each distinct value once: a plain sheet repeats the question and its key on every row.
    answers = {field.name: map(attrgetter(field.name), reading.answers) for field in fields(AnswerRecord)}
    tables = [
        _attributes(table) | {"rows": [map(itemgetter(at), table.rows) for at in range(len(table.header))]}
        for table in reading.tables
    ]
    questions = [asdict(question) for question in reading.questions]
    return _attributes(reading) | {"questions": questions, "answers": answers, "tables": tables}


def _unpack_reading(packed: dict[str, Any]) -> Reading:
    columns = {name: _unpool(column) for name, column in packed["answers"].items()}
    columns["source"] = list(map(tuple, columns["source"]))
    size = len(columns["source"])
    ordered = [columns.get(field.name) or [field.default] * size for field in fields(AnswerRecord)]
    tables = [
        Table(**table | {"rows": list(map(list, zip(*map(_unpool, table["rows"]), strict=True)))})
        for table in packed["tables"]
    ]
    questions = list(map(_question, packed["questions"]))
    answers = list(map(AnswerRecord, *ordered))
    return replace(Reading(**packed), questions=questions, answers=answers, tables=tables)


def _pool(values: Iterable[Any]) -> tuple[list[Any], list[int]]:
    places: dict[Any, int] = defaultdict(count().__next__)
    picks = list(map(places.__getitem__, values))
    return list(places), picks


def _unpool(pooled: Sequence[Any]) -> list[Any]:
    values, picks = pooled
    return [values[pick] for pick in picks]


def _pack_arrays(**arrays: Any) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def _unpack_arrays(blob: bytes) -> dict[str, Any]:
    with np.load(io.BytesIO(blob), allow_pickle=False) as arrays:
        return dict(arrays)
