"""Measures training of the bundled model: its peak memory, then its speed against a stock Trainer."""

import random
import resource
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import click
from transformers import AutoConfig, AutoModelForSequenceClassification, Trainer, TrainingArguments

import marutsuke
from marutsuke.learning import fitting
from marutsuke.learning.base_tokenizer import load_tokenizer
from marutsuke.learning.examples import Example
from marutsuke.learning.export import restore
from marutsuke.learning.recipe import FROM_GRADER
from marutsuke_resources import MODEL
from training.drills import examples_of, read_corpus


def peak_gigabytes(examples: list[Example]) -> float:
    """Of the whole command, to the export and the comparison. Linux counts it in KiB."""
    with tempfile.TemporaryDirectory() as folder:
        marutsuke.train(examples, folder, epochs=1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def stock(examples: list[Example]) -> Callable[[], object]:
    """As transformers' guide has it: its defaults, and each batch padded to its longest pair."""
    model = AutoModelForSequenceClassification.from_config(AutoConfig.from_pretrained(MODEL))
    model.base_model.load_state_dict(restore(MODEL).classifier.encoder.state_dict())
    tokenizer = load_tokenizer(MODEL)

    def train() -> None:
        rows = [{**tokenizer(each.reference, each.answer), "label": int(each.correct)} for each in examples]
        with tempfile.TemporaryDirectory() as folder:
            arguments = TrainingArguments(
                folder,
                num_train_epochs=1,
                per_device_train_batch_size=FROM_GRADER.batch_size,
                save_strategy="no",
                disable_tqdm=True,
                dataloader_pin_memory=False,  # only a GPU has a use for it
            )
            Trainer(model, arguments, train_dataset=rows, processing_class=tokenizer).train()

    return train


def ours(examples: list[Example]) -> Callable[[], object]:
    return partial(restore(MODEL).fit, examples, replace(FROM_GRADER, epochs=1))


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--answers", type=click.IntRange(48), default=128, show_default=True)
def main(answers: int) -> None:
    examples = random.Random(0).sample(examples_of(read_corpus("seed-*")), answers)
    print(f"Peak memory: {peak_gigabytes(examples):.1f} GB", flush=True)
    usual = seconds(stock(examples))
    print(f"Stock Trainer: {usual:.1f} s", flush=True)
    for bfloat16 in sorted({False, fitting.has_fast_bfloat16()}):
        with patch.object(fitting, "has_fast_bfloat16", return_value=bfloat16):
            taken = seconds(ours(examples))
        precision = "bfloat16" if bfloat16 else "float32"
        print(f"Ours in {precision}: {taken:.1f} s, {usual / taken:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
