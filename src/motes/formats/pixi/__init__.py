"""The emitter files of PixiJS particle-emitter."""
