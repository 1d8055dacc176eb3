"""Nothing is cut off or overprinted on a tablet or a phone."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from browser.actions import chart
from driving import settle

SCENE = "data=vehicle&k=2-3-4-5&folds=2&learner=tree"
FITS = "element => element.scrollWidth <= element.parentElement.clientWidth + 1"


@pytest.mark.parametrize("size", [(820, 1180), (390, 844)])
def test_tables_and_headings_can_be_read(visit, size):
    sizes = visit(f"?{SCENE}", size).locator(".subclasses")
    expect(sizes.locator("tbody tr")).to_have_count(14 + 4)
    assert sizes.evaluate(FITS) and sizes.bounding_box()["width"] > 300

    headings = chart(visit(f"votes?{SCENE}", size), 1).locator(".xtick text").all()
    boxes = [heading.bounding_box() for heading in headings]
    assert len(boxes) == 7
    assert all(left["x"] + left["width"] <= right["x"] for left, right in pairwise(boxes))

    table = (
        visit(f"accuracy?{SCENE}&detail=models", size).get_by_test_id("stTable").locator("table")
    )
    assert table.evaluate(FITS)


def test_the_opening_speaks_of_pictures_only_while_the_map_has_them(visit):
    page = visit(size=(1024, 768))
    expect(chart(page).locator(".imagelayer image")).to_have_count(10)
    expect(page.get_by_text("Each picture is")).to_be_visible()
    page.set_viewport_size(dict(width=390, height=844))
    expect(chart(page).locator(".imagelayer image")).to_have_count(0)
    expect(page.get_by_text("Each picture is")).to_be_hidden()


def test_the_papers_diagram_is_not_shrunk_on_a_phone(visit):
    diagram = visit("paper", (390, 844)).get_by_test_id("stGraphVizChart")
    words = diagram.get_by_text("Labelled rows")
    expect(words).to_be_visible()
    assert words.bounding_box()["height"] >= 14


def test_a_phones_sidebar_shows_k_under_the_menu_and_gives_way_to_the_page(visit):
    page = visit("?data=haberman&folds=2", (390, 664))
    sidebar = page.get_by_test_id("stSidebar")
    for role, name in (("link", "Subclasses"), ("link", "Votes"), ("button", "Open your own")):
        page.get_by_test_id("stExpandSidebarButton").click()
        expect(sidebar.get_by_test_id("stSlider").last).to_be_in_viewport(ratio=1)
        sidebar.get_by_role(role, name=name).click()
        expect(sidebar).to_have_attribute("data-collapsed", "true")
        settle(page)


def test_the_regions_tree_has_large_type_at_a_projector(visit):
    diagram = visit("regions?data=pima&folds=2&present=1").get_by_test_id("stGraphVizChart")
    expect(diagram).to_be_in_viewport(ratio=1)
    assert diagram.get_by_text("region 1").bounding_box()["height"] >= 22
