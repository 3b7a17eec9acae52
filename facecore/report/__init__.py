"""The papers' claims, and what `facecore report` writes: one page, and its tables."""
