"""The address and the browser's history, in a lesson and while something plays."""

import re
from urllib.parse import urlparse

from playwright.sync_api import expect

from driving import settle


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def entries(page):
    return page.evaluate("history.length")


def assert_at_step(page, number, path):
    expect(page.get_by_text(f"{number}/4", exact=True)).to_be_visible()
    assert urlparse(page.url).path == path


def test_each_step_of_a_lesson_is_one_entry_in_the_history(visit):
    page = visit("data?data=wine&k=3&seed=0")
    before = entries(page)
    follow(page, "Take the tour")
    for _ in range(3):
        follow(page, "Next")
    assert_at_step(page, 4, "/")
    assert entries(page) == before + 4

    page.go_back()
    settle(page)
    assert_at_step(page, 3, "/playground")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.go_back()
    settle(page)
    assert_at_step(page, 2, "/playground")
    page.go_forward()
    settle(page)
    page.go_forward()
    settle(page)
    assert_at_step(page, 4, "/")
    assert entries(page) == before + 4


def test_playing_is_one_entry_and_leaves_its_stage_in_the_address(visit):
    page = visit("playground?data=lumps&k=3&seed=0&versions=3&folds=3&stage=settled")
    before = entries(page)
    page.get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("stage=vote"))
    settle(page)
    assert entries(page) == before + 1
    page.go_back()
    expect(page.get_by_label(re.compile("k-means settles")).first).to_be_visible()


def test_a_pause_stays_on_its_stage(visit):
    page = visit("playground?data=lumps&k=3&seed=0&versions=9&folds=3&stage=settled")
    page.get_by_role("button", name="Play").click()
    page.get_by_label(re.compile("Version . learns")).first.wait_for()
    page.get_by_role("button", name="Pause").click()
    expect(page).to_have_url(re.compile("stage=version"))
    settle(page)
    number = re.search(r"stage=version-(\d)", page.url)[1]
    expect(page.get_by_label(f"Version {number} learns").first).to_be_visible()


def test_next_during_play_leaves_the_new_step_in_the_address(visit):
    """On a slow line, the address of Play's last stage arrives after the click."""
    page = visit("playground?k=3&learner=logistic&folds=2&lesson=split&step=2&stage=version-4")
    late = []
    lines = []

    def slow_line(socket):
        def pass_on(message):
            if late or re.search(rb"stage=vote.{0,20}step=2", message):
                late.append(message)
            else:
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)
        lines.append(socket)

    page.route_web_socket("**/stream", slow_line)
    page.reload()
    page.get_by_role("button", name="Play").click()
    for _ in range(600):
        if not late:
            page.wait_for_timeout(100)
    page.get_by_role("link", name="Next", exact=True).click()
    while late:
        lines[0].send(late.pop(0))
    assert_at_step(page, 3, "/playground")
    settle(page)
    assert "step=3" in page.url
