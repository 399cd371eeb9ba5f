"""The IR's second printer: WebAssembly with SIMD, written as bytes while a page runs.

    steps of the IR --> scalars and 128-bit vectors --> instructions --> a module of one function
       (_printer)     (_scalars, _vectors, _shuffles)   (_assembler)         (_encoding)

The module imports Python's own memory, so a kernel works on NumPy's arrays where they lie, and
still does after that memory has grown. Its function goes in Python's own table of functions, so
ctypes and other kernels call it by address, as they would machine code. `_runtime` alone knows how
to reach those two.
"""
