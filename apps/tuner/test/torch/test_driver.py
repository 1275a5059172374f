"""Choices and failures, seen through the recording driver."""

import json
import os
import tempfile
import threading
import warnings
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import torch
from cases import CASES, network
from harness import PackageTest


@contextmanager
def driver_records():
    records, saved = [], os.dup(1)
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 1)
        try:
            yield records
        finally:
            os.dup2(saved, 1)
            os.close(saved)
        file.seek(0)
        records += map(json.loads, file)


def run(case):
    _, call, make = CASES[case]
    return call(*make())


class Choices(PackageTest):
    def test_a_slower_kernel_is_declined(self):
        self.costs = (33, 1), (30, 20)
        self.tuned.enable()
        run("linear")
        self.assertEqual(self.reasons("linear"), ["PyTorch's kernel is faster"])

    def test_a_gain_that_does_not_repay_the_host_is_taken_only_in_a_graph(self):
        self.costs = (8, 15), (10, 10)
        self.tuned.enable()
        run("linear")
        self.assertIn("repay", self.reasons("linear")[0])
        self.is_capturing = True
        run("linear")
        self.assertEqual(self.served(), {"linear": 1})

    def test_the_way_into_a_hook_must_be_repaid_too(self):
        self.costs = (8, 9), (10, 10)
        self.tuned.enable()
        run("linear")
        self.assertIn("repay", self.reasons("linear")[0])

    def test_a_kernel_that_only_spares_the_host_is_taken_only_outside_a_graph(self):
        self.costs = (6, 12), (5, 30)
        self.tuned.enable()
        for self.is_capturing in (False, True):
            run("linear")
            self.assertEqual(self.served(), {"linear": 1})

    def test_a_kernel_that_nearly_ties_is_taken_for_the_hosts_sake(self):
        self.costs = (31, 10), (30, 20)
        self.tuned.enable()
        run("linear")
        self.assertEqual(self.served(), {"linear": 1})

    def test_a_race_is_run_once_and_kept_for_the_next_process(self):
        for _ in range(2):
            self.tuned.enable()
            run("linear")
            run("linear")
            self.assertEqual((self.served(), self.races), ({"linear": 2}, 1))
            self.tuned.disable()
            self.import_package()

    def test_a_capture_is_never_timed(self):
        self.is_capturing = True
        self.tuned.enable()
        run("linear")
        self.assertEqual((self.served(), self.races), ({"linear": 1}, 0))

    def test_a_deterministic_choice_depends_on_no_timing(self):
        self.costs = (33, 1), (30, 20)
        self.tuned.enable()
        run("linear")
        self.addCleanup(torch._C._set_deterministic_algorithms, False)
        torch._C._set_deterministic_algorithms(True)
        run("linear")
        self.assertEqual(self.served(), {"linear": 1})

    def test_an_operator_without_kernels_gets_no_hook(self):
        del self.tuned.selection.CATALOG.operations["topk"]
        self.tuned.enable()
        run("TopK")
        self.assertEqual(self.tuned.report(), [])


class Probation(PackageTest):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.object(self.tuned.probation, "CALLS", 20))
        self.layer, self.x = torch.nn.Linear(7, 7, dtype=torch.float16), torch.ones(7, 7).half()
        self.untouched = self.catchers()
        self.tuned.enable()

    def catchers(self):
        kernels = (torch.library.get_kernel(f"aten::{name}", "CPU") for name in ("linear", "addmm"))
        return [torch.nn.Linear.forward, *map(repr, kernels)]

    def decline_often(self):
        results = [self.layer(self.x) for _ in range(70)]
        self.assert_close(results[-1], results[0])

    def kept(self):
        return [now != before for now, before in zip(self.catchers(), self.untouched, strict=True)]

    def test_what_serves_nothing_is_taken_out_until_the_next_start(self):
        self.decline_often()
        self.assertEqual(self.kept(), [False, False, False])
        self.assertIn("none of its first 20 calls", self.reasons("Linear")[-1])
        self.tuned.disable()
        self.tuned.enable()
        self.assertEqual(self.kept(), [True, True, True])

    def test_what_has_served_stays(self):
        run("linear")
        self.decline_often()
        self.assertEqual(self.kept(), [False, True, True])

    def test_what_two_threads_use_stays(self):
        thread = threading.Thread(target=self.layer, args=[self.x])
        thread.start()
        thread.join()
        self.decline_often()
        self.assertEqual(self.kept(), [True, True, True])

    def test_a_hook_stays_under_another_librarys(self):
        ours = torch.library.get_kernel("aten::addmm", "CPU")
        library = torch.library.Library("aten", "IMPL")
        self.addCleanup(library._destroy)
        library.impl("addmm", ours.call_boxed, "CPU", with_keyset=True, allow_override=True)
        self.decline_often()
        self.assertNotIn("none of its first", " ".join(self.reasons("addmm")))


class Launches(PackageTest):
    def test_each_stream_and_each_graph_has_memory_of_its_own(self):
        self.tuned.enable()
        run("deep")
        with driver_records() as records:
            for self.stream in (5, 6, 5):
                run("deep")
            self.set_variable("CAPTURE", "1")
            self.is_capturing = True
            run("deep")
            run("deep")
        launches = [record for record in records if "launch" in record]
        cleared = [record for record in records if "cleared" in record]
        self.assertEqual([launch["launch"][-1] for launch in launches], [5, 6, 5, 5, 5])
        self.assertEqual([record["stream"] for record in cleared], [5, 5, 6, 6, 5])
        # A stream has scratch memory and counters. A graph takes the former from PyTorch.
        owned = [
            [at for at, record in enumerate(cleared) if record["cleared"] in launch["words"]]
            for launch in launches
        ]
        self.assertEqual(owned, [[0, 1], [2, 3], [0, 1], [4], [4]])

    def test_a_call_runs_on_its_tensors_device_and_not_the_current_one(self):
        server, allocated = self.tuned.SERVER, []
        gpus, route, allocate = server.gpus, server.route, server.gpus.allocate
        gpus.stream = lambda ordinal: 10 + ordinal
        gpus.using = lambda ordinal: mock.patch.object(gpus, "current", lambda: ordinal)
        gpus.allocate = lambda *output: (allocated.append(gpus.current()), allocate(*output))[1]
        for ordinal in (0, 1, 0):
            # The processor's tensors have no number, so they are given one.
            server.route = lambda *given, at=ordinal: route(*given[:2], torch.device("cpu", at))
            self.tuned.enable()
            allocated.clear()
            with driver_records() as records:
                run("deep")
            self.tuned.disable()
            launches = [record for record in records if "launch" in record]
            self.assertEqual({each["launch"][-1] for each in launches}, {10 + ordinal})
            self.assertEqual({each.get("card", 0) for each in records}, {ordinal})
            self.assertEqual((set(allocated), gpus.current()), ({ordinal}, 0))
        self.assertEqual(self.served(), {"mm": 3})

    def test_a_tensor_map_is_encoded_once_for_each_address(self):
        _, linear, make = CASES["tensor maps"]
        (x, weight), (other, _) = make(), make()
        result = torch.empty(len(x), len(weight), dtype=x.dtype)
        self.tuned.SERVER.gpus.allocate = lambda *_: result
        self.tuned.enable()
        linear(x, weight)
        with driver_records() as records:
            for inputs in (other, x, other):
                linear(inputs, weight)
        kinds = "".join("m" if "map" in record else "l" for record in records)
        self.assertRegex(kinds, "^m+lll$")
        words = [record["words"] for record in records if "launch" in record]
        low = other.data_ptr() % 2**32
        self.assertEqual([low in each for each in words], [True, False, True])

    def test_a_thread_needs_no_context(self):
        self.set_variable("NO_CONTEXT", "1")
        self.tuned.enable()
        thread = threading.Thread(target=run, args=["linear"])
        thread.start()
        thread.join()
        self.assertEqual(self.served(), {"linear": 1})


class Failures(PackageTest):
    def assert_falls_back(self, message):
        cases = [CASES[name][1:] for name in ("linear", "linear", "softmax")]
        calls = [(call, make()) for call, make in cases]
        expected = [call(*arguments) for call, arguments in calls]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.tuned.enable()
            self.tuned.warm_up()
            self.assert_close([call(*arguments) for call, arguments in calls], expected)
        self.assertEqual(len(caught), 1, [str(each.message) for each in caught])
        self.assertRegex(str(caught[0].message), message)
        self.assertEqual(self.served(), {})

    def test_a_compiler_that_fails(self):
        self.set_variable("BROKEN_NVRTC", "1")
        self.assert_falls_back("line 1: the log")

    def test_no_compiler(self):
        self.set_variable("KERNELPICK_NVRTC", "libabsent.so")
        self.assert_falls_back("cannot load libabsent.so")

    def test_another_card(self):
        self.set_variable("MAJOR", "8")
        self.assert_falls_back("tuned for sm_90, and the card is sm_80")

    def test_no_card(self):
        self.tuned.SERVER.gpus.is_available = lambda: False
        self.assert_falls_back("no CUDA device")

    def test_a_pytorch_without_a_private_name(self):
        with mock.patch.dict(vars(torch._C._dynamo.eval_frame)) as names:
            del names["_FrameAction"]
            self.import_package()
        self.assert_falls_back("has no torch._C._dynamo.eval_frame._FrameAction")
        model, x = network()
        expected = model(x)
        self.tuned.quantize(model.output, "int4")
        self.assert_close(model(x), expected, 0.5)

    def test_a_hook_that_cannot_be_installed(self):
        get_kernel = torch.library.get_kernel

        def lacking(name, key):
            return None if "norm" in name else get_kernel(name, key)

        with mock.patch("torch.library.get_kernel", lacking):
            self.assert_falls_back("could not be put in place")

    def test_what_was_warmed_up_needs_no_compiler_again(self):
        self.tuned.warm_up()
        self.import_package()
        self.set_variable("BROKEN_NVRTC", "1")
        self.tuned.enable()
        run("linear")
        run("TopK")
        self.assertEqual(self.served(), {"linear": 1, "topk": 1})

    def test_a_damaged_cache_is_passed_over(self):
        self.tuned.enable()
        run("linear")
        self.tuned.disable()
        files = list(Path(os.environ["XDG_CACHE_HOME"]).glob("kernelpick/*"))
        self.assertEqual({file.suffix for file in files}, {".cubin", ".race"})
        for file in files:
            file.write_bytes(file.read_bytes()[:-40])
        self.import_package()
        self.tuned.enable()
        run("linear")
        self.assertEqual((self.served(), self.races), ({"linear": 1}, 2))
