"""Drawing with OpenGL 3.3, in a context that belongs to pyglet, arcade or ModernGL."""
