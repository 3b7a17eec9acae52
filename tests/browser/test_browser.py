"""A lesson in real JupyterLab, and the static site, in Chromium. Run with `make browser`."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tools import site
from tools.notebooks import NOTEBOOKS

LESSON = "05_p2ca_training"
PATIENCE = 300  # seconds: an empty cache on a slow machine
PIXELS = """async image => {
    await image.decode();
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL();
}"""
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    """A page in the Chromium that CHROMIUM names or that is on the PATH. It may not go online."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Install Chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[offline])
        yield browser.new_page(viewport={"width": 1400, "height": 1000})
        browser.close()


@pytest.fixture
def lab(tmp_path):
    """The address of a lesson in a JupyterLab of its own, on a copy of the course."""
    shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    shutil.copy(NOTEBOOKS.parent / "pyproject.toml", tmp_path)
    folders = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    token = secrets.token_hex()
    environment = os.environ | {name: str(tmp_path / name) for name in folders}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment | {"JUPYTER_TOKEN": token}) as run:
        try:
            for _ in range(10 * PATIENCE):
                time.sleep(0.1)
                started = list(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*.html"))
                if started or run.poll() is not None:
                    break
            [info] = tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")
            url = json.loads(info.read_text())["url"]
            yield f"{url}lab/tree/notebooks/{LESSON}.ipynb?token={token}"
        finally:
            run.terminate()


def run_all(page, address):
    """Open a notebook, run every cell, and return the cells as JupyterLab would save them."""
    notebook = "window.jupyterapp?.shell.currentWidget"
    page.goto(address)
    idle = f"{notebook}?.sessionContext?.session?.kernel?.status === 'idle'"
    page.wait_for_function(idle, timeout=1000 * PATIENCE)
    page.evaluate("jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    return page.evaluate(f"{notebook}.model.toJSON().cells")


def test_a_lesson_runs_in_jupyterlab_and_a_slider_changes_its_picture(page, lab):
    cells = run_all(page, lab)
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    assert not [out for cell in code for out in cell["outputs"] if out["output_type"] == "error"]

    first = next(i for i, cell in enumerate(cells) if cell["source"] == "lesson.turn_a_head()")
    explorer = page.locator(f".jp-Cell[data-windowed-list-index='{first}']")
    picture = explorer.locator("img.widget-image")
    page.evaluate(f"jupyterapp.shell.currentWidget.content.scrollToItem({first})")
    expect(picture).to_be_attached()
    picture.scroll_into_view_if_needed()
    before, address = picture.evaluate(PIXELS), picture.get_attribute("src")
    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", address)
    assert picture.evaluate(PIXELS) != before


@pytest.mark.filterwarnings("ignore:.*is deprecated. Check CHANGES for Sphinx")
def test_the_site_builds_and_has_equations_links_and_search_with_no_network(page, tmp_path):
    assert site.build(tmp_path) == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for lesson in sorted(NOTEBOOKS.glob("*.ipynb")):
        page.goto((tmp_path / "notebooks" / f"{lesson.stem}.html").as_uri())
        equations = page.locator("article .math")
        expect(equations.locator("mjx-container > svg")).to_have_count(equations.count())
        expect(page.locator("[data-mml-node=merror], article img[alt='']")).to_have_count(0)

    page.goto((tmp_path / "notebooks" / f"{LESSON}.html").as_uri())
    expect(page.locator("article .math svg").first).to_be_visible()
    solution = page.locator("details", has=page.get_by_text("Solution", exact=True)).first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()
    page.locator("article a", has_text="lesson 06").last.click()
    expect(page.locator("article h1")).to_contain_text("06")

    page.goto((tmp_path / "search.html").as_uri() + "?q=cylinder")
    expect(page.locator(f"#search-results a[href*='{LESSON}']").first).to_be_visible()
    assert [url for url in requests if url.startswith("http")] == []
