#!/usr/bin/env bash
# Runs the suites that were packed beside it. Further arguments, such as --out, go to the harness.
set -euo pipefail
pack=$(dirname "$0")
root=$(mktemp -d)
trap 'chmod -R u+w "$root"; rm -rf "$root"' EXIT
for layer in "$pack"/layer-*.tar.xz; do xz --decompress --threads=0 <"$layer" | tar -C "$root" -xf -; done

export PATH=$root/bin:$PATH KERNELPICK_DATA=$root/data XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-$root}
export LD_LIBRARY_PATH=$root/loaders/usr/lib/x86_64-linux-gnu${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# Containers mount NVIDIA's driver here, where the loaders do not look.
driver=/usr/local/nvidia/share
if [ -f $driver/vulkan/icd.d/nvidia_icd.json ]; then
  export VK_DRIVER_FILES=$driver/vulkan/icd.d/nvidia_icd.json
  export __EGL_VENDOR_LIBRARY_FILENAMES=$driver/glvnd/egl_vendor.d/10_nvidia.json
fi

mapfile -t packed <"$pack/arguments"
node "$root/bench/dist/main.js" "${packed[@]}" "$@"
