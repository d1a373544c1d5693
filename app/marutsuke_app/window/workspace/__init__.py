"""The open test: its questions, and the four steps from overview to results."""
