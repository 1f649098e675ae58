// The page's style and script.

#ifndef BPFHUNT_FUZZERS_REPORT_PAGEASSETS_H
#define BPFHUNT_FUZZERS_REPORT_PAGEASSETS_H

#include "harness/support/LLVM.h"

namespace bpfhunt {

/// Every text has a contrast of at least 4.5 to 1, in both schemes.
constexpr StringRef PageStyle = R"css(
:root { color-scheme: light dark; --back: #fff; --text: #1c2128; --dim: #555e68; --line: #c9ced4;
  --well: #f3f4f6; --link: #0b57c2; --bad: #b3201b; --good: #166b2e; --warn: #7a5200; }
@media (prefers-color-scheme: dark) {
  :root { --back: #14171c; --text: #e4e8ed; --dim: #a6afba; --line: #414852;
    --well: #21262d; --link: #83b7ff; --bad: #ff938c; --good: #6fd489; --warn: #e8bf5a; } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--text); background: var(--back);
  max-width: 72rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
a { color: var(--link); } :focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
h1 { font-size: 1.5rem; margin: 0; } h2 { font-size: 1.15rem; margin: 1.4rem 0 .4rem; }
h3 { font-size: .85rem; color: var(--dim); margin: .9rem 0 .2rem; }
p, ul, ol { margin: .2rem 0; } ul, ol { padding-left: 1.5rem; } #first li { margin-bottom: .4rem; }
small, dt, .number { color: var(--dim); } .gap { color: var(--warn); }
dl, nav, form { display: flex; gap: .3rem 1.4rem; flex-wrap: wrap; align-items: center; margin: .5rem 0; }
dt, dd { display: inline; margin: 0 .4rem 0 0; }
input, select, button { font: inherit; color: var(--text); background: var(--back);
  border: 1px solid var(--dim); border-radius: 4px; padding: .2rem .4rem; }
.finding { border-top: 1px solid var(--line); padding: .4rem 0; scroll-margin-top: .5rem; }
summary { cursor: pointer; } summary small { display: block; margin-left: 1.1rem; }
.finding > div { padding: .2rem 0 .6rem 1.1rem; } .finding:target .title { font-weight: 600; }
.tag { font-size: .8rem; color: var(--dim); border: 1px solid; border-radius: 4px; padding: 0 .3rem; white-space: nowrap; }
.new, .back-again, .bad { color: var(--bad); } .fixed, .good { color: var(--good); }
.other { color: var(--warn); } .declined, .unjudged { color: var(--dim); }
.regression { color: var(--back); background: var(--bad); border-color: var(--bad); font-weight: 600; }
.releases { display: flex; flex-wrap: wrap; gap: .3rem; padding: 0; list-style: none; font-size: .85rem; }
.releases li { border: 1px solid; border-radius: 4px; padding: .1rem .4rem; }
pre, .command code { background: var(--well); padding: .6rem; margin: 0; font-size: 13px; }
pre, .wide { overflow: auto; overflow-wrap: normal; } pre { max-height: 26rem; }
.command { display: flex; gap: .5rem; align-items: start; } .command code { flex: 1; }
.command button { white-space: nowrap; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--line); }
tr > :first-child { text-align: left; }
figure { display: inline-block; vertical-align: top; width: 22rem; max-width: 100%; margin: 0 0 1rem; }
@media (min-width: 50rem) { figure { margin-right: 1.5rem; } }
svg text { font-size: 14px; fill: var(--dim); text-anchor: end; }
.axis, .line { fill: none; stroke: var(--dim); } .line { stroke: var(--link); stroke-width: 2; }
)css";

/// The filters live in the query of the page's address, and the open finding in
/// its fragment, so that Back, reload and a copied link keep both.
constexpr StringRef PageScript = R"js(
const form = document.querySelector('form');
const findings = [...document.querySelectorAll('.finding')];
const wordsIn = text => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const wordsOf = new Map(findings.map(finding => [finding,
  [...new Set(wordsIn([...finding.querySelectorAll('.words')].map(part => part.textContent).join(' ')))]]));
const linked = () => findings.find(finding => '#' + finding.id === location.hash);

function filter() {
  const {kind, status, words, regression, shown} = form.elements;
  const starts = wordsIn(words.value);
  for (const finding of findings)
    finding.hidden = finding !== linked() && !(
      (!kind.value || finding.dataset.kind === kind.value) &&
      (!status.value || finding.dataset.status === status.value) &&
      (!regression.checked || 'regression' in finding.dataset) &&
      starts.every(start => wordsOf.get(finding).some(word => word.startsWith(start))));
  shown.value = `${findings.filter(finding => !finding.hidden).length} of ${findings.length} shown`;
}
function readAddress() {
  const query = new URLSearchParams(location.search);
  for (const name of ['kind', 'status', 'words'])
    form.elements[name].value = query.get(name) ?? '';
  form.elements.regression.checked = query.has('regression');
  filter();
  const finding = linked();
  if (finding) {
    finding.open = true;
    finding.scrollIntoView();
    finding.querySelector('summary').focus({preventScroll: true});
  }
}
function writeAddress() {
  const address = new URL(location);
  address.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  address.hash = '';
  history.replaceState(null, '', address);
  filter();
}
if (form) {
  form.addEventListener('input', writeAddress);
  form.addEventListener('submit', event => event.preventDefault());
  for (const event of ['hashchange', 'popstate', 'load'])
    addEventListener(event, readAddress);
  readAddress();
}

const quoted = word => /^[\w.\/+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
if (location.protocol === 'file:' && 'inFolder' in document.documentElement.dataset)
  for (const operand of document.querySelectorAll('[data-path]'))
    operand.textContent = quoted(decodeURIComponent(new URL(operand.dataset.path, location).pathname));
for (const command of navigator.clipboard ? document.querySelectorAll('.command') : []) {
  const button = command.appendChild(document.createElement('button'));
  button.textContent = 'Copy';
  button.onclick = () => navigator.clipboard.writeText(command.firstChild.textContent)
    .then(() => button.textContent = 'Copied');
}
)js";

} // namespace bpfhunt

#endif
