"""Validates WGSL with naga, the compiler in Firefox and Deno, which is stricter than Dawn's.

Reads a JSON object of sources by name, and prints one of the errors by name.
"""

import json
import sys

import wgpu


def main() -> None:
    adapter = wgpu.gpu.request_adapter_sync()
    device = adapter.request_device_sync(required_features=["shader-f16"])
    errors: dict[str, str] = {}
    for name, source in json.load(sys.stdin).items():
        try:
            device.create_shader_module(code=source)
        except wgpu.GPUError as error:
            errors[name] = str(error)
    json.dump(errors, sys.stdout)


if __name__ == "__main__":
    main()
