"""Simulated heads, and a scanner and a camera that give raw captures of them."""
