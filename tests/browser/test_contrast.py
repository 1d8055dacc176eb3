"""Every word in a chart can be read against what is really drawn behind it."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

LEAST = 4.5
"""WCAG 2.2's ratio for text, level AA."""
TALL = (1280, 2800)
TEXT = ".js-plotly-plot text, .stGraphVizChart text"
PLACES_AND_INKS = """texts => texts.filter(text => text.textContent.trim()).map(text => {
    const {x, y, width, height} = text.getBoundingClientRect(), style = getComputedStyle(text);
    let opacity = Number(style.fillOpacity);
    for (let at = text; at; at = at.parentElement) opacity *= getComputedStyle(at).opacity;
    return {words: text.textContent, x, y, width, height, fill: style.fill, opacity};
})"""


def luminance(colour):
    share = np.asarray(colour) / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


def contrasts(page):
    """Each text's words and contrast, from a picture of the page without the text."""
    texts = page.locator(TEXT).evaluate_all(PLACES_AND_INKS)
    page.add_style_tag(content=f"{TEXT} {{visibility: hidden !important}}")
    behind = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    for text in texts:
        x, y, width, height = (round(text[key]) for key in ("x", "y", "width", "height"))
        patch = behind[y : y + height, x : x + width].reshape(-1, 3)
        if not len(patch):
            continue
        ground = np.median(patch, axis=0)
        ink = np.array(re.findall(r"[\d.]+", text["fill"])[:3], dtype=float)
        seen = text["opacity"] * ink + (1 - text["opacity"]) * ground
        dark, light = sorted([luminance(seen), luminance(ground)])
        yield text["words"], float((light + 0.05) / (dark + 0.05))


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(
    "address",
    [
        "accuracy?data=vehicle&folds=3&learner=tree&versions=2",
        "votes?data=vehicle&folds=3&learner=tree&versions=2&map=pca&detail=tree",
        "regions?data=pima&folds=3&depth=3&map=pca",
        "?data=lumps&folds=3&learner=tree&versions=2&detail=known",
        "quality?data=lumps&size=100&folds=3&learner=tree&versions=1&detail=sweep",
    ],
)
def test_chart_text_can_be_read(visit, address, theme):
    page = visit(address, size=TALL, color_scheme=theme)
    page.locator(".js-plotly-plot").first.wait_for()
    expect(page.locator('[data-testid="stSkeleton"]')).to_have_count(0)
    page.wait_for_function(
        "[...document.querySelectorAll('.stPlotlyChart, .stGraphVizChart')]"
        ".every(chart => chart.querySelector('svg text, svg .bars'))"
    )
    found = list(contrasts(page))
    assert len(found) > 20
    assert [(words, ratio) for words, ratio in found if ratio < LEAST] == []
