"""Behaviours, emitters, effects and the stepping of a world. Import their names from `motes`."""
