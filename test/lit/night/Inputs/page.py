"""Uses a run's report in headless Chromium, and prints what it sees."""

import html
import pathlib
import re
import subprocess
import sys
from xml.etree import ElementTree

USE = """<script>
addEventListener('load', () => {
  const all = query => [...document.querySelectorAll(query)];
  const lines = ['order: ' + all('.finding').map(each => each.dataset.status)];
  const choices = {kind: 'crash', status: 'known', words: 'absent'};
  for (const [name, value] of Object.entries(choices)) {
    const field = document.querySelector(`[name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event('input', {bubbles: true}));
    const shown = all('.finding').filter(each => each.offsetHeight).length;
    lines.push(`${name} ${value}: ${shown} shown`);
    field.value = '';
  }
  lines.push('markup ran: ' + !!window.ran);
  lines.push('markup is text: ' + all('pre').some(e => e.textContent.includes('<img')));
  lines.push('loaded from elsewhere: ' + all('[src], link, [href^=java]').length);
  lines.push('plots: ' + all('svg').length);
  document.documentElement.innerHTML = '<pre id=seen></pre>';
  seen.textContent = lines.join('\\n');
});
</script>"""

run = pathlib.Path(sys.argv[1]).resolve()
used = run.parent / "used.html"
used.write_text((run / "report.html").read_text() + USE)
chromium = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
chromium += ["--disable-background-networking", f"--user-data-dir={run.parent}/profile"]
page = subprocess.check_output([*chromium, used.as_uri()], text=True)
print(html.unescape(re.search('id="seen">(.*)</pre>', page, re.S)[1]))

suite = ElementTree.parse(run / "junit.xml")
failures, skipped = (len(suite.findall(f".//{tag}")) for tag in ("failure", "skipped"))
print(f"junit: {failures} failure, {skipped} skipped")
