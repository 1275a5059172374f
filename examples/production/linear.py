"""Replaces PyTorch's linear layers with tuned kernels. docs/guides/production.md says how to make tuned.py."""

import statistics

import torch
import tuned

TYPES = {torch.float16: "f16", torch.bfloat16: "bf16", torch.float32: "f32"}


class TunedLinear(torch.nn.Module):
    """For inference on one stream. What the selector does not cover goes to the layer it wraps."""

    def __init__(self, linear, launcher, workspace):
        super().__init__()
        self.linear, self.launcher, self.workspace = linear, launcher, workspace

    def forward(self, x):
        weight, bias = self.linear.weight, self.linear.bias
        x = x.contiguous()
        y = x.new_empty(*x.shape[:-1], len(weight))
        # Row-major y = x @ weight.T is column-major y = weight.T @ x.
        problem = tuned.gemm_problem(
            len(weight), x.numel() // x.shape[-1], x.shape[-1],
            type=TYPES[x.dtype], transA="T", bias=bias is not None,
        )
        stream = torch.cuda.current_stream()
        self.covered = self.launcher.gemm(problem, weight, x, y, bias, self.workspace, stream)
        return y if self.covered else self.linear(x)


def graph_of(layers, x):
    """One call of each layer, and the last one's output."""
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = [layer(x) for layer in layers]
    return graph, outputs[-1]


def micros(graph):
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    graph.replay()
    end.record()
    end.synchronize()
    return 1000 * start.elapsed_time(end)


@torch.no_grad()
def compare(outputs, inputs, tokens, dtype, bias, launcher, workspace):
    # Enough layers that each finds its weights out of the cache, as in a model.
    count = max(8, 150_000_000 // (outputs * inputs * dtype.itemsize))
    theirs = [torch.nn.Linear(inputs, outputs, bias, "cuda", dtype) for _ in range(count)]
    ours = [TunedLinear(layer, launcher, workspace) for layer in theirs]
    x = torch.randn(tokens, inputs, device="cuda", dtype=dtype)
    theirs[0](x)  # cuBLAS cannot start up under capture.
    (our_graph, y), (their_graph, _) = graph_of(ours, x), graph_of(theirs, x)
    rounds = [(micros(our_graph), micros(their_graph)) for _ in range(9)]
    our_time, their_time = (statistics.median(times) / count for times in zip(*rounds))

    exact = torch.nn.functional.linear(x.double(), *(of.double() for of in theirs[-1].parameters()))
    error = ((y - exact).norm() / exact.norm()).item()
    assert error < max(torch.finfo(dtype).eps, 1e-5), f"the relative error is {error}"
    note = "" if ours[-1].covered else "  not covered"
    print(f"{outputs:6} x {inputs:5} {tokens:4} tokens {TYPES[dtype]:>4}: {our_time:7.1f} us,"
          f" PyTorch {their_time:7.1f} us, error {error:.1e}{note}")
    return their_time / our_time


if __name__ == "__main__":
    workspace = torch.zeros(128 << 20, dtype=torch.uint8, device="cuda")
    launcher = tuned.Launcher()
    llama = [(*weights, tokens, torch.bfloat16, False)
             for weights in [(4096, 4096), (1024, 4096), (14336, 4096), (4096, 14336)]
             for tokens in [1, 8, 300, 616]]
    bert = [(*weights, 512, dtype, True)
            for weights in [(768, 768), (3072, 768), (768, 3072)]
            for dtype in [torch.float16, torch.float32]]
    gains = [compare(*layer, launcher, workspace) for layer in llama + bert]
    print(f"Geometric mean: {statistics.geometric_mean(gains):.2f} times PyTorch's speed")
