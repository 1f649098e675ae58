// The page's style and script.

#ifndef BPFHUNT_FUZZERS_REPORT_PAGEASSETS_H
#define BPFHUNT_FUZZERS_REPORT_PAGEASSETS_H

#include "harness/support/LLVM.h"

namespace bpfhunt {

constexpr StringRef PageStyle = R"css(
:root { color-scheme: light dark; --dim: #777; --line: #8884; --bad: #d1342f; --good: #22863a; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2 { font-size: 1.15rem; margin-top: 2rem; }
h3 { font-size: .85rem; color: var(--dim); margin: .9rem 0 .2rem; }
form { display: flex; gap: 1rem; flex-wrap: wrap; align-items: center; margin: 1rem 0; }
.finding { border-top: 1px solid var(--line); padding: .4rem 0; overflow-wrap: anywhere; }
summary { cursor: pointer; } .finding > div { padding: 0 0 .6rem 1.1rem; }
.tag { display: inline-block; min-width: 5.6rem; font-size: .85rem; color: var(--dim); }
.new, .back-again, .bad { color: var(--bad); font-weight: 600; } .fixed, .good { color: var(--good); }
small { color: var(--dim); } p { margin: .2rem 0; }
pre { background: #8881; padding: .6rem; margin: 0; overflow: auto; max-height: 26rem; font-size: 13px; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .7rem; text-align: right; border-bottom: 1px solid var(--line); }
tr > :first-child { text-align: left; }
figure { display: inline-block; width: 22rem; max-width: 100%; margin: 0 1rem 1rem 0; }
svg text { font-size: 12px; fill: var(--dim); text-anchor: end; }
.axis, .line { fill: none; stroke: var(--dim); } .line { stroke: #2f6fde; stroke-width: 2; }
)css";

constexpr StringRef PageScript = R"js(
const form = document.querySelector('form');
function filter() {
  const {kind, status, words} = form.elements;
  let shown = 0;
  for (const finding of document.querySelectorAll('.finding')) {
    finding.hidden = !((!kind.value || finding.dataset.kind === kind.value) &&
      (!status.value || finding.dataset.status === status.value) &&
      finding.textContent.toLowerCase().includes(words.value.toLowerCase()));
    shown += !finding.hidden;
  }
  form.elements.shown.value = `${shown} shown`;
}
form.addEventListener('input', filter);
form.addEventListener('submit', event => event.preventDefault());
filter();
)js";

} // namespace bpfhunt

#endif
