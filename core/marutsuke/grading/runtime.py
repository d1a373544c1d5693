"""Runs a model folder's stages on onnxruntime."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marutsuke.grading.encoding import EncodedPair, PairEncoder
from marutsuke.grading.model_folder import (
    HEADS,
    TOKENIZER,
    TOP_LAYERS,
    Manifest,
    stage_file,
    unreadable_model,
)

VECTOR_SIZE = 192


@cache
def _session_opener() -> Callable[[Path], Any]:
    # onnxruntime reads this as it loads; without it, it writes a device id and uploads events.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime as ort

    ort.disable_telemetry_events()
    # The stages share one arena, which grows by what is asked and not by doubling.
    memory = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({"arena_extend_strategy": 1}))
    options = ort.SessionOptions()
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.enable_mem_pattern = False
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return partial(ort.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])


class Runtime:
    """Safe to call from several threads; each call uses one core."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        from tokenizers import Tokenizer

        open_session = _session_opener()
        self.manifest = manifest
        try:
            self.encoder = PairEncoder(Tokenizer.from_file(str(folder / TOKENIZER)), manifest.input_format)
            with np.load(folder / HEADS) as heads:
                self._heads = [
                    (heads[f"{number}.weight"], heads[f"{number}.bias"])
                    for number in range(len(manifest.depths))
                ]
            self._stages: list[Any] = [
                open_session(folder / stage_file(number)) for number in range(len(manifest.depths))
            ]
        except Exception as error:  # both libraries raise bare Exceptions for a damaged file
            raise unreadable_model(folder) from error
        self._first_inputs = [each.name for each in self._stages[0].get_inputs()]
        width = self._heads[0][0].shape[1] // min(TOP_LAYERS, manifest.depths[0])
        # A random projection keeps cosines, and a saved grading small. RandomState's stream never changes.
        projection = np.random.RandomState(0).randn(width, VECTOR_SIZE // 2) / width**0.5
        self._projection = projection.astype(np.float32)

    def run(
        self, pairs: Sequence[EncodedPair], scripts: Sequence[str], leave_early: bool = True
    ) -> tuple[NDArray[np.float32], NDArray[np.float16]]:
        """Calibrated log-odds [pair, stage], and a vector for each answer.

        The pairs must be of one length. With no padding, and activations quantised token by token, a
        pair's result does not depend on the others. One that leaves early repeats its last log-odds.
        """
        inputs = {name: np.stack([getattr(pair, name) for pair in pairs]) for name in self._first_inputs}
        hidden, cls = self._stages[0].run(None, inputs)
        vectors = np.stack([self._vector(states, pair) for states, pair in zip(hidden, pairs, strict=True)])
        logits = np.empty((len(pairs), len(self._stages)), np.float32)
        staying = np.arange(len(pairs))
        for number, (weight, bias) in enumerate(self._heads):
            if number:
                hidden, more = self._stages[number].run(None, {"hidden": hidden})
                cls = np.concatenate([cls, more], axis=1)
            features = cls[:, -TOP_LAYERS:].reshape(len(staying), -1)
            raw = (features * (weight[1] - weight[0])).sum(axis=1) + bias[1] - bias[0]
            lines = [self._calibration(scripts[index], number) for index in staying.tolist()]
            slope, intercept = np.array(lines).T
            logits[staying, number:] = (slope * raw + intercept)[:, None]
            if leave_early and number < len(self.manifest.exit_margins):
                unclear = np.abs(logits[staying, number]) < self.manifest.exit_margins[number]
                staying, hidden, cls = staying[unclear], hidden[unclear], cls[unclear]
                if not len(staying):
                    break
        return logits, vectors

    def _vector(self, states: NDArray[np.float32], pair: EncodedPair) -> NDArray[np.float16]:
        """The answer's mean token, then the model answer's, which shows what of it the answer has met."""
        sides = states[pair.answer_tokens], states[1 : pair.answer_tokens.start]
        means = np.stack([side.mean(axis=0) for side in sides])
        return np.einsum("sh,hv->sv", means, self._projection).ravel().astype(np.float16)

    def _calibration(self, script: str, stage: int) -> tuple[float, float]:
        by_stage = self.manifest.calibration.get(script)
        return by_stage[stage] if by_stage else (1.0, 0.0)
