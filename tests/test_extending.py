"""A user's own functions and models, the manual's examples, and exports for a paper."""

import inspect
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import facecore as fc
from facecore.paths import DOCS
from facecore.teaching import error_curves, latex, plots


@pytest.fixture(scope="module")
def scans():
    return fc.simulate_scans().where("subject < 's055'")


@pytest.fixture(scope="module")
def photos():
    return fc.simulate_photos().where("subject < 's006' and light == 'natural'")


@pytest.mark.parametrize("page", ["extending.md", "api.md"])
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    variables = {}
    for block in blocks:
        if not block.startswith("# With files"):
            exec(block, variables)
    assert isinstance(variables["result"], fc.Verification)


def test_the_api_page_has_each_name_with_its_arguments_choices_and_an_example():
    sections = re.split(r"^##+ ", (DOCS / "api.md").read_text("utf-8"), flags=re.MULTILINE)
    for name in fc.__all__:
        [section] = [text for text in sections if f"`fc.{name}`" in text.split("\n")[0]]
        member = getattr(fc, name)
        words = member if isinstance(member, dict) else []
        if callable(member) and name not in ("Estimate", "Verification", "Identification"):
            words = inspect.signature(member).parameters
        assert [word for word in words if not re.search(rf"\b{word}\b", section)] == [], name
        assert "```python" in section, name


def test_a_representation_gets_one_map_at_a_time_and_may_spoil_it(scans):
    def blurred(depth):
        result = gaussian_filter(depth, 2)
        depth[:] = 0
        return result

    by_hand = fc.ScanSet(gaussian_filter(scans.depth, (0, 2, 2)), scans.meta, scans.wide, "")
    expected = fc.verify(by_hand, "eigensurface", representation="depth")
    result = fc.verify(scans, "eigensurface", representation=blurred)
    assert_allclose(result.distances, expected.distances, atol=1e-9)
    table = fc.eer_table(scans, representations=["depth", blurred])
    assert table.loc["blurred", "weighted_cosine"] == expected.eer and scans.depth.any()


def test_a_metric_gets_two_keys_and_the_eigenvalues_if_it_asks(scans):
    def mine(a, b, eigenvalues):
        a -= b
        return np.sqrt(np.sum(a**2 / eigenvalues))

    table = fc.eer_table(scans, representations="depth", metrics={"ours": "mahalanobis", "x": mine})
    assert table.loc["depth", "x"] == table.loc["depth", "ours"]
    keys, _ = fc.face_keys(scans, "horizontal_gradient")
    result = fc.verify(scans, "eigensurface", metric=lambda a, b: abs(a - b).sum())
    assert_allclose(result.distances, cdist(keys, keys, "cityblock"))


def test_the_tables_intervals_are_those_of_verify(scans):
    table = fc.eer_table(scans, representations=["horizontal_gradient"], intervals=True)
    best, plain = (
        fc.verify(scans, "eigensurface", metric=m) for m in ("weighted_cosine", "cosine")
    )
    assert table["weighted_cosine"].iloc[0].summary == best.estimate.summary
    assert re.fullmatch(r"-?[\d.]+% \(-?[\d.]+% to -?[\d.]+%\)", str(plain - best))


@pytest.mark.parametrize("metric", fc.METRICS)
def test_scikit_learns_pca_gives_what_eigensurfaces_give(scans, metric):
    theirs = fc.verify(scans, PCA(20, svd_solver="full"), metric=metric)
    ours = fc.verify(scans, "eigensurface", representation="depth", metric=metric, n_components=20)
    assert_allclose(theirs.distances, ours.distances, atol=1e-6)


def test_an_output_of_no_variance_is_not_whitened(scans):
    theirs = fc.verify(scans, PCA(), metric="weighted_cosine")
    ours = fc.verify(scans, "eigensurface", representation="depth")
    assert_allclose(theirs.distances, ours.distances, atol=1e-6)


def test_a_model_names_probes_as_nearest_neighbours_do(photos):
    gallery, probes = photos.where("split == 'enrol'"), photos.where("split == 'probe'")
    model = make_pipeline(fc.Eigensurfaces(12), KNeighborsClassifier(1))
    model.fit(gallery.images, list(gallery.meta["subject"]))
    result = fc.identify(photos, fc.Eigensurfaces(12))
    assert list(result.predicted) == list(model.predict(probes.images))


class Spy(TransformerMixin, BaseEstimator):
    seen = []

    def fit(self, faces, subjects):
        self.seen.append((faces.shape, set(subjects)))
        self.fitted_ = True
        return self

    def transform(self, faces):
        return faces[:, ::50]


def test_a_model_is_cloned_and_sees_only_the_training_labels(scans, photos):
    fc.verify(scans, spy := Spy())
    assert Spy.seen[-1] == ((40, 6300), set(scans.meta["subject"][scans.training]))
    fc.identify(photos, spy)
    assert Spy.seen[-1][0] == (30, 12200) and not hasattr(spy, "fitted_")


def test_eigensurfaces_work_in_a_grid_search(photos):
    rows, subjects = photos.images.reshape(len(photos.images), -1), list(photos.meta["subject"])
    pipeline = make_pipeline(fc.Eigensurfaces(), KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"eigensurfaces__n_components": [1, 30]}, cv=3)
    assert search.fit(rows, subjects).best_params_ == {"eigensurfaces__n_components": 30}
    assert make_pipeline(fc.Eigensurfaces(4)).fit(rows).transform(rows).shape == (len(rows), 4)
    frame = fc.Eigensurfaces(2).set_output(transform="pandas").fit_transform(rows)
    assert list(frame) == ["eigensurface1", "eigensurface2"]


@pytest.mark.parametrize(
    ("method", "options", "words"),
    [
        ("eigensurface", {"representation": lambda z: z * np.nan}, "NaN"),
        ("eigensurface", {"representation": lambda z: z[z > -20]}, "shape varies"),
        ("eigensurface", {"representation": np.fft.fft2}, "complex"),
        ("eigensurface", {"metric": lambda a, b: a - b}, "one number"),
        ("eigensurface", {"metric": lambda a, b: a @ b}, "smaller mean more alike"),
        (KNeighborsClassifier(), {}, "`fit` and `transform`"),
        (PCA, {}, "`fit` and `transform`"),
        (PCA(3), {"n_components": 3}, "no option 'n_components'"),
        (FunctionTransformer(lambda x: gaussian_filter(x, 2)), {}, "other tested faces"),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(scans, method, options, words):
    with pytest.raises(ValueError, match=words):
        fc.verify(scans, method, **options)


def test_two_lambdas_need_labels(scans):
    with pytest.raises(ValueError, match="dictionary"):
        fc.eer_table(scans, representations=[lambda z: z, lambda z: -z])


def test_latex_escapes_text_and_shows_intervals():
    rate = fc.accuracy_estimate(np.arange(100) < 80, range(100))
    text = latex(pd.DataFrame({"a_b": [0.125], "R&D": [rate]}, [r"\input{x}"]))
    assert r"a\_b & R\&D" in text and r"\textbackslash" in text and r"\toprule" in text
    assert r"12.5\% & 80.0\% (7" in text


def test_a_saved_figure_is_a_vector_figure_that_names_its_data(scans, tmp_path):
    figure = error_curves({"paper": fc.verify(scans, "eigensurface")})
    for name in ("curves.pdf", "curves.svg"):
        plots.save(figure, tmp_path / name, scans)
    text = (tmp_path / "curves.svg").read_text("utf-8")
    assert text.count(">Data: simulated<") == 1 and "<image" not in text
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")
