"""The Neural Tensor Network, its trainer, and the default model made of them."""
