"""Results that are kept on disk between runs. The folder is safe to delete."""

from __future__ import annotations

import hashlib
import os
import uuid
from contextlib import suppress
from pathlib import Path

_DIGEST_BYTES = hashlib.sha256().digest_size


def _cache_file(kind: str, key: object) -> Path:
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(root, "kernelpick", f"{hashlib.sha256(repr(key).encode()).hexdigest()}.{kind}")


def read_cache(kind: str, key: object) -> bytes | None:
    """Nothing for an entry that is absent or damaged: the driver would trust a damaged cubin."""
    try:
        stored = _cache_file(kind, key).read_bytes()
    except OSError:
        return None
    content, digest = stored[:-_DIGEST_BYTES], stored[-_DIGEST_BYTES:]
    return content if hashlib.sha256(content).digest() == digest else None


def write_cache(kind: str, key: object, content: bytes) -> None:
    """A folder that cannot be written only costs the next run some time."""
    path = _cache_file(kind, key)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content + hashlib.sha256(content).digest())
        draft.replace(path)
