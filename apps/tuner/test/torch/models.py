"""Modules that are spelt as transformers spells them, and near misses that must not be fused."""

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


class Network(nn.Module):
    def __init__(self, size=128):
        super().__init__()
        self.norm, self.mlp = RMSNorm(size), MLP(size)
        self.intermediate, self.output = Intermediate(size), Output(size)

    def forward(self, x):
        x = x + self.mlp(self.norm(x))
        return self.output(self.intermediate(x), x)
