"""Uses a run's report in Chromium as a reader would, and prints what it sees."""

import pathlib
import subprocess
import sys
from xml.etree import ElementTree

from browser import Browser

SHOWN = """[...document.querySelectorAll('.finding')].filter(each => each.offsetHeight)
  .map(each => each.dataset.kind).join() || 'none'"""
OPEN = "[...document.querySelectorAll('.finding[open]')].map(e => e.dataset.kind) + ''"
OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"

# The least contrast of any text, as WCAG defines it.
CONTRAST = r"""(() => {
  const light = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = e => getComputedStyle(e).backgroundColor === 'rgba(0, 0, 0, 0)' ?
    behind(e.parentElement) : getComputedStyle(e).backgroundColor;
  return Math.min(...[...document.querySelectorAll('main *')].map(e => {
    const style = getComputedStyle(e);
    const ink = e.matches('text') ? style.fill : style.color;
    const ratio = light(ink) / light(behind(e));
    return Math.max(ratio, 1 / ratio);
  }));
})()"""


def texts(selector):
    found = f"[...document.querySelectorAll({selector!r})]"
    return browser.evaluate(found + ".map(each => each.textContent.trim())")


def type_words(words):
    browser.evaluate("document.querySelector('[name=words]').select()")
    browser.send("Input.insertText", text=words)
    print(f"words '{words}':", browser.evaluate(SHOWN))


def state(when):
    words = browser.evaluate("document.querySelector('[name=words]').value")
    print(f"{when}: '{words}' shows", browser.evaluate(SHOWN))


run = pathlib.Path(sys.argv[1]).resolve()
address = (run / "report.html").as_uri()
within = "Page.navigatedWithinDocument"
with Browser(run.parent / "profile") as browser:
    browser.open(address)
    print("headings:", *texts("h2"), sep=" | ")
    print("facts:", *texts("dl > div"), sep=" | ")
    print("order:", browser.evaluate(SHOWN))
    print("regressions:", *texts(".finding:has(.regression) .title"))
    print("crash is not bad on:", *texts("[data-kind=crash] li:not(.bad, .good)"))
    print("green:", *texts("li.good"))

    browser.tab_to("[name=words]")
    for words in ("tomic", "holder ATOMIC", "reproduce", "atom"):
        type_words(words)
    browser.navigate(lambda: browser.send("Page.reload"))
    state("reloaded")
    browser.tab_to("#first a")
    browser.navigate(lambda: browser.press("Enter"), within)
    print("followed:", browser.evaluate(OPEN), "of", browser.evaluate(SHOWN))
    link = browser.evaluate("location.hash")
    browser.navigate(lambda: browser.evaluate("history.back()"), within)
    state("back")
    browser.open(address + "?status=known")
    state("known")
    browser.open(address + "?kind=crash&regression=on")
    state("crash and regression")

    browser.open(address + link)
    print("linked:", browser.evaluate(OPEN))
    browser.press("Enter")
    print("closed by key:", browser.evaluate(OPEN) == "")
    reproduce, export = texts(f"{link} .command code")
    (elsewhere := run.parent / "elsewhere").mkdir()
    for name, command in (("reproduce", reproduce), ("export", export)):
        done = subprocess.run(command, shell=True, cwd=elsewhere, capture_output=True)
        print(f"{name}: exit {done.returncode}")

    browser.evaluate(OPEN_ALL)
    for scheme in ("light", "dark"):
        browser.emulate(320, scheme)
        fits = browser.evaluate("document.documentElement.scrollWidth <= 320")
        legible = browser.evaluate(CONTRAST) >= 4.5
        print(f"{scheme}: fits a phone {fits}, legible {legible}")
    print("markup ran:", browser.evaluate("!!window.ran"))
    print("markup is text:", any("<img" in text for text in texts("pre")))
    print("script links:", len(texts("[href^=java]")))
    requests = browser.seen("Network.requestWillBeSent")
    print("loaded:", *{each["request"]["url"].split(":")[0] for each in requests})
    print("errors:", browser.seen("Runtime.exceptionThrown"))
    print("plots:", *texts("figcaption"), sep=" | ")

suite = ElementTree.parse(run / "junit.xml")
failures, skipped = (len(suite.findall(f".//{tag}")) for tag in ("failure", "skipped"))
print(f"junit: {failures} failing, {skipped} skipped")
