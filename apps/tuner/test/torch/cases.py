"""Calls that the package serves. Run as a program, it prints the problems that they make."""

import json
import os

import models
import torch
import torch.nn.functional as F

# On the processor, kernels are emulated. On a GPU, the same tests run the real ones.
DEVICE = os.environ.get("KERNELPICK_TORCH_DEVICE", "cpu")
BF16, F8 = torch.bfloat16, torch.float8_e4m3fn
LAST = torch.channels_last
torch.backends.cudnn.allow_tf32 = False


def draw(*shape, dtype=torch.float32):
    return torch.randn(shape, device=DEVICE).to(dtype)


def tokens_first(batch, heads, tokens, size, dtype=torch.float32):
    return draw(batch, tokens, heads, size, dtype=dtype).transpose(1, 2)


def packed_heads():
    return draw(2, 24, 3, 4, 64).permute(2, 0, 3, 1, 4).unbind()


def cached_heads():
    return draw(2, 8, 1, 64, dtype=BF16), *draw(2, 2, 2, 900, 64, dtype=BF16)[..., :700, :]


def scaled_mm(x, w, x_scales, w_scales):
    return torch._scaled_mm(x, w.T, x_scales, w_scales, out_dtype=BF16)


def fp8_factors():
    return draw(32, 256, dtype=F8), draw(128, 256, dtype=F8)


def attend(**options):
    return lambda *tensors: F.scaled_dot_product_attention(*tensors, **options)


def convolve(**options):
    return lambda *tensors: F.conv2d(*tensors, **options)


# Each has the hook that serves it, the call, and a maker of its arguments.
CASES = {
    "linear": ("linear", F.linear, lambda: (draw(2, 9, 64), draw(48, 64))),
    "linear with a bias": ("linear", F.linear, lambda: (draw(2, 9, 64), draw(48, 64), draw(48))),
    # Inductor takes the bias off the network's layers, and leaves this product.
    "linear as compiled": ("mm", lambda x, w: x @ w.T, lambda: (draw(16, 128), draw(128, 128))),
    "one token": (
        "linear",
        F.linear,
        lambda: (draw(1, 512, dtype=BF16), draw(96, 512, dtype=BF16)),
    ),
    "tensor maps": ("linear", F.linear, lambda: tuple(draw(2, 1024, 512, dtype=BF16))),
    "deep": ("mm", torch.mm, lambda: (draw(64, 16384) / 128, draw(16384, 64))),
    "columns with gaps": ("mm", torch.mm, lambda: (draw(40, 32)[:, :24].T, draw(40, 64)[:, 8:28])),
    "a square of itself": ("mm", torch.mm, lambda: (draw(32, 32),) * 2),
    "into": (
        "mm",
        lambda x, w, out: torch.mm(x, w, out=out.clone()),
        lambda: (draw(18, 64), draw(64, 48), draw(18, 48)),
    ),
    "a matrix added": (
        "addmm",
        lambda *tensors: torch.addmm(*tensors, beta=0.5, alpha=2),
        lambda: (draw(18, 1), draw(18, 64), draw(64, 48)),
    ),
    "a bias added": ("addmm", torch.addmm, lambda: (draw(48), draw(18, 64), draw(64, 48))),
    "batched": ("bmm", torch.bmm, lambda: (draw(3, 16, 40), draw(3, 24, 40).mT)),
    "broadcast": ("bmm", torch.bmm, lambda: (draw(16, 40).expand(3, -1, -1), draw(3, 40, 24))),
    "fp8": ("_scaled_mm", scaled_mm, lambda: (*fp8_factors(), draw().exp(), draw().exp())),
    "fp8 by row": ("_scaled_mm", scaled_mm, lambda: (*fp8_factors(), draw(32, 1), draw(1, 128))),
    "causal": (
        "scaled_dot_product_attention",
        attend(is_causal=True, enable_gqa=True),
        lambda: tuple(tokens_first(2, heads, 200, 64, BF16) for heads in (8, 2, 2)),
    ),
    "cached": ("scaled_dot_product_attention", attend(enable_gqa=True), cached_heads),
    "packed": ("scaled_dot_product_attention", attend(scale=0.2), packed_heads),
    "padded": (
        "scaled_dot_product_attention",
        attend(),
        lambda: (*draw(3, 2, 4, 24, 32), draw(2, 1, 1, 24) > 0),
    ),
    "a mask of one column": (
        "scaled_dot_product_attention",
        attend(),
        lambda: (*draw(3, 2, 4, 24, 32), (draw(24, 1) > -9).expand(2, 1, 24, 24)),
    ),
    "biased": (
        "scaled_dot_product_attention",
        attend(),
        lambda: (draw(2, 4, 8, 32), *draw(2, 2, 4, 24, 32), draw(4, 8, 24)),
    ),
    "channels first": (
        "conv2d",
        convolve(stride=(2, 1), padding=(1, 2), dilation=(1, 2)),
        lambda: (draw(2, 16, 13, 11), draw(24, 16, 3, 2), draw(24)),
    ),
    "channels last": (
        "conv2d",
        convolve(padding=1),
        lambda: (draw(2, 16, 9, 9).to(memory_format=LAST), draw(32, 16, 3, 3)),
    ),
    "depthwise": ("conv2d", convolve(groups=8), lambda: (draw(1, 8, 9, 9), draw(8, 1, 3, 3))),
    "padded to its size": (
        "convolution",
        convolve(padding="same"),
        lambda: (draw(2, 16, 9, 9), draw(32, 16, 3, 3)),
    ),
    "layer norm": (
        "layer_norm",
        lambda x, *vectors: F.layer_norm(x, (4, 32), *vectors),
        lambda: (draw(5, 4, 32), draw(4, 32), draw(4, 32)),
    ),
    "RMS norm": (
        "rms_norm",
        lambda x: F.rms_norm(x, (256,)),
        lambda: (draw(7, 256, dtype=BF16) / 999,),
    ),
    "softmax": ("_softmax", lambda x: x.softmax(-1), lambda: (draw(3, 4, 200),)),
    "log softmax": ("_log_softmax", lambda x: x.log_softmax(1), lambda: (draw(3, 200),)),
    "TopK": ("topk", lambda x: x.topk(5), lambda: (draw(3, 700),)),
    "smallest of an inner axis": ("topk", lambda x: x.topk(2, 1, False), lambda: (draw(3, 40, 6),)),
}


def network():
    """A model and its input."""
    torch.manual_seed(0)
    return models.Network().to(DEVICE).eval(), draw(2, 8, 128)


def decoder():
    return models.decoder().to(DEVICE).eval(), draw(2, 8, 128)


def resnet(layout=torch.contiguous_format):
    model = models.resnet().to(DEVICE, memory_format=layout).eval()
    return model, draw(2, 8, 13, 9).to(memory_format=layout)


IN_RESNET = {"Conv2d": 6, "BatchNorm2d": 1, "batch norm and activation": 5}
# Each has a maker of a model and its input, and the calls that are served in one run of it.
MODELS = {
    "encoder": (
        network,
        {"Linear": 4, "RMS norm module": 1, "gated MLP": 1}
        | {"linear and activation": 1, "residual and layer norm": 1},
    ),
    "decoder": (
        decoder,
        {"Linear": 2, "LayerNorm": 1, "gated MLP": 1, "GELU module": 1}
        | {"rotary embedding": 2, "grouped attention": 1, "RMS norm module": 2},
    ),
    "ResNet": (resnet, IN_RESNET),
    "ResNet with its channels last": (lambda: resnet(LAST), IN_RESNET),
}


def record():
    from recorder.recording import Recording

    problems = set()
    recording = Recording(lambda text, _: problems.add(text), DEVICE)
    with torch.no_grad():
        for _, call, make in CASES.values():
            call(*make())
        for make, _ in MODELS.values():
            model, x = make()
            recording.fuse(model)
            model(x)
    recording.stop()
    return sorted(problems)


if __name__ == "__main__":
    print(json.dumps(record()))
