"""A model's files from the Hugging Face hub."""

from pathlib import Path


def hub_folder(model: str, revision: str | None, files: list[str]) -> Path:
    """The hub is asked only if the model isn't in its cache yet."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache  # pyright: ignore

    cached = [try_to_load_from_cache(model, name, revision=revision) for name in files]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    return Path(snapshot_download(model, revision=revision, allow_patterns=files))
