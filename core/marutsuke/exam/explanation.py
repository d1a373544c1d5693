"""Why an answer stands as it does, in terms that a teacher can check at a glance."""

from typing import NamedTuple

import numpy as np

from marutsuke.exam.question import Question
from marutsuke.exam.review import similarities
from marutsuke.exam.values import AnswerGroup
from marutsuke.japanese import Word, words
from marutsuke.language import tr
from marutsuke.sheets.records import NOTICE_DATE

_CONTENT = ("名詞", "動詞", "形容詞", "形状詞", "副詞")
_EMPTY_LEMMAS = {"為る", "成る", "有る", "居る", "事", "物", "為", "様", "言う"}
_HELPERS = {"来る", "行く", "仕舞う", "置く", "見る", "呉れる", "貰う", "上げる"}  # after て: 働いてきた
_EMPTY_ENGLISH = {"a", "an", "the", "of", "to", "in", "on", "is", "are", "was", "be", "it", "and", "that"}


class Element(NamedTuple):
    text: str
    points: float
    met: bool


class Explanation(NamedTuple):
    notes: list[str]  # from a rule, the spreadsheet or the model's limits
    shared: list[str]  # words of the closest model answer that the answer has
    lacking: list[str]  # and those that it has not
    shared_spans: list[tuple[int, int]]  # where the shared words are in the answer
    elements: list[Element]
    nearest_marked: AnswerGroup | None


def explain(question: Question, position: int) -> Explanation:
    assert question.findings is not None
    row = question.basis.score_rows[position]
    if row < 0:
        return Explanation(notes(question, position), [], [], [], [], None)

    own = _content_words(question.text(position))
    own_forms = _forms(own)
    wanted = min(
        map(_content_words, question.key.references),
        key=lambda reference: (
            -sum(bool(_forms([word]) & own_forms) for word in reference) / (len(reference) or 1)
        ),
        default=[],
    )
    has = _as_read(wanted, [bool(_forms([word]) & own_forms) for word in wanted])
    wanted_forms = _forms(wanted)
    logits = question.findings.element_logits[row]
    return Explanation(
        notes=notes(question, position),
        shared=[surface for surface, present in has.items() if present],
        lacking=[surface for surface, present in has.items() if not present],
        shared_spans=[(w.start, w.start + len(w.surface)) for w in own if _forms([w]) & wanted_forms],
        elements=[
            Element(*e, bool(logit >= 0)) for e, logit in zip(question.key.elements, logits, strict=False)
        ],
        nearest_marked=_nearest_marked(question, position),
    )


def notes(question: Question, position: int) -> list[str]:
    assert question.findings is not None
    group, found = question.groups[position], []
    if question.lacks_key:
        found.append(tr("This question has no model answer yet."))
    if any(answer.notice == NOTICE_DATE for answer in group.answers):
        found.append(tr("The spreadsheet turned this answer into a date. Check what the student typed."))
    elif question.basis.garbled[position]:
        found.append(tr("The spreadsheet did not keep this answer as typed. Check what the student typed."))
    if question.basis.too_long[position]:
        found.append(tr("This answer is too long for the model to read in full."))
    if reason := question.findings.rulings[group.distinct].reason:
        found.append(str(reason))
    if len(question.positions_of(question.text(position))) > 1:
        found.append(tr("Identical answers were given different marks."))
    return found


def _content_words(text: str) -> list[Word]:
    return [
        word
        for word in words(text)
        if word.part_of_speech in _CONTENT
        and word.lemma not in _EMPTY_LEMMAS
        and not (word.lemma in _HELPERS and text.endswith(("て", "んで", "いで"), 0, word.start))
        and word.surface.lower() not in _EMPTY_ENGLISH
    ]


def _as_read(found: list[Word], present: list[bool]) -> dict[str, bool]:
    """Words as a reader would name them: 冷やす for 冷やさ, and 水蒸気 for 水 and 蒸気."""
    named: list[tuple[str, bool]] = []
    noun_end = None
    for word, has in zip(found, present, strict=True):
        is_noun = word.part_of_speech == "名詞"
        joins = is_noun and word.start == noun_end and named[-1][1] == has
        named.append(((named.pop()[0] if joins else "") + word.base, has))
        noun_end = word.start + len(word.surface) if is_noun else None
    return dict(named)


def _forms(found: list[Word]) -> set[str]:
    # A one-kana reading would match too many unrelated words.
    return {word.lemma.lower() for word in found} | {word.reading for word in found if len(word.reading) > 1}


def _nearest_marked(question: Question, position: int) -> AnswerGroup | None:
    candidates = question.standing.marked & question.standing.confirmed & question.basis.scored
    candidates[position] = False
    if not candidates.any():
        return None
    return question.group(int(np.where(candidates, similarities(question, position), -np.inf).argmax()))
