# %% [markdown]
# # 00 · Start here
#
# Turn your head, or move the lamp, and your photo changes more than if a stranger had taken your
# seat. The *shape* of your face does not change at all. Can a computer use that shape to tell who
# you are?
#
# Two short papers of 2004 and 2005 said yes, in two different ways. In this course you rebuild
# both from a few lines of NumPy, check what they claim, and then do better. This page is the whole
# story in five minutes.
#
# **You will be able to**
#
# - say what eigensurfaces and P²CA each take in and give out;
# - tell *verification* from *identification*, and read the score of each;
# - find your way through the course.
#
# **Before you start:** you need NumPy and first-year linear algebra, and nothing of biometrics.
# Choose *Run ▸ Run All Cells*, or press Shift+Enter on one cell after another.

# %%
import matplotlib.pyplot as plt
import numpy as np

import facecore as fc
from facecore.steps import raw_photo
from facecore.teaching import plots, say

shots = [(0, "natural"), (0, "side"), (45, "natural"), (-60, "frontal"), (90, "natural")]
album = [raw_photo(0, number, yaw, light) for number in (1, 7) for yaw, light in shots]
captions = [f"{yaw}°, {light} light" for yaw, light in shots]
figure = plots.photo_sheet(album, captions, columns=5)
plots.show(figure, "Two people, each in five poses and lights.", "simulated")

# %% [markdown]
# Nobody in these pictures exists. Neither paper's database is freely available, so the course
# brings its own people, with a camera and a 3D scanner to point at them. Every figure says in its
# corner whether its data is simulated or real. Real faces come in lesson 07.
#
# You have no trouble seeing two people here. Compare the photos pixel by pixel, though, and a
# change of pose counts for more than a change of person.

# %%
grey = np.mean(album, axis=-1)
same_person_turned = abs(grey[0] - grey[4]).mean()
other_person_same_pose = abs(grey[0] - grey[5]).mean()

print(f"Mean difference in grey, same person turned:       {same_person_turned:.2f}")
print(f"Mean difference in grey, other person, same pose:  {other_person_same_pose:.2f}")
assert same_person_turned > other_person_same_pose

# %% [markdown]
# That is the problem. Here are the two answers.
#
# ## Eigensurfaces: compare shapes
#
# Heseltine, Pears and Austin do without photos. They scan each face in 3D, turn it to look straight
# ahead, and store a **depth map**: a picture whose pixels say how near the skin is. Light cannot
# change it, and the turn has been undone.
#
# The next cell scans 100 people. It takes about twenty seconds the first time, and is remembered.

# %%
scans = fc.simulate_scans()
busiest = scans.meta["subject"].value_counts().sort_index().nlargest(2).index
shown = scans.meta[scans.meta["subject"].isin(busiest)].groupby("subject").head(7)

figure = plots.depth_sheet(scans.depth[shown.index], shown["condition"], columns=7)
plots.show(figure, "Depth maps of two people, one a row, all facing forward.", scans)
print(scans)

# %% [markdown]
# Each row is one person. Whichever way they faced, their map looks ahead; we have shaded it like a
# plaster cast.
#
# A map is 6,300 numbers, far more than a face needs. So the method studies forty *training* faces
# and finds the main ways in which they differ. These are the **eigensurfaces**. Any face is then
# roughly the average face plus so much of each, and those amounts are its **face key**.

# %%
train = scans.depth[scans.meta["split"] == "train"]
space = fc.Eigensurfaces().fit(train)

face = scans.depth[shown.index[0]]  # someone who was not in training
key = space.transform(face)
stages = [space.mean_, *(space.inverse_transform(key[:k]) for k in (3, 10, 39)), face]

captions = ["the average", "3 numbers", "10 numbers", "39 numbers", "the scan"]
plots.show(plots.depth_sheet(stages, captions), "A face rebuilt from ever more numbers.", scans)

# %% [markdown]
# Two scans with keys close together are probably of one person. Deciding that is
# **verification**: *are these two the same?* We try it on every pair of test scans. A pair from one
# person is called **genuine**, and a pair from two people an **impostor** pair.

# %%
result = fc.verify(scans, method="eigensurface")

fig, ax = plt.subplots()
for name, distances in [("genuine", result.genuine), ("impostor", result.impostor)]:
    weights = np.full(len(distances), 1 / len(distances))
    ax.hist(distances, np.linspace(0, 1.8, 55), weights=weights, alpha=0.7, label=f"{name} pairs")
ax.set(xlabel="distance between the two face keys (no unit)", ylabel="share of pairs")
ax.legend()
plots.percent(ax.yaxis)
plots.show(fig, "Genuine pairs have small distances, impostors large; the two overlap.", scans)

say(f"The equal error rate is **{result.eer:.1%}**. On its own scans the paper reports 12.7%.")
assert 0.02 < result.eer < 0.15

# %% [markdown]
# Draw a line anywhere, and accept the pairs to its left. Because the heaps overlap, some impostors
# get in and some genuine pairs are turned away. At one place the two kinds of error are equally
# common, and that rate is the **equal error rate**, or EER. Lower is better, and a coin scores 50%.
#
# ## P²CA: learn in 3D, recognise from a photo
#
# Rama and Tarrés point out a snag: people will sit for a scanner once, but after that you only get
# photos. So they use 3D only to **enrol** a person, which means putting them on file. The head is
# unwrapped from side to side, like the label off a tin, into a **texture**.
#
# A later photo, the **probe**, shows just a part of that label. Slide it along until it fits. We
# enrol 18 people. Of a probe we slide only the strip in which the head faces the camera. *Yaw* is
# how far a head is turned, in degrees.

# %%
photos = fc.simulate_photos()
gallery, names = photos.textures()
model = fc.P2CA().fit(gallery, names)

probe = photos.where("subject == 's004' and split == 'probe' and yaw == 45 and light == 'natural'")
strip = probe.facing()[0]
distances, offsets = model.match(strip)
best = distances[0].argmin()
assert names[best] == "s004"

# %%
fig, (left, middle, right) = plt.subplots(1, 3, width_ratios=[100, 40, 220], figsize=(8, 3.2))
plots.picture(left, probe.heads[0], "the probe")
plots.picture(middle, strip, "its strip")
plots.picture(right, gallery[best], f"the best of {len(names)} textures: {names[best]}")
place = plt.Rectangle((offsets[0, best], 0), model.columns, 121, fill=False, lw=2.5)
right.add_patch(place).set_color(plots.ORANGE)
plots.show(fig, "A strip of a turned photo, and where it fits on an unwrapped head.", photos)

# %% [markdown]
# The texture that fits best names the person, and the place where it fits tells how far their head
# was turned. To make sliding cheap, each column of pixels is first boiled down to a few numbers.
# That works on any part of a texture, hence the name: *partial* principal component analysis.
#
# This task is **identification**: *which of these people is it?* Its score is **rank-1 accuracy**,
# the share of probes for which the first guess is right. Higher is better.

# %%
named = fc.identify(photos, method="p2ca")
say(
    f"P²CA names **{named.accuracy:.0%}** of {len(named.outcomes)} probes, taken from nine angles "
    "under three lights. Guessing scores 6%. On its own photos the paper reports 75.5%."
)
assert 0.5 < named.accuracy < 0.85

# %% [markdown]
# ## Do they work on real faces, and can we do better?
#
# Yes, and yes. Each paper ends by naming its own weakness: eigensurfaces need the face turned
# exactly right, and P²CA suffers when the light changes. Lessons 08 and 09 mend both with
# ideas that still fit on a page. Here are the stored results, as error rates, so left is better.
# RAP3DF, Pointing'04 and London are public sets of real faces, which lesson 07 introduces.

# %%
halves = [
    ("scan results", ["seed 0", "RAP3DF"], "eigensurface", "Scans: equal error rate"),
    ("photo results", ["seed 0", "Pointing'04", "London"], "p2ca", "Photos: probes named wrongly"),
]
fig, axes = plt.subplots(1, 2)
for ax, (topic, sets, paper, label) in zip(axes, halves, strict=True):
    rows = ["simulated", *(f"{name} (real)" for name in sets[1:])]
    for method, shift, name in [(paper, -0.12, "the paper's method"), ("default", 0.12, "ours")]:
        rates = np.array([fc.measured(topic, data).loc[method] for data in sets])
        plots.intervals(ax, rows, rates if ax is axes[0] else 1 - rates, shift, label=name)
    ax.set(xlabel=label)
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
plots.show(fig, "Error rates of the papers' methods and ours.", "simulated and real")

# %% [markdown]
# The bars are 95% intervals: test other people, and you would get a somewhat different number.
# Never trust an error rate that comes without one.
#
# ## The map
#
# | Lesson | The question |
# |---|---|
# | **Eigensurfaces** | |
# | [01 The database](01_database.ipynb) | How does a raw scan become a depth map? |
# | [02 Representations](02_surface_representations.ipynb) | Depth, slope or curvature? |
# | [03 Eigensurfaces](03_eigensurfaces.ipynb) | How many numbers does a face need? |
# | [04 Metrics and EER](04_metrics_and_eer.ipynb) | How close is close enough? |
# | **P²CA** | |
# | [05 Training](05_p2ca_training.ipynb) | How do you fit a whole head into one picture? |
# | [06 Partial recognition](06_partial_recognition.ipynb) | How can a part name the whole? |
# | **Further** | |
# | [07 Real faces](07_real_faces.ipynb) | What survives outside the simulator? |
# | [08 Beyond eigensurfaces](08_beyond_eigensurfaces.ipynb) | What if the face is out of line? |
# | [09 Beyond P²CA](09_beyond_p2ca.ipynb) | What if the light changes? |
# | [10 Your own data](10_your_own_data.ipynb) | How do I run this on my files? |
# | [The report](report.ipynb) | Which of the papers' claims hold? |
#
# Take them in order. If you came to check the papers, go straight to the report. If you came to
# teach, read [the page for teachers](../docs/teachers.md).
#
# Lessons have **explorers**, figures with sliders. Each asks you to predict before you move
# anything: do, since a wrong guess teaches the most. They also have **exercises**, with a checker
# that tells you what is wrong, a hint, and a solution folded away. Without a running notebook you
# see a still picture of each explorer.
#
# ## What to remember
#
# - Pose and light change a photo more than identity does.
# - Eigensurfaces compare two 3D scans through short keys. Verification is scored by the EER.
# - P²CA slides one photo along an unwrapped head. Identification is scored by rank-1 accuracy.
# - These are methods to learn from. They are not fit to watch people or to guard a door, and
#   lesson 04 says why.
#
# The papers:
#
# - T. Heseltine, N. Pears and J. Austin, "Three-dimensional face recognition: an eigensurface
#   approach", ICIP 2004, pp. 1421–1424, [doi:10.1109/ICIP.2004.1419769][doi].
# - A. Rama and F. Tarrés, "P²CA: a new face recognition scheme combining 2D and 3D information",
#   2005.
#
# [doi]: https://doi.org/10.1109/ICIP.2004.1419769
#
# Next: [lesson 01](01_database.ipynb).
