"""The page round either report: its title, date, contents and list of files."""

import re
from datetime import date
from importlib.metadata import version
from pathlib import Path

import jinja2

PAGE = "report.html"
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("facecore.report", "."),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)


def write_page(folder: Path, title: str, sources: list[str], body: str) -> None:
    """Write the page beside its tables. `body` is HTML, and its headings become the contents."""
    contents: dict[str, tuple[str, str]] = {}

    def anchored(heading: re.Match) -> str:
        level, words = heading.groups()
        anchor = re.sub("<[^>]*>", "", words).replace(" ", "-")  # as in JupyterLab
        while anchor in contents:
            anchor += "-again"
        contents[anchor] = level, words
        return f'<h{level} id="{anchor}">{words}</h{level}>'

    page = TEMPLATES.get_template("page.html").render(
        body=re.sub(r"<h([23])>(.*?)</h\1>", anchored, body),
        contents=contents,
        title=title,
        sources=sources,
        files=sorted(file.name for file in folder.iterdir()),
        date=date.today(),
        version=version("facecore"),
    )
    (folder / PAGE).write_text(page, "utf-8", "replace")
