# bench stays outside the workspace, so that its heavy peers are installed only on demand.
packages:
  - packages/*
  - apps/*
  - examples

# Each of these ships its binary in a registry package and needs no install script.
ignoredBuiltDependencies:
  - esbuild
  - koffi
  - msgpackr-extract
  - webgpu
