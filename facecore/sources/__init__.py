"""Sets of faces: simulated, a user's own and public, and the cache behind them."""
