"""What the notebooks' cells use to call metamorph and show what it writes."""

import base64
import csv
import html
import os
import subprocess
import tempfile
from pathlib import Path

from IPython.display import HTML, Image, display

scratch = Path(os.environ.get("SCRATCH") or tempfile.mkdtemp())


def output(*args):
    """Runs a command and returns its output. A failure stops the notebook."""
    done = subprocess.run(args, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout.replace(f"{scratch}{os.sep}", "").replace(f"{Path.cwd().parent}{os.sep}", "../")


def run(*args):
    print(output(*args), end="")


def figure(path):
    display(Image(path.read_bytes()))


def drawing(svg):
    """Shows SVG as an image, since nbconvert mangles it when it is inline."""
    display(HTML(f'<img src="data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}">'))


def table(path):
    with open(path, encoding="utf-8", newline="") as f:
        header, *rows = csv.reader(f)

    def line(tag, cells):
        return "<tr>" + "".join(f"<{tag}>{html.escape(c)}</{tag}>" for c in cells) + "</tr>"

    display(HTML("<table>" + line("th", header) + "".join(line("td", r) for r in rows) + "</table>"))
