"""The corpus, recipes and benchmarks behind the bundled model. Not installed; run from the checkout."""
