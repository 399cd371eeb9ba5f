"""The built-in behaviours, a file per family. Import their names from `motes`."""
