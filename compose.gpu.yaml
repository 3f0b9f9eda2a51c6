# With compose.yaml, on a machine with an NVIDIA GPU and NVIDIA's Container Toolkit.

services:
  workers:
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
