"""Rules, the pair scorer, learning from marks, thresholds and metrics."""
