"""From points to a depth map.

Lengths are millimetres. A face that looks at the viewer has x to the image's right, y up and
z towards the viewer.
"""
