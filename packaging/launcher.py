"""Where the frozen programs start."""

import multiprocessing
import os
import sys

if __name__ == "__main__":
    # A windowed program on Windows has no streams, and torch and transformers write to them regardless.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    multiprocessing.freeze_support()  # the training child is this program too, and goes no further
    from marutsuke_app.cli import main

    main()
