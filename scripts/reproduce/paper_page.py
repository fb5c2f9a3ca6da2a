"""The page in the making: runs of aerodock, and the tables and figures drawn from them."""

import json
import shlex
import subprocess
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Table = NDArray[Any]  # a CSV file, with its columns by name
Summary = dict[str, Any]

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.grid": True,
        "grid.alpha": 0.3,
        "lines.linewidth": 1.2,
        "axes.formatter.useoffset": False,
        "figure.constrained_layout.use": True,
        "svg.hashsalt": "aerodock",  # so that the same runs give the same files
    }
)

OPENING = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>The papers beside aerodock</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 1px solid #999 }
div { overflow-x: auto } table { border-collapse: collapse }
th, td { padding: .25em .8em; text-align: left; border-bottom: 1px solid #ddd }
figure { margin: 1.5em 0 } img { max-width: 100% } figcaption, .run { color: #444 }
.run { font-size: .8em; overflow-wrap: anywhere }
</style>
<h1>The papers beside aerodock</h1>
<p>Every plot, and every number marked aerodock, is from a simulated run in this folder. The papers'
numbers are quoted from their text, and their figures are not copied: open a paper beside this page.
docs/papers.md lists where aerodock departs from their equations.</p>
"""


class Page:
    def __init__(self, program: Path, folder: Path, seed: int) -> None:
        self.program, self.folder, self.seed = program.resolve(), folder, seed
        self.parts = [OPENING]
        self.commands: list[str] = []
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "index.html").unlink(missing_ok=True)  # it would show two runs' figures

    def ask(self, *words: object) -> Summary:
        command = [str(word) for word in (self.program, *words, "--json")]
        printed = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE)
        answer: Summary = json.loads(printed.stdout)
        return answer

    def record(self, name: str, opens: str, *words: object) -> Summary:
        """Run a command into the folder `name`. It is listed under the next table or figure."""
        typed = [str(word) for word in (*words, "--out", name)]
        line = shlex.join(["aerodock", *typed])
        print(line, flush=True)
        self.commands.append(
            f'<p class="run"><a href="{name}/{opens}">{name}</a>: <code>{escape(line)}</code></p>'
        )
        return self.ask(*typed, "--force")

    def run(self, name: str, *words: object) -> list[Summary]:
        """Return the summary of each variant."""
        summary = self.record(name, "report.html", "run", *words, "--seed", self.seed)
        variants: list[Summary] = summary.get("variants", [summary])
        return variants

    def read(self, name: str, file: str) -> list[Table]:
        """Return the rows of each variant."""
        path = self.folder / name / file
        rows = np.genfromtxt(path, delimiter=",", names=True, ndmin=1)
        if "variant" not in (rows.dtype.names or ()):
            return [rows]
        return [rows[rows["variant"] == variant] for variant in np.unique(rows["variant"])]

    def trace(self, name: str, episode: int, *words: object) -> list[Table]:
        self.run(name, *words, "--episode", episode)
        return self.read(name, "trace.csv")

    def paper(self, title: str, source: str) -> None:
        self.parts.append(f"<h2>{escape(title)}</h2><p>{escape(source)}</p>")

    def heading(self, title: str) -> None:
        self.parts.append(f"<h3>{escape(title)}</h3>")

    def text(self, words: str) -> None:
        self.parts.append(f"<p>{escape(words)}</p>")

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        lines = ["".join(f"<th>{escape(cell)}</th>" for cell in header)]
        lines += ["".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in rows]
        self.show(f"<div><table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table></div>")

    def image(self, path: str, caption: str) -> None:
        words = escape(caption)
        self.show(
            f'<figure><img src="{path}" alt="{words}"><figcaption>{words}</figcaption></figure>'
        )

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        figure.savefig(self.folder / f"{name}.svg", metadata={"Date": None})
        self.image(f"{name}.svg", caption)

    def show(self, html: str) -> None:
        self.parts += [html, *self.commands]
        self.commands.clear()

    def finish(self) -> Path:
        aside = self.folder / "index.html.partial"
        aside.write_text("\n".join([*self.parts, "</html>\n"]), encoding="utf-8")
        return aside.replace(self.folder / "index.html")


def sets(*settings: str) -> list[str]:
    return [word for setting in settings for word in ("--set", setting)]


def metric(summary: Summary, name: str, which: str = "mean", scale: float = 1) -> str:
    value = summary["metrics"][name][which]
    return "none" if value is None else f"{scale * value:.3g}"


def success(summary: Summary) -> str:
    low, high = summary["success_ci95"]
    return f"{summary['success_rate']:.4g} ({low:.4g} to {high:.4g})"
