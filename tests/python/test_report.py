"""The report, in a real browser."""

import json
import re
import statistics
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HOSTILE = "</script><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


@pytest.fixture
def visit(browser):
    """Opens a folder's report. The test fails on any console error, and on any request for another file."""
    page, faults = browser.new_page(viewport={"width": 1240, "height": 900}), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request.url))

    def open_report(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def test_a_values_report_has_every_section_and_steps_through_a_game(program, visit, tmp_path):
    result = program.run("values chess --games 1200 --nodes 64 --seed 1 --out", tmp_path)
    page = visit(tmp_path)
    titles = page.locator("h2").all_inner_texts()
    assert {
        "Convergence by round",
        "Score against material",
        "Lack of fit",
        "Game lengths",
        "Where the pieces go",
    } <= set(titles)
    assert all(fact in page.inner_text("header") for fact in ("Pawnbroker", "64 nodes", "seed 1", "unit Q=9.75"))
    rook, deeper = result["values"]["R"], result["deeper_play"]["R"]
    assert 0.3 <= (rook["high"] - rook["low"]) / 2 < 3, "one decimal suits such an interval"
    assert f"{rook['value']:.1f} ({rook['low']:.1f} to {rook['high']:.1f})" in page.inner_text("#values")
    assert f"{deeper['low']:.1f} to {deeper['high']:.1f}" in page.inner_text("#values")
    assert page.locator("#pieces figure", has_text="knight").locator(".move").count() == 8
    assert page.locator(".deeper").count() == len(result["values"])

    start = page.inner_text("#fen")
    page.click("#next")
    assert " b " in page.inner_text("#fen")
    page.click("#back")
    assert page.inner_text("#fen") == start
    page.click("#last")
    pieces = sum(letter.isalpha() for letter in page.inner_text("#fen").split()[0])
    assert page.locator("#viewer .piece").count() == pieces < 28


def test_a_ladders_report_opens_with_the_answer_and_shows_budgets_company_and_patterns(ladder, visit, tmp_path):
    folder, result = ladder
    page = visit(folder)
    rook = re.search(r"([\d.]+) for the rook", page.inner_text("h1 + #answer"))[1]
    assert rook == f"{result['values']['R']['value']:.{len(rook.partition('.')[2])}f}"
    assert page.locator("#budgets figure").count() == len(result["values"]) - 1
    chart = page.locator("#budgets figure", has_text="rook")
    assert {"20", "80", "320"} <= set(chart.locator("text").all_text_contents())
    heights = [-float(dot.get_attribute("cy")) for dot in chart.locator("circle").all()]
    assert statistics.correlation(heights, [rung["values"]["R"]["value"] for rung in result["rungs"]]) > 0.999
    assert page.locator("#company table").first.locator("tbody tr").count() == len(result["company"]) == 4
    assert "By adding" in page.inner_text("#company")

    # Whether so few games show a pattern is chance, so the page is given one.
    text = (folder / "report.html").read_text()
    patterns = json.dumps([{"name": name, "z": 4, "significant": name == "stray"} for name in ("stray", "sound")])
    (tmp_path / "report.html").write_text(re.sub(r'"patterns":\[.*?\]', f'"patterns":{patterns}', text))
    fit = visit(tmp_path).inner_text("#fit")
    assert "stray" in fit and "sound" not in fit


def test_names_show_as_text(program, visit, tmp_path):
    rules = tmp_path / "game.toml"
    rules.write_text(
        f'format = 1\ninherits = "chess"\nname = "<script>"\ntitle = "{HOSTILE}"\npieces.N.name = "<script>"\n'
    )
    program.run("values --games 400 --nodes 60 --seed 1 --out", tmp_path / "run", rules)
    page = visit(tmp_path / "run")
    assert HOSTILE in page.inner_text("h1")
    assert "N <script>" in page.inner_text("#values")
    assert page.evaluate("window.ran") is None
    assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


@pytest.mark.parametrize(
    ("game", "selector", "count"),
    [("napoleonic-grande", ".piece", 110), (EXAMPLES / "river.toml", ".river", 16), ("bughouse1010", ".board", 2)],
)
def test_every_kind_of_board_is_drawn(program, visit, tmp_path, game, selector, count):
    program.run("selfplay --games 2 --nodes 100 --seed 1 --out", tmp_path, game)
    program.run("report", tmp_path)
    page = visit(tmp_path)
    assert page.locator(f"#viewer {selector}").count() == count
    page.click("#last")


def test_a_run_too_short_for_values_says_so(program, visit, tmp_path):
    program.run("trade chess Q R --games 2 --nodes 20 --seed 1 --out", tmp_path)
    assert "no clearly positive effect" in visit(tmp_path).inner_text("main")


KINDS = {
    "piece values": "values crazyhouse --piece ferz --games 500",
    "the trade Q v B+R": "trade chess Q R+B --games 500",
    "balance": "balance different-armies --army white:rookies --games 500",
    "Comparison of 4 games": "compare chess capablanca embassy crazyhouse --values --games 100",
    "self-play": "selfplay napoleonic --games 2",
    "match": "match chess --engine self --engine self --games 2",
}
CUT_OFF = """[document.documentElement, ...document.querySelectorAll("section")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.innerText.slice(0, 40))"""


@pytest.mark.parametrize("title", KINDS)
def test_each_kind_of_report_fits_wide_and_narrow_screens_in_both_themes(program, visit, tmp_path, title):
    program.run(f"{KINDS[title]} --nodes 30 --seed 1 --out", tmp_path)
    if not (tmp_path / "report.html").exists():
        program.run("report", tmp_path)
    page, backgrounds = visit(tmp_path), set()
    for width, theme in ((1240, "light"), (390, "dark")):
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=theme)
        page.reload()
        assert page.inner_text("h1").endswith(title)
        assert page.evaluate(CUT_OFF) == []
        assert not any(word in page.inner_html("main") for word in ("NaN", "undefined"))
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_names_show_as_text_in_a_comparison(program, visit, tmp_path):
    rules = tmp_path / "game.toml"
    rules.write_text(f'format = 1\ninherits = "chess"\ntitle = "{HOSTILE}"\n')
    program.run("compare --games 20 --nodes 20 --seed 1 --out", tmp_path / "run", "chess", rules)
    page = visit(tmp_path / "run")
    assert HOSTILE in page.inner_text("#comparison") and page.evaluate("window.ran") is None
