import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import Select

from slender_tasks import report, score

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

    def choose(self, **choices):
        for name, text in choices.items():
            Select(self.find(f"[name={name}]")).select_by_visible_text(text)


@pytest.fixture
def open_page(chromium, tmp_path):
    """Every page must load nothing else and log no error."""

    def open_(**options):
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
    assert len(page.texts("svg")) == len(page.texts(".point.best")) == 2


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
