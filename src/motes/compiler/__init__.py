"""Graph, tracer and engines. Internal, and ignorant of particles."""
