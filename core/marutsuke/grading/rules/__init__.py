"""What can be graded without a model: terms, numbers, choices, lists and conditions."""

from marutsuke.grading.rules.conditions import Condition, Rule, format_conditions, parse_conditions
from marutsuke.grading.rules.elements import format_elements, parse_elements
from marutsuke.grading.rules.judging import identity, judge
from marutsuke.grading.rules.key import Key, parse_key
from marutsuke.grading.rules.kinds import Kind
from marutsuke.grading.rules.ruling import Reason, Ruling
from marutsuke.grading.rules.suggestions import suggest_conditions

__all__ = [
    "Condition",
    "Key",
    "Kind",
    "Reason",
    "Rule",
    "Ruling",
    "format_conditions",
    "format_elements",
    "identity",
    "judge",
    "parse_conditions",
    "parse_elements",
    "parse_key",
    "suggest_conditions",
]
