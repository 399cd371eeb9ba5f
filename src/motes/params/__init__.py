"""Declared parameters, and how their values reach a kernel. Import their names from `motes`."""
