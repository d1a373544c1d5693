"""Totals, averages and item analysis, as charts."""

from marutsuke_app.window.results.page import ResultsPage

__all__ = ["ResultsPage"]
