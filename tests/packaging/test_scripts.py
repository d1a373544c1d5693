from importlib import import_module
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return import_module


def as_strace_prints(data):
    return "".join(f"\\x{byte:02x}" for byte in data)


def test_the_grading_edition_leaves_out_what_only_training_or_development_needs(script):
    excluded = set(script("contents").excluded_modules(training=False))
    assert {"torch", "transformers", "onnx", "pytest"} <= excluded
    assert excluded.isdisjoint({"marutsuke", "onnxruntime", "fugashi", "unidic_lite", "PySide6"})


def test_every_library_of_the_grading_edition_has_its_licence_text(script):
    text = script("notices").notices(["PySide6/QtCore.abi3.so", "fugashi", "tokenizers.models"], [])
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "LICENSE.mecab" in text
    assert "\ntokenizers " in text


def test_the_trace_notices_a_refused_socket(script):
    line = "socket(AF_INET6, SOCK_STREAM, IPPROTO_IP) = -1 EAFNOSUPPORT (Address family not supported)"
    assert script("trace_grading").read_trace([line]).families == {"AF_INET6"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp932", "unicode_escape"])
def test_the_trace_notices_an_answer_split_between_two_writes(script, encoding):
    tracing = script("trace_grading")
    data, log = "水が蒸発する".encode(encoding), as_strace_prints(b"/var/log")
    lines = [f'write(3<{log}>, "{as_strace_prints(part)}", 5) = 5' for part in (data[:5], data[5:])]
    trace = tracing.read_trace(lines)
    assert tracing.holders_of(["水が蒸発する"], trace) == {"/var/log"}
    assert not tracing.holders_of(["水が凍結する"], trace)
