"""Training. Most modules here need the `train` extra; importing the package itself does not."""
