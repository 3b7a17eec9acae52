# %% [markdown]
# # 09 · Beyond P²CA
#
# Rama and Tarrés end by naming their method's weakness: a strong lamp at the side. They announce a
# cure, Partial LDA, and leave it there. How far can we get with that cure, and with a few other
# ideas that need no more than this course's mathematics?
#
# **You will be able to**
#
# - derive Partial LDA, and test it fairly against methods that have less data;
# - describe a face by the directions of its edges, and say what that ignores;
# - match patches that move and vote, and say why fine detail needs that freedom;
# - read a chart that adds one idea at a time, with its intervals and its remaining failures.
#
# **Before you start:** [lesson 06](06_partial_recognition.ipynb). Lessons [07](07_real_faces.ipynb)
# and [08](08_beyond_eigensurfaces.ipynb) introduce the real sets and Fisher's method. About 60
# minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.linalg import eigh

import facecore as fc
from facecore.beyond import PartialLDA, channels, patch_likeness, scatters, votes
from facecore.steps import turned
from facecore.teaching import plots, say, source, table

from support import lesson09 as lesson

photos = fc.simulate_photos()

# %% [markdown]
# ## The lamp outweighs the person
#
# Here is one person under the paper's three lights, and three other people under the first of
# them. Each caption is the root mean square difference from the first photo: what Eq. 3 measures.

# %%
one = photos.where("split == 'probe' and yaw == -30 and subject == 's000'")
rest = photos.where("split == 'probe' and yaw == -30 and subject != 's000' and light == 'natural'")
own, others = (np.sqrt(np.mean((s.images - one.images[0]) ** 2, axis=(1, 2))) for s in (one, rest))
near = np.argsort(others)[:3]
captions = [f"{light} light\n{d:.2f}" for light, d in zip(one.meta["light"], own, strict=True)]
captions += [f"someone else\n{d:.2f}" for d in others[near]]
sheet = plots.photo_sheet([*one.heads, *rest.heads[near]], captions)
plots.show(sheet, "One person under three lights, and three other people.", photos)
assert own[1] > others.min()

# %% [markdown]
# In grey values, a stranger in the same light is nearer than the same person under the side lamp.
# No choice of $M$ can mend that. The distance itself is looking at the wrong thing.
#
# ## Partial LDA: learn what to ignore
#
# P²CA keeps the directions $v$ in which the columns of a texture have most energy, whatever causes
# it. Fisher's linear discriminant analysis (LDA) asks where the energy comes from. Take several
# textures $A$ of each person, let $\bar A_i$ be person $i$'s mean and $\bar A$ everyone's, and add
# up over all textures:
#
# $$S_B = \sum (\bar A_i - \bar A)(\bar A_i - \bar A)^T, \qquad
# S_W = \sum (A - \bar A_i)(A - \bar A_i)^T.$$
#
# These are the *scatters* between people and within a person. Both are $m$ by $m$, like the paper's
# $C$. We want people far apart and each person's captures close together, so we maximise
# $v^T S_B v$ while holding $v^T S_W v$ at 1. That is Fisher's problem from lesson 08. The best $v$
# is the solution with the largest $\lambda$ of
#
# $$S_B v = \lambda S_W v.$$
#
# Try it on textures of two rows and one column. The light moves both rows together, a lot. Two
# people differ a little, in which row is the brighter.

# %%
light = np.array([-0.3, 0.0, 0.3])[:, None] * [1, 1]
toy = np.concatenate([[0.55, 0.45] + light, [0.45, 0.55] + light])[..., None]
who = ["first"] * 3 + ["second"] * 3

between, within = scatters(toy, who)
ridge = np.trace(within) / 2 * np.eye(2)
v = eigh(between, (within + ridge) / 2)[1][:, -1]
learnt = PartialLDA(1).fit(toy, who).vectors_[:, 0]
assert np.allclose(abs(v), abs(learnt))
vectors = {"P²CA": fc.P2CA(1).fit(toy, who).vectors_[:, 0], "Partial LDA": v / v[0] / np.sqrt(2)}
table(pd.DataFrame(vectors, ["top row", "bottom row"]), "{:.2f}")

# %% [markdown]
# P²CA adds the rows, and so measures the lamp. Partial LDA subtracts them, and the lamp cancels.
# The vectors still act on columns, so a partial image can still be projected and slid along.
#
# > **Our reading.** The paper gives only the name. We replace $C$ by the two scatters and keep Eq.
# > 3. We average $S_W$ with an even spread, `ridge`, so that a direction in which a few training
# > people happened not to vary is not trusted without limit.
#
# LDA needs several captures of each training person, and the gallery has one texture each. Ours
# come from ten further simulated people, each joined four times under three lights. That is extra
# data, so PCA and P²CA will get the same photos, in rows of their own on the chart below.

# %%
results = {"P²CA": fc.identify(photos, "p2ca"), "Partial LDA": fc.identify(photos, "plda")}
gain = results["Partial LDA"].estimate - results["P²CA"].estimate
say(
    f"P²CA names {results['P²CA'].estimate:.0%} of the probes, and Partial LDA "
    f"{results['Partial LDA'].estimate:.0%}."
)
assert gain.value > 0

# %% [markdown]
# The authors' hunch was sound, but errors remain. A projection treats every column alike, while a
# shadow falls on some columns and spares others. We need something local.
#
# ## Compare patches, with the nearest view
#
# Within a small patch, a change of light is roughly a change of *gain*: all greys are multiplied by
# one number. The cosine between two patches, each taken as a vector, ignores gain. So cut both
# faces into overlapping patches of 16 by 16 pixels, take the cosine of each pair, and average.
#
# Compare with what? A texture keeps only a strip of each photo, and has lost the outline of the
# nose and chin. The enrolled photos have it all. The *face finder*, which crops every photo, also
# measures each probe's yaw from its pixels, so we can pick each person's nearest view.
#
# ## Turn the view
#
# The nearest view may still be 20° away. Paint it on the mean head and turn that. A pixel $x$
# columns from the centre, at depth $z$, came from column $x \cos\delta - z \sin\delta$ of a view
# whose yaw is larger by $\delta$.

# %%
view = photos.where("split == 'enrol' and yaw == -45 and subject == 's000'")
probe, yaw = one.images[0], round(one.meta["measured_yaw"][0])
guess = turned(view.images[0], view.meta["measured_yaw"][0], yaw)
captions = ["enrolled at −45°", "turned to the probe's yaw", "the probe, at −30°"]
sheet = plots.photo_sheet([view.images[0], guess, probe], captions)
plots.show(sheet, "An enrolled view, the same view turned, and the probe that it predicts.", photos)

# %% [markdown]
# The eyes and mouth now lie about where the probe has them. The nose is less right, because it is
# this person's nose on the mean head's shape.
#
# ## Keep the directions of edges
#
# A lamp adds broad slopes of grey. Brows, lids, lips and moles are fine detail, and they stay put.
# Three steps keep the detail and drop the slopes:
#
# 1. Subtract a blurred copy of the photo, which takes the broad slopes away.
# 2. Take each pixel's gradient: which way the grey rises, and how fast. Divide it by the typical
#    size nearby, so that the shaded cheek counts as much as the lit one.
# 3. Sort the gradients by direction into eight *channels*, in cells of 2 by 2 pixels.

# %%
tiles = []
for image in one.images[:2]:
    cells = channels(image)
    tiles += [image, *(np.kron(0.3 + cells[..., d], np.ones((2, 2))) for d in (0, 2, 4, 6))]
captions = [
    "photo",
    *(f"brighter {way}" for way in ("to the right", "below", "to the left", "above")),
]
sheet = plots.photo_sheet(tiles, captions * 2, columns=5)
plots.show(sheet, "One face under two lights, and four of its eight edge channels.", photos)

# %% [markdown]
# Compare the two rows. The brows, eyes and lips light up the same channels under both lamps. The
# side lamp also draws new edges along the nose, and those get through: remember that for later.
#
# ## Let the patches move
#
# Fine detail has a price. An edge that is two pixels out of place does not overlap itself at all,
# and a smile or a nod moves things further than that. So let each patch $P_k$ of the probe look
# around for its partner in person $i$'s face $G^i$, over shifts $s$ of up to two cells each way,
# the *reach*:
#
# $$c_k^i = \max_s \cos\big(P_k,\; G^i_{k+s}\big).$$
#
# Here $G^i_{k+s}$ is the patch that lies $s$ away from place $k$. Eq. 3 had one offset for the
# whole probe. Now every patch has its own. In one dimension, with two bumps that have moved in
# opposite directions:

# %%
seen = np.array([0, 0, 1, 0, 0, 0, 0, 1, 0, 0.0])
known = np.array([0, 1, 0, 0, 0, 0, 0, 0, 1, 0.0])
halves, shifts = (slice(0, 5), slice(5, 10)), (-1, 0, 1)
cosines = np.array([[seen[k] @ np.roll(known, s)[k] for s in shifts] for k in halves])
table(
    pd.DataFrame(cosines, ["left patch", "right patch"], [f"shift {s}" for s in shifts]), "{:.0f}"
)
assert cosines.mean(axis=0).max() == 0.5 and cosines.max(axis=1).mean() == 1

# %% [markdown]
# No single shift suits both patches, so a rigid match scores a half. Free patches score 1. The
# library does the same in two dimensions, with all shifts in one matrix product. You may skip its
# reshaping: the last two lines are the formula.

# %%
source(patch_likeness)

# %% [markdown]
# ## Blend the views, and vote
#
# Two small ideas finish the method. A probe at 60° lies between the views at 45° and 90°, and each
# shows something that the other hides. So turn both, and **blend** their channels, with more
# weight on the nearer.
#
# Then, not every patch has something to say. A bare cheek matches everybody equally well, and a
# patch across a shadow's rim matches nobody. So let each patch **vote**: it gives a candidate as
# many points as it likes them more than the average candidate, and it cannot take points away.

# %%
source(votes)

# %% [markdown]
# That is the default of `fc.identify`. It has no training step, so a new person is enrolled by
# adding their photos. With a large gallery, one quick comparison of whole faces first picks thirty
# candidates for each probe.

# %%
results["patch vote"] = best = fc.identify(photos)
by_light = {name: r.outcomes.groupby("light")["correct"].mean() for name, r in results.items()}
table(pd.DataFrame(by_light), "{:.0%}")
say(f"Over all {len(best.outcomes)} probes, the patch vote names {best.estimate:.0%} rightly.")
assert 1 - best.accuracy < (1 - results["P²CA"].accuracy) / 4

# %% [markdown]
# ## Explore: who gets the votes?
#
# Each dot is a patch, and its area is that patch's vote for the face beneath it.
#
# **Predict first.** Under the side lamp, will the owner win by a few strong votes or by many weak
# ones? Will the owner still win if the patches compare greys instead of edges?

# %%
lesson.ballot(photos)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The owner collects modest votes from most of the face. The best other person wins only a few
# regions, often along the outline. With greys the owner usually loses under the side lamp, since
# the patches then compare shading. The reach changes these totals little: it decides close calls.
#
# </details>
#
# ## What each step buys
#
# Here is a *ladder*: each line that starts with a plus adds one idea to the line above. The chart
# reads results that were stored, since the real photos are not part of the course. The bars are 95%
# intervals from resampling people.

# %%
sets = {"seed 0": "Simulated", "Pointing'04": "Pointing'04", "London": "London"}
ladder = {data: fc.measured("photo ladder", data) for data in sets}
fig, axes = plt.subplots(1, 3, figsize=(8, 4), sharey=True)
for ax, (data, rows) in zip(axes, ladder.items(), strict=True):
    plots.intervals(ax, list(rows.index), rows.to_numpy())
    ax.axhline(4.5, color=plots.GREY, lw=0.6)
    ax.set(title=sets[data], xlabel="rank-1 accuracy", xlim=(0.3, 1.04), xticks=[0.4, 0.7, 1])
alt = "Accuracy after each step, with intervals, on simulated people and two real sets."
plots.show(fig, alt, "simulated and real: Pointing'04, London")

# %%
value = pd.DataFrame({data: rows["value"] for data, rows in ladder.items()})
assert abs(value["seed 0"].iloc[-1] - best.accuracy) < 0.01  # the stored chart is up to date
assert (abs(value.loc["P²CA, extra data"] - value.loc["P²CA"]) < 0.02).all()
lda_gain = value.loc["Partial LDA, extra data"] - value.loc["P²CA"]
assert lda_gain["seed 0"] > 0.15 and (lda_gain.drop("seed 0") <= 0).all()
assert value.loc["Patches of the nearest view", "seed 0"] < value.loc["P²CA", "seed 0"]
assert (value.loc["+ let patches move"] > value.loc["+ edge directions"]).all()
assert (value.iloc[-1] - value.loc["+ let patches move"]).between(0, 0.07).all()

# %% [markdown]
# - **Extra data does nothing for PCA or P²CA.** Partial LDA's gain comes from knowing whose each
#   texture is. It has learnt to ignore our simulator's lamps, and that is all: the real sets have
#   one light each, and there it gains nothing, or on Pointing'04 even loses.
# - **Patches of greys are only a start.** Under the simulated lamps they do worse than P²CA.
# - **Turning and moving are the large steps.** Both are about alignment. Much of what looked like
#   a problem of light was a problem of putting like beside like.
# - **Blending and voting are small steps**, within the intervals of any one set. We keep them
#   because they helped on the people that the settings were chosen on.
# - **London is easy.** Its probes were taken in the same sitting, with the same light and hair, so
#   even PCA does well. A perfect score there means only that these 51 people produced no error, and
#   its interval says so.
#
# The settings were chosen on other simulated people and on half of each real set, so the real
# results are a little optimistic; [the reference page](../docs/photos.md) has the details. Modern
# deep networks are another class of method, and were not compared. The [report](report.ipynb) adds
# depth to texture, as the paper proposes, and sets 2D against 3D on the same people.
#
# ## What still fails

# %%
probes, frontal = photos.where("split == 'probe'"), photos.where("split == 'enrol' and yaw == 0")
face = dict(zip(frontal.meta["subject"], frontal.heads, strict=True))
wrong = np.flatnonzero(best.predicted != probes.meta["subject"])
shown = probes.meta.iloc[wrong[:: -(-len(wrong) // 8)]]
tiles = [
    *probes.heads[shown.index],
    *map(face.get, [*shown["subject"], *best.predicted[shown.index]]),
]
captions = [f"{row.yaw}°, {row.light}" for row in shown.itertuples()]
captions += ["is"] * len(shown) + ["taken for"] * len(shown)
sheet = plots.photo_sheet(tiles, captions, len(shown))
plots.show(sheet, "Misnamed probes, above their owners and the people they were taken for.", photos)

# %%
missed = probes.meta.iloc[wrong]
side, far = (missed["light"] == "side").sum(), (missed["yaw"].abs() >= 60).sum()
say(f"Of the {len(missed)} errors, {side} have the side lamp and {far} are turned by 60° or more.")

# %% [markdown]
# A head that is turned far shows one eye, and much cheek and hair. A hard shadow draws edges that
# belong to the lamp. Either leaves few patches with anything true to say. On real photos, add
# glasses that come and go, and hair that fools the face finder.
#
# ## Break it: freedom without detail
#
# If moving patches is the best idea on the chart, it should help plain greys too. Try all four
# combinations, on the hardest light.

# %%
hard = photos.where("split == 'enrol' or light == 'side' and yaw in (-60, -30, 30, 60)")
grid = pd.DataFrame(index=["greys", "edges"], columns=["fixed", "moving"], dtype=float)
for edges in (False, True):
    for reach in (0, 2):
        result = fc.identify(hard, edges=edges, reach=reach, blend=False, vote=False)
        grid.iloc[int(edges), reach // 2] = result.accuracy
table(grid, "{:.0%}")
gains = grid["moving"] - grid["fixed"]
assert gains["edges"] > gains["greys"] + 0.05 and gains["greys"] < 0

# %% [markdown]
# It does not. A smooth grey patch finds a good partner on anybody's face, so freedom helps the
# wrong people more than the right one. Edges are particular enough to make use of freedom, and
# too particular to do without it. A ladder credits each gain to whichever idea came last: had we
# added these two in the other order, edges would have looked like the large step.
#
# ## Exercises
#
# ### 1. Ignore gain and brightness
#
# Write `correlation(a, b)` for two patches: a cosine that ignores an added brightness too. It
# should be 1 whenever `b = g * a + c` with `g > 0`.


# %%
def correlation(a, b):
    return ...


lesson.correlation.check(correlation)

# %% [markdown]
# ### 2. Rigid and free
#
# `table` has a row for each patch and a column for each shift, as in the toy case. Return two mean
# scores: with one best shift for all patches, and with each patch at its own best shift.


# %%
def rigid_and_free(table):
    return ...


lesson.rigid_and_free.check(rigid_and_free)

# %% [markdown]
# ### 3. Investigate: is one photo enough?
#
# If the mean head can turn a view, why enrol five? Enrol only the frontal photos, and return the
# default method's accuracy on the probes at a yaw of +60°, in all three lights. Guess first.


# %%
def from_one_photo(photos):
    return ...


lesson.from_one_photo.check(from_one_photo, photos)

# %% [markdown]
# ## What to remember
#
# - In grey values, a change of light can be larger than a change of person.
# - Partial LDA swaps $C$ for the ratio of two scatters. It helps when the light changes, and the
#   baselines must get its extra data before you can say so.
# - Edge directions ignore most of the light, but need exact alignment. Turned views and moving
#   patches supply it.
# - Ideas interact, so the size of a step depends on the order of the ladder.
#
# Next: [lesson 10](10_your_own_data.ipynb)
