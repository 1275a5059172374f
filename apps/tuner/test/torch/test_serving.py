import copy
import pickle
from unittest import mock

import models
import torch
import torch.nn.functional as F
from cases import BF16, CASES, DEVICE, MODELS, decoder, draw, network, resnet
from harness import PackageTest
from torch.nn.attention import SDPBackend, sdpa_kernel


class Operators(PackageTest):
    def test_each_call_is_served_and_gives_pytorchs_result(self):
        for name, (operator, call, make) in CASES.items():
            with self.subTest(name):
                if name == "fp8 by row" and DEVICE == "cpu" and torch.__version__ < "2.11":
                    self.skipTest("PyTorch has no such product on the processor")
                # The second call has other addresses, and takes the route that the first found.
                arguments = [make(), make()]
                self.tuned.disable()
                expected = [call(*each) for each in arguments]
                before = self.served().get(operator, 0)
                self.tuned.enable()
                first = call(*arguments[0])
                with torch.inference_mode():
                    second = call(*arguments[1])
                self.assertEqual(self.served().get(operator, 0), before + 2, self.tuned.report())
                self.assert_close([first, second], expected)

    def test_a_route_does_not_assume_that_equal_operands_stay_equal(self):
        x, w = draw(32, 32), draw(32, 32)
        expected = x @ w
        self.tuned.enable()
        x @ x
        self.assert_close(x @ w, expected)

    def test_what_a_composite_cannot_state_goes_on_to_its_leaf(self):
        layer, x = torch.nn.Linear(128, 128, bias=False, device=DEVICE), draw(2, 128, 8).mT
        convolution, image = torch.nn.Conv2d(8, 8, 3, groups=8, bias=False), draw(8, 9, 9)
        expected = layer(x), convolution.to(DEVICE)(image)
        self.tuned.enable()
        self.assert_close((layer(x), convolution(image)), expected)
        calls = {line["operator"]: line["calls"] for line in self.tuned.report()}
        self.assertEqual((calls.pop("convolution"), list(calls.values())), (1, [1]))

    def test_gradients_are_right(self):
        for name, (_, call, make) in CASES.items():
            if name == "into" or "fp8" in name:
                continue
            with self.subTest(name), torch.enable_grad():
                arguments = make()
                leaves = [x.detach().requires_grad_(x.is_floating_point()) for x in arguments]

                def gradients(call=call, leaves=leaves):
                    result = call(*leaves)
                    result = result if isinstance(result, torch.Tensor) else result[0]
                    wanted = [leaf for leaf in leaves if leaf.requires_grad]
                    torch.manual_seed(1)
                    return torch.autograd.grad(result, wanted, draw(*result.shape).to(result))

                self.tuned.disable()
                expected = gradients()
                self.tuned.enable()
                self.assert_close(gradients(), expected)
        self.assertIn("mm", self.served())
        self.assertNotIn("layer_norm", self.served())

    def test_transforms_see_through_a_composite(self):
        _, call, make = CASES["layer norm"]
        x, *vectors = make()

        def transformed():
            _, tangent = torch.func.jvp(lambda x: call(x, *vectors), (x,), (x.cos(),))
            return tangent, torch.vmap(call, (0, None, None))(x, *vectors)

        expected = transformed()
        self.tuned.enable()
        self.assert_close(transformed(), expected)

    def test_a_declined_call_has_its_reason_and_pytorchs_bits(self):
        heads = draw(3, 2, 4, 24, 32)
        attend = F.scaled_dot_product_attention
        calls = {
            "not aligned": ("linear", F.linear, draw(18 * 64 + 1)[1:].view(18, 64), draw(48, 64)),
            "no kernel was tuned": ("mm", torch.mm, *draw(2, 8, 8, dtype=torch.float16)),
            "vendor's library": ("mm", torch.mm, draw(7, 7), draw(7, 7)),
            "neither contiguous": ("mm", torch.mm, draw(8, 16)[:, ::2], draw(8, 8)),
            "empty": ("mm", torch.mm, draw(0, 8), draw(8, 8)),
            "last axis": ("_softmax", torch.softmax, draw(8, 8), 0),
            "unequal queries": (
                attend.__name__,
                attend,
                heads[0, :, :, :8],
                *heads[1:],
                None,
                0,
                True,
            ),
        }
        for reason, (operator, call, *arguments) in calls.items():
            with self.subTest(reason):
                self.tuned.disable()
                expected = call(*arguments)
                self.tuned.enable()
                self.assertTrue(torch.equal(call(*arguments), expected))
                self.assertIn(reason, " ".join(self.reasons(operator)))
        self.assertEqual(self.served(), {})
        self.assertRegex(str(self.tuned.report()), "1  declined .* mm gemm:m=7.*vendor's library")

    def test_a_wrong_call_gets_pytorchs_error(self):
        self.tuned.enable()
        with self.assertRaisesRegex(RuntimeError, "cannot be multiplied"):
            torch.mm(draw(18, 64), draw(63, 48))
        with self.assertRaisesRegex(RuntimeError, "size"):
            torch.addmm(draw(47), draw(18, 64), draw(64, 48))

    def test_precision_settings_are_read_at_each_call(self):
        self.tuned.enable()
        _, linear, make = CASES["linear"]
        linear(*make())
        self.addCleanup(torch.set_float32_matmul_precision, "highest")
        torch.set_float32_matmul_precision("high")
        linear(*make())
        _, convolve, make = CASES["channels first"]
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=True):
            convolve(*make())
        convolve(*make())
        _, attend, make = CASES["packed"]
        with sdpa_kernel(SDPBackend.MATH):
            attend(*make())
        problems = " ".join(line["problem"] for line in self.tuned.report())
        for op in ("gemm", "conv"):
            self.assertRegex(problems, rf"{op}:\S*type=f32")
            self.assertRegex(problems, rf"{op}:\S*type=tf32")
        self.assertIn("math back end", self.reasons("scaled_dot_product_attention")[0])

    def test_disable_undoes_it(self):
        model, x = network()

        def functions():
            owners = (models, models.RMSNorm, torch.nn.Linear, torch.nn.BatchNorm2d)
            return [
                *map(dict, map(vars, owners)),
                {**models.ALL_ATTENTION_FUNCTIONS},
            ]

        before = functions()
        for each in (model, model, decoder()[0], decoder()[0]):
            self.tuned.enable(each)
        self.tuned.disable()
        model(x)
        self.assertEqual(self.tuned.report(), [])
        self.assertEqual(functions(), before)


class Modules(PackageTest):
    FUSED = {"RMS norm module", "gated MLP", "linear and activation", "residual and layer norm"}

    def test_each_is_fused_and_follows_its_weights(self):
        for name, (make, calls) in MODELS.items():
            with self.subTest(name):
                self.tuned.disable()
                self.import_package()
                model, x = make()
                twin = copy.deepcopy(model)
                for weights in twin.state_dict().values():
                    weights.copy_(weights * 0.75)
                before, after = model(x), twin(x)
                self.tuned.enable(model)
                self.assert_close(model(x), before)
                self.assertEqual(self.served(), calls, self.tuned.report())
                model.load_state_dict(twin.state_dict())
                self.assert_close(model(x), after)
                self.assert_close(pickle.loads(pickle.dumps(model))(x), after)

    def test_modules_of_one_class_keep_their_own_settings(self):
        model = torch.nn.Sequential(*(models.RMSNorm(128) for _ in range(3))).to(DEVICE)
        model[1].variance_epsilon, x = 0.5, network()[1]
        expected = model(x)
        self.tuned.enable(model)
        self.assert_close(model(x), expected)
        self.assertEqual(self.served(), {"RMS norm module": 3})

    def test_an_rms_norm_keeps_the_order_of_transposed_heads(self):
        norm, x = models.RMSNorm(128).to(DEVICE), draw(2, 4, 2, 128).transpose(1, 2)
        expected = norm(x), norm(x[:, :, ::2]), norm(draw(128, 16).fill_(2).T)
        self.tuned.enable(norm)
        self.assert_close((norm(x), norm(x[:, :, ::2]), norm(draw(128, 16).fill_(2).T)), expected)
        self.assertEqual(self.served(), {"RMS norm module": 1})

    def test_a_batch_norm_in_training_keeps_its_statistics(self):
        model, x = resnet()
        twin = copy.deepcopy(model).train()
        expected = twin(x)
        self.tuned.enable(model)
        self.assert_close(model.train()(x), expected, 1e-3)
        self.assert_close(model.state_dict().values(), twin.state_dict().values())

    def test_a_residual_keeps_its_type_under_autocast(self):
        block, x = resnet()[0][1], draw(2, 16, 6, 4)
        self.tuned.enable(block)
        with torch.autocast(DEVICE, BF16):
            self.assertEqual(block(x).dtype, BF16)

    def test_another_rotary_embedding_is_left(self):
        model, x = decoder()
        with mock.patch("models.apply_rotary_pos_emb", models.interleaved_rotary):
            expected = model(x)
            self.tuned.enable(model)
            self.assert_close(model(x), expected)
        self.assertNotIn("rotary embedding", self.served())

    def test_attention_with_an_unknown_option_is_left(self):
        (model, x), bias = decoder(), draw(1, 1, 8, 8)
        expected = model[0](x, position_bias=bias)
        self.tuned.enable(model)
        self.assert_close(model[0](x, position_bias=bias), expected)

    def test_a_child_that_is_replaced_is_called(self):
        model, x = network()
        self.tuned.enable(model)
        model.mlp.activation = torch.nn.Tanh()
        self.assert_close(model(x), copy.deepcopy(model)(x))

    def test_a_declined_layer_is_counted_once(self):
        self.tuned.enable()
        torch.nn.Linear(7, 7, device=DEVICE, dtype=torch.float16)(draw(7, 7, dtype=torch.float16))
        self.assertEqual(
            [(of["operator"], of["calls"]) for of in self.tuned.report()], [("Linear", 1)]
        )

    def test_a_declined_layer_gives_pytorchs_bits(self):
        nn, self.costs = torch.nn, ((9, 9), (1, 1))
        layers = [
            (nn.Linear(64, 48, bias=bias), draw(*rows, 64))
            for bias in (False, True)
            for rows in ((), (18,), (2, 9), (2, 3, 3))
        ]
        layers += [
            (nn.LayerNorm((4, 32)), draw(5, 4, 32)),
            (nn.Conv2d(16, 32, 3, 2, 1), draw(2, 16, 9, 9).to(memory_format=torch.channels_last)),
        ]
        expected = [layer.to(DEVICE)(x) for layer, x in layers]
        self.tuned.enable()
        for (layer, x), wanted in zip(layers, expected, strict=True):
            self.assert_close(found := layer(x), wanted, 1e-30)
            with torch.enable_grad():
                found += draw(1).requires_grad_()
        self.assertEqual(self.served(), {})

    def test_a_default_device_is_served_and_other_modes_see_every_call(self):
        model, x = network()
        seen = []

        class Watcher(torch.overrides.TorchFunctionMode):
            def __torch_function__(self, function, _types, args=(), kwargs=None):
                seen.append(function)
                return function(*args, **kwargs or {})

        self.tuned.enable(model)
        with torch.device(DEVICE):
            model(x)
        self.assertEqual(self.served(), MODELS["encoder"][1])
        with Watcher():
            model(x)
        self.assertEqual((seen.count(F.linear), seen.count(torch.rsqrt)), (5, 1))

    def test_a_subclass_of_tensors_keeps_its_own_meaning(self):
        class Doubling(torch.Tensor):
            @classmethod
            def __torch_function__(cls, function, types, args=(), kwargs=None):
                result = super().__torch_function__(function, types, args, kwargs)
                return 2 * result.as_subclass(torch.Tensor) if function is F.linear else result

        layer, x = torch.nn.Linear(64, 48, device=DEVICE), draw(18, 64)
        expected = 2 * layer(x)
        layer.weight = torch.nn.Parameter(layer.weight.as_subclass(Doubling))
        self.tuned.enable()
        self.assert_close(layer(x), expected)
        with torch.device(DEVICE):
            self.assert_close(layer(x), expected)

    def test_a_model_can_still_be_scripted_and_traced(self):
        model, x = resnet()
        expected = model(x)
        self.tuned.enable(model)
        self.assert_close(torch.jit.script(model)(x), expected)
        self.assert_close(torch.jit.trace(model, x * 2)(x), expected)
        self.assert_close(torch.fx.symbolic_trace(model)(x), expected)

    def test_a_module_that_computes_something_else_is_left(self):
        model, x = (
            torch.nn.Sequential(models.ShiftedRMSNorm(128), models.ClampedMLP(128)),
            network()[1],
        )
        expected = model.to(DEVICE)(x)
        self.tuned.enable(model)
        self.assert_close(model(x), expected)
        self.assertFalse(self.FUSED & self.served().keys())

    def test_a_hook_on_a_child_is_still_called(self):
        model, x = network()
        self.tuned.enable(model)
        for child in (model.intermediate.dense, model.output.norm, model.mlp.activation):
            with self.subTest(child), child.register_forward_hook(lambda *given: given[2] + 1):
                self.assert_close(model(x), copy.deepcopy(model)(x))

    def test_training_and_autocast_take_pytorchs_own_steps(self):
        model, x = network()

        def results():
            torch.manual_seed(1)
            with torch.enable_grad():
                gradients = torch.autograd.grad(model.train()(x).sin().sum(), model.parameters())
            with torch.autocast(DEVICE, BF16):
                return gradients, model.eval()(x)

        gradients, narrow = results()
        self.tuned.enable(model)
        found = results()
        self.assert_close(found[0], gradients, 1e-3)
        self.assert_close(found[1], narrow, 0.05)
        self.assertFalse(self.FUSED & self.served().keys())


class Quantising(PackageTest):
    def test_int4_layers_multiply_by_the_rounded_weights(self):
        model, x = network()
        twin = copy.deepcopy(model)
        names = self.tuned.quantize(model, "int4", keep=["up"])
        self.assertEqual(names, ["mlp.gate", "mlp.down", "intermediate.dense", "output.dense"])
        for name in names:
            exact, rounded = (each.get_submodule(name).weight for each in (twin, model))
            # Sixteen levels span twice the largest weight, and only the top one is missing.
            self.assertLessEqual((rounded - exact).abs().max(), exact.abs().max() / 8)
            self.assertLess((rounded - exact).norm(), exact.norm() / 12)
            exact.copy_(rounded)
        self.assert_close(model(x), twin(x))
        self.assertEqual(self.served(), {"int4 linear": 4})
        with torch.enable_grad():
            x.requires_grad_()
            found, expected = (
                torch.autograd.grad(each(x).sin().sum(), [x, each.output.dense.bias])
                for each in (model, twin)
            )
        self.assert_close(found, expected, 1e-3)

    def test_no_other_format_is_taken(self):
        with self.assertRaisesRegex(ValueError, "int4"):
            self.tuned.quantize(network()[0], "int3")
