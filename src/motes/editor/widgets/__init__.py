"""The editor's window and controls, in Qt."""
