# %% [markdown]
# # 02 · Surface representations
#
# Two scans of you are never the same. One is a little closer, or a little turned, and both are
# noisy. Can we describe a face so that those accidents vanish and you remain? Heseltine, Pears and
# Austin tried thirteen such descriptions, or **representations**. We will build them all, and find
# out what each one ignores and what it pays for that.
#
# **You will be able to**
#
# - read a kernel, and say what it measures;
# - compute the thirteen representations of the paper's Table 1;
# - predict which of them notice a shift, a turn or noise;
# - explain why more derivatives are not always better.
#
# **Before you start:** [lesson 01](01_database.ipynb). About 45 minutes.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import facecore as fc
from facecore.methods import curve_type
from facecore.teaching import plots, say, source

from support import lesson02 as lesson

scans = fc.simulate_scans()
meta = scans.meta

# %% [markdown]
# ## A stranger in your own face
#
# The plainest way to compare two depth maps is to subtract them, and take the root of the mean
# square (RMS). Let us try it on three pairs: a face against a second scan of the same person,
# against a stranger, and against *itself*, moved 5 mm towards the scanner.


# %%
def rms(difference):
    """The size of a difference between maps, or of each in a stack."""
    return np.sqrt(np.mean(difference**2, axis=(-2, -1)))


second = meta.query("condition == 'frontal again'").index[0]
first = meta.index[meta["subject"] == meta["subject"][second]][0]
face, again = scans.depth[[first, second]]
stranger = scans.depth[np.argsort(rms(scans.depth[:40] - face))[20]]  # a middling one
others = {"second scan": again, "stranger": stranger, "5 mm closer": face + 5}

captions = [f"{name}\nRMS {rms(other - face):.1f} mm" for name, other in others.items()]
sheet = plots.depth_sheet([face, *others.values()], ["a face", *captions])
plots.show(sheet, "A face, a second scan of it, a stranger, and the first scan moved.", scans)
assert rms(again - face) < rms(stranger - face) < 5

# %% [markdown]
# The first and last pictures are identical, yet by this measure they are the furthest apart. Faces
# differ by only a few millimetres, so a slip of a few millimetres drowns them.
#
# Why did your eye not fall for it? Because shading shows how a surface *slopes*, and moving a face
# does not change its slopes. That is the whole idea of this lesson: compare something other than
# height.
#
# ## A nose in seven numbers
#
# Here is one row of a toy depth map, from cheek to cheek. Subtract from each number the one before
# it, and you have the slope. Do it again, and you have the bend. We do the same for a nose that is
# closer, and for one that is tilted.

# %%
nose = np.array([0, 1, 4, 6, 4, 1, 0])
noses = {"as it is": nose, "closer": nose + 5, "tilted": nose + np.arange(7)}

fig, axes = plt.subplots(1, 3, figsize=(8, 2.5), sharex=True)
for order, (ax, label) in enumerate(zip(axes, ["height", "slope", "bend"], strict=True)):
    for (name, row), style in zip(noses.items(), ["o-", "s--", "x:"], strict=True):
        ax.plot(np.arange(7 - order) + order / 2, np.diff(row, order), style, label=name)
    ax.set(xlabel="pixel", ylabel=f"{label} (mm{['', ' / pixel', ' / pixel²'][order]})")
fig.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
plots.show(fig, "Three heights, only two slopes, and a single bend.", "toy example")

# %% [markdown]
# Three curves become two, and then one. Moving closer adds a constant $c$ to the height, and a
# small turn adds something like a ramp $mx$. Each derivative strips off one of them:
#
# $$
# z + c + mx \quad\longrightarrow\quad z' + m \quad\longrightarrow\quad z''
# $$
#
# So it seems that second derivatives should be the best description of all. The paper's authors
# expected so too. Keep that expectation in mind.
#
# ## Kernels
#
# On a grid, a derivative is a weighted sum of neighbours. The weights form a small array $k$, the
# **kernel**. Lay it over a pixel, multiply and add, then move to the next pixel:
#
# $$
# (k \star z)[i, j] = \sum_{a, b} k[a, b] \; z[i + a,\, j + b]
# $$
#
# Here $a$ and $b$ count from the kernel's centre, which in `[-1 1]` we take to be the 1. In NumPy
# it is easier to loop over the weights than over the pixels: for each, shift the *whole map* under
# it, and add up the shifted maps.


# %%
def correlate(z, kernel):
    """The sum of shifted copies of z, one for each weight of the kernel."""
    (rows, columns), (height, width) = z.shape, kernel.shape
    margins = [(size // 2, (size - 1) // 2) for size in (height, width)]
    padded = np.pad(z, margins, mode="edge")
    return sum(k * padded[a : a + rows, b : b + columns] for (a, b), k in np.ndenumerate(kernel))


gradient = np.array([[-1, 1]])
sobel_x = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])

assert np.allclose(correlate(face, gradient), fc.represent(face, "horizontal_gradient"))
assert np.allclose(correlate(face, sobel_x), fc.represent(face, "sobel_x"))
print(correlate(nose[None], gradient))

# %% [markdown]
# Those are the toy nose's slopes, after a 0 for the first pixel, which has no left neighbour and is
# compared with itself. The asserts say that our few lines agree with the library.
#
# You can read a kernel without running it. The weights of `sobel_x` sum to zero, so it ignores a
# constant. Its left is negative and its right positive, so it measures how the surface rises from
# left to right. And it has three rows, weighted 1, 2, 1, so it averages three such measurements to
# calm the noise.
#
# > **Our reading.** The paper says *convolution*, which flips the kernel first. We do not flip it.
# > For a slope that changes the sign of every map alike, and so no distance between two maps. The
# > paper is silent about the border. We repeat the edge pixels, because zeros would put a cliff
# > round every face.
#
# ## The thirteen
#
# A semicolon starts a kernel's next row.
#
# | Representation | Definition | Measures |
# |---|---|---|
# | depth | the map itself | height |
# | horizontal, vertical gradient | `[-1 1]`, and its transpose | slope |
# | the same, large | `[-1 0 0 0 1]`, and its transpose | slope over four pixels |
# | Sobel X | `[-1 0 1; -2 0 2; -1 0 1]` | smoothed slope |
# | Sobel Y | `[1 2 1; 0 0 0; -1 -2 -1]` | smoothed slope |
# | Sobel magnitude | $\sqrt{X^2 + Y^2}$ of those two | steepness |
# | Laplacian | `[0 1 0; 1 -4 1; 0 1 0]` | bend, in all directions |
# | horizontal, vertical curvature | Sobel X twice; Sobel Y twice | bend |
# | curvature | the magnitude of those two | amount of bend |
# | curve type | one of eight classes | kind of bend |
#
# > **Our reading.** In our copy of the paper only the Laplacian and Sobel Y kernels are legible.
# > The rest follow its descriptions in words, and the vertical curvature is inferred from the
# > horizontal one.
#
# Here is the paper's Table 1 for our face. Where a map has a sign, red is positive and blue is
# negative. Elsewhere yellow is large.

# %%
plots.show(lesson.table_1(face), "One face in the thirteen representations.", scans)

# %% [markdown]
# The horizontal maps pick out the sides of the nose. The vertical ones pick out brows, nostrils and
# lips, which are the parts that move when you smile or frown. (Sobel Y measures upwards and the
# vertical gradient downwards, so their colours are swapped.) Notice too the grain on the forehead
# in the Laplacian. That forehead is smooth: you are looking at the scanner's noise. The thin frame
# round it is our border rule, which flattens every slope and so makes a bend.
#
# ## Eight kinds of bend
#
# The last map needs a little geometry. Stand on a surface and look all round. In one direction it
# bends up the most, by $k_1$, and at right angles to that the least, by $k_2$. Each is one over the
# radius of the circle that fits there, and is negative if the bend is downwards. Two combinations
# have names: the **mean curvature** $H = (k_1 + k_2)/2$ and the **Gaussian curvature**
# $K = k_1 k_2$.
#
# The sign of $K$ says whether the two bends agree, as on a dome, or disagree, as on a saddle. The
# sign of $H$ says whether down or up wins. Write $z_x$ for the slope along $x$, $z_{xx}$ for the
# slope of that, and so on. Where the surface faces the scanner, $H = (z_{xx} + z_{yy})/2$ and
# $K = z_{xx} z_{yy} - z_{xy}^2$. Elsewhere both need correcting for the slope, with
# $g = 1 + z_x^2 + z_y^2$:
#
# $$
# H = \frac{(1 + z_y^2) z_{xx} - 2 z_x z_y z_{xy} + (1 + z_x^2) z_{yy}}{2 g^{3/2}}
# \qquad K = \frac{z_{xx} z_{yy} - z_{xy}^2}{g^2}
# $$
#
# Three signs of $H$ times three of $K$ make nine classes, less one that cannot happen.

# %%
source(curve_type)
plots.show(lesson.curve_types(face), "Eight small surfaces, and a face coloured by them.", scans)

# %% [markdown]
# The tip of the nose is a peak, the inner corners of the eyes are pits, and the bridge between
# them is a saddle. That stays true however the head is turned. On the forehead, where the true
# bends are slight, noise decides the class.
#
# > **Our reading.** The paper says only "8 discreet curvature types". We infer these, the classic
# > eight. A bend gentler than a circle of radius 200 mm counts as flat. The codes 1 to 8 are ours,
# > and they matter: subtracting them claims that a peak is seven times as far from a saddle valley
# > as from a ridge, which means nothing.
#
# ## Explore: what each one ignores
#
# The thirteen have different units, so we need a common ruler. We divide each change by the
# typical distance to another person, in the same representation. At 100%, the accident has done as
# much as swapping the face for a stranger's.
#
# **Predict first.** Move the face 3 mm closer: which representations notice? Now move it 3 mm
# sideways instead: which notice that? And which suffers most from noise?

# %%
lesson.disturb(scans)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Only depth notices the move towards the scanner. *Everything* notices the move sideways, because
# each pixel is now compared with a different place on the face. Noise hardly touches depth, and
# wrecks the Laplacian.
#
# </details>
#
# Here are all the answers at once, for the explorer's face. We now write 100% as 1.

# %%
accidents = {
    "3 mm closer": lesson.disturbed(scans.wide[0], closer=3),
    "turned 3°": lesson.disturbed(scans.wide[0], turn=3),
    "2 mm sideways": lesson.disturbed(scans.wide[0], sideways=2),
    "0.3 mm noise": lesson.disturbed(scans.wide[0], noise=0.3),
}


def harm(name, depth):
    """How far `depth` is from scan 0, where a typical stranger is at 1."""
    maps = fc.represent(scans.depth[:20], name)
    return rms(fc.represent(depth, name) - maps[0]) / np.median(rms(maps[1:] - maps[0]))


# %%
harms = pd.DataFrame(
    {what: {name: harm(name, z) for name in fc.REPRESENTATIONS} for what, z in accidents.items()}
)
heat = lesson.heat_table(harms, "change, where a stranger is 1")
plots.show(heat, "How much four accidents change each representation.", scans)

assert harms["3 mm closer"].drop("depth").max() < 0.02
assert harms["2 mm sideways"].min() > 0.2 and harms["turned 3°"].min() > 0.05
assert harms["0.3 mm noise"].agg(["idxmin", "idxmax"]).tolist() == ["depth", "laplacian"]

# %% [markdown]
# The first column is just what the toy nose promised. The second is not. A real turn adds a ramp,
# but it also swings the cheeks and eyes *across* the grid, since they lie some 40 mm behind the tip
# of the nose. No kernel can undo that. Even the curve type, which is right about each point of the
# face, now reports it at another pixel.
#
# The last column is the price of a derivative. A face changes slowly from one pixel to the next,
# so subtracting neighbours leaves little of it. Noise changes fast, and subtracting makes it
# *larger*, as you will show in exercise 2.
#
# ## Which one recognises people?
#
# Real scans suffer all these accidents together, with smiles and holes besides. So let us hold a
# small contest. Keep one frontal scan of each test person as a **gallery**. Each remaining test
# scan is a **probe**: give it the name of the nearest gallery map, and count how often that is
# right.

# %%
tested = meta["split"] == "test"
gallery, probes = (meta[tested & (meta["condition"].eq("frontal") == f)] for f in (True, False))


def recognised(depth, name):
    """The share of probes whose nearest gallery map is their own."""
    maps = fc.represent(depth, name).reshape(len(depth), -1)
    known, unknown = maps[gallery.index], maps[probes.index]
    # |u - k|² = |u|² + |k|² - 2 u·k, and |u|² is the same for every k
    nearest = np.argmin(np.sum(known**2, axis=1) - 2 * unknown @ known.T, axis=1)
    right = gallery["subject"].to_numpy()[nearest] == probes["subject"]
    return fc.accuracy_estimate(right, probes["subject"])


# %% [markdown]
# We run it twice: on the maps as lesson 01 left them, and with each map moved in depth by a random
# amount, typically 3 mm. The lines are 95% intervals, which lesson 04 explains.

# %%
slipped = scans.depth + np.random.default_rng(0).normal(0, 3, (len(meta), 1, 1))
names = list(fc.REPRESENTATIONS)
good, bad = ({name: recognised(z, name) for name in names} for z in (scans.depth, slipped))

fig, ax = plt.subplots(figsize=(8, 4))
plots.intervals(ax, names, [e.summary for e in good.values()], -0.15, label="as oriented")
plots.intervals(ax, names, [e.summary for e in bad.values()], 0.15, label="slipped", mfc="white")
ax.set(xlabel="probes recognised", xlim=(0, 1))
ax.legend(loc="lower left")
plots.show(fig, "Recognition by each representation, with and without slips in depth.", scans)

depth, slope, bend = (good[name].value for name in ["depth", "sobel_x", "laplacian"])
assert min(depth, slope) > bend + 0.1 and bad["depth"].value < slope - 0.2
say(
    f"Depth recognises {depth:.0%} of the probes, Sobel X {slope:.0%} and the Laplacian "
    f"{bend:.0%}. With the slips, depth falls to {bad['depth'].value:.0%} and nothing else moves."
)

# %% [markdown]
# So much for our expectation: the Laplacian ignores both a constant and a ramp, and does badly. The
# paper also found its curvatures poor, called that surprising, and suspected noise. One derivative
# is good insurance. It costs little when the faces are well aligned, and saves you when they slip
# in depth.
#
# ## Break it: a tiny hole
#
# Many scanners write a far-away value wherever they measured nothing. Suppose that we forgot to
# fill one such hole, of 3 by 3 pixels. That is 9 pixels out of 6,300.

# %%
holed = scans.depth[0].copy()
holed[70:73, 8:11] = -150

shown = ["depth", "horizontal_gradient", "laplacian", "curve_type"]
fig, axes = plt.subplots(1, 4, figsize=(7, 3.3))
for ax, name in zip(axes, shown, strict=True):
    style = lesson.colours(fc.represent(scans.depth[0], name), name)
    plots.picture(ax, fc.represent(holed, name), f"{name}\n{harm(name, holed):.1f}", **style)
plots.show(fig, "A small hole in four representations, each with its harm.", scans)
assert harm("laplacian", holed) > 3 * harm("depth", holed) and harm("curve_type", holed) < 0.3
assert harm("horizontal_gradient", holed) > 3

# %% [markdown]
# The numbers are on our ruler, where a stranger is 1. One speck has carried
# the gradient several strangers away, because a hole is ringed by cliffs and a distance squares
# them. This is why lesson 01 fills holes smoothly, and ends its window above the drop from chin to
# neck. Only the curve type shrugs: however deep the hole, a code cannot change by more than 7.
#
# ## Exercises
#
# ### 1. A gradient without a kernel
#
# Write the vertical gradient with slices alone: each pixel minus the one above it. Keep the map's
# shape, by repeating the edge pixels as `correlate` does.


# %%
def vertical_gradient(z):
    return ...


lesson.vertical_gradient.check(vertical_gradient)

# %% [markdown]
# ### 2. The price of a kernel
#
# Every pixel has independent noise with a standard deviation of 1 mm. Return the standard deviation
# of the noise after `kernel` is applied. Use no random numbers, only two rules: a weight $w$
# multiplies a variance by $w^2$, and independent variances add. Then try `[-1 1]` and
# `[-1 0 0 0 1]`. Why does noise harm the large gradient so much less?


# %%
def noise_gain(kernel):
    return ...


lesson.noise_gain.check(noise_gain)

# %% [markdown]
# ### 3. The missing ninth class
#
# Given the two bends, return the sign of $H$ and the sign of $K$, each as -1, 0 or 1. The bridge of
# a nose has bends of about -0.2 and 0.05 per mm: which class is it? Which pair of signs can your
# function never return?


# %%
def curvature_signs(k1, k2):
    return ...


lesson.curvature_signs.check(curvature_signs)

# %% [markdown]
# ### 4. Where does a smile go?
#
# For every `happy` scan, take the squared difference between its vertical gradient and that of the
# same person's `frontal` scan. Add them all up, into one map for all the people. What fraction of
# its total lies in the bottom third of the map, from row 70 down? Guess before you measure.


# %%
def smile_share(scans):
    return ...


lesson.smile_share.check(smile_share, scans)

# %% [markdown]
# ## What to remember
#
# - A representation is a choice of what to ignore. Slopes ignore a move in depth, and bends ignore
#   a ramp as well.
# - No kernel ignores a move across the grid, so all thirteen need a well-oriented face.
# - Each derivative weakens the face and strengthens noise and cliffs. Wider kernels win some back.
# - What looks best on paper has to be measured: here the Laplacian loses to plain depth.
#
# Each representation is still 6,300 numbers a face. Next we get that down to 39.
#
# Next: [lesson 03](03_eigensurfaces.ipynb)
