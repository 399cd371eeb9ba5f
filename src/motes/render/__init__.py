"""Drawing: targets, the CPU rasterisers, OpenGL and export."""
