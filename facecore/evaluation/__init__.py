"""The two protocols, verification and identification, and their intervals."""
