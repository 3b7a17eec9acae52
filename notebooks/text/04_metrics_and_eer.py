# %% [markdown]
# # 04 · Metrics and the equal error rate
#
# Someone stands at a scanner and says "I am Ada". We have their face key, and Ada's. How close is
# close enough? And how often will we be wrong? Here we finish the eigensurface paper, redraw its
# results, and learn how far to trust a number like "12.7%".
#
# **You will be able to**
#
# - compute the paper's four distances, and say what whitening does;
# - turn distances into error rates, an error curve and an equal error rate;
# - tell a real difference between two systems from luck;
# - choose a threshold, or the best of 52 systems, without fooling yourself.
#
# **Before you start:** [lesson 03](03_eigensurfaces.ipynb). About 75 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import facecore as fc
from facecore import methods
from facecore.teaching import error_curves, plots, say, table

from support import lesson04 as lesson

scans = fc.simulate_scans()
who = scans.meta.query("split == 'test'")["subject"].to_numpy()

# %% [markdown]
# ## Four ways to be close
#
# A **metric** is a rule for the distance between two keys. Take keys of two weights, whose spreads
# (standard deviations) between people are 4 and 1. The average face is at the origin. In the left
# panel, is Ada nearer to Ben or to Cy?

# %%
toy = pd.DataFrame({"Ada": [4, 1], "Ben": [7, 1], "Cy": [4, -1]}).T
spread = np.array([4, 1])
crowd = np.random.default_rng(0).normal(0, spread, (200, 2))

fig, axes = plt.subplots(1, 2, figsize=(8, 2.6), width_ratios=[2.4, 1])
for ax, scale, unit in zip(axes, [1, spread], ["mm", "spreads"], strict=True):
    ax.plot(*(crowd / scale).T, ".", color="#D5D5D5")
    for name, key in (toy / scale).iterrows():
        ax.plot([0, key[0]], [0, key[1]], "o-", markevery=[1], lw=1, label=name)
    ax.set(xlabel=f"$ω_1$ ({unit})", ylabel=f"$ω_2$ ({unit})", aspect="equal", ylim=(-3.5, 3.5))
fig.legend(*ax.get_legend_handles_labels(), loc="outside right center")
plots.show(fig, "Three keys in a crowd, before and after whitening.", "toy example")

# %% [markdown]
# With a ruler, Cy is nearer: 2 against 3. That is the **Euclidean** distance. But Ben lies in
# almost the same *direction* from the average face, like a caricature of Ada. The **cosine**
# distance looks only at that angle:
#
# $$
# d_\text{euclidean} = \lVert \Omega_a - \Omega_b \rVert
# \qquad
# d_\text{cosine} = 1 - \frac{\Omega_a^T \Omega_b}{\lVert \Omega_a \rVert \, \lVert \Omega_b \rVert}
# $$
#
# The ruler has another fault. Two strangers each bring a variance of $\lambda_k$ to weight $k$, so
# it adds $2 \lambda_k$ to their squared distance on average, and the first few weights cast nearly
# all the votes. Yet Cy differs from Ada by two whole spreads, and Ben by less than one. Divide each
# weight by its spread $\sqrt{\lambda_k}$, and every weight adds 2. This is **whitening**, shown on
# the right. It turns Euclidean into **Mahalanobis** distance, and the cosine into the **weighted
# cosine**.


# %%
def euclidean(a, b):
    return np.linalg.norm(a - b)


def cosine(a, b):
    return 1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


spaces = toy.to_numpy(), toy.to_numpy() / spread
ours = [[d(keys[0], key) for key in keys] for keys in spaces for d in (euclidean, cosine)]
assert np.allclose(ours, [methods.pairwise(toy, metric, spread**2)[0] for metric in fc.METRICS])
table(pd.DataFrame(ours, list(fc.METRICS), "Ada to " + toy.index).iloc[:, 1:], "{:.2f}")

# %% [markdown]
# Three of the four say Ben. Only an experiment can say which is right about faces.
#
# ## Two ways to be wrong
#
# We accept a claim when the distance is at or below a **threshold**. A pair of scans is **genuine**
# if both show one person, and an **impostor** pair otherwise. The **false accept rate** (FAR) is
# the share of impostor pairs accepted. The **false reject rate** (FRR) is the share of genuine
# pairs rejected. Here are five pairs, few enough to count on one hand.

# %%
genuine, impostor = np.array([1, 2, 4]), np.array([3, 5])

thresholds = pd.Index(range(6), name="threshold")
far = [np.mean(impostor <= t) for t in thresholds]
frr = [np.mean(genuine > t) for t in thresholds]
table(pd.DataFrame({"FAR": far, "FRR": frr}, thresholds).T, "{:.0%}")

crossing = np.interp(0, np.subtract(far, frr), far)  # the FAR at which FAR - FRR is 0
assert np.allclose([crossing, methods.eer_from_curve(genuine, impostor)], 1 / 3)
assert np.isclose(fc.eer(genuine, impostor), crossing)  # the same, but quick for millions of pairs

# %% [markdown]
# Either rate alone is worthless: reject everybody and FAR is perfect. Raising the threshold trades
# one error for the other, and plotting FRR against FAR gives the **error curve**. To sum it up in
# one number, the paper takes the point where they are equal: the **equal error rate** (EER).
# Guessing gives 50%.
#
# > **Our reading.** Here FAR and FRR are never equal, and libraries disagree about what to do. We
# > join the curve's points with straight lines. From threshold 2 to 3, FAR climbs from 0 to 50%
# > while FRR stays at 33%, so the EER is 1/3. Equal distances are accepted together.
#
# ## Explore: the threshold
#
# Now the paper's experiment: compare each of the 290 test scans with every other, which makes
# 41,905 pairs. We start with its best system, the horizontal gradient with the weighted cosine.
#
# **Predict first.** If only 1 impostor in 1,000 may get in, how many honest users are turned away?
# Which capture conditions will be behind the worst mistakes?

# %%
lesson.threshold(scans)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The histograms overlap, so no threshold is free of errors. Keeping impostors out costs several
# times the EER in false rejects. The worst of those involve a hand, an expression or a strong
# turn, while the worst false accepts are two people who really do look alike.
#
# </details>
#
# ## The paper's Figure 3
#
# The paper's figure has two parts. The first is the error curve of plain depth under each metric.
# Nearer the bottom left corner is better, and each dot is an EER. Beside it we add the same curves
# as a **detection error trade-off** (DET) plot, whose axes stretch the small rates so that you can
# read them.

# %%
depth = {m: fc.verify(scans, "eigensurface", representation="depth", metric=m) for m in fc.METRICS}
plots.show(error_curves(depth), "Error and DET curves of depth, by metric.", scans)


def summary(result):
    frontal = scans.meta.query("split == 'test'")["condition"].eq("frontal").to_numpy()
    ranks = methods.cmc(result.distances[~frontal][:, frontal], who[~frontal], who[frontal])
    strict = methods.frr_at_far(result.genuine, result.impostor, 0.001)
    return {"EER": result.eer, "FRR at 0.1% FAR": strict, "rank 1": ranks[0], "rank 5": ranks[4]}


table(pd.DataFrame({metric: summary(result) for metric, result in depth.items()}).T)

# %% [markdown]
# The last two columns answer another question: not "is this Ada?" but "who is this?". With the 60
# frontal scans as a gallery, they give how often the right person is the nearest, or among the
# nearest five. That share, rank by rank, is the **cumulative match characteristic** (CMC).
#
# The second part of the paper's figure has all 13 representations under all 4 metrics: 52
# *systems*. Its text gives two of the 52 values, which we mark with diamonds.

# %%
eers = fc.eer_table(scans)
plots.show(lesson.eer_bars(eers), "The EER of all 52 systems, grouped by representation.", scans)

winner, wins = eers.stack().idxmin(), eers.idxmin(axis=1).eq("weighted_cosine").sum()
slopes, bends = (eers.filter(regex=names, axis=0) for names in ("gradient|sobel", "lapl|curvature"))
assert eers.loc[winner] < 0.2 and wins > 6 and slopes.mean(axis=None) < bends.mean(axis=None)
assert eers.loc["horizontal_gradient"].min() > eers.loc["depth"].min() - 0.01
say(
    f"As in the paper, the weighted cosine does best (here {wins} times in 13), and slopes beat "
    f"bends. Our best system is `{winner[0]}` with `{winner[1]}`, at {eers.loc[winner]:.1%}."
)

# %% [markdown]
# Our scans are simulated, so lower bars do not mean that we beat the paper. What we can compare is
# the *order*, and there we differ twice. The paper's winner, the horizontal gradient, has no clear
# lead, even over depth. And on depth, Mahalanobis, the paper's best metric there, loses to
# Euclidean. Is that just luck?
#
# ## How sure are we?
#
# 41,905 pairs sound like plenty, but they come from 60 people, and one bad scan spoils hundreds of
# them. The real sample is the people. So we fill 60 seats at random from our 60 people, which seats
# some twice and some not at all, and recompute the EER. Repeat that hundreds of times, and the
# middle 95% of the results is our **interval**. The trick is called the **bootstrap**.


# %%
def redrawn_eer(distances, rng):
    """The EER when the test seats are filled again, at random, from the same people."""
    seats = [np.flatnonzero(who == person) for person in rng.choice(people, len(people))]
    rows = np.concatenate(seats)
    one_seat, two_seats = methods.pair_masks(np.repeat(range(len(seats)), list(map(len, seats))))
    strangers = person_of[rows, None] != person_of[rows]  # nobody is their own impostor
    drawn = distances[np.ix_(rows, rows)]
    return fc.eer(drawn[one_seat], drawn[two_seats & strangers])


people, person_of = np.unique(who, return_inverse=True)
rng = np.random.default_rng(0)
draws = [redrawn_eer(depth["euclidean"].distances, rng) for _ in range(400)]
low, high = np.quantile(draws, [0.025, 0.975])
assert np.allclose([low, high], depth["euclidean"].interval, atol=0.01)
say(f"Our draws give {low:.0%} to {high:.0%}, and the library {depth['euclidean'].estimate:.0%}.")

# %% [markdown]
# The plain bootstrap has a blind spot. If three people give no error, no draw of them does, and the
# interval shrinks to "0% to 0%". So the library's `.estimate` asks how many independent coin tosses
# would spread as widely as the draws do, and gives the textbook interval for that many. A perfect
# score from three people then counts as three tosses, and proves next to nothing.
#
# It makes 1,000 draws, the same ones for every system. That matters: to compare two systems,
# subtract their EERs *within each draw*. A draw full of difficult people hurts both, and that
# shared luck cancels. Two intervals can overlap while the difference is clear.

# %%
plain, whitened = depth["euclidean"].estimate, depth["mahalanobis"].estimate
gap = whitened - plain

assert gap.interval[0] > 0 and np.allclose(gap.draws, whitened.draws - plain.draws)
say(f"Euclidean: {plain:.1%}. Mahalanobis: {whitened:.1%}. Their difference: {gap:.1%}.")

# %% [markdown]
# The difference's interval stays above zero, so luck is an unlikely cause. Why, then, does
# whitening hurt here?
#
# ## When whitening helps
#
# Whitening takes votes from the first weights and gives them to the last. That pays only if the
# first weights are unreliable. Misalignment would make them so, since shifting or turning a whole
# face is a broad, smooth change, just like the first eigensurfaces. So let us spoil our alignment
# on purpose, and vary the amount of whitening, dividing weight $k$ by $\lambda_k^p$. At $p = 0$ we
# have the Euclidean and the plain cosine distance, and $p = 1/2$ is the whitening above.

# %%
shaken = fc.misaligned(scans, degrees=4, mm=4)
powers, masks, curves = np.arange(9) / 8, methods.pair_masks(who), {}

fig, axes = plt.subplots(1, 2, sharey=True)
for ax, faces, title in zip(axes, [scans, shaken], ["aligned", "4° and 4 mm out"], strict=True):
    keys, eigenvalues = fc.face_keys(faces, "depth")
    for metric, style in [("mahalanobis", "C2o-"), ("weighted_cosine", "C3s--")]:
        systems = [methods.pairwise(keys, metric, eigenvalues, p) for p in powers]
        curves[title, metric] = [fc.eer(*(d[mask] for mask in masks)) for d in systems]
        ax.plot(powers, curves[title, metric], style, label=metric)
    ax.set(
        title=title, xlabel="exponent p (0 is no whitening)", ylabel="EER of depth", ylim=(0, 0.5)
    )
plots.percent(axes[0].yaxis)
axes[0].legend()
axes[1].label_outer()
plots.show(fig, "EER against the whitening exponent, for good and poor alignment.", scans)

# %%
poor = fc.eer_table(shaken)
assert poor.loc["depth", "mahalanobis"] < poor.loc["depth", "euclidean"] - 0.03
assert poor.loc["horizontal_gradient", "euclidean"] < poor.loc["depth", "euclidean"] - 0.03
root, literal = np.take(curves["aligned", "weighted_cosine"], [4, 8])
assert root < literal and poor.loc["depth"].min() < poor.loc["horizontal_gradient"].min()
table(poor.loc[["depth", "horizontal_gradient"]].rename_axis(columns="4° and 4 mm out"))

# %% [markdown]
# With poor alignment some of the paper's order returns: whitening helps depth, and under Euclidean
# distance the gradient beats it. Perhaps the paper's faces were less well aligned than ours. Depth
# with the weighted cosine still wins here, but the *kind* of error matters too:
# [the report](report.ipynb) finds one that puts a horizontal derivative on top.
#
# > **Our reading.** The paper says to divide by the eigenvalues, $p = 1$. It also says that this
# > weights all dimensions evenly, which is $p = 1/2$. We use $1/2$, and `exponent=1` gives the
# > literal reading. As the left panel shows, that overshoots, and hands the vote to the noisiest
# > weights.
#
# ## Explore: build a system
#
# **Predict first.** How few eigensurfaces can you keep before the EER doubles? Do more of them
# always help?

# %%
lesson.system(scans)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# A handful of eigensurfaces does much of the work. Without whitening the last ones change nothing,
# and with Mahalanobis they can do harm. A few millimetres of misalignment cost more than almost
# any other choice can win.
#
# </details>
#
# ## Break it: mark your own exam
#
# Did you just hunt for the lowest EER? Then the number that you found flatters the system. The
# winner among many systems is partly good and partly lucky, and its luck stays behind with the
# people on whom you chose it. The paper's 12.7% is such a winner, and so is ours.
#
# To see the effect, imagine a class project with ten volunteers. It picks the best of the 52
# systems, and a threshold for a FAR of 1%. Then we try both choices on ten *other* people.

# %%
tables = []  # the distances of all 52 systems
for name in fc.REPRESENTATIONS:
    keys, eigenvalues = fc.face_keys(scans, name)
    tables += [methods.pairwise(keys, metric, eigenvalues) for metric in fc.METRICS]


def pairs_among(group, systems):
    """The genuine and impostor distances among some people, in each system."""
    own = np.flatnonzero(np.isin(who, group))
    cells = [(own[a], own[b]) for a, b in map(np.nonzero, methods.pair_masks(who[own]))]
    return [[distances[side] for side in cells] for distances in systems]


# %%
def project(rng):
    """Choose on ten people. Give the EER and FAR on those ten, and then on ten others."""
    volunteers, others = rng.permutation(people)[:20].reshape(2, 10)
    best = np.argmin([fc.eer(*pairs) for pairs in pairs_among(volunteers, tables)])
    [seen], [unseen] = (pairs_among(group, [tables[best]]) for group in (volunteers, others))
    threshold = methods.threshold_at_far(*seen, 0.01)
    return [[fc.eer(*pairs), np.mean(pairs[1] <= threshold)] for pairs in (seen, unseen)]


rng = np.random.default_rng(0)
claimed, found = np.array([project(rng) for _ in range(100)]).transpose(1, 2, 0)

# %%
fig, axes = plt.subplots(1, 2, figsize=(8, 2.7))
for ax, before, after, rate in zip(axes, claimed, found, ["EER", "FAR"], strict=True):
    edges = np.arange(0, after.max() + 0.01, 0.01)
    ax.hist(before, edges, color=plots.GREY, alpha=0.5, label="on the volunteers")
    ax.hist(after, edges, color=plots.RED, histtype="step", lw=1.8, label="on other people")
    ax.set(xlabel=rate, ylabel="projects")
    ax.locator_params(nbins=5)
    plots.percent(ax.xaxis)
axes[1].legend()
plots.show(fig, "Claimed error rates are lower than those found on other people.", scans)

assert found[0].mean() > 1.2 * claimed[0].mean() and np.mean(found[1] > 0.02) > 0.1
say(
    f"On average 100 such projects claim an EER of {claimed[0].mean():.1%}, and deliver "
    f"{found[0].mean():.1%}. In {np.sum(found[1] > 0.02)} of them the FAR of 1% more than doubles."
)

# %% [markdown]
# Nobody cheated, and the claims are still wrong. More people shrink the effect, and only a third
# group removes it: **train** on some people, **choose** on others, and **report** on people who had
# no part in either.
#
# ## Whose errors?
#
# An error rate is an average, and nobody is average. Here is how often each person is mistaken for
# somebody else, their own FAR, at the one threshold that gives 1% overall.

# %%
result = fc.verify(scans, "eigensurface")
accepted = result.distances <= methods.threshold_at_far(result.genuine, result.impostor, 0.01)
own_far = np.sort([accepted[who == person][:, who != person].mean() for person in people])

fig, ax = plt.subplots(figsize=(8, 2.2))
ax.bar(np.arange(len(own_far)) + 1, own_far, color=plots.ORANGE)
ax.axhline(0.01, color=plots.GREY, ls="--", lw=1)
ax.set(xlabel="test people, sorted by their own FAR", ylabel="own FAR")
plots.percent(ax.yaxis)
plots.show(fig, "Some people are falsely matched many times as often as others.", scans)
assert own_far[-5:].mean() > 5 * own_far[:5].mean()

# %% [markdown]
# **Errors fall unequally.** In real systems they also differ between groups. NIST's 2019 study of
# 189 photo-based algorithms ([NISTIR 8280](https://doi.org/10.6028/NIST.IR.8280)) found that, for
# most, error rates varied with sex, age, and race or country of birth. Simulated people cannot tell
# you whether a system is fair to real ones. Measure each group, with intervals.
#
# **Ask first.** Scan only people who have freely agreed, and who know what you will keep, for how
# long, and how to withdraw. A face key is no anonymous code: lesson 03 turned one back into a face.
# And a face cannot be changed like a password.
#
# **This is a course, and no product for surveillance or access control.** It errs far too often,
# and it cannot tell a face from a mask. Exercise 3 shows what its errors would do to a crowd.
#
# ## Exercises
#
# ### 1. The paper's best metric
#
# Write the weighted cosine distance between two keys, with $p = 1/2$.


# %%
def weighted_cosine(a, b, eigenvalues):
    return ...


lesson.weighted_cosine.check(weighted_cosine)

# %% [markdown]
# ### 2. A strict door
#
# Return the lowest FRR of any threshold whose FAR is at most `far`, which is below 1. `genuine` and
# `impostor` are arrays of distances. Use only NumPy, and remember that a distance equal to the
# threshold is accepted.


# %%
def frr_at_far(genuine, impostor, far):
    return ...


lesson.frr_at_far.check(frr_at_far)

# %% [markdown]
# ### 3. A face in the crowd
#
# An innocent passer-by is compared with a list of `n` people. If the comparisons are independent,
# what is the chance of at least one false match? Try a FAR of 0.1% and a list of 10,000.


# %%
def false_alarm(far, n):
    return ...


lesson.false_alarm.check(false_alarm)

# %% [markdown]
# ### 4. An easier database
#
# Split the test scans into easy ones (`frontal`, `close` and `frontal again`) and the rest.
# `fc.verify(scans, "eigensurface")` has `.distances`, a 290 by 290 table, and `.subjects`, both in
# the order of the test scans. Return two values of `fc.eer`: for pairs of two easy scans, and for
# pairs with no easy scan. What does that say about comparing EERs between papers?


# %%
def easy_and_hard(scans):
    return ...


lesson.easy_and_hard.check(easy_and_hard, scans)

# %% [markdown]
# ## What to remember
#
# - The cosine ignores a key's length. Whitening gives every weight an equal vote, which helps most
#   when the first weights are unreliable.
# - A threshold trades false accepts for false rejects. The EER is one point on that curve.
# - The sample is the people, not the pairs. Compare systems within the same draws.
# - Train, choose and report on three different groups.
#
# Next: [lesson 05](05_p2ca_training.ipynb)
