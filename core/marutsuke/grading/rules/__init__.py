"""What can be graded without a model: terms, numbers, choices, lists and conditions."""

from marutsuke.grading.rules.judging import identity, judge
from marutsuke.grading.rules.key import Key, Kind, parse_key
from marutsuke.grading.rules.ruling import Reason, Ruling

__all__ = ["Key", "Kind", "Reason", "Ruling", "identity", "judge", "parse_key"]
