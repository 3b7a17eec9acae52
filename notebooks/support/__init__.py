"""Each lesson's figures, explorers and checkers. They are yours to edit, like the lessons."""
