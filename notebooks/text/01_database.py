# %% [markdown]
# # 01 · The database
#
# A 3D scanner gives you some twenty thousand points, in no useful order, wherever the head happened
# to be. A recogniser wants a fixed list of numbers, in which number 3,000 means the same spot on
# every face. How do we get from one to the other? The eigensurface paper gives this step one
# sentence, and yet every result in it rests on it.
#
# **You will be able to**
#
# - turn a cloud of points into a depth map;
# - align two surfaces by iterating closest points, and say when that fails;
# - explain why the way that holes are filled matters;
# - split a database so that the test is fair, and count its pairs.
#
# **Before you start:** [lesson 00](00_start_here.ipynb). About 45 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree

import facecore as fc
from facecore.steps import CONDITIONS, WINDOW, fill, orient, raw_scan, rotation, template_points
from facecore.teaching import plots, say, table

from support import lesson01 as lesson

# %% [markdown]
# ## One person, ten ways
#
# Heseltine, Pears and Austin scanned 100 people under ten conditions, chosen to be awkward. Here is
# one person under all ten, as the scanner saw them. Each scan is a grid of points $(x, y, z)$ in
# millimetres, with $x$ to the right, $y$ up and $z$ towards the scanner.

# %%
raw, true_pose = {}, {}
for condition in CONDITIONS:
    raw[condition], true_pose[condition] = raw_scan(seed=0, number=2, condition=condition)

sheet = plots.photo_sheet(map(lesson.seen, raw.values()), raw, columns=5)
plots.show(sheet, "Ten raw scans of one person: turned, tilted, smiling, frowning.", "simulated")

# %% [markdown]
# Look for what is *missing*, which is white. The scanner projects a pattern of light and watches it
# from a little to one side. It gets nothing from steep slopes, from the shadow of the nose, or from
# much of the hair. Here and there a point is plain wrong, and sticks out as a spike.
#
# > **Our reading.** The paper's database is not freely available, so our people and scanner are
# > [simulated](../docs/simulator.md). Its figure of the ten conditions is missing from our copy;
# > we follow the list on the University of York's page for the database, with turns of about 45°.
#
# ## From points to pixels
#
# Lay a grid over $x$ and $y$, and in each cell keep the largest $z$: the point nearest to you. That
# is a **depth map**. Try it by eye on five points and a grid of 2 by 3. Two of the points share a
# cell, and two cells get none. An empty cell holds NaN, which the table shows as a dash.


# %%
def depth_map(points, shape, pixel):
    """The nearest point in each cell of a grid whose bottom left corner is at x = y = 0."""
    column, up = (points[:, :2] // pixel).astype(int).T
    inside = (column >= 0) & (column < shape[1]) & (up >= 0) & (up < shape[0])
    depth = np.full(shape, np.nan)
    np.fmax.at(depth, (up[inside], column[inside]), points[inside, 2])  # fmax ignores NaN
    return depth[::-1]  # an image's first row is its top


toy = np.array([[0.5, 0.5, 1], [1.2, 0.4, 3], [1.7, 0.6, 5], [1.5, 1.5, 4], [2.5, 1.5, 2]])
table(pd.DataFrame(depth_map(toy, (2, 3), pixel=1)), "{:.0f}")

# %% [markdown]
# Now the scans. We centre each on its nearest point, hoping that this is the tip of the nose, and
# draw its map.

# %%
naive = {}
for condition in ["frontal", "frontal again", "left", "up", "down", "hand"]:
    points = raw[condition][np.isfinite(raw[condition][..., 2])]
    nearest = points[np.argsort(points[:, 2])[-20]]  # the 20th nearest, to dodge spikes
    naive[condition] = depth_map(points - nearest + [60, 70, 0], (64, 48), pixel=2.5)

sheet = plots.photo_sheet([plots.shade(z, 2.5) for z in naive.values()], naive)
plots.show(
    sheet, "Six depth maps of one person, with the features all over the place.", "simulated"
)

# %% [markdown]
# That works for the two frontal scans. In the others the nearest point is a temple, a chin, hair or
# a hand. A pixel that holds an eye in one map holds a cheek in the next, so subtracting these maps
# would measure the pose and not the person. We must first turn every face the same way, which is
# called **orientation normalisation**.
#
# ## Sliding one surface onto another
#
# Take one middling face as a **template**. We want the rotation $R$ and the shift $t$ that lay the
# scan on it. Together they are the head's **pose**. Suppose for a moment that we knew, for each
# scan point $p_i$, its partner $q_i$ on the template. Then we would minimise
#
# $$
# \sum_i \lVert R p_i + t - q_i \rVert^2 .
# $$
#
# The best shift brings the two means, $\bar p$ and $\bar q$, together: $t = \bar q - R \bar p$. So
# subtract its mean from each set of points, which removes $t$, and expand the square. A rotation
# keeps lengths, so the only term that depends on $R$ is $-2 \sum_i q_i^T R p_i$, and we must make
#
# $$
# \sum_i q_i^T R p_i = \operatorname{trace}(R^T H), \qquad H = \sum_i q_i p_i^T
# $$
#
# as large as we can. (A trace is the sum of a diagonal.) The singular value decomposition
# $H = U S V^T$ splits $H$ into a turn, a stretch and another turn. Here $S$ is diagonal and not
# negative, and our trace equals that of $(V^T R^T U) \, S$. The bracket is a turn too, so none of
# its entries exceeds 1. The best that it can be is the identity, which gives $R = U V^T$.


# %%
def best_motion(p, q):
    """The rotation and shift that bring the rows of p closest to the rows of q."""
    U, _, Vt = np.linalg.svd((q - q.mean(0)).T @ (p - p.mean(0)))
    U[:, -1] *= np.linalg.det(U @ Vt)  # a turn, never a mirror image
    R = U @ Vt
    return R, q.mean(0) - R @ p.mean(0)


R, t = best_motion(toy, toy @ rotation(yaw=30).T + [1, 2, 3])
assert np.allclose(R, rotation(yaw=30)) and np.allclose(t, [1, 2, 3])

# %% [markdown]
# It recovers a motion that we hid in the toy points. (*Yaw* is shaking your head, *pitch* is
# nodding, and *roll* is tilting it towards a shoulder.) But a scan does not come with partners. So
# we guess: each point's partner is the *closest* point of the template. Move, and the guesses get
# better. Guess again, and move again. This is **iterative closest points**, or ICP.

# %%
model = KDTree(template_points()[::4, :3])  # finds closest points quickly


def icp(points, rounds):
    """Slide points onto the template."""
    for _ in range(rounds):
        _, closest = model.query(points)
        R, t = best_motion(points, model.data[closest])
        points = points @ R.T + t
    return points


# %%
face = lesson.face_points(raw["frontal"])
tipped = face @ rotation(pitch=30).T + [0, 0, 15]
stages = {"start": tipped, "after 3 rounds": icp(tipped, 3), "after 40": icp(tipped, 40)}
plots.show(lesson.profiles(stages), "A tipped face settles onto the template.", "simulated")
assert np.linalg.norm(stages["after 40"] - face, axis=1).mean() < 6

# %% [markdown]
# Seen from the side, the scan's front edge settles onto the template's profile. It never fits
# exactly, and it should not: what is left over is the person.
#
# ## Break it: start further away
#
# Neither step of ICP can increase the sum of squares, so it always comes to rest. Does it come to
# rest in the right place? We spin the face like the hand of a clock, by more and more, and measure
# how far its points end from where they belong.

# %%
spins, home = np.arange(0, 181, 15), icp(face[::3], 100)
ends = [icp(face[::3] @ rotation(roll=spin).T, 100) for spin in spins]
misses = [np.linalg.norm(end - home, axis=1).mean() for end in ends]

fig, ax = plt.subplots(figsize=(6, 2.6))
ax.plot(spins, misses, "o-")
ax.set(xlabel="spin at the start (degrees)", ylabel="miss at the end (mm)", xticks=spins[::2])
plots.show(fig, "ICP recovers from small spins, and misses widely after large ones.", "simulated")
assert max(misses[:3]) < 5 and misses[-1] > 50

# %% [markdown]
# Small spins end within a few millimetres, and large ones never come back.
# ICP only walks downhill. A face is roughly a bowl, and a bowl fits another bowl upside down, so
# there are wrong valleys to walk into. ICP gives no warning when it does.
#
# ## Finding a face in any pose
#
# The library's `orient` keeps the idea of ICP and mends its faults, in four steps.
#
# 1. **Guess.** The distance between two points, and the angles between their normals (arrows
#    straight out of the skin), are the same in every pose. Each pair in the scan looks up similar
#    pairs on the template, and votes for the poses that would match them.
# 2. **Slide.** ICP improves the best guesses. Points far from the template count for little, so
#    hair, shoulders and hands cannot drag it.
# 3. **Judge.** The winner needs a face's relief, with nose, brows and lips in their places. If no
#    guess has it, the scan is rejected.
# 4. **Refine.** A last ICP leans on the nose and upper face, which expressions move least.
#
# > **Our reading.** The paper says that its orientation algorithm is "not described here", so this
# > one is [our own](../docs/orientation.md). That alone could move our results away from theirs.

# %%
plots.show(lesson.steps(raw["left"]), "A turned scan becomes a frontal depth map.", "simulated")

# %% [markdown]
# The second picture is the **wide map**, `.wide`. The box is the paper's **window**, which
# `[WINDOW]` cuts out. Turning the points cannot bring back what the scanner never saw, which is
# blue here. But the rest is in the right place. How right? The simulator knows each head's true
# pose, which `orient` never sees. If orientation were perfect, this person's head would end in
# exactly the same place under every condition, so we compare each with the frontal scan.

# %%
# A pose is a 4 by 4 matrix, R beside t, so that `@` does one motion after another.
faces = {condition: orient(grid) for condition, grid in raw.items()}
placed = {condition: faces[condition].pose @ true_pose[condition] for condition in raw}
errors = pd.DataFrame(index=["turn (degrees)", "shift (mm)"])
for condition in list(raw)[1:]:
    gap = placed[condition] @ np.linalg.inv(placed["frontal"])
    angle = np.arccos((np.trace(gap[:3, :3]) - 1) / 2)  # a rotation's trace is 1 + 2 cos(angle)
    errors[condition] = np.degrees(angle), np.linalg.norm(gap[:3, 3])

table(errors, "{:.1f}")
assert errors.max(axis=None) < 3 and errors[["left", "right", "up", "down"]].iloc[0].max() < 1

# %% [markdown]
# Turns of 45° have shrunk to a fraction of a degree. Remember that size:
# [lesson 04](04_metrics_and_eer.ipynb) shows what each further degree costs.
#
# It matters as much that `orient` knows when to give up. ICP would cheerfully fit the template to
# the back of a head, and we would go on to "recognise" it.

# %%
back, _ = raw_scan(seed=0, number=2, turn=(180, 0, 0))
try:
    orient(back)
except ValueError as reason:
    print("Rejected:", str(reason).split(":")[0])

# %% [markdown]
# ## Holes
#
# The paper's method needs a number in every pixel. We could put one far-away depth in every hole,
# as many scanners do, or copy the nearest measured pixel. The library's `fill` takes the difference
# between the face and a blurred template, and spreads that smoothly into the hole.
#
# The figure's lower row shows the step in depth from each pixel to the next, which is what the
# paper's best system compares.

# %%
holed = faces["left"].wide[WINDOW]
hole = np.isnan(holed)
nearest = ndimage.distance_transform_edt(hole, return_distances=False, return_indices=True)
maps = {
    "far away": np.where(hole, -100, holed),
    "nearest pixel": holed[tuple(nearest)],
    "smooth": fill(holed),
    "the frontal scan": fill(faces["frontal"].wide[WINDOW]),
}
steps = {name: np.diff(z, axis=1) for name, z in maps.items()}

# %%
fig, axes = plt.subplots(2, 4, figsize=(6.5, 5))
for (name, z), (top, bottom) in zip(maps.items(), axes.T, strict=True):
    plots.picture(top, plots.shade(z), name)
    image = plots.picture(bottom, steps[name], cmap="RdBu_r", vmin=-3, vmax=3)
fig.colorbar(image, ax=axes[1], label="step to the right (mm)", extend="both")
plots.show(fig, "Three ways to fill holes, and the steps that each leaves.", "simulated")

# %%
far, near, smooth, _ = (np.std(step - steps["the frontal scan"]) for step in steps.values())
assert far > near > smooth
say(
    f"Against the frontal scan, the steps are typically wrong by {far:.0f} mm with a far-away "
    f"depth, {near:.1f} mm with the nearest pixel, and {smooth:.1f} mm with smooth filling."
)

# %% [markdown]
# The first two leave sudden jumps, or *cliffs*, and to a method that compares slopes a cliff is the
# loudest thing on the face. For the same reason the window stops just below the mouth, above the
# drop from chin to neck.
#
# > **Our reading.** The paper's maps have 105 rows and 60 columns, but it gives no scale and does
# > not mention holes. We use 1.2 mm a pixel, which reaches from the forehead to below the mouth.
# > Values are millimetres, and larger is nearer.
#
# ## Explore: from raw scan to depth map
#
# **Predict first.** Which harms the depth map more: tilting the head 60° towards a shoulder (roll),
# or turning it 60° to one side (yaw)? How far can it turn before the scan is rejected? And which
# gives way to noise first, finding the face or the detail in it?

# %%
lesson.capture()

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Roll costs almost nothing: the scanner sees the same skin, and orientation undoes the tilt. Yaw
# hides skin, and no rotation can bring that back. Near a full profile, too little of the face is
# left and the scan is rejected.
#
# The face is still found with 2 mm of noise, when the eyelids and lips have long been drowned. The
# pose has six unknowns and thousands of points to average over, while a pixel has only a few.
#
# </details>
#
# ## The database and its split
#
# One call scans all 100 people, each under only some of the conditions, and takes every scan down
# this road. The first run takes up to a minute, and later ones come from a cache.

# %%
scans = fc.simulate_scans()
assert scans.depth.shape == (330, 105, 60)
print(scans)

# %%
shown = scans.meta.query("split == 'test'").head(20)
captions = shown["subject"] + "\n" + shown["condition"]
sheet = plots.depth_sheet(scans.depth[shown.index], captions)
plots.show(sheet, "Twenty depth maps, with eyes, nose and mouth in the same places.", scans)

# %% [markdown]
# Now a pixel means the same thing in every map. As in the paper, 40 frontal maps, one a person, are
# set aside for **training**, which is learning how faces vary. The other 290, of 60 people, are for
# the **test**.

# %%
table(pd.crosstab(scans.meta["split"], scans.meta["condition"])[list(CONDITIONS)])

train, test = (scans.meta.query(f"split == '{name}'")["subject"] for name in ("train", "test"))
assert not set(train) & set(test)
assert len(test) * (len(test) - 1) // 2 == 41_905

# %% [markdown]
# The split is by *person*, never by scan. A system is built once, and then meets people whom its
# makers never saw. If someone were in both parts, the system could do well by having learnt that
# face, and the test would flatter it.
#
# The test compares every map with every other: $290 \times 289 / 2 = 41{,}905$ pairs. A pair from
# one person is **genuine**, and a pair from two people is an **impostor** pair. The task is to tell
# which is which.
#
# ## Exercises
#
# ### 1. There and back
#
# Some points were moved by `moved = points @ R.T + t`. Get `points` back, without `np.linalg.inv`.


# %%
def undo(moved, R, t):
    return ...


lesson.undo.check(undo)

# %% [markdown]
# ### 2. Borrow the other cheek
#
# Faces are nearly symmetric. Fill each NaN of a map with the pixel opposite it, left for right, and
# leave it NaN if that is missing too. Then look at `plots.shade(mirror_fill(holed))`. Under which
# conditions will this not help?


# %%
def mirror_fill(z):
    return ...


lesson.mirror_fill.check(mirror_fill)

# %% [markdown]
# ### 3. Count the genuine pairs
#
# `subjects` is a list that names the person in each scan. Count the pairs that show one person
# twice. Try it on `list(test)`. How often would a system be right if it always answered "different
# people"?


# %%
def genuine_pairs(subjects):
    return ...


lesson.genuine_pairs.check(genuine_pairs)

# %% [markdown]
# ### 4. How much is invented?
#
# `scans.wide` holds the wide maps, with NaN in their holes, and `scans.meta["condition"]` says how
# each was taken. Over all `left` and `right` scans, what fraction (from 0 to 1) of the window had
# to be filled in? Guess before you measure.


# %%
def invented_share(scans):
    return ...


lesson.invented_share.check(invented_share, scans)

# %% [markdown]
# ## What to remember
#
# - A depth map is the nearest point in each cell of a grid. Two maps can be compared only if both
#   faces were first turned the same way.
# - ICP alternates between guessing partners and solving for the motion. It needs a good start, and
#   something else to say whether it ended on a face.
# - Orientation can undo a turn, but cannot show what the turn hid. Fill holes without cliffs.
# - Train and test on different people.
#
# Each face is now 6,300 depths. Next we ask whether depth is the best thing to compare.
#
# Next: [lesson 02](02_surface_representations.ipynb)
