"""Rebuilds the general word lists against which DS-MLM finds a subject's terms."""

import json
from collections import Counter
from pathlib import Path

import click
from tokenizers import Tokenizer

from marutsuke.learning.corpus import sentences
from marutsuke.learning.terms import mentions
from marutsuke_resources import GENERAL_WORDS

_JAPANESE_WORDS = 6000
_ENGLISH_WORDS = 3000
_CHARACTERS_A_DOCUMENT = 1500


def japanese_documents(data: Path) -> list[str]:
    """Wikipedia's articles for written words, captions and small stories for everyday ones."""
    articles = [
        "\n".join(paragraph["context"] for paragraph in article["paragraphs"])[:_CHARACTERS_A_DOCUMENT]
        for path in sorted(data.glob("jaquad/*/*.json"))
        for article in json.loads(path.read_text(encoding="utf-8"))["data"]
    ]
    fields = {
        "copa-ja/COPA-ja.jsonl": ("premise", "answer1", "answer2"),
        "jglue/jsts-v1.3/train-v1.3.json": ("sentence1",),
    }
    everyday = [
        json.loads(line)[field]
        for name, wanted in fields.items()
        for line in (data / name).read_text(encoding="utf-8").splitlines()
        for field in wanted
    ]
    return articles + ["\n".join(everyday[start : start + 20]) for start in range(0, len(everyday), 20)]


def japanese(data: Path) -> list[str]:
    """By how many documents use them, so that one article's subject does not count as general."""
    documents: Counter[str] = Counter()
    for document in japanese_documents(data):
        found = {each.word for text in sentences([document]) for each in mentions(text, with_parts=True)}
        documents.update(sorted(word for word in found if not word.isascii()))
    return [word for word, _ in documents.most_common(_JAPANESE_WORDS)]


def english() -> list[str]:
    """BERT's vocabulary lists its whole words by frequency."""
    ranks = Tokenizer.from_pretrained("google-bert/bert-base-uncased").get_vocab()
    whole = [word for word in ranks if word.isascii() and word.isalpha() and len(word) > 1]
    return sorted(whole, key=ranks.__getitem__)[:_ENGLISH_WORDS]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True, help="The public data.")
def main(data: Path) -> None:
    for name, words in (("ja", japanese(data)), ("en", english())):
        (GENERAL_WORDS / f"{name}.txt").write_text("\n".join(words) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
