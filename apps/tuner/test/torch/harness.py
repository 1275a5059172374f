"""Gives each test a fresh import of the package, an empty cache, and races that it decides."""

import importlib
import os
import sys
import tempfile
import unittest
import warnings
from unittest import mock

import emulation
import torch
from cases import DEVICE

WIN = ((5, 5), (10, 10))


class PackageTest(unittest.TestCase):
    def setUp(self):
        torch.manual_seed(0)
        self.enterContext(torch.no_grad())
        self.enterContext(warnings.catch_warnings())
        warnings.filterwarnings("error", "tuned leaves")
        if DEVICE == "cpu":
            self.set_variable("XDG_CACHE_HOME", self.enterContext(tempfile.TemporaryDirectory()))
        # Our cost and PyTorch's, each as microseconds on the GPU and on the host.
        self.costs, self.races = WIN, 0
        self.stream, self.is_capturing = 0, False
        self.import_package()

    def set_variable(self, name, value):
        self.enterContext(mock.patch.dict(os.environ, {name: value}))

    def import_package(self):
        """As a new process would."""
        for name in [name for name in sys.modules if name.partition(".")[0] == "tuned"]:
            del sys.modules[name]
        with mock.patch("sys.dont_write_bytecode", False):
            self.tuned = tuned = importlib.import_module("tuned")
        self.addCleanup(tuned.disable)
        gpus, measure = tuned.SERVER.gpus, tuned.SERVER.gpus.measure

        def rigged(ordinal, ways):
            self.races += 1
            if DEVICE == "cuda":
                measure(ordinal, ways)
            return [tuned.gpus.Cost(*cost) for cost in self.costs]

        gpus.measure = rigged
        if DEVICE == "cpu":
            tuned.SERVER.device_type = "cpu"
            gpus.is_available, gpus.current, gpus.name = (lambda: True), (lambda: 0), str
            gpus.stream, gpus.is_capturing = (lambda _: self.stream), (lambda: self.is_capturing)
            gpus.allocate = torch._C._dynamo.guards._empty_strided_cpu
            emulation.install(tuned)

    def served(self):
        """Each operator's count of served calls."""
        lines = [line for line in self.tuned.report() if line["served"]]
        names = {line["operator"] for line in lines}
        return {name: sum(of["calls"] for of in lines if of["operator"] == name) for name in names}

    def reasons(self, operator):
        lines = self.tuned.report()
        return [of["reason"] for of in lines if of["operator"] == operator and not of["served"]]

    def assert_close(self, found, expected, tolerance=None):
        if not isinstance(expected, torch.Tensor):
            for pair in zip(found, expected, strict=True):
                self.assert_close(*pair, tolerance)
            return
        tolerance = tolerance or (2e-2 if expected.dtype == torch.bfloat16 else 1e-4)
        torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance)
        for extent, *strides in zip(found.shape, found.stride(), expected.stride(), strict=True):
            self.assertTrue(extent == 1 or len(set(strides)) == 1, "the result lies otherwise")
