"""Fixed colours, symbols, and text that is safe in a chart."""

import html
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

SYMBOLS = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "star", "x"]
SYMBOLS += ["pentagon", "hourglass"]
SOLID_GLYPHS = "●■▲◆✚▼★✖⬟⧗"
HOLLOW_GLYPHS = "○□△◇✛▽☆✕⬠⧖"
GREY = "#8A8F98"
FAINT = "rgba(138,143,152,0.25)"
ACCENT = "#7A68E0"
GOOD = "#1B9E8A"
BAD = "#D6455D"
SHADES = [[0, "#DDD9F3"], [1, "#9486EC"]]
"""Opaque, so that one ink can be read on every tile, in a light theme and a dark one."""
INK = "#111111"
LINE_LENGTH = 22
MOST_LINES = 3
TEXT_LINE = 20
BETWEEN_NAMES = 10
"""Heights in pixels, which also hold Presentation's type."""
HIDDEN_AXIS = dict(visible=False, fixedrange=True)
Writer = Callable[[object], str]


def safe(text: object) -> str:
    """Escape text for Plotly, which reads HTML tags and fills in %{...}."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def symbol(number: int, code: int = 0) -> str:
    """Every other class is drawn hollow, so that classes differ by more than colour."""
    return SYMBOLS[(number - 1) % len(SYMBOLS)] + ("-open" if code % 2 else "")


def glyph(marker: str) -> str:
    """A character that looks like one of Plotly's symbols."""
    glyphs = HOLLOW_GLYPHS if marker.endswith("-open") else SOLID_GLYPHS
    return glyphs[SYMBOLS.index(marker.removesuffix("-open"))]


def steps(colours: Sequence[str]) -> dict[str, Any]:
    """A heat map's settings for showing the whole number n in the nth colour."""
    scale = [
        [(at + end) / len(colours), colour] for at, colour in enumerate(colours) for end in (0, 1)
    ]
    return dict(colorscale=scale, zmin=-0.5, zmax=len(colours) - 0.5)


def lines_of(name: object) -> list[str]:
    """Break a long name. A very long one loses its middle, as names often differ at the end."""
    lines = textwrap.wrap(str(name), LINE_LENGTH) or [""]
    if len(lines) <= MOST_LINES:
        return lines
    return [f"{lines[0]}…", *lines[1 - MOST_LINES :]]


def wrapped(name: object) -> str:
    return "<br>".join(map(safe, lines_of(name)))


def titled_axis(title: str, **more: Any) -> dict[str, Any]:
    return dict(title=dict(text=safe(title)), **more)


def named_axis(names: Sequence[object], write: Writer = safe, **more: Any) -> dict[str, Any]:
    """An axis of names at 0, 1, 2..., so that a class called 10 or 2020-01 stays a name."""
    ticks = dict(tickvals=list(range(len(names))), ticktext=list(map(write, names)))
    return dict(ticks, automargin=True, showgrid=False, zeroline=False, fixedrange=True, **more)


def downwards(names: Sequence[object], write: Writer = safe, **more: Any) -> dict[str, Any]:
    return named_axis(names, write, range=[len(names) - 0.5, -0.5], **more)


def line_height(names: Sequence[object]) -> int:
    """The pixels that each of these names needs."""
    return BETWEEN_NAMES + TEXT_LINE * max(len(lines_of(name)) for name in names)


def guide(x: float, **look: Any) -> dict[str, Any]:
    """A line from the foot of a chart to its top: dotted, unless it has a `look` of its own."""
    line = look or dict(color=GREY, dash="dot", width=1.5)
    return dict(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line=line)
