# %% [markdown]
# # 06 · P²CA: recognising a part from the whole
#
# We have a signature of each person's head, from ear to ear. Now a photo arrives. It shows only
# part of a head, and nobody tells us which part. **Who is it?**
#
# Rama and Tarrés report the right name for 92.59% of their photos, and for 75.51% when the light
# changes as well as the pose. We will build their matcher, repeat their experiment, and look at
# what such numbers depend on.
#
# **You will be able to**
#
# - explain why vectors learned from whole heads can describe a part of one;
# - compute the paper's Eq. 3, and read both a name and a yaw from it;
# - redo the paper's three tables, and spot a protocol that tests on its training photos;
# - catch a broken recogniser with its own enrolment photos;
# - name three things that break the method.
#
# **Before you start:** [lesson 05](05_p2ca_training.ipynb). About 60 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import facecore as fc
from facecore.methods import equation_3, middle
from facecore.steps import WIDEST, unwrapped_head, unwrapped_views
from facecore.teaching import plots, say, table

from support import lesson05
from support import lesson06 as lesson

photos = fc.simulate_photos()
probes = photos.where("split == 'probe'")
gallery, people = photos.textures()
model = fc.P2CA().fit(gallery, people)
M, WIDTH = model.n_components, model.columns

# %% [markdown]
# ## The probes
#
# As in the paper, each of 18 people is photographed at nine yaws under three lights: the room's
# natural light, a strong lamp 45° to one side, and a lamp nearly in front. That makes 486 probes.
# Here are one person's, as in the paper's Figure 5. Only natural light was used for enrolment.

# %%
one = probes.where("subject == 's002'")
captions = [f"{light} {yaw}°" for light, yaw in one.meta[["light", "yaw"]].to_numpy()]
plots.show(plots.photo_sheet(one.heads, captions), "One person at nine yaws in three lights.", one)

# %% [markdown]
# > **Our reading.** A probe is 122 rows by 100 columns, at a scale that puts the eyes about 40
# > pixels apart. The paper takes that scale from the same person's frontal photo, which presumes
# > that we know who it is. We find and scale the head in each photo on its own. The paper is silent
# > on the backdrop and the exposure. We replace the backdrop (white above) by the head's mean grey,
# > and bring each photo's mean half-way to mid-grey.
#
# The paper's Figure 2 makes the key observation: a probe looks like one stretch of its owner's
# texture. Which stretch depends on the yaw. The sides of a head are squeezed in a photo, so we
# match only the $p = 40$ columns that face the camera, framed in orange. The code calls that number
# `WIDTH`.

# %%
three = one.where("light == 'natural' and yaw in [-60, 0, 30]")
diagram = lesson.stretches_diagram(gallery[2], three)
plots.show(diagram, "Three probes, each above the stretch of texture that it resembles.", photos)

# %% [markdown]
# ## Why a part can be projected at all
#
# The vectors $V$ were learned from textures of $m$ rows and $n$ columns. The probe's strip, $B$,
# has the same $m$ rows, but only $p$ columns. An eigensurface would be stuck here, as it has a
# weight for every pixel. But each $v_k$ has a weight for every *row*, so $B^T V$ makes sense for
# any width.
#
# Better, it gives the right answer. Cutting columns $j$ to $j + p - 1$ out of $A$ is a product
# $A S_j$, where $S_j$ is those columns of the identity matrix. And
#
# $$(A S_j)^T V = S_j^T (A^T V).$$
#
# In words: **the signature of a piece is a piece of the signature**. Cutting acts on one side of
# $A$ and projecting on the other, so they can be done in either order.

# %%
A, V = gallery[2], model.vectors_
assert np.allclose(A[:, 40:90].T @ V, (A.T @ V)[40:90])

B = three.facing()[2]  # the framed columns of the probe at 30°
diagram = lesson05.projection_diagram(B, V[:, :8], "B", "p")
plots.show(diagram, "A transposed probe times the same vectors gives a short signature.", photos)

# %% [markdown]
# That is the paper's Figure 3: the same $V$ as in the last lesson, and a shorter result.
#
# > **Our reading.** Section II.C of the paper calls the partial image $p$ by $n$, as if it had
# > fewer *rows*. Its equations only work with fewer *columns*, so we follow them.
#
# ## Slide, and keep the best
#
# We do not know which piece the probe is, so we try them all. Lay the probe's signature $r$ on
# person $i$'s signature $r^i$ at the *offset* $j$, add up the squared differences, and keep the
# smallest sum. That is Eq. 3:
#
# $$\min_{i,\,j} \; \sum_{k=1}^{M} \sum_{l=1}^{p} \bigl(r_k(l) - r_k^i(l + j)\bigr)^2,
# \qquad j = 0, \dots, n - p.$$
#
# Here $r_k(l)$ is the $k$th number that describes column $l$, and the raised $i$ is a label, not a
# power. Take a toy with $M = 1$, so that a signature is a list of numbers. Where does the probe
# `[5, 2]` fit best? Decide before you read the table.


# %%
def curve(probe, signature):
    """Eq. 3's sum at each offset j."""
    p, n = len(probe), len(signature)
    return np.array([np.sum((probe - signature[j : j + p]) ** 2) for j in range(n - p + 1)])


toys = {"first: 1 3 5 3 1": [1, 3, 5, 3, 1], "second: 4 4 2 2 6": [4, 4, 2, 2, 6]}
sums = pd.DataFrame({name: curve(np.array([5, 2]), toy) for name, toy in toys.items()})
table(sums.T.add_prefix("j = "))

# %% [markdown]
# It is a tie, at 1: the first person's `5 3` and the second's `4 2` are equally good. That is the
# price of sliding. Every offset gives a stranger one more chance to look right, and a narrow probe
# is easily matched by accident. Our probes have 40 columns of 30 numbers, which helps.

# %%
assert sums.min().tolist() == [1, 1] and (WIDTH, M) == (40, 30)
curves = np.array([curve(B.T @ V, signature) for signature in model.signatures_])
assert np.allclose(curves[2], equation_3(B.T @ V, A.T @ V))  # the library agrees
assert np.allclose(curves, model.curves(B)[0])  # and so does its fast form

fig, ax = plt.subplots()
strangers = ax.plot(np.delete(curves, 2, axis=0).T, color="0.75", lw=1)
(owner,) = ax.plot(curves[2], lw=2.5)
ax.legend([owner, strangers[0]], ["the owner", "17 other people"], loc="lower left")
ax.set(xlabel="offset j (columns)", ylabel="sum of squared differences", yscale="log")
ax.set_yticks([20, 50, 100, 200, 500], ["20", "50", "100", "200", "500"])
ax.minorticks_off()
plots.show(fig, "Eighteen curves against the offset. The owner's dips lowest.", photos)
assert curves.min(axis=1).argmin() == 2

# %% [markdown]
# Most curves dip at about the same offset, where an eye lies on an eye. The place of the dip says
# which way the head is turned, and the lowest dip says whose head it is. There is a second,
# shallower dip too. Can you see why? There the probe's eye lies on the texture's *other* eye.
#
# Two special cases are worth knowing. If the probe is a whole texture, $p = n$, there is one offset
# only, and Eq. 3 just compares two whole signatures, which is the paper's Eq. 2. And if $M = m$,
# then $V$ is a rotation, which changes no distance, so Eq. 3 is the sum of squared differences
# between the *pixels*. Sliding one picture over another like that is called *template matching*.
# P²CA makes it cheaper, by compressing the columns.

# %%
full = fc.P2CA(n_components=None, columns=None).fit(gallery, people)
assert np.isclose(full.distances(gallery[0])[0, 1], np.sum((gallery[0] - gallery[1]) ** 2))
assert np.allclose(full.curves(B)[0, 2], curve(B.T, A.T))

# %% [markdown]
# ## Explore: slide a probe
#
# The blue curve is the owner's, and the dashed red one the nearest stranger's. The sums are shown
# as a root mean square (RMS) for each pixel, so that different widths can be compared.
#
# **Predict first.** Which will hurt more, turning the head to 90° or moving the lamp to the side?
# Will all 100 columns of the probe do better than the facing 40?

# %%
lesson.slide_a_probe(photos)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Try several people, since one proves little. A turn moves the dip, and the owner usually stays
# nearest. The side lamp lifts the owner's whole curve into the crowd. At full width the frame takes
# in the squeezed sides of the head and the blanked backdrop, which no texture contains, and the
# probe has less room to slide. With $M = 1$ several strangers fit almost perfectly.
#
# </details>
#
# ## The offset measures the yaw
#
# Each column of a texture belongs to one yaw, so the winning offset says how far the head has
# turned. The paper makes no use of that, but it is a good check that the match is right for the
# right reason. (The measured yaw chose the probe's strip, but Eq. 3 may put it anywhere.)

# %%
result = fc.identify(photos, "p2ca")
asked = probes.meta["yaw"].to_numpy()
spread = asked + np.random.default_rng(0).uniform(-3, 3, len(asked))  # so that the dots show

fig, ax = plt.subplots(figsize=(6, 3.4))
ax.axline((0, 0), slope=1, color=plots.GREY, lw=1)
side = (probes.meta["light"] == "side").to_numpy()
ax.plot(spread[~side], result.yaws[~side], ".", alpha=0.5, label="natural or frontal light")
ax.plot(spread[side], result.yaws[side], "x", ms=4, label="side lamp")
ax.legend(loc="lower right")
ax.set(
    xlabel="yaw asked for (degrees, dots spread out)",
    ylabel="yaw implied (degrees)",
    xticks=np.unique(asked),
)
plots.show(fig, "The implied yaw follows the true one along the diagonal.", photos)

miss = np.median(abs(result.yaws - asked))
assert miss < 10 and np.mean(abs(result.yaws - asked) > 30) < 0.03
say(f"The median miss is {miss:.0f}°, which includes each person's error in taking the pose.")

# %% [markdown]
# Wild misses are rare, even under the side lamp. Finding the place is easier than finding the name.
#
# ## Does it know its own photos?
#
# Before any experiment, run the test that a sound recogniser cannot fail: probe it with the very
# photos that it enrolled. Here we do so for the paper's recipe, and for the mixture that lesson 05
# warned of: the same photos unwrapped onto a cylinder, and the middle of a flat probe. We plot how
# far each photo is from its *own* texture, at the best offset.

# %%
own = photos.where("split == 'enrol'")
yaws, owner_of = own.meta["measured_yaw"].to_numpy(), np.searchsorted(people, own.meta["subject"])
cylinders = [unwrapped_views(own.images[rows], yaws[rows]) for rows in own.views().values()]
recipes = {
    "cylinder, middle of a flat probe": (cylinders, middle(own.images, 60)),
    "cylinder, unwrapped probe": (cylinders, own.unwrapped(60)),
    "joined photos, facing strip": (gallery, own.facing()),
}
misfit, known = {}, {}
for name, (textures, strips) in recipes.items():
    distances = fc.P2CA(columns=None).fit(textures, people).distances(strips)
    misfit[name] = np.sqrt(distances[range(len(strips)), owner_of] / strips[0].size)
    known[name] = np.mean(distances.argmin(axis=1) == owner_of)

# %%
misfit = pd.DataFrame(misfit).groupby(own.meta["yaw"]).mean()
ax = misfit.plot(style=["s--", "^:", "o-"], xticks=misfit.index, ylim=(0, None), figsize=(8, 2.8))
ax.set(xlabel="yaw (degrees)", ylabel="RMS difference (grey)")
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plots.show(ax.figure, "The mixed geometry fits worst, and worse as the head turns.", photos)

table(pd.Series(known).to_frame("own photos named rightly"), "{:.0%}")
mixed, unwrapped, joined = (misfit[name] for name in recipes)
assert (mixed.drop(0) > mixed[0]).all() and (joined < unwrapped).all() and (unwrapped < mixed).all()
assert known["joined photos, facing strip"] >= 0.95 > known["cylinder, middle of a flat probe"]

# %% [markdown]
# The mixture fits worst, and worse as the head turns: the middle of the photo then holds the nose
# from the side, and at last the backdrop. It cannot even name all of its own photos. Had we skipped
# this test, we would have blamed the paper for our own mistake. [Lesson 07](07_real_faces.ipynb)
# shows its cost on real faces, where it makes a dip at ±45°.
#
# ## The paper's Tables 1 and 2
#
# The score is *rank-1 accuracy*: the share of probes whose nearest person is the right one. First,
# a question to ask of any experiment: **has the system seen the test photos before?**
#
# In the paper it has. Its textures are made from the natural-light photos at 0°, ±45° and ±90°, and
# those same photos are 90 of the 162 probes in its Table 1. Rules for what is enrolled and what is
# tested are called a *protocol*. We run the paper's *overlapping* one, and a clean one whose probes
# come from a *second sitting*, with new small errors of pose, expression and exposure. Everything
# so far has used the second sitting.

# %%
overlapping = fc.simulate_photos(protocol="paper")
results = {"ours, overlapping": fc.identify(overlapping, "p2ca"), "ours, second sitting": result}
published = {  # probes named rightly at each yaw, worked back from the paper's percentages
    "natural light": np.array([16, 16, 18, 17, 18, 15, 18, 15, 16]) / 18,
    "three lights": np.array([43, 42, 43, 42, 42, 37, 39, 39, 40]) / 54,
}


def under(lights, result):
    """The outcomes of the probes in natural light, or of all of them."""
    outcomes = result.outcomes
    return outcomes.query("light == 'natural'") if lights == "natural light" else outcomes


# %%
rows = {}
for lights, theirs in published.items():
    rows[lights, "the paper"] = pd.Series(theirs, np.unique(asked))
    for name, each in results.items():
        rows[lights, name] = under(lights, each).groupby("yaw")["correct"].mean()
by_yaw = pd.DataFrame(rows).T
table(by_yaw.add_suffix("°").assign(all=by_yaw.mean(axis=1)), "{:.0%}")

# %%
fig, axes = plt.subplots(1, 2, sharey=True)
for ax, lights, number in zip(axes, published, (1, 2), strict=True):
    for (name, row), style in zip(by_yaw.loc[lights].iterrows(), ["s:", "^--", "o-"], strict=True):
        ax.plot(row, style, label=name, color=plots.GREY if name == "the paper" else None)
    ax.set(title=f"Table {number}: {lights}", xlabel="yaw (degrees)", xticks=range(-90, 91, 45))
axes[0].set(ylabel="rank-1 accuracy", ylim=(0, 1.04))
axes[0].legend(loc="lower left")
plots.percent(axes[0].yaxis)
plots.show(fig, "Accuracy by yaw, in one light and in three.", "simulated, and the paper's numbers")

seen = by_yaw.loc["natural light", [-90, -45, 0, 45, 90]].mean(axis=1)
assert seen["ours, overlapping"] > seen["ours, second sitting"]
say(
    f"At the five enrolled yaws, in natural light, we score {seen['ours, overlapping']:.0%} on the "
    f"very photos that made the textures, and {seen['ours, second sitting']:.0%} on new ones."
)

# %% [markdown]
# Do not read much into any one dot: in Table 1, one probe is worth 5.6 points. Nor should our level
# equal the paper's, as these are other people, cropped and joined by a program and not by hand. Two
# things carry over: profiles are recognised too, and changing the light costs dearly.
#
# > **Our reading.** The paper's Table 1 adds up to 149 of 162, or 91.98%, while its Table 3 says
# > 92.59%, which is 150. Its text has 20 people in one place and 18 elsewhere. We use 18, and quote
# > each table as printed.
#
# ## Table 3: better than what?
#
# An accuracy means little without a baseline. The paper's is ordinary PCA, as in lesson 03, trained
# on the five enrolled views and their mirrors; a probe gets the name of the nearest enrolled view.
# We add a sillier one, which knows nothing about a photo but its **mean brightness**. If that did
# well, our test would be too easy. The chart adds 95% intervals from resampling people, as in
# [lesson 04](04_metrics_and_eer.ipynb).

# %%
rivals = {"mean brightness": "brightness", "PCA": "pca", "P²CA": "p2ca"}
rates, found = {}, {}
for protocol, faces in {"overlapping": overlapping, "second sitting": photos}.items():
    for name, method in rivals.items():
        found[protocol, name] = fc.identify(faces, method)
        for lights in published:
            outcomes = under(lights, found[protocol, name])
            rates[lights, protocol, name] = fc.accuracy_estimate(outcomes.correct, outcomes.subject)


# %%
index = pd.MultiIndex.from_product([published, rivals])
third = pd.DataFrame({"the paper": [np.nan, 0.7222, 0.9259, np.nan, 0.6037, 0.7551]}, index)
for protocol in ("overlapping", "second sitting"):
    third[f"ours, {protocol}"] = [rates[lights, protocol, name].value for lights, name in index]
table(third)

# %%
fig, axes = plt.subplots(1, 2, sharey=True, figsize=(8, 2.8))
for ax, lights in zip(axes, published, strict=True):
    for protocol, shift, marker in [("overlapping", -0.15, "^"), ("second sitting", 0.15, "o")]:
        summaries = [rates[lights, protocol, name].summary for name in rivals]
        plots.intervals(ax, list(rivals), summaries, shift, label=protocol, marker=marker)
    ax.plot(third.loc[lights, "the paper"], range(3), "s", c=plots.GREY, label="the paper")
    ax.set(title=lights, xlabel="rank-1 accuracy", xlim=(0, 1))
fig.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
plots.show(fig, "Three methods under both protocols.", "simulated, and the paper's numbers")

# %%
silly = rates["three lights", "second sitting", "mean brightness"].value
assert silly < 0.25 and result.accuracy > 0.5
say(
    f"Brightness alone names {silly:.0%} of the second sitting. Guessing would name 1 in 18, or 6%."
)

for lights, theirs in zip(published, (20, 15), strict=True):
    lead = rates[lights, "second sitting", "P²CA"] - rates[lights, "second sitting", "PCA"]
    assert (lead.interval[0] > 0) == (lights == "natural light")
    points, low, high = (round(100 * rate) for rate in lead.summary)
    say(
        f"In {lights}, P²CA minus PCA is {points:+} points ({low:+} to {high:+}). Paper: +{theirs}."
    )

# %% [markdown]
# The brackets are 95% intervals. Where one includes zero, we cannot say which method is better.
# **In one light, P²CA does beat PCA, by a margin near the paper's.** Under our two lamps its lead
# melts away, where the paper kept 15 points. Our lamps are guesses at theirs, so that may be the
# simulator's doing; no real set of ours has three lights to settle it.
#
# Where does the lead come from? Split the natural light by yaw.

# %%
natural = {name: under("natural light", found["second sitting", name]) for name in ("PCA", "P²CA")}
both = pd.DataFrame({name: rows.groupby("yaw").correct.mean() for name, rows in natural.items()})
enrolled = both.index % 45 == 0

ax = both.plot(style=["s--", "o-"], xticks=both.index, ylim=(0, 1.04), figsize=(7, 2.8))
ax.vlines(both.index[enrolled], 0, 1, color="0.92", lw=14, zorder=0, label="enrolled yaws")
ax.set(xlabel="yaw (degrees)", ylabel="rank-1, natural light")
ax.legend(loc="lower center", ncols=3)
plots.percent(ax.yaxis)
plots.show(ax.figure, "The two are level at the enrolled yaws; between them PCA falls.", photos)

lead = both["P²CA"] - both["PCA"]
assert abs(lead[enrolled].mean()) < 0.08 and lead[~enrolled].mean() > 0.15

# %% [markdown]
# **P²CA's lead lies between the enrolled yaws.** PCA compares a photo with a photo, which is hard
# to beat when their yaws agree, and poor when they do not. P²CA can slide to any yaw.
# [Lesson 07](07_real_faces.ipynb) looks for the same pattern on real faces.
#
# ## What the paper leaves open
#
# The paper gives neither $M$ nor how much of the probe to match. Here is what each does to the
# accuracy.

# %%
counts, widths = [1, 2, 5, 10, M, 122], [2, 10, 20, WIDTH, 70, 100]
by_count = [fc.identify(photos, "p2ca", n_components=count).accuracy for count in counts]
by_width = [fc.identify(photos, "p2ca", columns=width).accuracy for width in widths]

# %%
fig, (left, right) = plt.subplots(1, 2, sharey=True, figsize=(8, 2.8))
for ax, tried, scores, ours in [(left, counts, by_count, M), (right, widths, by_width, WIDTH)]:
    ax.plot(tried, scores, "o-")
    ax.axvline(ours, color=plots.GREY, ls=":")
    ax.text(ours, 0.92, " our default", color=plots.GREY)
left.set(xscale="log", xlabel="vectors M", ylabel="rank-1 accuracy", ylim=(0, 1))
left.set_xticks(counts, counts)
right.set(xlabel="matched columns p", xticks=widths)
plots.percent(left.yaxis)
plots.show(fig, "Accuracy levels off with more vectors, and peaks at a middling width.", photos)
assert abs(by_count[-1] - result.accuracy) < 0.04 and max(by_width) > by_width[-1]
london = fc.measured("photo causes", "London")["value"]
assert 0.6 < london["all 100 columns: P²CA"] / london["no change: P²CA"] < 0.72

# %% [markdown]
# Thirty vectors do about as well as all 122, so the compression is nearly free, but it buys no
# accuracy. The width has a best value, because more columns bring more evidence and also more of
# the sides, where a photo is not a shifted texture. Simulated heads forgive a wide window, and real
# ones do not: all 100 columns lose a third of the accuracy on lesson 07's London set, which is why
# our default is narrower than this curve suggests. Even two columns do far better than guessing:
# the heights and greys of hair, brow and chin say a lot when there are only 18 people.
#
# > **Our reading.** We match the facing 40 columns with $M = 30$. We did not pick them from these
# > curves, which would be choosing on the test. They were chosen on other simulated people, and on
# > half of the people in lesson 07's real photos.
#
# ## Break it: rows, backdrop and light
#
# Eq. 3 searches sideways and in no other way. Let us crop every probe slightly wrongly, leave a
# pale wall behind the head, and take the three lights one at a time. For contrast, we also swap the
# joined photos for textures unwrapped from 3D heads, as the paper hopes to, and unwrap the probes
# to match.

# %%
strips, wall = probes.facing(), np.where(probes.masks, probes.images, 0.85)
scanned = [unwrapped_head(0, number, WIDEST)[0] for number in range(len(people))]
named = {
    "as before": result.predicted,
    "gallery from 3D heads": fc.P2CA().fit(scanned, people).predict(probes.unwrapped()),
    "4 pixels to the side": model.predict(probes.facing(WIDTH + 8)[..., :WIDTH]),
    "4 pixels too low": model.predict(np.roll(strips, 4, axis=1)),
    "all 100 columns": fc.P2CA(columns=None).fit(gallery, people).predict(probes.images),
    "all 100, wall left in": fc.P2CA(columns=None).fit(gallery, people).predict(wall),
}
truth = probes.meta["subject"].to_numpy()
trials = {name: fc.accuracy_estimate(names == truth, truth) for name, names in named.items()}
for light, outcomes in result.outcomes.groupby("light", sort=False):
    trials[f"{light} light only"] = fc.accuracy_estimate(outcomes.correct, outcomes.subject)

# %%
fig, ax = plt.subplots(figsize=(7, 3.2))
ax.axvline(trials["as before"].value, color=plots.GREY, ls=":")
plots.intervals(ax, list(trials), [trial.summary for trial in trials.values()])
ax.set(xlabel="rank-1 accuracy, with its 95% interval", xlim=(0, 1))
plots.show(fig, "A sideways shift is harmless. Low rows, a wall and a side lamp are not.", photos)

change = {name: trial.value - trials["as before"].value for name, trial in trials.items()}
assert abs(change["4 pixels to the side"]) < 0.06 and change["4 pixels too low"] < -0.15
assert change["all 100, wall left in"] < -0.25 and change["side light only"] < -0.1
assert abs(change["gallery from 3D heads"]) < 0.15

# %% [markdown]
# Four pixels are about 6 mm. Sideways, the search absorbs them. Downwards, brows are compared with
# eyelids, and nothing in Eq. 3 can put that right. A whole probe survives only while its backdrop
# is blanked; with the wall left in, the winner is whoever looks most like a wall. And under either
# lamp, above all the one at the side, one person in two lights can differ by more than two people
# in one light. The gallery from 3D heads is no cure: most of the trouble is in the probes.
#
# So careful cropping does much of P²CA's work. [Lesson 09](09_beyond_p2ca.ipynb) takes on these
# weaknesses one at a time.
#
# ## Exercises
#
# ### 1. Finish Eq. 3
#
# `curves` has one row for each person and one column for each offset. Write `best_match`, which
# returns the winning pair `(i, j)`.


# %%
def best_match(curves):
    return ...


lesson.best_match.check(best_match)

# %% [markdown]
# ### 2. Forgive the exposure
#
# A brighter exposure multiplies the probe's signature $r$ by some gain. Write a version of `curve`
# that, at each offset, takes the window `w = signature[j : j + p]` and gives
# $\min_g \sum (g\,r - w)^2$. The gain $g$ is one number, chosen anew for each window. `probe` is
# $p$ by $M$, and `signature` is $n$ by $M$. Would this cure the side lamp?


# %%
def exposure_free_curve(probe, signature):
    return ...


lesson.exposure_free_curve.check(exposure_free_curve)

# %% [markdown]
# ### 3. Investigate: search the rows too
#
# `low` holds the natural-light probes, cropped too low. Repair them as if you did not know by how
# much: roll them by −6, −4, ..., 6 rows, and keep each person's smallest distance to each probe.
# `model.distances(images)` gives a row for each probe and a column for each of `people`. What
# fraction is now named rightly? Predict first: can it beat "natural light only" above?

# %%
natural = probes.where("light == 'natural'")
low = np.roll(natural.facing(), 4, axis=1)
searched_accuracy = ...

lesson.searched_accuracy.check(searched_accuracy, photos)

# %% [markdown]
# ## What to remember
#
# - The signature of a piece is a piece of the signature, so a photo can be matched to a texture.
# - Eq. 3 slides one along the other. The lowest point gives a name, and its offset gives a yaw.
# - With all $m$ vectors this is template matching on pixels. Fewer make it cheaper, not better.
# - First check that a recogniser knows its own enrolment photos. Then keep them out of the test,
#   and ask what a silly baseline scores.
# - In one light P²CA beats PCA, and it does so between the enrolled yaws.
# - Eq. 3 forgives a sideways shift and nothing else: not rows, not the backdrop, not the light.
#
# Next: [lesson 07](07_real_faces.ipynb) tries both papers' methods on real people.
