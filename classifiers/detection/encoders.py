"""Where the pretrained encoders come from, and where what is made of them is kept."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from ontology.errors import MetaphorKGError

NAMES = {"zh": "google-bert/bert-base-chinese", "en": "FacebookAI/roberta-base"}
LAYERS = 10
"""Of twelve. The top two serve the masked-word task, and cost a sixth of the time."""
FILES = ("config.json", "tokenizer.json", "model.safetensors")
_EXTRAS = {
    "bert": ("onnx", "tokenizers", "safetensors", "huggingface_hub"),
    "train": ("torch", "transformers", "onnx"),
}


def require(extra: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        job = "Training bert" if extra == "train" else "bert"
        raise MetaphorKGError(
            f"{job} needs more packages.", f'Install them with: pip install "metaphorkg[{extra}]"'
        )


def user_cache() -> Path:
    return Path(os.environ.get("METAPHORKG_CACHE") or user_cache_path("metaphorkg", False))


def folder_of(language: str) -> Path:
    """From the folder that METAPHORKG_ENCODERS names, or else from the Hugging Face hub."""
    name = NAMES[language]
    own = name.partition("/")[2]
    remedy = (
        f"Download {', '.join(FILES)} from https://huggingface.co/{name} into a folder named "
        f"{own}, and set METAPHORKG_ENCODERS to the folder that holds that one. "
        "--model fast needs no download."
    )
    if given := os.environ.get("METAPHORKG_ENCODERS"):
        folder = Path(given).expanduser() / own
        if missing := [file for file in FILES if not (folder / file).is_file()]:
            raise MetaphorKGError(f"It lacks {missing[0]}.", remedy, folder)
        return folder
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = [try_to_load_from_cache(name, file) for file in FILES]
    try:
        paths = kept if all(kept) else [hf_hub_download(name, file) for file in FILES]
    except Exception as error:  # the hub's client raises whatever its HTTP library does
        cause = f"{own} could not be downloaded ({type(error).__name__})."
        raise MetaphorKGError(cause, f"Connect to the internet once. Or: {remedy}") from error
    return Path(str(paths[0])).parent
