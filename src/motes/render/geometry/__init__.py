"""From particles to quads and ribbons: the rules, written once over `Lanes`."""
