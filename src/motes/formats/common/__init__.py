"""What every format shares: errors and limits, the file being read, images and recipes."""
