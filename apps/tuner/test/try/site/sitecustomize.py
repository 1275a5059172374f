"""Makes `try` take PyTorch's tensors on the processor for those of the card in `test/host-card.ts`.

The probe's own `sitecustomize` comes first on the path, and must go on to run this one.
"""

import importlib.util
import os
import sys

from_file = importlib.util.spec_from_file_location


def rig(package):
    gpus = package.SERVER.gpus
    package.SERVER.device_type = "cpu"
    gpus.is_available, gpus.current, gpus.name = (lambda: True), (lambda: 0), str
    gpus.stream, gpus.is_capturing = (lambda _: 0), (lambda: False)
    gpus.allocate = sys.modules["torch"]._C._dynamo.guards._empty_strided_cpu
    # PyTorch takes 10 µs for every call.
    times = float(os.environ.get("OUR_MICROS", 4)), 10
    gpus.measure = lambda *_: [package.gpus.Cost(micros, 0) for micros in times]


def rigged_from_file(name, *args, **kwargs):
    spec = from_file(name, *args, **kwargs)
    if name == "kernelpick_tuned":
        load = spec.loader.exec_module
        spec.loader.exec_module = lambda package: (load(package), rig(package))
    return spec


importlib.util.spec_from_file_location = rigged_from_file
sys.dont_write_bytecode = True
