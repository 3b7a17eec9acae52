"""What `facecore report` writes: one page, and its tables."""
