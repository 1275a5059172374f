from unittest import mock

import torch
from cases import CASES, DEVICE, decoder, network, resnet
from harness import PackageTest
from torch._dynamo import convert_frame
from torch._dynamo.backends.common import aot_autograd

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

    def test_the_compiler_sees_the_same_operators_as_without_the_hooks(self):
        def operators(model, x):
            seen = []

            def compiler(graph, _inputs):
                seen.extend(str(node.target) for node in graph.graph.nodes)
                return graph

            torch.compiler.reset()
            with torch.inference_mode():
                torch.compile(model, backend=aot_autograd(fw_compiler=compiler))(x)
            return seen

        _, attend, make = CASES["packed"]
        for model, x in (network(), resnet(), (lambda heads: attend(*heads), make())):
            self.tuned.disable()
            expected = operators(model, x)
            self.tuned.enable()
            self.assertEqual(operators(model, x), expected)

    def test_the_compiler_stays_out_of_the_hooks(self):
        _, linear, make = CASES["linear"]
        arguments = make()
        expected = linear(*arguments) + 1
        uncompiled = torch.compiler.disable(lambda *given: linear(*given), recursive=False)
        self.tuned.enable()
        compiled = torch.compile(lambda *given: uncompiled(*given) + 1, backend="eager")
        with mock.patch.object(convert_frame, "_compile", wraps=convert_frame._compile) as spy:
            self.assert_close(compiled(*arguments), expected)
            started = {call.args[0].co_filename for call in spy.call_args_list}
        self.assertEqual((started, self.served()), ({__file__}, {"linear": 1}))

    def test_replaced_functions_and_layers_compile_as_their_originals(self):
        for model, x in (decoder(), resnet()):
            self.tuned.disable()
            expected = model(x)
            self.tuned.enable(model)
            self.assert_close(torch.compile(model, backend="eager", fullgraph=True)(x), expected)
