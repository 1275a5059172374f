"""The private names of PyTorch's that the package needs. Without one of them it serves nothing."""

from operator import attrgetter
from typing import Any

import torch

missing: list[str] = []


def _private(path: str, *, is_needed: bool = True) -> Any:
    try:
        return attrgetter(path)(torch)
    except AttributeError:
        if is_needed:
            missing.append(f"torch.{path}")
        return lambda *_: None


def _of_cuda(path: str) -> Any:
    return _private(path, is_needed=torch.version.cuda is not None)


# Settings. The public ways to them take several times as long.
fp32_precision = _private("_C._get_fp32_precision_getter")
has_deterministic_algorithms = _private("_C._get_deterministic_algorithms")
has_deterministic_cudnn = _private("_C._get_cudnn_deterministic")
has_cudnn = _private("_C._get_cudnn_enabled")
attention_backend = _private("_fused_sdp_choice")

# Those who watch a program's calls.
any_requires_grad = _private("_C._any_requires_grad")
is_tracing = _private("_C._is_tracing")
has_autocast = _private("_C._is_any_autocast_enabled")
has_transforms = _private("_C._are_functorch_transforms_active")
count_dispatch_modes = _private("_C._len_torch_dispatch_stack")
has_function_modes = _private("_C._is_torch_function_mode_enabled")
function_modes = _private("overrides._get_current_function_mode_stack")
without_function_modes = _private("_C.DisableTorchFunction")
global_forward_hooks = _private("nn.modules.module._global_forward_hooks")
global_forward_pre_hooks = _private("nn.modules.module._global_forward_pre_hooks")
_private("autograd.forward_ad._current_level")
_OF_A_MODULE = ("_modules", "_parameters", "_buffers", "_forward_hooks", "_forward_pre_hooks")
missing += [f"Module.{name}" for name in _OF_A_MODULE if not hasattr(torch.nn.Module(), name)]

destroy_library = _private("library.Library._destroy")

current_device = _of_cuda("_C._cuda_getDevice")
current_stream = _of_cuda("_C._cuda_getCurrentRawStream")
is_capturing = _of_cuda("_C._cuda_isCurrentStreamCapturing")
# Compiled code's own way to a new tensor on the current device, which takes half the time.
allocate = _of_cuda("_C._dynamo.guards._empty_strided_cuda")
delay_stream = _of_cuda("cuda._sleep")

_set_strategy = _private("_C._dynamo.eval_frame.set_code_exec_strategy")
_strategy = _private("_C._dynamo.eval_frame._FrameExecStrategy")
_skip = _private("_C._dynamo.eval_frame._FrameAction.SKIP")


def never_compile(function: Any) -> None:
    """Dynamo takes any frame that starts in the uncompiled parts of a compiled function.

    Unlike `torch.compiler.disable`, this costs a call nothing, and does not import the compiler.
    """
    if not missing:
        _set_strategy(function.__code__, _strategy(_skip, _skip))
