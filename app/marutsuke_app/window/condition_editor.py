"""A key's conditions, a row each: what it asks, and what breaking it costs."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QMenu, QSpinBox, QWidget

from marutsuke.grading.rules import Condition, Rule, format_conditions, parse_conditions, suggest_conditions
from marutsuke.grading.rules.conditions import CHARACTERS, LENGTH_RULES, LETTERS, WORDS
from marutsuke.language import tr
from marutsuke_app.window.widgets import Flow, button, column, holder, label, row, shorten, without_wheel

_USUAL_LIMIT = 20
_BETWEEN_WORDS = "、"


def points_box(value: float, name: str) -> QDoubleSpinBox:
    box = without_wheel(_PointsBox())
    box.setRange(0, max(999, value))
    box.setValue(value)
    box.setSuffix(tr(" pt"))
    box.setAccessibleName(name)
    return box


class _PointsBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g")  # 2 rather than 2.00


class ConditionEditor(QWidget):
    changed = Signal()

    def __init__(self, text: str) -> None:
        super().__init__()
        self.rows: list[ConditionRow] = []
        self._stated: tuple[Condition, ...] = ()
        self._list = column(gap=4)
        self._offers = Flow()
        self.add_button = button(tr("Add a condition") + " ▾")
        menu = QMenu(self)
        for rule in Rule:
            menu.addAction(rule.label, partial(self._add_fresh, rule))
        self.add_button.setMenu(menu)
        self._offers.addWidget(self.add_button)
        self.offer_buttons: list[QWidget] = []
        self.setLayout(column(holder(self._offers), self._list, gap=4))

        conditions, unread = parse_conditions(text)
        self._unread = QLineEdit("; ".join(unread))
        self._unread.setAccessibleName(tr("Conditions that were not understood"))
        self._unread.textChanged.connect(self.changed)
        if unread:
            self._list.addLayout(row(label(self._unread.accessibleName(), wrap=False), self._unread))
        for condition in conditions:
            self.add(condition)
        self._as_opened = {self._written(): text}

    def text(self) -> str:
        """The 条件 text: the teacher's own wording, as long as nothing was changed."""
        return self._as_opened.get(self._written(), self._written())

    def add(self, condition: Condition) -> None:
        added = ConditionRow(condition, self.changed.emit, lambda: self._remove(added))
        self._list.insertWidget(len(self.rows), added)
        self.rows.append(added)
        self._rows_changed()
        if self.isVisible():
            added.fields[0].setFocus()

    def offer_from(self, question_text: str) -> None:
        self._stated = suggest_conditions(question_text)
        self._show_offers()

    def _add_fresh(self, rule: Rule) -> None:
        self.add(Condition(rule, _USUAL_LIMIT * (rule in LENGTH_RULES), deduction=rule.default_deduction))

    def _remove(self, removed: "ConditionRow") -> None:
        self.add_button.setFocus()
        self.rows.remove(removed)
        removed.hide()
        removed.deleteLater()
        self._rows_changed()

    def _rows_changed(self) -> None:
        self._show_offers()
        self.changed.emit()

    def _show_offers(self) -> None:
        for old in self.offer_buttons:
            self._offers.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.offer_buttons = []
        present = {each.condition().rule for each in self.rows}
        for condition in (each for each in self._stated if each.rule not in present):
            text = tr("+ From the question: {text}", text=shorten(condition.describe(), 30))
            offer = button(text.replace("&", "&&"), role="link")
            offer.clicked.connect(lambda _=False, condition=condition: self.add(condition))
            self._offers.addWidget(offer)
            self.offer_buttons.append(offer)
        self._order_tabs()

    def _order_tabs(self) -> None:
        """Qt would put rows that are added later after the dialog's buttons."""
        fields = [field for each in self.rows for field in each.fields]
        previous: QWidget = self.add_button
        for field in [*self.offer_buttons, *fields]:
            QWidget.setTabOrder(previous, field)
            previous = field

    def _written(self) -> str:
        conditions = (each.condition() for each in self.rows)
        complete = [each for each in conditions if each.words or not each.rule.takes_words]
        return format_conditions(complete, filter(None, [self._unread.text().strip()]))


class ConditionRow(QWidget):
    def __init__(self, condition: Condition, changed: Callable[[], None], remove: Callable[[], None]) -> None:
        super().__init__()
        self._initial, rule = condition, condition.rule
        self.limit = QSpinBox(minimum=0, maximum=max(9999, condition.limit), value=condition.limit)
        self.counted = QComboBox()
        for text, counted in (
            (tr("characters"), CHARACTERS),
            (tr("without punctuation"), LETTERS),
            (tr("words"), WORDS),
        ):
            self.counted.addItem(text, counted)
        self.counted.setCurrentIndex(self.counted.findData(condition.counted))
        self.words = QLineEdit(_BETWEEN_WORDS.join(condition.words))
        self.words.setPlaceholderText("から、ため" if rule is Rule.ENDING else "蒸発、結晶")
        self.penalty = QComboBox()
        self.penalty.addItems([tr("else ×"), tr("else deduct")])
        self.penalty.setCurrentIndex(int(condition.deduction is not None))
        self.deduction = points_box(
            1 if condition.deduction is None else condition.deduction, tr("Deduction")
        )
        self.deduction.setEnabled(condition.deduction is not None)
        for field in (self.limit, self.counted, self.penalty):
            without_wheel(field)
        self.remove_button = button(tr("Remove"), remove, "link")

        asks: list[QWidget] = [self.limit, self.counted] * (rule in LENGTH_RULES) + [
            self.words
        ] * rule.takes_words
        costs: list[QWidget] = [self.penalty, self.deduction] * (rule not in (Rule.ANY_ORDER, Rule.ABOUT))
        self.fields = [*asks, *costs, self.remove_button]
        for each in (*asks, self.penalty):
            each.setAccessibleName(rule.label)
        gap = [] if rule.takes_words else [None]
        self.setLayout(row(label(rule.label, wrap=False), *asks, *gap, *costs, self.remove_button, gap=6))

        self.penalty.currentIndexChanged.connect(lambda index: self.deduction.setEnabled(bool(index)))
        for signal in (
            self.limit.valueChanged,
            self.counted.currentIndexChanged,
            self.words.textChanged,
            self.penalty.currentIndexChanged,
            self.deduction.valueChanged,
        ):
            signal.connect(lambda _: changed())

    def condition(self) -> Condition:
        words = self._initial.words
        if self.words.text() != _BETWEEN_WORDS.join(words):
            # A space parts Japanese words, but belongs to "carbon dioxide".
            typed = re.split(r"[、,，・「」『』]|\s(?![!-~])|(?<![!-~])\s", self.words.text())
            words = tuple(filter(None, map(str.strip, typed)))
        return replace(
            self._initial,
            limit=self.limit.value(),
            counted=self.counted.currentData(),
            words=words,
            deduction=self.deduction.value() if self.penalty.currentIndex() else None,
        )
