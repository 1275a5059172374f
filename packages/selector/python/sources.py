"""The kernels' sources, from the file beside this one, which holds each shared part once."""

import functools
import json
from importlib import resources
from typing import Any


@functools.cache
def _stored() -> Any:
    return json.loads(resources.files(__package__).joinpath("sources.json").read_bytes())


def read_source(position: int) -> str:
    stored = _stored()
    return "\n\n".join(stored["parts"][int(at)] for at in stored["sources"][position].split())
