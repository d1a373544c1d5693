import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import marutsuke
from marutsuke import MarutsukeError
from marutsuke.exam import Exam
from tests.exam.fakes import KEY, FakeScorer, column, exam_of

ROOT = Path(__file__).parents[2]
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "期末 テスト.marutsuke"


@pytest.fixture
def saved(path):
    with exam_of("冷える", "蒸発する", "水がなくなること", KEY, 配点=4, 条件="7字以内(-1点) 文末:る") as exam:
        exam.grade()
        exam.save(path)
        yield exam


def reopened_rows(path):
    with Exam.open(path, FakeScorer()) as exam:
        return exam.rows()


def run_alone(function, path):
    """In a fresh process, which has no threads and so can fork safely."""
    code = (
        f"import sys, tests.exam.test_store as module; module.{function.__name__}(module.Path(sys.argv[1]))"
    )
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code, path], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_everything_decided_is_there_on_reopening_with_no_rescoring(saved, path):
    first, second, *_ = saved.rows()
    saved.mark(first, "partial", 1.5)
    saved.comment(second, "よい")
    saved.set_threshold(0.3, "q")
    saved.edit_key(replace(saved.question("q").record, alternatives=("水が気体になる",)))
    saved.start_spot_check(seed=0)
    saved.mark(second, "correct")
    saved.undo()
    expected = saved.rows(), saved.spot_check_left()
    saved.preview_threshold(0.9)
    saved.close()
    with Exam.open(path, FakeScorer()) as exam:
        assert (exam.rows(), exam.spot_check_left()) == expected
        assert exam.reading == saved.reading
        assert exam.scorer.asked == []


def test_a_format_1_grading_always_opens(path):
    shutil.copy(ROOT / "tests/cases/format-1.marutsuke", path)
    with Exam.open(path, FakeScorer()) as exam:
        rows = [(row.student, row.verdict, row.points, row.decided_by, row.comment) for row in exam.rows()]
        assert rows == [
            ("s1", "partial", 1.5, "teacher", "惜しい"),
            ("s2", "correct", 4, "teacher", ""),
            ("s3", "held", 0, "teacher", ""),
            ("s4", "correct", 4, "rule", ""),
            ("s5", "incorrect", 0, "model", ""),
            ("s6", "blank", None, "rule", ""),
        ]
        assert (exam.threshold, exam.question("q").record.alternatives) == (0.6, ("水が気体になる",))
        assert exam.scorer.asked == []


def mark_until_killed(path, pipe, step):
    exam = Exam.open(path, FakeScorer())
    groups = exam.groups("q")
    for number in count(step + 1):
        exam.mark(groups, "partial", number)
        os.write(pipe, number.to_bytes(4))


def kill_200_times(path):
    dice = random.Random(0)
    stored = 0
    for _ in range(200):
        reader, writer = os.pipe()
        if not (child := os.fork()):
            try:
                mark_until_killed(path, writer, stored)
            finally:
                os._exit(1)
        os.close(writer)
        with os.fdopen(reader, "rb") as shown:
            reports = shown.read(4)
            time.sleep(dice.uniform(0, 0.004))
            os.kill(child, signal.SIGKILL)
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
            last_shown = int.from_bytes((reports + shown.read())[-4:])
        with Exam.open(path, FakeScorer()) as exam:
            # One value: the marks of one step are all there, or none.
            (points,) = {mark.points for mark in exam.decisions.marks.values()}
        stored = int(points)
        assert stored in (last_shown, last_shown + 1)


@needs_fork
def test_every_mark_that_was_shown_survives_200_kills(path):
    with exam_of(*(f"{size}cm" for size in range(20)), key="12cm", 配点=1) as exam:
        exam.edit_key(replace(exam.question("q").record, points=1e6))
        exam.grade()
        exam.save(path)
    run_alone(kill_200_times, path)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def fill_the_disk(path):
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    exam = Exam.open(path, FakeScorer())
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size + 16384, most))
    with pytest.raises(MarutsukeError, match="disk may be full"):
        for row in exam.rows():
            marked = column(exam, "confirmed").count(True)
            exam.mark(row, "correct")
    assert column(exam, "confirmed").count(True) == marked > 0
    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, most))
    with pytest.raises(MarutsukeError, match="disk may be full"):
        exam.save(path.with_stem("copy"))
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
    exam.mark(exam.rows()[-1], "incorrect")
    shown = column(exam, "decided_by")
    exam.close()
    assert [row.decided_by for row in reopened_rows(path)] == shown


@needs_fork
def test_a_full_disk_refuses_the_mark_and_keeps_the_earlier_ones(path):
    with exam_of(*(f"{number}{'あ' * 100}" for number in range(40))) as exam:
        exam.grade()
        exam.save(path)
    run_alone(fill_the_disk, path)
    assert list(path.parent.iterdir()) == [path]


def be_refused(path):
    for attempt in (Exam.open, exam_of("冷える").save):
        with pytest.raises(MarutsukeError, match="another Marutsuke window"):
            attempt(path)


def test_an_open_grading_can_be_neither_opened_nor_replaced_by_another(saved, path):
    be_refused(path)
    run_alone(be_refused, path)
    saved.mark(saved.rows()[0], "held")
    saved.close()
    assert reopened_rows(path)[0].verdict == "held"


def test_saving_under_a_new_name_moves_on_to_that_file(saved, path):
    saved.save(copy := path.with_stem("copy"))
    saved.mark(saved.rows()[0], "held")
    saved.close()
    assert [reopened_rows(each)[0].decided_by for each in (path, copy)] == ["model", "teacher"]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted")
def test_no_mark_is_taken_into_a_deleted_file(saved, path):
    path.unlink()
    with pytest.raises(MarutsukeError, match="not found"):
        saved.mark(saved.rows()[0], "held")
    saved.save(path)
    saved.mark(saved.rows()[0], "held")
    saved.close()
    assert reopened_rows(path)[0].verdict == "held"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 2", "newer Marutsuke"),
        ("PRAGMA application_id = 0", "damaged"),
        ("UPDATE decisions SET value = '{'", "damaged"),
        ("DROP TABLE decisions", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(saved, path, damage, message):
    saved.close()
    with closing(sqlite3.connect(path)) as database:
        database.executescript(damage)
    with pytest.raises(MarutsukeError, match=message):
        marutsuke.load(path)


@pytest.mark.parametrize("kept", [0, 10, 5000])
def test_a_file_cut_short_says_so(saved, path, kept):
    saved.close()
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(MarutsukeError, match="damaged"):
        marutsuke.load(path)


def test_damaged_scores_are_computed_again_and_the_marks_stay(saved, path):
    saved.mark(saved.rows()[0], "correct")
    expected = saved.rows()
    saved.close()
    with closing(sqlite3.connect(path)) as database:
        database.executescript("UPDATE findings SET arrays = x'00'")
    assert reopened_rows(path) == expected
