"""The motes effect file, which is TOML."""
