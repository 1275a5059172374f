/** The part of a Python launcher that is the same for every selector. */
export const pythonRuntime: string = `
# A workspace starts with counters that kernels expect at zero, and leave so.
_COUNTER_BYTES = 65536


class _LaunchConfig(ctypes.Structure):
    _fields_ = [
        ("sizes", ctypes.c_uint * 7),
        ("stream", ctypes.c_void_p),
        ("attributes", ctypes.c_char_p),
        ("attribute_count", ctypes.c_uint),
    ]


def _array(kind, values):
    return (kind * len(values))(*map(int, values))


def _address(buffer):
    """An address, from itself or from a tensor that knows its own."""
    return buffer.data_ptr() if hasattr(buffer, "data_ptr") else buffer or 0


class _Run:
    """One call in the making. Without a module, it is only checked and sized."""

    def __init__(self, launcher, slots, module=None, workspace=256, stream=0):
        self.launcher, self.module, self.workspace = launcher, module, workspace
        self.slots, self.stream = list(slots), ctypes.c_void_p(stream)
        self.units, self.counted, self.used, self.covered = launcher.units, 0, _COUNTER_BYTES, True
        self.arguments, self.axes, self.windows = [], [], []

    def _slot(self, slot):
        address = self.slots[slot]
        self.covered &= address != 0 and address % 256 == 0
        return address

    def scratch(self, size, zeroed):
        start = self.counted if zeroed else self.used
        self.slots.append(self.workspace + start)
        end = start + (int(size) + 255) // 256 * 256
        self.counted, self.used = (end, self.used) if zeroed else (self.counted, end)
        self.covered &= self.counted <= _COUNTER_BYTES

    def buffer(self, slot, offset, _size):
        self.integer(self._slot(slot) + int(offset))

    def integer(self, value):
        # The low bytes come first, so one form serves integers of every width.
        self.arguments.append(ctypes.c_int64(int(value)))

    def single(self, value):
        self.arguments.append(ctypes.c_float(value))

    def real(self, value):
        self.arguments.append(ctypes.c_double(value))

    def axis(self, extent, stride, box):
        self.axes.append((extent, stride, box))

    def window(self, lower, upper, step):
        self.windows.append((lower, upper, step))

    def map(self, slot, element_bytes, swizzle):
        extents, strides, box = zip(*self.axes)
        address, self.axes = ctypes.c_void_p(self._slot(slot)), []
        windows, self.windows = self.windows, []
        if not self.module:
            return
        room = ctypes.create_string_buffer(256)
        tensor_map = (ctypes.c_char * 128).from_buffer(room, -ctypes.addressof(room) % 128)
        self.arguments.append(tensor_map)
        if windows:
            lower, upper, steps = zip(*windows)
            corners = _array(ctypes.c_int, lower), _array(ctypes.c_int, upper)
            name, shape = "Im2col", (*corners, *box[:2], _array(ctypes.c_uint32, [1, *steps, 1]))
        else:
            name, shape = "Tiled", (_array(ctypes.c_uint32, box), _array(ctypes.c_uint32, [1] * len(box)))
        # The unsigned types and the swizzles are numbered in order of their sizes.
        self.launcher._call(
            "cuTensorMapEncode" + name, tensor_map, element_bytes // 2, len(extents), address,
            _array(ctypes.c_uint64, extents), _array(ctypes.c_uint64, strides[1:] + (0,)),
            *shape, 0, min(swizzle // 32, 3), 2, 0,
        )

    def launch(self, entry, *sizes):
        grid_and_block, cluster, (shared_bytes, overlaps) = sizes[:6], sizes[6:9], sizes[9:]
        arguments, self.arguments = self.arguments, []
        if not self.module:
            return
        attributes = [struct.pack("I4x3I52x", 4, *map(int, cluster))] if max(cluster) > 1 else []
        if overlaps and self.launcher._can_overlap:
            attributes.append(struct.pack("I4xI60x", 6, 1))
        function, call = ctypes.c_void_p(), self.launcher._call
        call("cuModuleGetFunction", ctypes.byref(function), self.module, entry.encode())
        if shared_bytes:
            call("cuFuncSetAttribute", function, 8, int(shared_bytes))
        words = _array(ctypes.c_uint, [*grid_and_block, shared_bytes])
        config = _LaunchConfig(words, self.stream, b"".join(attributes), len(attributes))
        addresses = _array(ctypes.c_void_p, [ctypes.addressof(value) for value in arguments])
        call("cuLaunchKernelEx", ctypes.byref(config), function, addresses, None)


class _Launcher:
    def __init__(self, nvrtc=None):
        """For the current CUDA context. \`nvrtc\` is that library's file, if not the usual one."""
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._modules = {}
        device, version = ctypes.c_int(), ctypes.c_int()
        self._call("cuCtxGetDevice", ctypes.byref(device))
        self._call("cuDriverGetVersion", ctypes.byref(version))
        # A driver before CUDA 12.3 cannot capture overlapped launches in a graph.
        self._can_overlap = version.value >= 12030
        self._nvrtc_file = nvrtc or f"libnvrtc.so.{version.value // 1000}"
        major, minor, self.units = (self._attribute(number, device) for number in (75, 76, 16))
        self._suits = 10 * major + minor == _CAPABILITY

    def _call(self, name, *arguments):
        status = getattr(self._driver, name)(*arguments)
        if status:
            raise RuntimeError(f"{name} gave CUDA error {status}")

    def _attribute(self, number, device):
        value = ctypes.c_int()
        self._call("cuDeviceGetAttribute", ctypes.byref(value), number, device)
        return value.value

    def _compile(self, source):
        nvrtc, program, size = ctypes.CDLL(self._nvrtc_file), ctypes.c_void_p(), ctypes.c_size_t()
        options = (ctypes.c_char_p * 2)(b"--gpu-architecture=" + _ARCHITECTURE, b"--std=c++17")
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), _SOURCES[source].encode(), None, 0, None, None)
        status = nvrtc.nvrtcCompileProgram(program, 2, options)
        nvrtc.nvrtcGetCUBINSize(program, ctypes.byref(size))
        cubin, module = ctypes.create_string_buffer(size.value), ctypes.c_void_p()
        nvrtc.nvrtcGetCUBIN(program, cubin)
        nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
        if status:
            raise RuntimeError(f"NVRTC gave error {status}")
        # Loading is no work of the stream's, so it may happen while that is being captured.
        mode = ctypes.c_int(2)
        self._call("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))
        try:
            self._call("cuModuleLoadData", ctypes.byref(module), cubin)
        finally:
            self._call("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))
        return module

    def _check(self, select, plans, problem, slots):
        """The selected kernel's source, plan and workspace; None if the problem is not covered."""
        kernel = select(problem, TUNED_TARGET, _LAUNCHABLE)
        if not self._suits or kernel is None or kernel.vendor:
            return None
        source, plan = plans[KERNELS.index(kernel)]
        run = _Run(self, slots)
        plan(run, problem)
        return (source, plan, run.used) if run.covered else None

    def _run(self, select, plans, problem, buffers, workspace, stream):
        slots = [_address(buffer) for buffer in buffers]
        checked = self._check(select, plans, problem, slots)
        if not checked:
            return False
        source, plan, needed = checked
        memory, size = (workspace, workspace.nbytes) if hasattr(workspace, "nbytes") else workspace or (0, 0)
        if needed > size or _address(memory) % 256:
            raise ValueError(f"the workspace needs {needed} bytes, aligned to 256")
        if source not in self._modules:
            self._modules[source] = self._compile(source)
        handle = getattr(stream, "cuda_stream", stream)
        plan(_Run(self, slots, self._modules[source], _address(memory), handle), problem)
        return True`;
