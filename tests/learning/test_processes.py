"""Training under `accelerate launch`."""

import os
import socket
import subprocess
import sys

from marutsuke.learning.training_report import TrainingReport


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_two_cpu_processes_share_each_stage(weak_model, graded, jglue, subject_text, tmp_path):
    launch = ["--multi_gpu", "--num_processes", 2, "--main_process_port", free_port()]
    train = ["train", graded, "--base", weak_model, "--epochs", 1, "--batch-size", 12, "-o", tmp_path]
    stages = ["--corpus", subject_text, "--augment", "jnli", "--jglue", jglue]
    words = ["-m", "accelerate.commands.launch", *launch, "-m", "marutsuke_app", *train, *stages]
    result = subprocess.run(
        [sys.executable, *map(str, words)],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0, result.stderr
    assert TrainingReport.read(tmp_path).trained_answers == 72
    assert "step 3 of 3" in result.stderr.partition("Learning from your marks")[2]  # one process takes 6
    assert result.stdout.count("Wrote ") == 1
