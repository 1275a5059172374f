import torch
from cases import CASES, DEVICE, network
from harness import PackageTest

# Inductor's code for a processor takes a C++ compiler and a long time.
BACKEND = "inductor" if DEVICE == "cuda" else "aot_eager"


class Compiling(PackageTest):
    def test_a_compiled_model_is_one_graph_whose_products_are_served(self):
        model, x = network()
        self.tuned.quantize(model.mlp, "int4")
        (_, attend, make), expected = CASES["packed"], model(x)
        heads = make()
        attended, before = attend(*heads), self.served()["int4 linear"]
        self.tuned.enable(model)
        compiled = torch.compile(
            lambda x, heads: (model(x), attend(*heads)), backend=BACKEND, fullgraph=True
        )
        self.assert_close(compiled(x, heads), (expected, attended))
        self.assertEqual(self.served()["int4 linear"], before + 3)
        self.assertTrue({"mm", "addmm"} & self.served().keys(), self.tuned.report())
