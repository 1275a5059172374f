"""A program that knows nothing of kernelpick. Its calls are in a child process, and are checked."""

import multiprocessing
import sys

import torch


class Intermediate(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.dense = torch.nn.Linear(8, 12)

    def forward(self, x):
        return torch.nn.functional.relu(self.dense(x))


@torch.no_grad()
def work(calls):
    layer, x = torch.nn.Sequential(Intermediate()), torch.randn(3, 8)
    weight, bias = layer.parameters()
    for _ in range(calls):
        torch.testing.assert_close(layer(x), ((x[:, None] * weight).sum(2) + bias).relu())


if __name__ == "__main__":
    worker = multiprocessing.get_context("fork").Process(target=work, args=[int(sys.argv[1])])
    worker.start()
    worker.join()
    sys.exit(worker.exitcode)
