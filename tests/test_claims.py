"""Each claim on evidence that bears it out, on the opposite, and on what must decide nothing."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import facecore as fc
from facecore.evaluation.intervals import rate_estimate
from facecore.report.claims import tested as claims_on
from facecore.report.photo_claims import PHOTO_CLAIMS, Probes
from facecore.report.scan_claims import SCAN_CLAIMS, Systems
from facecore.report.verdicts import Claim, measure

PUBLISHED = ["E1", "E2", "P1", "P2"]
DECIDED = {"holds", "does not hold"}


def judged(evidence):
    found = claims_on(evidence)["verdict"]
    assert set(found.filter(PUBLISHED)) <= {"no verdict", "not tested"}
    return found.drop(PUBLISHED, errors="ignore")


@pytest.mark.parametrize(
    ("low", "high", "above", "below"),
    [
        (0.6, 0.7, "holds", "does not hold"),
        (0.3, 0.4, "does not hold", "holds"),
        (0.4, 0.6, "undecided", "undecided"),
        (0.5, 0.6, "undecided", "undecided"),
        (0.5, 0.5, "undecided", "undecided"),
        (np.nan, np.nan, "not tested", "not tested"),
    ],
)
def test_a_verdict_needs_the_whole_interval(low, high, above, below):
    assert Claim("", "", len, 0.5).verdict(low, high) == above
    assert Claim("", "", len, 0.5, below=True).verdict(low, high) == below


def made_systems(table, shaken=None, seed=0, luck=0.002, people=500):
    """Systems with these true EERs, each measured with its own luck."""
    rng, systems = np.random.default_rng(seed), Systems(None)
    measured = table.stack() + rng.normal(0, luck, table.size)
    vars(systems)["eers"] = {
        system: rate_estimate(eer, rng.normal(eer, luck, 200), (), people, 10**6)
        for system, eer in measured.items()
    }
    if shaken is not None:
        vars(systems)["shaken"] = made_systems(shaken, None, seed + 1000, luck, people)
    return systems


def level(eer):
    return pd.DataFrame(eer, list(fc.REPRESENTATIONS), list(fc.METRICS))


def as_the_paper_describes():
    table = level([[0.34, 0.34, 0.35, 0.33]] * 13)
    table.loc["depth"] = [0.19, 0.23, 0.16, 0.2]
    table.loc[table.index.str.contains("gradient|sobel")] = [0.22, 0.2, 0.19, 0.15]
    table.loc[["horizontal_gradient", "sobel_x"]] = [0.21, 0.19, 0.19, 0.12]
    return table, table.add(np.where(table.index == "depth", 0.1, 0.02), axis=0)


def test_the_papers_table_bears_out_all_its_claims_and_the_opposite_none():
    table, shaken = as_the_paper_describes()
    assert set(judged(made_systems(table, shaken))) == {"holds"}
    values = measure(SCAN_CLAIMS, made_systems(table, shaken, luck=1e-9))["value"]
    expected = {"E1": 0.19, "E2": 0.12, "E3": 0.03, "E10": 0.03, "E12": 0.03, "E14": 0.08}
    assert values[list(expected)].to_dict() == pytest.approx(expected)
    upside_down = judged(made_systems(0.5 - table, 0.5 - shaken))
    assert set(upside_down.drop(["E9", "E12"])) == {"does not hold"}  # those ignore the direction


def test_one_representation_that_always_wins_refutes_e12_and_poor_gains_refute_e9():
    table = level(0.3)
    table.iloc[:6] = [0.1, 0.1, 0.15, 0.15]
    table.loc["depth"] -= 0.05
    assert set(judged(made_systems(table, table))[["E9", "E12"]]) == {"does not hold"}


def test_systems_that_differ_only_by_luck_are_seldom_told_apart():
    studies = (made_systems(level(0.2), level(0.2), seed, luck=0.02) for seed in range(100))
    decided = pd.DataFrame(map(judged, studies)).isin(DECIDED)
    assert decided.mean().max() <= 0.11 and decided.mean(axis=None) <= 0.05


@pytest.fixture(scope="module")
def scans():
    return fc.simulate_scans().where("subject < 's056'")


def test_exact_ties_refute_nothing(scans):
    first = scans.meta.groupby("subject")["subject"].transform(lambda rows: rows.index[0])
    twins = replace(scans, depth=scans.depth[first.to_numpy(int)])
    assert not fc.eer_table(twins).any(axis=None)
    assert set(judged(Systems(twins))["E3":"E12"]) == {"undecided"}


def shuffled(faces, split):
    rows, meta = faces.meta["split"] == split, faces.meta.copy()
    meta.loc[rows, "subject"] = np.random.default_rng(0).permutation(meta.loc[rows, "subject"])
    return replace(faces, meta=meta)


@pytest.mark.parametrize("spoil", ["shuffled", "noise", "tiny"])
def test_worthless_scans_get_no_verdict(scans, spoil):
    noise = np.random.default_rng(0).normal(size=scans.depth.shape)
    spoilt = {
        "shuffled": shuffled(scans, "test"),
        "noise": replace(scans, depth=noise),
        "tiny": scans.where("subject < 's045'"),
    }
    assert set(judged(Systems(spoilt[spoil]))) == {"not tested"}


@pytest.mark.parametrize("spoil", ["shuffled", "noise", "tiny"])
def test_worthless_photos_get_no_verdict(spoil):
    photos = fc.simulate_photos()
    spoilt = {
        "shuffled": shuffled(photos, "probe"),
        "noise": replace(photos, images=np.random.default_rng(0).random(photos.images.shape)),
        "tiny": photos.where("subject < 's003'"),
    }
    assert set(judged(Probes(spoilt[spoil]))) == {"not tested"}


def made_probes(p2ca, pca=0.4, lights=("natural", "side", "frontal"), yaws=(-90, 0, 90), found=1):
    """`p2ca` gives each probe's chance of being named, from the table of their labels."""
    rng, probes = np.random.default_rng(0), Probes(None)
    labels = pd.MultiIndex.from_product([range(600), yaws, lights])
    table = labels.to_frame(index=False, name=["subject", "yaw", "light"])
    right = rng.random(len(table)) < p2ca(table)
    vars(probes)["table"] = table.assign(
        p2ca=right,
        frugal=right,
        pca=rng.random(len(table)) < pca,
        same_light=table.light == lights[0],
        pose=table.yaw,
        yaw_found=bool(found),
    )
    return probes


def as_published(table):
    by_light = table.light.map({"natural": 0.95, "frontal": 0.85, "side": 0.65})
    return by_light - 0.05 * (table.yaw > 0)


def test_the_papers_outcomes_bear_out_all_its_claims_and_the_opposite_none():
    assert set(judged(made_probes(as_published))) == {"holds"}
    opposite = made_probes(lambda t: 1 - as_published(t) + 0.3 * (t.yaw == 0), pca=0.9, found=0)
    assert set(judged(opposite)) == {"does not hold"}


def test_a_lead_is_held_to_the_papers_margin():
    found = judged(made_probes(lambda table: 0.8, pca=0.72))
    assert list(found[["P3", "P4", "P11", "P12"]]) == ["does not hold"] * 2 + ["holds"] * 2


def test_one_bad_yaw_refutes_p5():
    probes = made_probes(lambda table: 0.9 - 0.44 * (table.yaw == 45), yaws=(-90, 0, 45, 90))
    assert judged(probes)["P5"] == "does not hold"


def test_methods_that_never_err_decide_no_comparison():
    found = judged(made_probes(lambda table: 1, pca=1))
    assert set(found[["P6", "P7", "P8", "P10", "P11", "P12"]]) == {"undecided"}


@pytest.mark.parametrize("lights", [["natural"], [""], ["natural", ""]])
def test_claims_about_light_are_not_tested_in_one_light(lights):
    results = measure(PHOTO_CLAIMS, made_probes(lambda table: 0.9, lights=lights))
    assert list(results.index[results["value"].isna()]) == ["P2", "P4", "P6", "P7", "P12"]


def test_probes_in_one_other_light_are_not_three_lights():
    results = measure(PHOTO_CLAIMS, Probes(fc.simulate_photos(lights=("frontal",))))
    assert set(results["why"][["P2", "P4"]]) == {"it needs probes in three stated lights"}


def test_claims_about_pose_are_not_tested_on_frontal_probes():
    found = judged(made_probes(lambda table: 0.9, yaws=[0]))
    assert set(found[["P3", "P4", "P5", "P8", "P9", "P10", "P11", "P12"]]) == {"not tested"}
