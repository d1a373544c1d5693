"""Loads a pretrained encoder by hub name or folder, with no pickle and no remote code."""

from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from safetensors import SafetensorError
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoModel, AutoTokenizer

from marutsuke.errors import MarutsukeError
from marutsuke.grading.encoding import InputFormat, PairEncoder
from marutsuke.language import tr

# On texts this short, plain attention trains a fifth faster than torch's fused kernel on a CPU.
MODEL_OPTIONS = {"dtype": "float32", "attn_implementation": "eager"}
_LONGEST_PAIR = 512


def load_pretrained(loader: Any, base: str | Path, **options: Any) -> Any:
    try:
        return loader.from_pretrained(str(base), trust_remote_code=False, **options)
    except (OSError, ValueError, UnpicklingError, SafetensorError) as error:
        raise MarutsukeError(
            tr(
                "The base model {base} could not be loaded. Give a folder that holds a transformers model, "
                "or connect to the internet to download it. ({cause})",
                base=base,
                cause=str(error).splitlines()[0],
            )
        ) from error


def load_encoder(base: str | Path) -> Any:
    config = load_pretrained(AutoConfig, base)
    # The first token must see the whole pair, which it does only in a model of masked words.
    if type(config) not in MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
        raise MarutsukeError(tr("{base} is not a BERT-like encoder. Choose one that is.", base=base))
    return without_pooler(load_pretrained(AutoModel, base, weights_only=True, **MODEL_OPTIONS))


def without_pooler(encoder: Any) -> Any:
    # The heads read [CLS] directly, and distributed training rejects weights that get no gradient.
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return encoder


def load_pair_encoder(base: str | Path, hints: bool) -> PairEncoder:
    return pair_encoder_of(load_pretrained(AutoTokenizer, base), load_pretrained(AutoConfig, base), hints)


def pair_encoder_of(source: Any, config: Any, hints: bool) -> PairEncoder:
    """`source` is a transformers tokenizer."""
    base = source.name_or_path
    # RoBERTa's positions start after its padding index.
    reserved = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    max_tokens = min(_LONGEST_PAIR, config.max_position_embeddings - reserved)
    mecab = uses_mecab(source)
    if not mecab and not hasattr(source, "backend_tokenizer"):
        raise _unsupported(base)
    tokenizer = _wordpiece(source, base) if mecab else Tokenizer.from_str(source.backend_tokenizer.to_str())
    return PairEncoder(tokenizer, InputFormat(max_tokens, hints, mecab))


def uses_mecab(source: Any) -> bool:
    return getattr(source, "word_tokenizer_type", None) == "mecab"


def _wordpiece(source: Any, base: str | Path) -> Tokenizer:
    """BertJapaneseTokenizer's second half, which has no tokenizer.json. PairEncoder does the first."""
    dictionary = (source.mecab_kwargs or {}).get("mecab_dic", "unidic_lite")
    if source.subword_tokenizer_type != "wordpiece" or dictionary != "unidic_lite":
        raise _unsupported(base)
    tokenizer = Tokenizer(models.WordPiece(source.get_vocab(), unk_token=str(source.unk_token)))
    if source.do_lower_case:
        tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(
        (str(source.sep_token), source.sep_token_id), (str(source.cls_token), source.cls_token_id)
    )
    return tokenizer


def _unsupported(base: str | Path) -> MarutsukeError:
    return MarutsukeError(
        tr(
            "The tokenizer of {base} cannot be used for grading. Choose a model with a tokenizer.json, "
            "or one that uses MeCab with unidic-lite and WordPiece.",
            base=base,
        )
    )
