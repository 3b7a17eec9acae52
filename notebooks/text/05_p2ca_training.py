# %% [markdown]
# # 05 · P²CA: a head on a cylinder
#
# Eigensurfaces need a 3D scanner every time somebody is to be recognised. Rama and Tarrés (2005)
# ask for less. A person is *enrolled* once, with care, and from all sides. Later they are
# recognised from one ordinary photo, the *probe*, whichever way they happen to be facing.
#
# A profile and a frontal photo of one person have hardly a pixel in common. **What could we store
# about a head, so that both can be compared with it?** The paper's answer is *partial principal
# component analysis*, P²CA. This lesson builds what is stored, and the next one uses it.
#
# **You will be able to**
#
# - make one picture of a head, in which a turn becomes a shift, in two different ways;
# - derive the paper's projection vectors, and compute them in three lines;
# - say what they keep and what they lose;
# - enrol a new person without training again.
#
# **Before you start:** [lesson 03](03_eigensurfaces.ipynb) helps, but eigenvectors are all you
# need. About 50 minutes. The first run takes the photos, which needs up to a minute.

# %%
import matplotlib.pyplot as plt
import numpy as np

import facecore as fc
from facecore.steps import RADIUS, WIDEST, unwrapped_head
from facecore.teaching import plots, say

from support import lesson05 as lesson

photos = fc.simulate_photos()
print(photos)

# %% [markdown]
# The paper's photos are not freely available, so ours are of simulated people. Like the paper's 18,
# each is enrolled from five views. The *yaw* is how far the head has turned, and is positive when
# the nose points to the picture's left. Here is the paper's Figure 4 with one of our people: five
# photos go in, and one *texture* comes out. It is a matrix $A$ of $m$ rows and $n$ columns, with
# greys from 0 (black) to 1 (white).

# %%
views = photos.where("subject == 's002' and split == 'enrol'")
gallery, people = photos.textures()  # one texture for each person
A = gallery[2]

fig, axes = plt.subplot_mosaic("abcde;.TTT.", figsize=(8, 5), height_ratios=[1, 1.6])
for name, head, yaw in zip("abcde", views.heads, views.meta["yaw"], strict=True):
    plots.picture(axes[name], head, f"yaw {yaw}°")
plots.picture(axes["T"], A, f"The texture A: m = {A.shape[0]} rows, n = {A.shape[1]} columns")
plots.show(fig, "Five views of one head, and the 180-degree texture made from them.", photos)

# %% [markdown]
# ## A turn is a shift
#
# Think of a tin of soup. Peel off the label, and you have everything that any photo of the tin can
# show. Turn the tin, and the camera sees another stretch of the same label.
#
# Call the angle around the tin, measured from the nose, the *bearing* $\theta$. It grows towards
# the texture's right. When a tin of radius $R$ has turned by a yaw $\varphi$, a distant camera sees
# that bearing at
#
# $$x = R \sin(\theta - \varphi) \;\approx\; R\,(\theta - \varphi),$$
#
# to the right of the tin's axis. Heights do not change at all. The approximation, with angles in
# radians, is the whole idea of P²CA: where the head faces the camera, **a photo is a piece of the
# label, shifted by the yaw**. Let us see how far to each side that holds.

# %%
angle = np.linspace(-90, 90, 181)
on_label, in_photo = RADIUS * np.radians(angle), RADIUS * np.sin(np.radians(angle))

fig, ax = plt.subplots(figsize=(6, 2.9))
ax.plot(angle, on_label, label="on the label: R (θ − φ)")
ax.plot(angle, in_photo, "--", label="in the photo: R sin(θ − φ)")
ax.set(xlabel="θ − φ (degrees)", ylabel="position (mm)", xticks=range(-90, 91, 30))
ax.legend()
plots.show(fig, "A line and a sine agree near zero, and part beyond 45 degrees.", "toy example")

gap = dict(zip(angle, on_label - in_photo, strict=True))
say(
    f"On a head-sized tin, R = {RADIUS:.0f} mm, the two differ by {gap[30]:.0f} mm at 30° and by "
    f"{gap[60]:.0f} mm at 60°. The part that faces the camera can be trusted, and no more."
)

# %% [markdown]
# ## Explore: turn a head
#
# A head is not a tin. So to unwrap a photo we lay it on an average head, turned by the same yaw,
# and read off the grey at each height and bearing. The pale picture behind the result is the whole
# label, for comparison.
#
# **Predict first.** As the head turns, does an eye move in the photo? Does it move in the unwrapped
# picture? Which feature will unwrap worst?

# %%
lesson.turn_a_head()

# %% [markdown]
# <details><summary>What you should see</summary>
#
# The eye travels across the photo, but stays put in the unwrapped picture: only the visible window
# moves. The window's edges are smeared, because a few pixels are stretched over many degrees. The
# nose does worst. It sticks out, so it hides the far cheek, and where it differs from the average
# nose it is printed in the wrong place.
#
# </details>
#
# ## From five photos to one texture
#
# The paper proposes to unwrap 3D heads, but it had none. So it **joined flat photos**, by hand: the
# frontal one to those at ±45° at the eyes, and those to the profiles at the ears. No photo is
# unwrapped. Each just gives the strip in which the head faces the camera.
#
# How wide is a strip? The views are 45° apart, so each must cover 22.5° to either side. A head's
# radius is about 50 pixels, which makes $2 \times 50 \sin 22.5° \approx 38$ columns. That is nearly
# the 40 between the eyes, so the first joins do fall at the eyes.
#
# Where is a strip? A crop is centred on the face, so in a turned photo the part that faces the
# camera lies off centre, towards the ear. `facing` cuts there, by the yaw that was measured from
# the pixels.

# %%
width = round(2 * 50 * np.sin(np.radians(22.5)))
strips = views.facing(width)
side_by_side = np.hstack(strips)

fig, (left, right) = plt.subplots(1, 2, width_ratios=[side_by_side.shape[1], A.shape[1]])
plots.picture(left, side_by_side, "five strips, side by side")
left.vlines(width * np.arange(1, 5) - 0.5, 0, 121, color=plots.ORANGE, lw=1)
plots.picture(right, A, "joined by the library")
plots.show(fig, "Five strips of flat photos make nearly the library's texture.", photos)
assert width == 38 and abs(A[:, 15:-15] - side_by_side).mean() < 0.03

# %% [markdown]
# That is nearly all. The library allows for people who did not turn by exactly 45°, fades one photo
# into the next, and keeps a little more of each profile.
#
# > **Our reading.** We join half-way in yaw, automatically. That puts the outer joins on the cheek,
# > just in front of the ear. The paper gives 180° but not the number of columns $n$. Ours follows
# > from the probe's scale, since the two are going to be compared.
#
# ## Two geometries, which must not be mixed
#
# So there are two kinds of texture: joined photos, and a true cylinder from a 3D head. They look
# alike, but a photo is *flat*, and the cylinder has been *unrolled*. Look at the nose.

# %%
cylinder, _ = unwrapped_head(seed=0, number=2, columns=WIDEST)
turned = views.where("yaw == 45")
tiles = {
    "flat photo at 45°:\nits middle": turned.images[0, :, 15:85],
    "the cylinder:\nthe same part": cylinder[:, 95:165],
    "the same photo:\nunwrapped": turned.unwrapped(70)[0],
    "the cylinder:\naround 45°": cylinder[:, 122:192],
}
sheet = plots.photo_sheet(tiles.values(), tiles)
plots.show(sheet, "A flat photo shows the nose from the side, and the cylinder does not.", photos)

# %% [markdown]
# Compare the first two. At 45° the nose sticks out across the far cheek and the far eye is
# squeezed. On the cylinder every part is seen from straight ahead, so no shift can make these two
# agree. The last two do. A frontal photo has no such trouble, which is why mixing the two
# geometries costs accuracy once the head turns: on real faces, in lesson 07, it dips sharply at
# ±45°.
#
# There are two cures. Keep to the strip that faces the camera, where flat and unrolled nearly
# agree. And give the probe the texture's geometry: **flat probes for joined photos, unwrapped
# probes for 3D heads**. "The paper's method" in this course means joined photos.
#
# The 18 textures are our *gallery*.

# %%
plots.show(plots.photo_sheet(gallery, people, 5), "The textures of all 18 people.", photos)

# %% [markdown]
# ## Compress the columns, and only the columns
#
# Lesson 03 would now flatten each texture into one long vector and run PCA. But then every
# coordinate of the key would depend on every pixel, and a photo shows only some of them.
#
# What a photo does show is *whole columns*, from forehead to chin. So P²CA describes each column on
# its own. Choose $M$ orthonormal *projection vectors* $v_k$, each as long as a column, and take the
# dot product of every column with each of them. That is the paper's Eq. 1:
#
# $$r_k = A^T v_k, \qquad k = 1, \dots, M.$$
#
# With the $v_k$ as the columns of $V$, this is one product, $A^T V$. We call it the texture's
# *signature*. It is $n$ by $M$: its columns are the $r_k$, and it has one row for each column of
# $A$, still in order from left to right.
#
# Try a texture with two rows. Its columns are four points in a plane. If each may keep one number,
# which direction $v$ should we measure along?

# %%
toy = np.array([[1, 2, 4, 3], [2, 1, 3, 4]])
turn = np.radians(np.arange(181))
directions = np.array([np.cos(turn), np.sin(turn)])  # every unit vector v, as columns
energy = np.sum((toy.T @ directions) ** 2, axis=0)  # the squared length of r, for each v
v = directions[:, energy.argmax()]
shadows = np.outer(v, toy.T @ v)

fig, (left, right) = plt.subplots(1, 2, width_ratios=[1, 1.6])
left.axline((0, 0), v, color=plots.ORANGE, label="the best v")
left.plot([toy[0], shadows[0]], [toy[1], shadows[1]], ":", color=plots.GREY)
left.plot(*toy, "o")
left.set(xlabel="top pixel", ylabel="bottom pixel", xlim=(0, 5), ylim=(0, 5), aspect=1)
left.legend(loc="upper left")
right.plot(np.degrees(turn), energy)
right.set(xlabel="direction of v (degrees)", ylabel="energy of r", xticks=range(0, 181, 45))
plots.show(fig, "Four points near a diagonal. The energy peaks along it.", "toy example")
assert np.allclose([energy.max(), energy.min(), np.sum(toy**2)], [58, 2, 60])

# %% [markdown]
# The paper's rule is to choose the $v$ that gives $r$ the most *energy*, its sum of squares. Here
# that is the diagonal. The toy's own squares add up to 60. The diagonal keeps 58, and the missing 2
# is the sum of the squared dotted lines. By Pythagoras, kept plus lost is always the same total, so
# **keeping the most energy is making the least error**.
#
# ## Why the best vectors are eigenvectors
#
# A real column has $m = 122$ numbers, and we cannot try every direction in so many dimensions.
# Write out the energy that one unit vector keeps, over all the training textures $A_i$:
#
# $$\sum_i \lVert A_i^T v \rVert^2 = \sum_i v^T A_i A_i^T v = v^T C\, v,
# \qquad C = \sum_i A_i A_i^T.$$
#
# The paper goes from here straight to its answer. This is the step between. $C$ is symmetric, so it
# has orthonormal eigenvectors $u_1, \dots, u_m$, with eigenvalues
# $\lambda_1 \ge \dots \ge \lambda_m$. Any unit vector is a mixture $v = \sum_j c_j u_j$ with
# $\sum_j c_j^2 = 1$, and then
#
# $$v^T C\, v = \sum_j \lambda_j\, c_j^2.$$
#
# That is a weighted average of the eigenvalues, and an average is largest when all its weight is on
# the largest item. So $v_1 = u_1$, and it keeps the energy $\lambda_1$.
#
# Each of $M$ orthonormal vectors hands out one unit of weight in this way. The total that $u_j$
# receives is the squared length of its projection on their span, which is at most 1. The best we
# can do is one unit each for the $M$ largest eigenvalues. So the projection vectors are **the top
# $M$ eigenvectors of $C$**.


# %%
def projection_vectors(stack, M):
    """The M largest eigenvalues of C, and their eigenvectors as columns."""
    C = sum(A @ A.T for A in stack)
    values, vectors = np.linalg.eigh(C)  # smallest first
    return values[::-1][:M], vectors[:, ::-1][:, :M]


values, vectors = projection_vectors([toy], 2)
assert np.allclose(values, [58, 2]) and np.allclose(abs(vectors[:, 0]), v)

# %% [markdown]
# You can check the toy by hand: $C$ has 30 on its diagonal and 28 off it, so its eigenvalues are
# $30 \pm 28$.
#
# Now the whole gallery, with the library's choice of $M = 30$. The paper trains on each
# texture and its mirror image, so we do too. We compare with `fc.P2CA`, ignoring the sign of each
# eigenvector, which is arbitrary.

# %%
M = 30
values, vectors = projection_vectors([*gallery, *gallery[:, :, ::-1]], M)
model = fc.P2CA(M).fit(gallery, people)
V = model.vectors_
assert V.shape == (122, 30)
assert np.allclose(values, model.eigenvalues_) and np.allclose(abs(vectors), abs(V), atol=1e-6)

unmirrored_values, unmirrored_vectors = projection_vectors(gallery, M)
assert np.allclose(2 * unmirrored_values, values)
assert np.allclose(abs(unmirrored_vectors), abs(V), atol=1e-6)

# %% [markdown]
# The last two `assert` lines hold a surprise: the mirror images changed no vector. $A A^T$ is the
# sum of $a a^T$ over the columns $a$ of $A$, and a mirror only puts those columns in another order.
# All it does is double $C$.
#
# That also tells us what P²CA's training is: PCA in which **each column is one sample**. Eighteen
# people give thousands of samples, of only 122 numbers each.
#
# > **Our reading.** $C$ is $m$ by $m$, and unlike in lesson 03 no mean is subtracted, just as the
# > paper writes it. Mirror images enter $C$ but not the gallery: nobody walks up to a camera
# > mirrored.
#
# ## What the vectors look like
#
# A vector has one entry for each row, so we draw it upright beside a face.

# %%
fig, (face, *axes) = plt.subplots(1, 7, sharey=True, width_ratios=[3] + [1] * 6)
face.imshow(gallery.mean(axis=0)[:, 70:-70], "gray", vmin=0, vmax=1, aspect="auto")
face.set(title="mean texture, middle", ylabel="row", xticks=[])
for ax, k in zip(axes, [1, 2, 3, 5, 10, 30], strict=True):
    ax.fill_betweenx(range(len(V)), V[:, k - 1])
    ax.set(title=f"$v_{{{k}}}$", xlim=(-0.35, 0.35), xticks=[-0.2, 0.2], xlabel="weight")
plots.show(fig, "The first vector is nearly flat, and later ones wiggle ever faster.", photos)
assert V[:, 0].min() > 0

# %% [markdown]
# The first is positive everywhere, so $r_1$ is roughly each column's brightness. The next few set
# broad bands against each other, such as forehead against chin. Later ones ripple faster, and most
# strongly around the brows, eyes and mouth, where a column changes quickly.
#
# Here is Eq. 1 as a picture, the paper's Figure 1, for the first eight vectors. Red is positive and
# blue negative, and each coloured column has its own scale. The texture is transposed, so follow an
# eye across to the right, and find the mark that it leaves in the signature.

# %%
diagram = lesson.projection_diagram(A, V[:, :8], "A", "n")
plots.show(diagram, "A transposed texture times eight vectors gives its signature.", photos)

# %% [markdown]
# ## Explore: rebuild a texture
#
# To see what a signature remembers, turn it back into a picture. Each column becomes a weighted sum
# of the $M$ vectors, with its row of the signature as the weights. The error is the root mean
# square (RMS) difference in grey.
#
# **Predict first.** How many vectors until you can tell the people apart? Will the blur run up and
# down, or sideways? And how much worse is a person whom the vectors never saw?

# %%
lesson.rebuild_a_texture(photos)

# %% [markdown]
# <details><summary>What you should see</summary>
#
# Features smear up and down, never sideways, since columns are not mixed. By ten vectors or so it
# is a face, and by 30 it is hard to tell from the original. At $M = m$ nothing is lost: $V$ is then
# only a rotation. Leaving the person out of training costs little, because other people's columns
# are much like theirs.
#
# </details>
#
# The vectors suit people whom they never saw, and that is useful. To enrol a newcomer we keep $V$
# and store one more signature. Let us learn from half of the people, enrol the rest afterwards, and
# try every probe by the method of the next lesson, which matches a photo's facing strip.

# %%
probes = photos.where("split == 'probe'")
everyone = fc.P2CA(M).fit(gallery, people)
half = fc.P2CA(M).fit(gallery[:9], people[:9]).enrol(gallery[9:], people[9:])

right = [np.mean(m.predict(probes.facing()) == probes.meta["subject"]) for m in (everyone, half)]
assert abs(right[0] - right[1]) < 0.03
say(f"Named rightly: {right[0]:.0%} with vectors from everyone, {right[1]:.0%} from half of them.")

# %% [markdown]
# ## Break it: keep 95% of the energy
#
# The paper does not give its $M$. A common rule for PCA is to keep enough vectors for 95% of the
# energy, and the eigenvalues tell us how many that takes. `fc.P2CA(None)` keeps all $m$ of them.

# %%
spectrum = fc.P2CA(None).fit(gallery, people).eigenvalues_
kept = spectrum.cumsum() / spectrum.sum()
by_rule = int(np.argmax(kept >= 0.95)) + 1

stripes = model.inverse_transform(model.transform(gallery[:4])[..., :by_rule])
sheet = plots.photo_sheet([*gallery[:4], *stripes], [*people[:4], *[f"M = {by_rule}"] * 4], 4)
plots.show(sheet, "Four textures, and the same rebuilt from one vector: only stripes.", photos)

few, many = (fc.identify(photos, "p2ca", n_components=k).accuracy for k in (by_rule, M))
assert by_rule == 1 and few < many / 2
say(
    f"One vector keeps {kept[0]:.0%} of the energy, and names {few:.0%} of the probes rightly. "
    f"With {M} vectors it is {many:.0%}."
)

# %% [markdown]
# The rule is met, and the faces are gone. Because no mean was subtracted, nearly all the energy is
# the news that pictures are grey rather than black. What tells people apart is in the last few per
# cent. **Energy is not identity**, so $M$ has to be chosen by trying it, and on other people than
# those we report on. The next lesson comes back to that.
#
# ## Exercises
#
# ### 1. Where does it land?
#
# Write `photo_x`: the position $x$ in the photo of each bearing on a tin, by the exact formula,
# with NaN for those that have turned out of sight. `bearings` is an array, and the angles are in
# degrees.


# %%
def photo_x(bearings, yaw, radius):
    return ...


lesson.photo_x.check(photo_x)

# %% [markdown]
# ### 2. There and back
#
# Write `rebuild`: the $m$ by $n$ picture that remains of a texture `A` when only the first `M`
# columns of `V` are kept.


# %%
def rebuild(A, V, M):
    return ...


lesson.rebuild.check(rebuild)

# %% [markdown]
# ### 3. The other way round
#
# Suppose that we had compressed the rows instead. Write `row_vectors`: the `M` best vectors for
# describing the *rows* of a `stack` of $m$ by $n$ textures, as the columns of an $n$ by $M$ array,
# best first. Use no mirror images. Why would these be useless for a photo?


# %%
def row_vectors(stack, M):
    return ...


lesson.row_vectors.check(row_vectors)

# %% [markdown]
# ### 4. Investigate: learn from three people
#
# Learn the vectors from the first **three** textures of `gallery` only. What is the smallest $M$
# that rebuilds each of the **last nine** with an RMS error below 0.01? Guess before you compute it,
# and allow for more than 30. How many eigensurfaces could three people have given you?

# %%
vectors_needed = ...

lesson.vectors_for_strangers.check(vectors_needed, photos)

# %% [markdown]
# ## What to remember
#
# - On a cylinder, a turn of the head is a sideways shift. That is nearly true where a head faces
#   the camera, and false at its sides.
# - A texture is flat photos joined, as in the paper, or a 3D head unwrapped. A probe must be in the
#   same geometry.
# - P²CA compresses each column on its own. The signature $A^T V$ keeps the columns in order.
# - The best vectors are the top eigenvectors of $C = \sum_i A_i A_i^T$, because the energy that a
#   vector keeps is a weighted average of the eigenvalues.
# - The vectors carry over to strangers, so enrolling one takes a single matrix product.
# - Most of the energy is brightness. Choose $M$ by recognition, not by energy.
#
# Next: [lesson 06](06_partial_recognition.ipynb) slides a photo along these signatures.
