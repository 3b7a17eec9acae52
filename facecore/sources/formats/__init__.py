"""From the bytes of one file to points or pixels."""
