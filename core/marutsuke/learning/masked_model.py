"""An encoder with a head that predicts masked tokens, as it is pretrained."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForMaskedLM

from marutsuke.errors import MarutsukeError
from marutsuke.grading.encoding import PairEncoder
from marutsuke.grading.model_folder import MANIFEST
from marutsuke.language import tr
from marutsuke.learning.base import MODEL_OPTIONS, load_pretrained, pair_encoder_of
from marutsuke.learning.base_tokenizer import load_tokenizer, with_terms
from marutsuke.learning.fitting import fit, has_fast_bfloat16, length_batches
from marutsuke.learning.grader import Grader
from marutsuke.learning.masking import SPECIAL, Mask, Passage, training_mask, view_mask
from marutsuke.learning.recipe import already_grades
from marutsuke.learning.schedule import Progress, Schedule
from marutsuke.learning.stages import open_grader, save_grading_head

_IGNORED = -100
_PREDICTION_BATCH = 16


class MaskedModel:
    def __init__(self, base: str | Path, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self._grader: Grader | None = None
        if already_grades(base):
            self._grader = open_grader(base, True, seed)
        if self._grader is None or not (Path(base) / MANIFEST).is_file():
            self.model, loaded = load_pretrained(
                AutoModelForMaskedLM, base, weights_only=True, output_loading_info=True, **MODEL_OPTIONS
            )
            self.has_trained_head = not loaded["missing_keys"]
        else:
            encoder = self._grader.classifier.encoder
            self.model = AutoModelForMaskedLM.from_config(encoder.config, **MODEL_OPTIONS)
            self.model.base_model.load_state_dict(encoder.state_dict())
            self.has_trained_head = False
        if self._grader:
            del self._grader.classifier.encoder  # only its heads are needed from here on
        self.model.accepts_loss_kwargs = False  # or the Trainer would rescale a loss that is already a mean
        self.tokenizer = load_tokenizer(base)
        if self.tokenizer.mask_token is None:
            raise MarutsukeError(tr("{base} is not a BERT-like encoder. Choose one that is.", base=base))

    def pair_encoder(self) -> PairEncoder:
        return pair_encoder_of(self.tokenizer, self.model.config, hints=False)

    def add_terms(self, terms: Iterable[str], count: int) -> list[str]:
        """A new token starts as the mean of its pieces."""
        self.tokenizer, pieces = with_terms(self.tokenizer, terms, count)
        size = max(len(self.tokenizer), self.model.config.vocab_size)
        rows = self.model.resize_token_embeddings(size, mean_resizing=False).weight.data
        for term, ids in pieces.items():
            rows[self.tokenizer.convert_tokens_to_ids(term)] = rows[ids].mean(dim=0)
        return list(pieces)

    def fit(
        self,
        passages: Sequence[Passage],
        masking: str,
        schedule: Schedule,
        checkpoints: Path | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint_every: int = 100,
        *,
        head_only: bool = False,
    ) -> None:
        if masking == "domain":
            passages = [passage for passage in passages if passage.has_terms]

        def collate(indices: Sequence[int]) -> dict[str, Tensor]:
            # Drawn for every batch, so anew each epoch; from torch's generator, which checkpoints keep.
            rng = np.random.default_rng(int(torch.randint(2**31, ())))
            batch = [passages[index] for index in indices]
            masks: list[Mask] = []
            while not any(mask.any() for mask in masks):
                masks = [training_mask(passage, masking, rng) for passage in batch]
            return self._inputs(batch, masks)

        self.model.base_model.requires_grad_(not head_only)
        lengths = [len(passage.ids) for passage in passages]
        with self._only_masked_tokens():
            fit(self.model, lengths, collate, schedule, checkpoints, on_progress, checkpoint_every)

    def guess(self, passages: Sequence[Passage], view: str) -> list[tuple[Passage, Mask, list[int]]]:
        """The model's token for each masked one. Every model with this tokenizer gets the same masks."""
        rng = np.random.default_rng(0)
        drawn = [(passage, view_mask(passage, view, rng)) for passage in passages]
        asked = [(passage, mask) for passage, mask in drawn if mask.any()]
        guesses: dict[int, list[int]] = {}
        self.model.eval()
        precision = torch.autocast(self.model.device.type, torch.bfloat16, has_fast_bfloat16())
        with torch.no_grad(), precision, self._only_masked_tokens():
            for batch in length_batches([len(passage.ids) for passage, _ in asked], _PREDICTION_BATCH):
                masks = [asked[index][1] for index in batch]
                inputs = self._inputs([asked[index][0] for index in batch], masks)
                logits = self.model(
                    **{name: each.to(self.model.device) for name, each in inputs.items()}
                ).logits
                best = logits.argmax(dim=-1).split([int(mask.sum()) for mask in masks])
                guesses |= {index: each.tolist() for index, each in zip(batch, best, strict=True)}
        return [(*each, guesses[index]) for index, each in enumerate(asked)]

    def spell(self, passage: Passage, mask: Mask, guess: list[int]) -> tuple[str, str, str]:
        """The masked sentence, what was hidden, and the guess."""
        shown = np.where(mask, self.tokenizer.mask_token_id, passage.ids)[passage.kinds != SPECIAL]
        decode = self.tokenizer.decode
        return decode(shown.tolist()), decode(passage.ids[mask].tolist()), decode(guess)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        if self._grader:
            save_grading_head(self._grader, folder)

    def _inputs(self, batch: Sequence[Passage], masks: Sequence[Mask]) -> dict[str, Tensor]:
        ids = pad_sequence([torch.from_numpy(passage.ids) for passage in batch], True, _IGNORED)
        hidden = pad_sequence([torch.from_numpy(mask) for mask in masks], batch_first=True)
        padded = ids.masked_fill(ids == _IGNORED, self.tokenizer.pad_token_id or 0)
        return {
            "input_ids": padded.masked_fill(hidden, self.tokenizer.mask_token_id),
            "attention_mask": (ids != _IGNORED).long(),
            "labels": ids.masked_fill(~hidden, _IGNORED),
        }

    @contextmanager
    def _only_masked_tokens(self) -> Iterator[None]:
        """Scoring the whole vocabulary at every token can cost more than the encoder does."""
        masked = threading.local()  # on several GPUs, each copy of the model has a thread

        def keep_labels(_: nn.Module, args: tuple, inputs: dict[str, Any]) -> tuple[tuple, dict[str, Any]]:
            masked.now = inputs["labels"] != _IGNORED
            return args, inputs | {"labels": inputs["labels"][masked.now]}

        decoder = self.model.get_output_embeddings()
        with (
            self.model.register_forward_pre_hook(keep_labels, with_kwargs=True),
            decoder.register_forward_pre_hook(lambda _, inputs: inputs[0][masked.now]),
        ):
            yield
