"""The map under a mouse and under a finger."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.actions import chart, click, download, drag, unfold_method
from driving import settle

PHONE = dict(size=(390, 844), has_touch=True, is_mobile=True)


def x_range(page, at=0):
    return chart(page, at).evaluate("plot => plot._fullLayout.xaxis.range")


def zoom_in(page):
    whole = x_range(page)
    chart(page).get_by_role("button", name="Zoom", exact=True).click()
    drag(page, [(0.3, 0.3), (0.6, 0.7)])
    assert x_range(page)[0] > whole[0]
    return whole, x_range(page)


def test_the_first_screen_has_a_name_and_a_whole_map_with_pictures(visit):
    page = visit()
    expect(page.get_by_role("heading", name="subsplit")).to_be_in_viewport()
    box = chart(page).bounding_box()
    assert box["height"] >= 500 and box["y"] + box["height"] <= 720
    expect(chart(page).locator(".imagelayer image")).to_have_count(10)
    expect(page.locator(".subclasses tr").last).to_be_in_viewport(ratio=1)
    expect(page.locator(".subclasses .worst")).to_have_count(1)


def test_a_zoom_outlasts_a_new_version_is_shared_by_the_small_maps_and_can_be_reset(visit):
    page = visit("?data=vehicle&k=2-3-4-5&folds=2&learner=tree")
    whole, zoomed = zoom_in(page)
    for version in "2345":
        click(page, version, role="radio")
        expect(page.get_by_role("figure", name=f"Version {version}")).to_be_visible()
        assert x_range(page) == pytest.approx(zoomed)
    click(page, "All", role="radio")
    assert [x_range(page, at) for at in range(5)] == [pytest.approx(zoomed)] * 5
    chart(page).get_by_role("button", name="Reset axes").click()
    settle(page)
    assert [x_range(page, at) for at in range(5)] == [pytest.approx(whole)] * 5
    click(page, "3", role="radio")
    assert x_range(page) == pytest.approx(whole)


def test_neither_a_tick_nor_a_setting_moves_what_is_under_the_pointer(visit):
    page = visit("?data=haberman&folds=2&learner=tree&detail=suspects")
    suspects = page.get_by_test_id("stDataFrame").first
    suspects.scroll_into_view_if_needed()
    box = suspects.bounding_box()
    page.mouse.click(box["x"] + 15, box["y"] + 52, delay=100)
    expect(page.get_by_role("heading", name="1 row selected")).to_be_attached()
    settle(page)
    assert suspects.bounding_box()["y"] == pytest.approx(box["y"], abs=2)

    unfold_method(page)
    click(page, "Splitting", role="tab")
    page.get_by_text("Standardise features").click()
    expect(page.get_by_text("unscaled")).to_be_attached()
    click(page, "Testing", role="tab")
    page.get_by_role("spinbutton", name="Folds").fill("50")
    page.keyboard.press("Enter")
    expect(page.get_by_role("spinbutton", name="Folds")).to_have_value("2")


def test_a_zoom_outlasts_a_vote(visit):
    page = visit("votes?data=wine&folds=3")
    _, zoomed = zoom_in(page)
    click(page, "One fewer")
    assert "counted=4" in page.url
    assert x_range(page) == pytest.approx(zoomed)


def test_charts_and_trees_save_with_title_and_legend(visit):
    page = visit("?data=wine&folds=3&k=2&detail=tree")
    chart(page).hover()
    svg = download(page.get_by_test_id("stPlotlyChart"), "Save as SVG").decode()
    assert "Wine: Version 1, by subclass" in svg
    assert svg.count('class="legendtext"') == 6
    for kind in ("stPlotlyChart", "stGraphVizChart"):
        png = Image.open(io.BytesIO(download(page.get_by_test_id(kind), "Save as PNG")))
        assert png.width >= 2000
        assert len(png.getcolors(2**24)) > 100


@pytest.mark.parametrize("name", ["", "votes"])
def test_on_a_phone_a_swipe_scrolls_and_a_tap_picks(visit, name):
    page = visit(f"{name}?data=sonar&folds=3", **PHONE)
    main, box = page.get_by_test_id("stMain"), chart(page).bounding_box()
    touch, top = page.context.new_cdp_session(page), min(800, box["y"] + 300)
    for kind, y in [("Start", top), *(("Move", top - 20 * step) for step in range(1, 9))]:
        points = [dict(x=190, y=y)]
        touch.send("Input.dispatchTouchEvent", dict(type=f"touch{kind}", touchPoints=points))
        page.wait_for_timeout(40)
    page.wait_for_timeout(300)
    touch.send("Input.dispatchTouchEvent", dict(type="touchEnd", touchPoints=[]))
    settle(page)
    assert main.evaluate("main => main.scrollTop") > 80

    point = chart(page).locator(".scatterlayer .point").nth(5)
    point.scroll_into_view_if_needed()
    spot = point.bounding_box()
    page.touchscreen.tap(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
    if name == "votes":
        page.wait_for_url("**row=*")
    else:
        expect(page.get_by_role("heading", name="1 row selected")).to_be_attached()
        expect(chart(page).locator(".legendtext")).to_have_count(6)
