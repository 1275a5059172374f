"""Modules that are spelt as transformers spells them, and near misses that must not be fused."""

import math

import torch
from torch import nn


class RMSNorm(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.weight, self.variance_epsilon = nn.Parameter(torch.randn(size)), 1e-6

    def forward(self, x):
        wide = x.to(torch.float32)
        variance = wide.pow(2).mean(-1, keepdim=True)
        return self.weight * (wide * torch.rsqrt(variance + self.variance_epsilon)).to(x.dtype)


class ShiftedRMSNorm(RMSNorm):
    def forward(self, x):
        return super().forward(x) + 1


class OffsetRMSNorm(RMSNorm):
    def forward(self, x):
        wide = x.float()
        normalised = wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)
        return (normalised * (1.0 + self.weight.float())).type_as(x)


class TrailingRMSNorm(RMSNorm):
    def forward(self, x):
        wide = x.float()
        normalised = wide * torch.rsqrt(torch.mean(wide * wide, dim=-1, keepdim=True) + 1e-6)
        return normalised.type_as(x) * self.weight


class MLP(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.gate, self.up = (nn.Linear(size, 2 * size, bias=False) for _ in range(2))
        self.down, self.activation = nn.Linear(2 * size, size, bias=False), nn.SiLU()

    def forward(self, x):
        return self.down(self.activation(self.gate(x)) * self.up(x))


class ClampedMLP(MLP):
    def forward(self, x):
        gates = self.gate(x)
        gates.clamp_(max=0.1)
        return self.down(self.activation(gates) * self.up(x))


class Intermediate(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.dense, self.activation = nn.Linear(size, size), nn.GELU()

    def forward(self, x):
        return self.activation(self.dense(x))


class Output(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.dense, self.dropout, self.norm = (
            nn.Linear(size, size),
            nn.Dropout(),
            nn.LayerNorm(size),
        )

    def forward(self, x, residual):
        return self.norm(self.dropout(self.dense(x)) + residual)


class JoinedMLP(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.both, self.down = nn.Linear(size, 2 * size), nn.Linear(size, size)
        self.activation = nn.SiLU()

    def forward(self, x):
        gates, values = self.both(x).chunk(2, dim=-1)
        return self.down(values * self.activation(gates))


class NewGELU(nn.Module):
    def forward(self, x):
        inner = math.sqrt(2.0 / math.pi) * (x + 0.044715 * torch.pow(x, 3.0))
        return 0.5 * x * (1.0 + torch.tanh(inner))


def apply_rotary_pos_emb(q, k, cos, sin):
    def turned(x):
        half = x.shape[-1] // 2
        return x * cos[:, None] + torch.cat((-x[..., half:], x[..., :half]), -1) * sin[:, None]

    return turned(q), turned(k)


def interleaved_rotary(q, k, cos, sin):
    def turned(x):
        partners = torch.stack((-x[..., 1::2], x[..., ::2]), -1).flatten(-2)
        return x * cos[:, None] + partners * sin[:, None]

    return turned(q), turned(k)


def sdpa(module, q, k, v, mask, scaling=None, position_bias=None, **_):
    k, v = (x.repeat_interleave(module.num_key_value_groups, 1) for x in (k, v))
    mask = mask if position_bias is None else position_bias.masked_fill(~mask, -math.inf)
    result = nn.functional.scaled_dot_product_attention(q, k, v, mask, scale=scaling)
    return result.transpose(1, 2).contiguous(), None


ALL_ATTENTION_FUNCTIONS = {"sdpa": sdpa}


class Attention(nn.Module):
    num_key_value_groups = 2

    def forward(self, x, **options):
        q, k, v = (of.unflatten(2, (-1, 32)).transpose(1, 2) for of in x.split((64, 32, 32), 2))
        angles = torch.arange(x.shape[1] * 32.0, device=x.device).view(1, -1, 32)
        q, k = apply_rotary_pos_emb(q, k, angles.cos(), angles.sin())
        mask = angles[:, None, :, : x.shape[1]].sin() > -0.5
        attend = ALL_ATTENTION_FUNCTIONS["sdpa"]
        return attend(self, q, k, v, mask, scaling=0.3, **options)[0].flatten(2).repeat(1, 1, 2)


class Network(nn.Module):
    def __init__(self, size=128):
        super().__init__()
        self.norm, self.mlp = RMSNorm(size), MLP(size)
        self.intermediate, self.output = Intermediate(size), Output(size)

    def forward(self, x):
        x = x + self.mlp(self.norm(x))
        return self.output(self.intermediate(x), x)


def decoder(size=128):
    norms = OffsetRMSNorm(size), TrailingRMSNorm(size), nn.LayerNorm(size)
    return nn.Sequential(Attention(), *norms, JoinedMLP(size), NewGELU())


def batch_norm(channels):
    norm = nn.BatchNorm2d(channels)
    for vector in (norm.weight, norm.bias, norm.running_mean, norm.running_var):
        vector.data.uniform_(0.5, 2)
    return norm


class BasicBlock(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.conv1, self.conv2 = nn.Conv2d(inputs, 16, 1), nn.Conv2d(16, outputs, 3, padding=1)
        self.bn1, self.bn2, self.relu = batch_norm(16), batch_norm(outputs), nn.ReLU(inplace=True)
        self.downsample = None
        if inputs != outputs:
            self.downsample = nn.Sequential(nn.Conv2d(inputs, outputs, 1), batch_norm(outputs))

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        out += x if self.downsample is None else self.downsample(x)
        return self.relu(out)


def resnet():
    stem = nn.Sequential(nn.Conv2d(8, 16, 3, 2), batch_norm(16), nn.SiLU())
    return nn.Sequential(stem, BasicBlock(16, 16), BasicBlock(16, 32))
