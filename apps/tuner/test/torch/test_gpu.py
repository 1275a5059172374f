"""What only a real GPU shows."""

import torch
from cases import CASES, network
from harness import PackageTest


class Gpu(PackageTest):
    def test_graphs_replay_on_new_inputs_side_by_side(self):
        for name in ("deep", "cached", "tensor maps", "TopK"):
            with self.subTest(name):
                _, call, make = CASES[name]
                self.tuned.enable()
                graphs = []
                for _ in range(2):
                    graph, arguments = torch.cuda.CUDAGraph(), make()
                    with torch.cuda.graph(graph):
                        results = [call(*arguments) for _ in range(20)]
                    graphs.append((graph, arguments, results, torch.cuda.Stream()))
                self.tuned.disable()
                for _, arguments, _, _ in graphs:
                    for argument, fresh in zip(arguments, make(), strict=True):
                        argument.copy_(fresh)
                torch.cuda.synchronize()
                for graph, _, _, stream in graphs * 5:
                    with torch.cuda.stream(stream):
                        graph.replay()
                torch.cuda.synchronize()
                for _, arguments, results, _ in graphs:
                    self.assert_close(results, [call(*arguments)] * 20)
        self.assertEqual(sum(self.served().values()), 160)

    def test_compiled_graphs(self):
        model, x = network()
        expected = model(x)
        self.tuned.enable(model)
        compiled = torch.compile(model, mode="reduce-overhead")
        for _ in range(4):
            self.assert_close(compiled(x), expected)
        self.assertTrue(self.served())
