"""Times torch.topk as kernelpick times its own kernels, and prints the result as JSON.

Usage: python3 topk-torch.py '[{"rows": 4, "n": 50257, "k": 50}, ...]' CACHE_BYTES

Calls are replayed from a graph, between events, over normally distributed inputs that rotate
through three times the cache's size. The time is the median of nine replays of 1 ms or more.
"""

import json
import math
import statistics
import sys

import torch

MOST_COPIES = 512
SAMPLE_MICROS = 1000
ROUNDS = 9


def record(calls, repeats):
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for call in calls * repeats:
            call()
    return graph


def replay_micros(graph):
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    graph.replay()
    end.record()
    end.synchronize()
    return 1000 * start.elapsed_time(end)


def call_on_fresh_input(rows, n, k):
    scores = torch.randn(rows, n, device="cuda")
    results = torch.topk(scores, k)
    return lambda: torch.topk(scores, k, out=results)


def micros_per_call(rows, n, k, cache_bytes):
    copies = min(MOST_COPIES, math.ceil(3 * cache_bytes / (4 * rows * (n + 2 * k))))
    calls = [call_on_fresh_input(rows, n, k) for _ in range(copies)]
    repeats = math.ceil(SAMPLE_MICROS / replay_micros(record(calls, 1)))
    graph = record(calls, repeats)
    replay_micros(graph)
    return statistics.median(replay_micros(graph) for _ in range(ROUNDS)) / (copies * repeats)


problems, cache_bytes = json.loads(sys.argv[1]), int(sys.argv[2])
micros = [micros_per_call(each["rows"], each["n"], each["k"], cache_bytes) for each in problems]
print(json.dumps({"peer": f"torch.topk {torch.__version__}", "micros": micros}))
