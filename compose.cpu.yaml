# With compose.yaml, for a machine without a GPU: PyTorch's CPU build, and no device reserved.

x-on-the-cpu: &on-the-cpu
  build:
    args:
      TORCH_INDEX: ${TORCH_INDEX:?set TORCH_INDEX in .env to PyTorch's index of CPU builds}

services:
  web: *on-the-cpu
  beat: *on-the-cpu
  workers:
    <<: *on-the-cpu
    deploy: !reset null
