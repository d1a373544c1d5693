"""Training a model on the teacher's own marks, and choosing among models."""

from marutsuke_app.window.training.page import TrainingPage

__all__ = ["TrainingPage"]
