"""What the editor does, without Qt: the document, its history, and the running preview."""
