import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import derivant
from derivant.cli import main
from derivant.document.load import load

THREE = "- a + a + a  # the start\n- 2a + a\n- 3a\n"


@pytest.fixture
def opened(page, editor, file):
    """Opens the page on a file with this text. It must raise no error, and load nothing from elsewhere."""
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Policy" in message.text and errors.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    def open_on(text=None):
        if text is not None:
            file.write_text(text, encoding="utf-8")
        page.goto(editor.address)
        page.wait_for_selector("#sheet[data-checked=all], #source:visible")
        return page

    yield open_on
    assert not errors
    assert all(url.startswith(f"http://127.0.0.1:{editor.port}/") for url in requests)


def step(page, number):
    return page.locator("li[data-block]").nth(number - 1)


def typed(page):
    return page.locator("[data-key=math] textarea").evaluate_all("boxes => boxes.map(box => box.value)")


def retype(page, text):
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save(page):
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("saved")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_write_from_nothing_slip_mend_save_and_verify(opened, file):
    page = opened()
    page.keyboard.type(r"\sum (x_i - \bar{x})^2")
    press(page, "Enter")
    assert typed(page) == [r"\sum (x_i - \bar{x})^2"] * 2
    retype(page, r"\sum x_i^2 - 2\bar{x} \sum x_i + \bar{x}^2")
    expect(step(page, 2).locator(".verdict")).to_have_text("✗ wrong")
    expect(step(page, 2).locator(".mistake")).to_contain_text("constant-sum")
    expect(step(page, 2).locator(".counterexample")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("wrong")

    press(page, *["ArrowLeft"] * len(r"\bar{x}^2"), "n")
    expect(step(page, 2).locator(".verdict")).to_have_text("✓ proved")
    press(page, "Enter")
    retype(page, "[Σ xᵢ²] - n x̄²")
    save(page)

    result = run("verify", "--format", "json", file)
    steps = json.loads(result.output)["files"][0]["parts"][0]["steps"]
    assert (result.exit_code, [each["verdict"] for each in steps]) == (0, ["given", "proved", "proved"])


def test_rows_are_inserted_moved_deleted_and_brought_back_by_keyboard(opened, file):
    page = opened(THREE)
    press(page, "ArrowDown", "Control+Enter", "b", "Alt+ArrowUp", "Alt+ArrowUp")
    assert typed(page) == ["b", "a + a + a", "2a + a", "3a"]
    press(page, "ArrowDown", "Control+Shift+Backspace", "Control+Shift+Enter", "c")
    assert typed(page) == ["c", "b", "2a + a", "3a"]
    save(page)
    press(page, "Backspace", "Backspace")
    assert typed(page) == ["b", "2a + a", "3a"]
    press(page, *["Control+z"] * 12)
    save(page)
    assert file.read_text() == THREE
    press(page, "Control+Shift+z", "Control+Shift+z")
    assert typed(page) == ["a + a + a", "2a + a", "b", "3a"]
    expect(page.get_by_label("Step 3")).to_be_focused()


def test_a_half_typed_line_leaves_the_rest_checked_and_is_saved_unasked(opened, file):
    page = opened(THREE)
    retype(page, r"\frac{a")
    expect(step(page, 1)).to_contain_text("never closed")
    expect(step(page, 2).locator("math")).to_be_visible()
    expect(step(page, 3).locator(".verdict")).to_have_text("✓ proved")
    expect(page.locator("#saved")).to_have_text("saved")
    assert file.read_text().startswith("- '\\frac{a'")


def test_the_palette_types_at_the_caret_by_mouse_or_keyboard(opened):
    page = opened()
    page.get_by_role("button", name="hat").click()
    page.get_by_role("button", name="Greek letters").click()
    page.get_by_role("button", name="beta").click()
    press(page, "ControlOrMeta+a", "Escape", "ArrowRight", "ArrowRight", "Enter", "n")
    assert typed(page) == [r"\frac{\hat{\beta }}{n}"]
    expect(step(page, 1).locator("mfrac")).to_be_visible()


def test_a_change_made_elsewhere_is_loaded_if_nothing_is_unsaved(opened, file):
    page = opened(THREE)
    file.write_text("- b\n- 2b\n")
    expect(page.get_by_role("alert")).to_contain_text("loaded again")
    expect(step(page, 2).locator(".verdict")).to_have_text("✗ wrong")


def test_in_a_conflict_neither_version_is_lost(opened, file):
    page = opened(THREE)
    retype(page, "mine")
    file.write_text("- theirs\n")
    press(page, "Control+s")
    expect(page.get_by_role("alert")).to_contain_text("not saved, so as not to overwrite")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a copy").click()
    assert Path(download.value.path()).read_text().startswith("- mine ")
    assert file.read_text() == "- theirs\n"
    page.get_by_role("button", name="Drop my edits").click()
    expect(page.get_by_label("Step 1")).to_have_value("theirs")


def test_when_the_server_stops_the_page_says_so_and_keeps_what_was_typed(opened, editor):
    page = opened("declare: {matrix: {X: [n, p]}}\ndefine: H = X^T X\nsteps: [H^T, H]\n")
    editor.server.shutdown()
    press(page, "ArrowDown", "Enter")
    retype(page, r"X^\top X")
    expect(page.get_by_role("alert")).to_contain_text("derivant has stopped")
    expect(step(page, 2).locator(".verdict")).to_be_hidden()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a copy").click()
    report = derivant.verify(download.value.path())
    assert (report.verdict, [each.text for each in report.steps]) == ("proved", ["H^T", "H", r"X^\top X"])


def test_a_file_that_yaml_spoils_is_mended_as_text(opened, file):
    page = opened("- a + a\n- &= 2a\n")
    expect(page.locator("#problems")).to_contain_text("anchor")
    page.get_by_label("The text of the file").fill("- a + a\n- = 2a\n")
    page.get_by_role("button", name="Save and try again").click()
    expect(step(page, 2).locator(".verdict")).to_have_text("✓ proved")
    assert file.read_text() == "- a + a\n- = 2a\n"


@pytest.mark.parametrize("width", [768, 1024])
def test_it_fits_a_tablet_and_every_control_has_a_name(opened, width):
    page = opened((Path(__file__).parents[2] / "derivations/matrices/gauss-markov.yaml").read_text("utf-8"))
    page.set_viewport_size({"width": width, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"] for node in nodes if node["role"]["value"] in ("button", "textbox")]
    assert "Step 1" in names
    assert all(names)


MODEL = r"""title: The mean
define: S = \sum (y_i - a)^2
solve_for: a
points: 4
hints: [Use the chain rule.]
steps:
  - \frac{dS}{da} = 0
  - -2 \sum (y_i - a) = 0
  - \sum (y_i - a) = 0
  - \sum y_i - \sum a = 0
  - \sum y_i - n a = 0
  - n a = \sum y_i
  - a = \bar{y}
"""
WORKING = [line[4:] for line in MODEL.splitlines()[-6:]]


def test_complete_a_handout_and_have_it_graded(opened, file):
    model = file.with_name("model.yaml")
    model.write_text(MODEL)
    assert run("exercise", model, "-o", file).exit_code == 0
    page = opened()
    expect(page.get_by_role("heading", name="The mean")).to_be_visible()
    expect(page.get_by_label("Step 1")).not_to_be_editable()
    expect(page.get_by_label("define", exact=True)).to_be_hidden()
    expect(page.get_by_text("Use the chain rule.", exact=True).last).to_be_hidden()
    page.get_by_text("Hint 1").click()
    expect(page.locator(".hint p")).to_be_visible()

    page.get_by_label("Step 1").focus()
    press(page, "Control+Shift+Backspace", "Alt+ArrowDown", "Control+Shift+Enter", "Enter")
    assert typed(page) == [r"\frac{dS}{da} = 0"] * 2
    retype(page, r"a = \bar{y}")
    expect(step(page, 2).locator(".leap")).to_be_visible()
    retype(page, r"\sum y_i - a^2 = 0")
    expect(step(page, 2).locator(".verdict")).to_have_text("✗ wrong")
    progress = []
    for number, line in enumerate(WORKING):
        press(page, *["Enter"] * bool(number))
        retype(page, line)
        page.wait_for_selector("#sheet[data-checked=all]")
        progress += page.locator(".standing progress").evaluate_all("bars => bars.map(bar => bar.value)")
    assert progress == sorted(progress)
    assert 0 < progress[0] < progress[-1] < 1
    expect(page.locator(".standing")).to_contain_text("goal met")
    save(page)

    (marks,) = json.loads(run("grade", model, file, "--format", "json").stdout)["submissions"]
    assert (marks["score"], marks["max_score"], marks["review"]) == (4, 4, False)


def test_an_author_sets_an_exercise_and_previews_it(opened, file):
    page = opened("- S\n- = (a + b)(a + b)\n- = a^2 + 2ab + b^2\n")
    page.get_by_role("button", name="Preview handout").click()
    expect(page.get_by_role("alert")).to_contain_text("There is no handout yet")
    for menu, key, text in [("More: title", "define", "S = (a + b)^2"), ("More: goal", "points", "3")]:
        page.get_by_text(menu).click()
        page.get_by_role("button", name=key, exact=True).click()
        page.keyboard.insert_text(text)
    page.get_by_label("Step 2").focus()
    page.get_by_role("button", name="Hide").click()
    page.get_by_role("button", name="Add a part").click()
    page.keyboard.insert_text("aside")
    press(page, "Enter", "c", "Enter")
    page.get_by_role("button", name="Move part up").last.click()
    save(page)
    saved = file.read_text()
    aside, work = load(saved).parts
    assert (aside.name.value, work.points, [each.hide for each in work.steps]) == (
        "aside",
        3,
        [False, True, False],
    )

    page.get_by_role("button", name="Preview handout").click()
    expect(page.get_by_role("alert")).to_contain_text("as a student gets it")
    assert typed(page) == ["S", "", "= a^2 + 2ab + b^2"]
    retype(page, "= (b + a)^2")
    expect(step(page, 2).locator(".verdict")).to_have_text("✓ proved")
    page.get_by_role("button", name="Back to the model").click()
    save(page)
    assert "= (a + b)(a + b)" in typed(page)
    assert file.read_text() == saved
