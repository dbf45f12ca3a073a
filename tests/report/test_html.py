from dataclasses import replace

import derivant
from derivant.report import html

SCRIPT = "<script>alert(1)</script>"


def test_the_page_shows_the_fault_and_its_counterexample(page, report):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(html.render([report]))

    assert requests == []
    assert page.title() == "The spread of xᵢ"
    assert page.locator(".step > .verdict").all_inner_texts() == ["· given", "✓ proved", "✗ wrong"]
    assert page.locator(".fault").text_content() == "(∑i=1nxi)2"
    cells = [text.strip() for text in page.locator(".counterexample td:not(:empty)").all_text_contents()]
    assert cells == ["n = 2", "1", "2", "9", "1/2", "9/2"]
    assert page.locator(".why math").count() == 1
    assert page.locator(".text").inner_text() == report.text
    square, base = (page.locator(f".why msup > mrow:nth-child({k})").bounding_box() for k in (2, 1))
    assert square["y"] < base["y"]


def test_markup_in_any_field_is_shown_as_text(page, hostile):
    # As a notebook gets it: with no content policy to fall back on.
    page.set_content(html.fragment(hostile))
    assert page.locator("script").count() == 0
    for place in ["h1", "h2", ".text", ".formula", ".why", ".mistake", "td"]:
        assert SCRIPT in page.locator(place).first.inner_text()


def test_markup_in_a_file_is_shown_as_text(page):
    titled = derivant.verify_text(f"title: </title>{SCRIPT}\nsteps: [a + a, 2a]")
    page.set_content(html.render([titled]))
    assert page.title() == page.locator("h1").inner_text() == f"</title>{SCRIPT}"
    page.set_content(html.render([titled, derivant.verify_text(f"- a\n- {SCRIPT}")]))
    assert SCRIPT in page.locator("#file-2").inner_text()
    assert page.locator("script").count() == 0


def test_a_long_line_wraps_on_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    line = " + ".join(rf"\sum x_i^{power}" for power in range(2, 14))
    page.set_content(html.render([derivant.verify_text(f"- {line}\n- {line}")]))
    overflow = "all => all.map(each => each.scrollWidth - each.clientWidth)"
    assert page.locator("html, .formula").evaluate_all(overflow) == [0, 0, 0]


def test_dark_mode_is_for_screens_only(page, report):
    def brightness(**media):
        page.emulate_media(**media)
        return int(page.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])

    page.set_content(html.render([report]))
    assert brightness(color_scheme="dark") < 50
    assert brightness(color_scheme="dark", media="print") == 255


def test_a_notebook_shows_the_same_without_restyling_itself(page):
    report = derivant.verify_text("- (a + b)^2\n- a^2 + b^2")
    page.set_content("<h1>Notebook</h1>")
    size = page.locator("h1").bounding_box()
    page.set_content("<h1>Notebook</h1>" + replace(report, title="Mine")._repr_html_())
    assert page.locator("h1").first.bounding_box() == size
    assert page.locator(".step.wrong math").count() > 0
