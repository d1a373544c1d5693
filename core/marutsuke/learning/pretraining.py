"""Continued pretraining on a subject's text, by DS-MLM or the maskings that it is compared with."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from marutsuke.errors import MarutsukeError
from marutsuke.language import tr
from marutsuke.learning import workspace
from marutsuke.learning.corpus import Corpus, read_corpus, sentences
from marutsuke.learning.examples import Example
from marutsuke.learning.extra import require_training
from marutsuke.learning.markdown import table
from marutsuke.learning.masking import MASKINGS, VIEWS, Passage, passages
from marutsuke.learning.recipe import already_grades, changed, require_choice, require_positive
from marutsuke.learning.schedule import OnStatus, Schedule, Status, ignore
from marutsuke.learning.terms import describe_terms, find_terms, require_terms
from marutsuke_resources import MODEL

if TYPE_CHECKING:
    from marutsuke.learning.masked_model import MaskedModel

REPORT = "pretraining.json"
LEAST_SENTENCES = 10
_SCHEDULE = Schedule(epochs=3, learning_rate=5e-5, layer_decay=1, batch_tokens=1280)
_GRADER_RATE = 1e-5  # a model that already grades must not forget how
_HEAD_RATE = 1e-3
_MOST_HELD_OUT = 1000
_SHOWN = 8


class Prediction(NamedTuple):
    sentence: str  # with its masks
    hidden: str
    guess: str


class Recall(NamedTuple):
    """What a model makes of masked tokens in held-out sentences."""

    right: dict[str, int]  # by view
    asked: dict[str, int]
    predictions: list[Prediction]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Recall":
        return cls(fields[0], fields[1], [Prediction(*each) for each in fields[2]])

    def percent(self, view: str) -> float:
        return 100 * self.right[view] / self.asked[view] if self.asked[view] else float("nan")

    def header(self) -> list[str]:
        names = {"all": tr("All tokens"), "domain": tr("Domain tokens"), "general": tr("General tokens")}
        return ["%", *(f"{names[view]} (n = {self.asked[view]})" for view in VIEWS)]


@dataclass(frozen=True)
class PretrainingReport:
    terms: dict[str, int]
    added_terms: list[str]
    before: Recall
    after: Recall

    @classmethod
    def read(cls, folder: Path) -> "PretrainingReport":
        fields = workspace.read_json(folder / REPORT)
        return cls(**fields | {name: Recall.from_json(fields[name]) for name in ("before", "after")})

    def describe_terms(self) -> str:
        text = describe_terms(self.terms)
        if self.added_terms:
            text += "\n" + tr("Added to the vocabulary: {count}", count=len(self.added_terms))
        return text

    def markdown(self) -> str:
        recalls = {tr("Before"): self.before, tr("After"): self.after}
        rows = [(name, *(f"{each.percent(view):.1f}" for view in VIEWS)) for name, each in recalls.items()]
        return f"{table(self.after.header(), rows)}\n\n{side_by_side(recalls)}"


def side_by_side(recalls: dict[str, Recall]) -> str:
    cases = zip(*(recall.predictions for recall in recalls.values()), strict=True)
    rows = [(*case[0][:2], *(each.guess for each in case)) for case in cases]
    return table((tr("Masked sentence"), tr("Hidden"), *recalls), rows)


@dataclass(frozen=True)
class Pretraining:
    """A checked plan. Making one needs no torch."""

    texts: list[str]
    general: list[str] | None = None
    base: str | Path | None = None
    masking: str = "ds-mlm"
    ratio: float | None = None
    add_terms: int | None = None  # how many of the commonest terms become tokens
    held_out: float = 0.1  # the share of the sentences that is only measured on
    epochs: float | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    seed: int = 0
    terms: dict[str, int] = field(init=False)

    def __post_init__(self) -> None:
        require_choice("masking", self.masking, MASKINGS)
        require_positive(
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            batch_size=self.batch_size,
            add_terms=self.add_terms or None,
        )
        if len(self.texts) < LEAST_SENTENCES:
            raise MarutsukeError(
                tr(
                    "There is too little subject text (different sentences: {count}). Give at least {least}.",
                    count=len(self.texts),
                    least=LEAST_SENTENCES,
                )
            )
        object.__setattr__(self, "terms", find_terms(self.texts, self.general, self.ratio))
        if self.masking != "mlm" or self.add_terms:
            require_terms(self.terms)

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        general: Corpus | None = None,
        columns: Sequence[str] = (),
        unseen: Iterable[Example] = (),
        **settings: Any,
    ) -> "Pretraining":
        """The sentences of `unseen`, on which a grader will be judged, are left out of the corpus."""
        banned = set(
            sentences(text for each in unseen for text in (each.question, each.reference, each.answer))
        )
        texts = [text for text in read_corpus(corpus, columns) if text not in banned]
        return cls(texts, read_corpus(general) if general else None, **settings)

    @property
    def start(self) -> str | Path:
        return self.base or MODEL

    def identity(self) -> str:
        return workspace.digest(self, workspace.fingerprint(self.start))

    def run(self, output: Path, on_status: OnStatus) -> PretrainingReport:
        from marutsuke.learning import stages

        work = workspace.work_folder(output, self.identity())
        model, added, training, held_out = self._prepare()
        stages.in_main_process(lambda: workspace.clear_other_work(work))
        on_status(Status(tr("Measuring the model")))
        before = _recall(model, held_out)
        schedule = self._schedule(bool(added))
        if not model.has_trained_head:
            # A random head's gradients would wreck the encoder, so the head learns alone first.
            alone = replace(
                schedule, epochs=min(schedule.epochs, 1), learning_rate=_HEAD_RATE, train_embeddings=False
            )
            fit = partial(model.fit, training, "mlm", alone, head_only=True)
            stages.run_stage(model.model, work / "head", tr("Preparing to learn text"), on_status, fit)
        fit = partial(model.fit, training, self.masking, schedule)
        stages.run_stage(model.model, work / "text", tr("Learning the subject's text"), on_status, fit)
        stages.require_finite(model.model)

        def finish() -> None:
            on_status(Status(tr("Measuring the model")))
            report = PretrainingReport(self.terms, added, before, _recall(model, held_out))
            model.save(work / "model")
            workspace.write_json(work / "model" / REPORT, asdict(report))
            workspace.publish(work / "model", output, REPORT)
            workspace.clear_work(work)

        stages.in_main_process(finish)
        return PretrainingReport.read(output)

    def run_once(self, output: Path, on_status: OnStatus) -> PretrainingReport:
        """For a folder that belongs to this plan alone."""
        if (output / REPORT).is_file() and not (output / workspace.UNFINISHED).exists():
            return PretrainingReport.read(output)
        return self.run(output, on_status)

    def _prepare(self) -> tuple["MaskedModel", list[str], list[Passage], list[Passage]]:
        from marutsuke.learning.masked_model import MaskedModel

        model = MaskedModel(self.start, self.seed)
        added = model.add_terms(self.terms, self.add_terms) if self.add_terms else []
        encoder = model.pair_encoder()
        # The same split for every seed and masking, so that their figures can be compared.
        texts = random.Random(0).sample(self.texts, len(self.texts))
        count = min(max(1, round(self.held_out * len(texts))), _MOST_HELD_OUT)
        training, held_out = (
            list(passages(part, encoder, self.terms)) for part in (texts[count:], texts[:count])
        )
        if self.masking != "mlm" and not any(passage.has_terms for passage in training):
            require_terms({})
        return model, added, training, held_out

    def _schedule(self, has_new_tokens: bool) -> Schedule:
        rate = self.learning_rate or (_GRADER_RATE if already_grades(self.start) else None)
        schedule = replace(_SCHEDULE, seed=self.seed, train_embeddings=has_new_tokens)
        return changed(schedule, epochs=self.epochs, learning_rate=rate, batch_size=self.batch_size)


def pretrain(
    corpus: Corpus,
    output: str | Path,
    *,
    general: Corpus | None = None,
    columns: Sequence[str] = (),
    on_status: OnStatus = ignore,
    **settings: Any,
) -> PretrainingReport:
    """Write an ordinary transformers model that works as a base. Call again to resume.

    `settings` are the fields of `Pretraining`.
    """
    plan, output = Pretraining.of(corpus, general, columns, **settings), Path(output)
    workspace.check_output(output, REPORT, plan.start)
    require_training()
    on_status(Status(tr("Loading the model")))
    with workspace.writing_to(output):
        return plan.run(output, on_status)


def _recall(model: "MaskedModel", held_out: list[Passage]) -> Recall:
    recall = Recall({}, {}, [])
    for view in VIEWS:
        guessed = model.guess(held_out, view)
        recall.right[view] = sum(int((passage.ids[mask] == guess).sum()) for passage, mask, guess in guessed)
        recall.asked[view] = sum(len(guess) for _, _, guess in guessed)
        if view != "all":
            recall.predictions.extend(Prediction(*model.spell(*each)) for each in guessed[: _SHOWN // 2])
    return recall
