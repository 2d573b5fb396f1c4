"""The pages in headless Chromium: from the server, a static host's sub-path, and files."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import need
from tests.pages import corpus
from tests.pages.corpus import CITING, HOSTILE, HOSTILE_DOI, HOSTILE_PAPER, PAPER, POPULAR

# The lowest WCAG contrast of any text against the background that it is drawn on.
LOWEST_CONTRAST = """() => {
  const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0.05);
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll("body *")].map((element) => {
    const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    need(chromium, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="module")
def tab(browser):
    """Shared, since opening one costs more than any test here."""
    tab = browser.new_page()
    tab.set_default_timeout(15_000)
    return tab


@pytest.fixture
def page(tab):
    tab.set_viewport_size({"width": 1100, "height": 800})
    tab.emulate_media(color_scheme="light", forced_colors="none")
    tab.goto("about:blank")
    return tab


@pytest.fixture(scope="module")
def served(client):
    return str(client.base_url)


@pytest.fixture(scope="module")
def folder(published):
    return published.settings.output_dir


@pytest.fixture(scope="module")
def hosted(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/sub%20path/"
        server.shutdown()


@pytest.fixture(scope="module")
def on_disk(folder):
    return (folder / "index.html").as_uri()


def find(page, text):
    page.get_by_label("arXiv id").fill(text)
    page.keyboard.press("Enter")


def shown(page):
    return " ".join(page.locator("#references .number:visible").all_inner_texts())


@pytest.mark.parametrize("site", ["served", "hosted", "on_disk"])
def test_a_reader_finds_a_paper_and_pages_through_all_that_cite_it(page, site, request):
    page.goto(request.getfixturevalue(site))
    find(page, "2601.99999")
    expect(page.locator("main")).to_contain_text("arXiv:2601.99999")
    find(page, f"arXiv:{POPULAR}v2.")
    expect(page.locator("#citations")).to_contain_text("130 papers")
    listed = page.locator("#citations li a").all_inner_texts()
    page.get_by_role("link", name="Older").click()
    expect(page.locator(".pager")).to_contain_text("Page 2 of 2")
    listed += page.locator("#citations li a").all_inner_texts()
    assert listed == [f"arXiv:{arxiv_id}" for arxiv_id in reversed(CITING)]
    page.get_by_role("link", name="Newer").click()
    # The link stays on the site, a static one too, as this citing paper has pages there.
    page.get_by_role("link", name=f"arXiv:{CITING[-1]}").click()
    page.get_by_role("link", name="Integrity").click()
    page.get_by_role("link", name="List the unchecked references").click()
    page.get_by_role("link", name="Who cites it").click()
    expect(page.locator("h1")).to_have_text(corpus.POPULAR_TITLE)


def test_the_static_search_box_never_cuts_an_id_out_of_a_doi(page, on_disk):
    for text in (f"10.3389/fnins.{PAPER}", f"https://doi.org/10.1/{HOSTILE_PAPER}", "queues"):
        page.goto(on_disk)
        find(page, text)
        expect(page.get_by_role("status")).to_contain_text("not an arXiv id")
    for text in (f"10.48550/arXiv.{HOSTILE_PAPER}", f"arxiv.org/pdf/{HOSTILE_PAPER}v1.pdf"):
        page.goto(on_disk)
        find(page, text)
        expect(page.locator("h1")).to_contain_text("Strings")


def test_the_servers_search_takes_a_title_or_a_doi_and_keeps_what_it_cannot_find(page, served):
    for text, title in [(corpus.TITLE.lower(), corpus.TITLE), ("10.5555/empty", corpus.EMPTY)]:
        page.goto(served)
        find(page, text)
        expect(page.locator("h1")).to_have_text(title)
    page.goto(served)
    find(page, corpus.TWICE)
    expect(page.locator("#results li")).to_have_count(2)
    find(page, HOSTILE)
    expect(page.locator("main")).to_contain_text("whole title")
    expect(page.get_by_label("arXiv id")).to_have_value(HOSTILE)


def test_the_printed_text_stands_beside_the_work_and_above_it_on_a_phone(page, served):
    page.goto(f"{served}paper/{PAPER}/citation-record")
    printed, found = page.locator("#ref-4 .printed"), page.locator("#ref-4 .found")
    expect(printed.locator("mark")).to_have_text("2009")
    expect(found.locator(".differs")).to_have_text("2019")
    left, right = printed.bounding_box(), found.bounding_box()
    assert left["x"] + left["width"] <= right["x"] + 1
    assert abs(left["y"] - right["y"]) < 10
    page.set_viewport_size({"width": 360, "height": 640})
    above, below = printed.bounding_box(), found.bounding_box()
    assert above["y"] + above["height"] <= below["y"]


def test_each_filter_shows_its_references(page, served):
    page.goto(f"{served}paper/{PAPER}/citation-record")
    for label, numbers in {
        "Exact match": "1 2 3 9",
        "Close match": "4 8 11 11b",
        "Metadata mismatch": "5",
        "Malformed identifier": "6",
        "Unreadable": "12",
        "Unresolved": "7 10",
        "With a difference": "4 5 6",
        "With a notice": "2 3 5",
        "All": "1 2 3 4 5 6 7 8 9 10 11 11b 12",
        "Not checked": "5 7 9 10 12",
    }.items():
        page.get_by_role("link", name=f"{label} {len(numbers.split())}", exact=True).click()
        assert shown(page) == numbers
    page.locator("#notices a").first.click()
    expect(page.locator("#ref-2")).to_be_in_viewport()


def test_hostile_text_stays_text_even_without_the_servers_policy(page, folder):
    for name in ("", "integrity", "citation-record"):
        page.goto((folder / "paper" / HOSTILE_PAPER / name / "index.html").as_uri())
        assert page.locator("script, img, [href^=javascript]").count() == 0
        assert page.evaluate("window.hit") is None
    assert HOSTILE in page.locator("#ref-1 .text").inner_text()
    link = page.locator("#ref-2 .facts a")
    host, path, rest = link.evaluate("a => [a.host, a.pathname, a.search + a.hash]")
    assert (host, unquote(path), rest) == ("doi.org", f"/{HOSTILE_DOI}", "")


def test_another_sites_script_can_read_and_revalidate_the_details(page, served, hosted):
    page.goto(hosted)
    statuses = page.evaluate(
        """async (address) => {
          const first = await fetch(address);
          const headers = { "If-None-Match": first.headers.get("ETag") };
          return [first.status, (await fetch(address, { headers })).status];
        }""",
        f"{served}paper/{PAPER}/references.json",
    )
    assert statuses == [200, 304]


@pytest.mark.parametrize(
    "path",
    ["", "evidence", f"paper/{PAPER}/citation-record", f"paper/{HOSTILE_PAPER}/citation-record"],
)
def test_readable_on_a_small_phone_in_light_and_dark(page, served, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(served + path)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for scheme, is_dark in [("light", False), ("dark", True)]:
        page.emulate_media(color_scheme=scheme)
        red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
        assert (red < 128) == is_dark
        assert page.evaluate(LOWEST_CONTRAST) >= 4.5


def test_states_and_notices_differ_without_colour(page, served):
    page.emulate_media(forced_colors="active")
    page.goto(f"{served}paper/{PAPER}/citation-record")
    marks = page.locator("#states .state").evaluate_all(
        "all => all.map(each => getComputedStyle(each, '::before').content)"
    )
    assert len(set(marks)) == 6
    for number, outline in [(1, "none"), (2, "solid"), (7, "dashed")]:
        badge = page.locator(f"#ref-{number} .notice > :first-child").last
        expect(badge).to_have_css("border-top-style", outline)
