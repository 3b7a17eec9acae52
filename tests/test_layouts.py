"""Who is who in a folder, from its paths alone."""

from itertools import product

import pytest

from facecore.sources import user_photos, user_scans
from facecore.sources.user_files import list_files

PEOPLE = ["ann", "bo", "cy", "di"]


def paths(*levels):
    """Every path through the levels, each a list of names with spaces between."""
    return ["/".join(parts) for parts in product(*(level.split() for level in levels))]


def read(root, files, kind=user_photos):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return list_files(root, kind.COLUMNS, list)[1]


WHO, FILES = " ".join(PEOPLE), "1.jpg 2.jpg"


@pytest.mark.parametrize(
    "levels",
    [
        (WHO,),
        ("download", WHO),
        ("faces", "faces", WHO),
        ("student_photos", WHO),
        ("train", WHO),
        ("test", WHO),
        ("session1 Session_2", WHO),
        ("day1 day2 day3 day4 day5", WHO),
        ("2024-01-05 2024-02-11", WHO),
        ("monday tuesday", WHO, "left right"),
        ("study", "before after", WHO),
        (WHO, "monday tuesday wednesday thursday friday"),
        (WHO, "s1 s2"),
        (WHO, "001 002"),
        (WHO, "2021 2022 2023 2024 2025"),
        (WHO, "1 2 3 4 5"),
        (WHO, "-45 0 45 90"),
        (WHO, "home office lab garden"),
        ("jan feb mar apr may", WHO),
        ("fold1 fold2 fold3 fold4 fold5", WHO),
        (WHO, "beach party"),
        (WHO, "monday smile beach party work"),
        ("download", WHO, "beach party"),
    ],
)
def test_the_people_are_found_at_their_level(tmp_path, levels):
    table = read(tmp_path, paths(*levels, FILES))
    level = levels.index(WHO)
    assert list(table["subject"]) == [path.split("/")[level] for path in table["path"]]
    assert "split" not in table


@pytest.mark.parametrize(
    ("files", "people"),
    [
        (paths("male", "al bo", FILES) + paths("female", "cy di", FILES), "al bo cy di"),
        (paths("groupA", "al bo", FILES) + paths("groupB", "cy", FILES), "al bo cy"),
        (paths("oslo rome", "p1 p2", FILES), "p1 p2"),
        (paths("oslo rome", "day1", "subject1 subject2", FILES), "subject1 subject2"),
        (paths("007 008", "a b c", FILES), "007 008"),
        (paths("classA", "al bo", FILES) + paths("classB", "cy di", FILES), "al bo cy di"),
        (paths("neutral smiling smirking", "al.png bo.png"), "al bo"),
        (paths("male01 female01", "calm_1.jpg calm_2.jpg wry_1.jpg"), "female01 male01"),
        (paths("photos_ann photos_bo", FILES), "photos_ann photos_bo"),
        (paths("2021-001 2021-002", FILES), "2021-001 2021-002"),
        (paths("2001 2002", FILES), "2001 2002"),
        (paths("class_0 class_1", FILES), "class_0 class_1"),
        (paths("ann_photos bo_photos", FILES), "ann_photos bo_photos"),
        (paths("ann val dev test", FILES), "ann dev test val"),
        (paths("ann", "monday tuesday", FILES), "ann"),
        (paths("ann", "0.jpg 0.heic 1.jpg 1.heic"), "ann"),
        (["ann/monday.obj", "ann/tuesday/smile.ply", "007/1.stl"], "007 ann"),
        (["ann/x1/m.obj", "ann/x2/m.obj", "bo/x3/m.obj", "bo/x4/m.obj"], "ann bo"),
        (["02463d453.jpg", "Fall2003/04201d12.JPG", "ann/3d1.jpg"], "02463 04201 ann"),
        (paths("subject01.happy subject01.sad subject02.glasses.gif"), "subject01 subject02"),
        (paths("yale", "subject01.happy subject01.sad subject02.sad"), "subject01 subject02"),
        (paths("Ann_Lee_1.jpg Ann_Lee_2.jpg Bo_Wu_1.jpg"), "Ann_Lee Bo_Wu"),
        (paths("neutral_front smiling_front", "001_03.jpg 002_03.jpg"), "001 002"),
        (paths("train test", "ann_1.jpg bo_1.jpg"), "ann bo"),
    ],
)
def test_other_layouts(tmp_path, files, people):
    assert sorted(set(read(tmp_path, files)["subject"])) == people.split()


@pytest.mark.parametrize(
    "above",
    [
        ("train val test",),
        ("Training Testing",),
        ("train_set validation",),
        ("gallery probes",),
        ("archive", "train test"),
        ("train test", "images"),
    ],
)
def test_split_folders_give_the_split_despite_a_stray(tmp_path, above):
    table = read(tmp_path, [*paths(*above, WHO, FILES), "preview.jpg"]).set_index("path")
    assert table["subject"]["preview.jpg"] == ""
    for path, row in table.drop("preview.jpg").iterrows():
        is_enrolled = "train" in path.lower() or "gallery" in path
        assert row["subject"] == path.split("/")[-2]
        assert row["split"] == ("enrol" if is_enrolled else "probe")


def test_scans_may_all_be_for_testing(tmp_path):
    assert set(read(tmp_path, paths("test", WHO, "1.ply"), user_scans)["split"]) == {"test"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (paths("oslo rome", WHO, FILES), "folders oslo, rome, or else the folders ann, bo"),
        (paths("2020 2021 2022", "ann bo", FILES), "folders 2020, 2021, 2022, or else"),
        (paths("train test extra", "ann bo", FILES), "folders extra, test, train, or else"),
        (paths("male female", "01 02", FILES), "female, male look like groups"),
        (paths("train test", FILES), "test, train do not look like people"),
        (paths("Jo_Li_1.jpg Jo_Li_2.jpg Jo_Wu_1.jpg Al_Wu_1.jpg"), "Al, Jo, or Al_Wu, Jo_Li"),
        (paths("IMG_1.jpg IMG_2.jpg DSC_1.jpg DSC_2.jpg"), "no sub-folder"),
        (paths("01_ann.jpg 01_bo.jpg 02_ann.jpg 02_bo.jpg"), "no sub-folder"),
    ],
)
def test_what_is_unclear_is_refused_with_its_readings(tmp_path, files, message):
    with pytest.raises(ValueError, match=f"(?i){message}.*manifest.csv"):
        read(tmp_path, files)


def test_the_remedy_settles_it_either_way(tmp_path, capsys):
    people = read(tmp_path / "a", paths("person_oslo person_rome", WHO, FILES))
    assert set(people["subject"]) == {"person_oslo", "person_rome"}
    sessions = read(tmp_path / "b", paths("session_oslo session_rome", WHO, FILES))
    assert set(sessions["subject"]) == set(PEOPLE)
    assert "session_oslo/ann/1.jpg is taken to be ann" in capsys.readouterr().out


def test_a_split_below_the_people_counts_for_photos_only(tmp_path):
    files = paths(WHO, "train test", FILES)
    table = read(tmp_path, files)
    assert list(table["split"]) == ["enrol" if "train" in p else "probe" for p in table["path"]]
    assert "split" not in read(tmp_path, files, user_scans)
