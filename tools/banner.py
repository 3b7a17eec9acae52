"""Draw docs/faces.jpg, the README's picture: python -m tools.banner"""

import facecore as fc
from facecore.paths import DOCS
from facecore.simulator.camera import raw_photo, unwrapped_head
from facecore.teaching import plots

TITLES = ("photo", "unwrapped texture", "depth map")

scans = fc.simulate_scans()
figure, rows = plots.plt.subplots(2, 6, figsize=(13, 4.4), width_ratios=[1, 1.38, 0.75] * 2)
people = zip(rows.reshape(4, 3), [1, 4, 7, 10], [30, -30, -45, 45], strict=True)
for place, (axes, number, yaw) in enumerate(people):
    views = raw_photo(0, number, yaw), unwrapped_head(0, number)[0], plots.shade(scans.wide[number])
    for ax, view, title in zip(axes, views, TITLES, strict=True):
        plots.picture(ax, view, title if place < 2 else "")
plots.label(figure, "simulated")
figure.savefig(DOCS / "faces.jpg", pil_kwargs={"quality": 88})
