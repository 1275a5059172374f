"""transformers' and torchvision's own models with random weights, and the step to time in each."""

from collections.abc import Callable
from typing import Any, NotRequired, TypedDict

import torch
import transformers
from torch import Tensor, nn

Step = Callable[[], Tensor]


class Case(TypedDict):
    model: str
    batch: int
    tokens: NotRequired[int]
    # For a decoding step, the length of the cache, whose last place the step fills.
    context: NotRequired[int]
    layers: NotRequired[int]


_LLAMA_3_8B = {
    "vocab_size": 128256,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "rms_norm_eps": 1e-5,
}
_SMALL = {"vocab_size": 512, "hidden_size": 256, "intermediate_size": 512, "num_attention_heads": 8}


def build_model(name: str, layers: int | None, is_small: bool) -> nn.Module:
    """On the default device. A small model has the same code, and serves to rehearse."""
    torch.manual_seed(0)
    sizes: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    if is_small:
        sizes = _SMALL | {"num_hidden_layers": 1}
    model: nn.Module
    if name == "llama-3-8b":
        config = transformers.LlamaConfig(**_LLAMA_3_8B | sizes)
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    elif name == "bert-base":
        model = transformers.BertModel(transformers.BertConfig(**sizes))
    else:
        import torchvision

        model = torchvision.models.get_model(name)
    return model.eval()


def build_step(model: nn.Module, case: Case, forward: Callable[..., Any] | None = None) -> Step:
    """Each call does the same work, on inputs that are the same whatever the model's type."""
    torch.manual_seed(1)
    forward, batch = model if forward is None else forward, case["batch"]
    dtype, device = next((each.dtype, each.device) for each in model.parameters())

    def draw(*shape: int) -> Tensor:
        return torch.randn(shape, dtype=torch.bfloat16, device=device).to(dtype)

    if "tokens" not in case:
        images = draw(batch, 3, 224, 224)
        return lambda: forward(images)
    config: Any = model.config
    ids = torch.randint(config.vocab_size, (batch, case["tokens"]), device=device)
    if not isinstance(model, transformers.GenerationMixin):
        return lambda: forward(ids).last_hidden_state
    if "context" not in case:
        # Like `generate`, it wants the last token's logits alone.
        return lambda: forward(ids, logits_to_keep=1).logits

    past = case["context"] - case["tokens"]
    cache = transformers.StaticCache(config=config, max_cache_len=case["context"])
    shape = (batch, config.num_key_value_heads, past, config.head_dim)
    for layer in range(config.num_hidden_layers):
        cache.update(draw(*shape), draw(*shape), layer)
    lengths = [layer.cumulative_length for layer in cache.layers]

    def decode() -> Tensor:
        logits: Tensor = forward(ids, past_key_values=cache).logits
        torch._foreach_sub_(lengths, case["tokens"])
        return logits

    return decode
