# %% [markdown]
# # 07 · Real faces
#
# So far every face came from our own simulator, which makes only the mistakes we thought of. Real
# people wear glasses, pull faces and stand in front of cheap sensors. What is left of the two
# methods when they meet such people?
#
# **You will be able to**
#
# - run both methods on public data, under a protocol fixed in advance;
# - check a pipeline by eye before you believe its number;
# - find out *why* a result got worse, by making the simulator worse in the same way;
# - say how much fifteen people can prove.
#
# **Before you start:** [lesson 04](04_metrics_and_eer.ipynb) and
# [lesson 06](06_partial_recognition.ipynb). About 40 minutes.
#
# ## Two public sets
#
# **RAP3DF** has 267 depth frames of 62 people from a Kinect, a games sensor. Each person gives one
# frontal frame, then turns and grimaces freely. **Pointing'04** has photos of 15 people turning
# their heads, in two separate series.
#
# These are other people's faces, lent on terms. Read the terms below. If you accept them, set
# `DOWNLOAD = True` and run the cell; the files are fetched once and checked against their hashes.

# %%
import matplotlib.pyplot as plt
import numpy as np

import facecore as fc
from facecore.teaching import compare, plots, say, source

from support import lesson07 as lesson

# %%
DOWNLOAD = False

for terms in fc.datasets.TERMS.values():
    say(f"> {terms}")

scans = fc.datasets.rap3df() if DOWNLOAD or fc.datasets.available("rap3df") else None
photos = fc.datasets.pointing04() if DOWNLOAD or fc.datasets.available("pointing04") else None
if not (scans and photos):
    say(
        "**The real faces are not here.** Set `DOWNLOAD = True` above, or put the folders `rap3df` "
        "and `pointing04` into one folder and name it in the environment variable `FACECORE_DATA`."
    )

# %% [markdown]
# You can read on without them. The charts come from stored numbers, and only the cells that start
# with `if scans:` or `if photos:` stay empty. No real face is stored in this course, so if you
# do run those cells, clear their outputs before you share the notebook.
#
# A **protocol** says who trains, who is tested and what counts as an error. It is fixed before
# anything is run, because a split chosen afterwards can be made to say almost anything.
#
# | Set | Learn from | Test on |
# |---|---|---|
# | RAP3DF | every third person, in order of name | all pairs of the others' scans |
# | Pointing'04 | series 1 at 0°, ±45° and ±90° | series 2 at the paper's nine yaws |
#
# ## Look before you measure
#
# A recogniser will cheerfully compare two ears and report a number. So the first step with new
# data is a contact sheet. Is every tile a face, upright, with the nose in the same place?

# %%
if scans:
    some = scans.meta.iloc[::7].head(40)
    sheet = plots.depth_sheet(scans.depth[some.index], some["condition"])
    plots.show(sheet, "Forty of RAP3DF's depth maps.", scans)
    print(scans.rejected.to_string() if len(scans.rejected) else "No scan was rejected.")
    assert len(scans.rejected) <= 0.1 * 267

# %% [markdown]
# They are faces, but melted ones. The eyes are dents and the lips are nearly gone. Notice also the
# rejected scans: a pipeline could lower any error rate by refusing its hard cases. So every pair
# with a rejected scan counts as a non-match, which for a genuine pair is an error.
#
# ## Eigensurfaces on a games sensor
#
# **Predict first.** The paper's best system had 12.7% EER on its own scanner, and under 10% on our
# simulated one. What will it have here?

# %%
systems = ["depth, euclidean", "depth, weighted_cosine", "horizontal_gradient, weighted_cosine"]
systems += ["laplacian, weighted_cosine"]
simulated, kinect = (fc.measured("scan results", data) for data in ("seed 0", "RAP3DF"))

fig, ax = plt.subplots(figsize=(8, 2.6))
names = [name.replace("_", " ") for name in systems]
plots.intervals(ax, names, simulated.loc[systems], -0.12, label="simulated")
plots.intervals(ax, names, kinect.loc[systems], 0.12, label="RAP3DF (real)", marker="s")
ax.set(xlabel="equal error rate", xlim=(0, 0.5))
fig.legend(loc="outside upper center", ncols=2)
plots.show(fig, "Each system has a far higher EER on the real scans.", "simulated and real")

stored = kinect["value"]
say(
    f"**{stored['eigensurface']:.0%}**, with {stored['rejected']:.0%} of the scans rejected. Over "
    f"the accepted ones alone it would look like {stored['eigensurface, accepted scans']:.0%}."
)
assert 0.2 < stored["eigensurface"] < 0.35 and stored[systems[1]] < stored[systems[2]]

# %%
if scans:
    result = fc.verify(scans, method="eigensurface")
    print(result)
    assert abs(result.eer - stored["eigensurface"]) < 0.02  # your run agrees with the stored one

# %% [markdown]
# That is better than a coin, and of little use. Plain depth with the same metric does much better,
# which is the reverse of the paper's order. It is tempting to say "real data is hard" and
# move on. But *what* is hard about it? A good way to find out is to name a suspect, commit the same
# crime on the simulated scans, and see whether the damage matches.
#
# The first suspect is the sensor. Its samples are about 3 mm apart, and RAP3DF stores depth in
# steps of 4 or 8 mm. Here is what such steps do to a gentle slope, like a cheek.

# %%
cheek = np.arange(0.0, 12)  # 1 mm nearer with each pixel
stepped = 4 * np.floor(cheek / 4)

print("depth     ", stepped.astype(int))
print("gradient  ", np.diff(stepped).astype(int), "where the truth is 1 everywhere")
assert set(np.diff(stepped)) == {0, 4}

# %% [markdown]
# Rounding to steps of $q$ adds an error spread evenly over a width $q$, whose standard deviation is
# $q / \sqrt{12}$: 1.2 mm for 4 mm steps. Depth can bear that, because faces differ by several
# millimetres. A gradient cannot. It subtracts two such errors, which makes $\sqrt{2}$ times as
# much, from a true difference that is often under a millimetre.
#
# The second suspect is orientation. With so little detail to hold on to, the fit to the mean face
# is less sure, and lesson 04 showed what a few degrees cost. Let us commit both crimes, with
# a pixel of blur to stand for the sensor's wide spacing.

# %%
source(lesson.coarsened)

# %%
clean = fc.simulate_scans()
turned = fc.misaligned(clean, degrees=3, mm=2)
crimes = {
    "as simulated": clean,
    "4 mm steps": lesson.coarsened(clean, step=4, smoothing=1),
    "out by 3° and 2 mm": turned,
    "both": lesson.coarsened(turned, step=4, smoothing=1),
}
eers = {name: fc.verify(each, "eigensurface").estimate for name, each in crimes.items()}

fig, ax = plt.subplots(figsize=(8, 2.4))
rates = [*(eer.summary for eer in eers.values()), kinect.loc["eigensurface, accepted scans"]]
plots.intervals(ax, [*eers, "RAP3DF (real), accepted scans"], rates)
ax.set(xlabel="equal error rate of the paper's best system", xlim=(0, 0.45))
plots.show(fig, "Each fault raises the simulated EER towards the real one.", "simulated and real")
assert eers["as simulated"].value < eers["4 mm steps"].value < eers["both"].value
assert eers["as simulated"].value < eers["out by 3° and 2 mm"].value < eers["both"].value

# %% [markdown]
# Each fault does harm, and together they close much of the gap. We picked the 3° and 2 mm by guess,
# so this shows that the suspects are *able* to do such damage, not that they did. RAP3DF's open
# mouths and strong turns surely add their share.
#
# ## Explore: how good must a scanner be?
#
# **Predict first.** As the steps grow, which gives way first, depth or its gradient? And will a
# little smoothing help the gradient or hurt it?

# %%
lesson.cheap_scanner(clean)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Depth hardly notices until the steps pass 8 mm: PCA adds up thousands of pixels, and
# their rounding errors cancel. The gradient gives way much sooner. Smoothing wins back a good part
# of its loss, because it turns the staircase into a slope again.
#
# </details>
#
# ## P²CA on real photos
#
# Again, look first. The crops should have their eyes on one row, and the textures should have two
# eyes and one nose each.

# %%
if photos:
    probes = photos.where("split == 'probe' and subject in ['01', '02', '03']")
    order = probes.meta.sort_values(["subject", "yaw"])
    sheet = plots.photo_sheet(probes.images[order.index], order["yaw"].map("{:+.0f}°".format))
    plots.show(sheet, "Three people's probes from Pointing'04.", photos)
    plots.show(plots.photo_sheet(*photos.textures(), columns=5), "All fifteen textures.", photos)

# %% [markdown]
# Person 02's second series is zoomed and overexposed, and three people wear glasses in one series
# only. No simulator setting prepared us for that.
#
# The chart adds a third set, measured likewise: 51 people of the Face Research Lab **London**
# Set (DeBruine and Jones, 2017, CC BY 4.0), enrolled with neutral faces and probed smiling, at the
# same five yaws.

# %%
sets = {"simulated": "seed 0", "Pointing'04 (real)": "Pointing'04", "London (real)": "London"}
methods = {"brightness": "brightness alone", "pca": "PCA", "p2ca": "P²CA"}
results = {
    title: fc.measured("photo results", data).loc[list(methods)].rename(methods)
    for title, data in sets.items()
}
figure = compare(results, [], "rank-1 accuracy")
plots.show(figure, "Rank-1 accuracy of three methods on three sets.", "simulated and real")

pointing, london = results["Pointing'04 (real)"]["value"], results["London (real)"]["value"]
assert pointing["P²CA"] > pointing["PCA"] + 0.1 and abs(london["P²CA"] - london["PCA"]) < 0.05

# %%
if photos:
    named = fc.identify(photos, method="p2ca")
    print(named)
    assert abs(named.accuracy - pointing["P²CA"]) < 0.02

# %% [markdown]
# P²CA does carry over to real photos. On Pointing'04 it leads PCA by nearly the paper's twenty
# points. On London it has no lead at all. Which set should we believe?
#
# ## Break it: choose the probes, choose the winner
#
# Look at the protocols again. Pointing'04 has probes at 30° and 60°, where nobody was enrolled.
# London has none. So split the probes by that.

# %%
parts = {
    title: fc.measured("photo causes", data).filter(like="only", axis=0)
    for title, data in sets.items()
}
figure = compare(parts, ["P²CA", "PCA"], "rank-1 accuracy")
plots.show(
    figure, "P²CA leads by more between the enrolled yaws than at them.", "simulated and real"
)

for part in parts.values():
    lead = part["value"].to_numpy().reshape(-1, 2) @ [1, -1]  # at enrolled yaws, then between
    assert (lead[1:] > lead[0] + 0.1).all()

# %% [markdown]
# Both. When PCA has a photo at the right yaw, comparing photo with photo is hard to beat. Between
# its views it falls off, while P²CA just slides a little further. So the mix of probes can give
# P²CA a large lead or none, with no cheating at all. A result is a statement about a method *and* a
# protocol.
#
# It is also a statement about our code. Here is what mixing two geometries (lessons 05 and 06)
# would have done to these same photos.

# %%
recipes = ["joined photos, facing columns", "cylinder, probe unwrapped", "cylinder, probe flat"]
parts = {title: fc.measured("photo causes", data) for title, data in sets.items()}
figure = compare(parts, recipes, "rank-1 accuracy")
plots.show(figure, "A flat probe on a cylinder fails once the head turns.", "simulated and real")

rate = parts["London (real)"]["value"]
assert (
    rate[f"45°: {recipes[2]}"] < min(rate[f"0°: {recipes[2]}"], rate[f"45°: {recipes[1]}"]) - 0.15
)

# %% [markdown]
# Each row is a yaw, to either side. On London the mixture holds up at 0° and drops sharply at 45°.
# When a paper's result will not reproduce, suspect your own version first.
#
# One more caution. Those intervals on Pointing'04 are wide, though it has 135 probes. That is
# because it has only 15 people, and a person who is hard at one yaw is hard at most of them.
#
# ## Exercises
#
# ### 1. The noise of rounding
#
# Write `rounding_noise(depth, step)`: round a map to the nearest multiple of `step`, and return the
# root mean square of the error in mm. Then try it on `clean.depth`. Is it near $q / \sqrt{12}$?


# %%
def rounding_noise(depth, step):
    return ...


lesson.rounding_noise.check(rounding_noise)

# %% [markdown]
# ### 2. No credit for refusing
#
# A pipeline names some probes, and rejects others as having no face. Write
# `fair_accuracy(correct, rejected)`. `correct` is true or false for each probe that was named, and
# `rejected` is the number of the others.


# %%
def fair_accuracy(correct, rejected):
    return ...


lesson.fair_accuracy.check(fair_accuracy)

# %% [markdown]
# ## What to remember
#
# - Fix the protocol first, look at a contact sheet second, and measure third.
# - Count what was rejected as an error, and report it beside the rate.
# - Eigensurfaces need a good scanner and good orientation. Gradients need them most.
# - P²CA's lead over PCA is largest at yaws that were never enrolled.
# - To explain a drop, reproduce it: spoil good data in one way at a time.
#
# Next: [lesson 08](08_beyond_eigensurfaces.ipynb) wins back much of what was lost here.
