"""From pixels to a crop and a texture."""
