"""Turns texts into vectors, on this machine or through any function of the same form."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

Embed = Callable[[Sequence[str]], Any]
"""Texts to one vector each. For an endpoint: `lambda texts: client.embed(texts, live)`."""
MODEL = "Xenova/all-MiniLM-L6-v2"
_LONGEST = 2_000


def local_embedder() -> Embed | None:
    """None where the `cargo` extra is not installed, or the model is neither cached nor to be had."""
    named = os.environ.get("HARNESSLAB_EMBEDDINGS", "")
    return None if named == "off" else _loaded(named)


@cache
def _loaded(folder: str) -> Embed | None:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_PROGRESS_BARS="1")
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ImportError:
        return None
    if all(known["model"] != MODEL for known in TextEmbedding.list_supported_models()):
        TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), dim=384)
    try:
        model = TextEmbedding(MODEL, threads=1, specific_model_path=folder or _downloaded())
    except Exception:  # the hub's client and the runtime each have their own errors
        return None

    def embed(texts: Sequence[str]) -> Any:
        order = sorted(range(len(texts)), key=lambda n: len(texts[n]))  # like lengths need less padding
        vectors = dict(zip(order, model.embed([texts[n][:_LONGEST] for n in order], batch_size=16), strict=True))
        return [vectors[n] for n in range(len(texts))]

    return embed


def _downloaded() -> str:
    """The hub is asked only while its cache lacks the model."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    files = ["onnx/model.onnx", "config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json"]
    cached = [try_to_load_from_cache(MODEL, name) for name in files]
    if all(isinstance(path, str) for path in cached):
        return str(Path(str(cached[-1])).parent)
    return snapshot_download(MODEL, allow_patterns=files)
