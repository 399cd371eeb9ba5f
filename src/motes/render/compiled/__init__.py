"""The native rasteriser: kernels written as LLVM IR, and the Python that runs them."""
