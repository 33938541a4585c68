import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from slender_tasks import report, run, score

WIDTHS = pytest.mark.parametrize("width", [1400, 390])
FLAGS = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"


@pytest.fixture(scope="module")
def chromium():
    browser, driver = shutil.which("chromium") or shutil.which("chromium-browser"), shutil.which("chromedriver")
    if not browser or not driver:
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS.split(), "disable-sync", "window-size=1400,1000", *["no-sandbox"] * is_root]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as session:
        yield session


class Page:
    def __init__(self, session):
        self.session = session

    def find(self, selector):
        return self.session.find_element("css selector", selector)

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())"
        return self.session.execute_script(f"return {shown}.map((one) => one.textContent)", selector)

    def sort_by(self, title):
        self.session.find_element("xpath", f"//th/button[text()='{title}']").click()
        return self.texts(".leaderboard td.name bdi")

    def box(self, selector):
        return self.session.execute_script("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))

    def chosen(self, name):
        return Select(self.find(f"[name={name}]")).first_selected_option.text

    def focused(self):
        return self.session.switch_to.active_element

    def choose(self, **choices):
        for name, text in choices.items():
            Select(self.find(f"[name={name}]")).select_by_visible_text(text)


@pytest.fixture
def open_page(chromium, tmp_path):
    """Every page must load nothing else and log no error."""

    def open_(width=1400, **options):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        report(tmp_path, html=tmp_path / "page.html", **options)
        chromium.get((tmp_path / "page.html").as_uri())
        return Page(chromium)

    yield open_
    assert chromium.get_log("browser") == []
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []


def row(text, *entities):
    return {"text": text, "entities": [{"text": name, "type": type_} for name, type_ in entities]}


def test_the_leaderboard_sorts_and_keeps_each_hardwares_times_together(save, open_page):
    for name, right, seconds, hardware in ("b", 90, 10, "CPU"), ("c", 50, 5, "GPU"), ("a", 9, 2, "CPU"):
        save(name, range(right), seconds=seconds, backend="hf", hardware=hardware)
    save("untimed", range(70))
    page = open_page()
    assert page.sort_by("system") == ["a", "b", "c", "untimed"]
    assert page.sort_by("F1") == ["b", "untimed", "c", "a"]
    assert page.sort_by("F1") == ["a", "c", "untimed", "b"]
    assert page.sort_by("s/row") == ["a", "b", "c", "untimed"]
    assert (len(page.texts("svg")), len(page.texts("svg.wide .point.best"))) == (1, 2)


def test_each_board_has_a_tab(save, open_page):
    save("a", range(50))
    save("b", range(5), dataset="rivers", size=10)
    page = open_page()
    assert page.texts("h1") == ["towns"]
    page.find("nav button:last-child").click()
    assert (page.texts("h1"), len(page.texts(".row"))) == (["rivers"], 5)


def test_the_browser_highlights_and_filters(open_page, tmp_path):
    gold = [row("😀 Ama Owusu left Accra", ("Ama Owusu", "PER"), ("Accra", "LOC")), row("To Lomé", ("Lomé", "LOC"))]
    score(gold, ["- Owusu | PER\n- Accra | LOC", "Lomé | PER"], name="careless", out=tmp_path)
    score(gold, gold, name="perfect", out=tmp_path)
    page = open_page()
    assert page.texts("output") == ["No such errors"]
    page.choose(system="careless")
    assert {"LOC → PER", "several lines"} <= set(page.texts(".details .name"))
    assert (page.texts("mark.lost"), page.texts("mark.wrong")) == (["Ama Owusu", "Lomé"], ["Owusu", "Lomé"])
    page.choose(type="LOC")
    assert page.texts(".row p") == ["To Lomé"] * 2
    page.choose(type="all", kind="wrong boundary")
    assert page.texts(".row li bdi") == ["Ama Owusu", "Owusu"]


def test_the_browser_turns_pages(save, open_page):
    save("a", range(80))
    page = open_page()
    page.find("[name=next]").click()
    assert page.texts("output") == ["Errors: 20 · rows 16–20 of 20"]
    assert not page.find("[name=next]").is_enabled()


def test_arabic_reads_right_to_left_even_after_a_latin_name(open_page, tmp_path):
    score([row("BBC تبث من غزة اليوم", ("غزة", "GPE"))], [[]], out=tmp_path)
    assert open_page().find(".row p").value_of_css_property("direction") == "rtl"


def test_markup_in_data_and_answers_stays_text(open_page, tmp_path):
    markup = "</script><!--<img src=x onerror=\"document.title='ran'\">"
    score([row(f"in {markup}", (markup, "<i>X"))], [[{"text": "<u>", "type": "<i>Y"}]], name=markup, out=tmp_path)
    page = open_page()
    assert page.texts("mark.lost") == page.texts(".leaderboard td.name") == [markup]
    assert page.session.find_elements("css selector", "img, u") == []
    assert page.session.title != "ran"


def test_no_text_leaves_out_the_corpus_and_the_answers(open_page, tmp_path):
    gold = [row("Secretary Secretname", ("Secretname", "PER")) | {"document": "Secretfile"}]
    score(gold, ["Secretary | PER; PER | Secretname"], out=tmp_path)
    assert "Error kinds" in open_page(text=False).texts("h2")
    assert "Secret" not in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.fixture
def rivals(save):
    """On each of two members, a clear leader with two seeds, and a system that is right on five rows that it misses."""
    for dataset in "rivers", "towns":
        group = {"dataset": dataset, "group": "places", "backend": "hf", "hardware": "CPU", "shots": 3}
        for seed in 1, 2:
            save("a-model-with-a-rather-long-name-Instruct", range(90), seed=seed, seconds=2, **group)
        save("trailer", [*range(40), *range(95, 100)], seed=1, seconds=1, **group)


@WIDTHS
def test_two_systems_are_compared_on_the_rows_where_one_is_right(rivals, open_page, width):
    page = open_page(width)
    page.find(".why").click()
    assert page.texts("output") == ["Errors: 10 against 100 · rows 1–15 of 110"]
    assert page.texts(".gaps tbody td")[:4] == ["wrong type", "20", "110", "-90"]
    page.choose(show="where only the second is right", member="towns")
    assert page.texts(".row:first-child h4") == [
        "Gold · towns, row 96",
        "a-model-with-a-rather-long-name-Instruct",
        "trailer ✓",
    ]
    page.find("[name=search]").send_keys("TOWNS97")
    assert page.texts(".row p") == ["in towns97"] * 3
    page.find(".row summary").click()
    assert page.session.find_element("css selector", "details[open]").get_attribute("open")
    assert (
        page.session.execute_async_script(
            "setTimeout(() => arguments[0](document.querySelector('pre').textContent), 50)"
        )
        == "towns97 | PER"
    )
    assert page.session.execute_script("return document.documentElement.scrollWidth") <= width


def test_a_link_a_reload_and_back_restore_the_view(rivals, open_page):
    page = open_page()
    page.choose(system="trailer", kind="wrong type", member="towns")
    page.find("[name=next]").click()
    page.sort_by("system")

    def seen():
        return page.chosen("system"), page.chosen("member"), page.texts(".row h4, output, [aria-sort] button")

    expected, link = seen(), page.session.current_url
    assert "Gold · towns, row 56" in expected[2]
    page.session.refresh()
    assert seen() == expected
    page.session.get("about:blank")
    page.session.back()
    assert seen() == expected
    page.choose(member="all")
    page.session.back()
    assert seen() == expected
    page.session.get("about:blank")
    page.session.get(link)
    assert seen() == expected
    page.session.get(link.partition("#")[0] + "#board=9&system=gone&show=one&page=x&sort0=99.up")
    assert page.texts("output") == ["Errors: 20 · rows 1–15 of 20"]


def test_the_prompt_is_at_hand_with_its_examples(open_page, tmp_path):
    run(tmp_path, models="none", backend="dummy", datasets="demo", shots=2, limit=2)
    page = open_page()
    page.session.find_element("xpath", "//summary[text()='Prompt']").click()
    prompt = page.session.execute_async_script(
        "setTimeout(() => arguments[0](document.querySelector('pre').textContent), 50)"
    )
    assert prompt.count("<text>") == 3
    assert f"<text>{page.texts('.row p')[0]}</text>" in prompt


def test_a_short_name_is_not_marked_inside_a_longer_one(open_page, tmp_path):
    gold = [row("Ama Owusu came. Owusu left Ghanaian soil.", ("Ama Owusu", "PER"), ("Owusu", "PER"))]
    score(gold, ["Ama Owusu | PER; Owusu | PER; Ghana | PER"], out=tmp_path)
    page = open_page()
    assert page.texts(".row mark") == ["Ama Owusu", "Owusu"] * 2
    assert page.texts(".row li") == ["not in inputGhana"]


def test_each_kind_has_its_colour_and_marks_outside_the_filter_are_quiet(open_page, tmp_path):
    score(
        [row("Ama left Accra for Lomé", ("Ama", "PER"), ("Accra", "LOC"), ("Lomé", "LOC"))],
        ["Accra | PER; Lomé | LOC"],
        out=tmp_path,
    )
    page = open_page()
    assert (
        len(
            {
                page.find(f".row mark.{kind}").value_of_css_property("background-color")
                for kind in ("missed", "wrong_type")
            }
        )
        == 2
    )
    page.choose(kind="missed")
    assert page.texts(".row mark:not(.quiet)") == ["Ama"]


def test_rank_undoes_any_sort_and_published_rows_sort_too(save, open_page):
    for name, right in ("a", 700), ("b", 699):
        save(name, range(right), size=960, dataset="worldwide_asia", labels="refined")
    page = open_page(published=True)
    assert page.sort_by("F1")[0] == "Gemma-2-9B-it:slender:free:3-shot (published)"
    assert page.sort_by("F1").index("b") < page.texts(".leaderboard td.name bdi").index("a")
    assert page.sort_by("rank")[:2] == ["a", "b"]


def test_a_system_that_finds_nothing_gets_no_star(save, open_page):
    for name, right, seconds in ("good", 50, 2), ("useless", 0, 1):
        save(name, range(right), seconds=seconds, backend="hf", hardware="CPU")
    page = open_page()
    assert page.texts(".leaderboard td.name:has(.star) bdi") == ["good"]
    assert any("best trade-off" in note for note in page.texts(".notes li"))


def test_a_phone_sees_scores_and_can_read_the_plot(rivals, open_page):
    page = open_page(390)
    assert page.box(".leaderboard td.main")["right"] < 390
    assert page.box(".map td.name")["width"] < 390 / 2
    assert page.box("svg.narrow text")["height"] >= 11


@WIDTHS
def test_paging_keeps_its_buttons_in_place_and_the_focus_on_the_page(rivals, open_page, width):
    page = open_page(width)
    page.choose(system="trailer")
    top, foot = page.session.find_elements("css selector", "[name=next]")
    place = top.rect
    foot.click()
    assert (top.rect, page.focused()) == (place, top)
    assert -1 < page.box("[name=next]")["top"] < 900
    page.find("[name=page]").send_keys(Keys.BACKSPACE, Keys.DELETE, "7", Keys.ENTER)
    top.send_keys(Keys.ENTER)
    assert page.texts("output") == ["Errors: 110 · rows 106–110 of 110"]
    assert page.focused().get_attribute("name") == "page"


def test_focus_is_never_behind_the_sticky_column(open_page, tmp_path):
    score([row("a", *(("a", f"TYPE{number}") for number in range(12)))], [[]], out=tmp_path)
    page = open_page(390)
    page.find(".map th:last-child button").send_keys("")
    for _ in range(11):
        page.focused().send_keys(Keys.SHIFT, Keys.TAB)
        assert page.box(":focus")["left"] >= page.box(".map .name")["right"] - 1


def test_arabic_headings_stand_where_their_sentences_start(open_page, tmp_path):
    score([row("تبث من غزة اليوم", ("غزة", "GPE"))], [[]], out=tmp_path)
    page = open_page()
    assert page.box(".row h4 bdi")["right"] == pytest.approx(page.box(".row p")["right"], abs=1)
