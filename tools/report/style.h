// The page's style sheet.
#pragma once

namespace f90cuda::report {

constexpr const char *style = R"(
:root { color-scheme: light dark; --faint: #8882; --dim: #767676; --good: #1a8a4a; --bad: #d0482c; --move: #b57a00; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 90rem; margin: 0 auto; padding: 1rem 1.5rem 4rem; }
h1 { margin-bottom: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .5rem; font-size: 1.2rem; }
code { font-size: .85em; background: var(--faint); border-radius: 3px; padding: 0 .3em; white-space: nowrap; }
table { border-collapse: collapse; }
.figures th, .figures td { padding: .2rem .8rem .2rem 0; text-align: left; vertical-align: top; overflow-wrap: anywhere; }
.figures tr + tr { border-top: 1px solid var(--faint); }
.figures .n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bars { display: grid; grid-template-columns: max-content 1fr max-content; gap: .3rem .8rem; align-items: center; }
.bar { display: flex; height: 1.5rem; }
.legend { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; padding: 0; list-style: none; }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .4em; }
.advice li { margin-bottom: .6rem; overflow-wrap: anywhere; }
.dim { color: var(--dim); }
summary { cursor: pointer; padding: .3rem 0; font-weight: 600; overflow-wrap: anywhere; }
.source { width: 100%; table-layout: fixed; margin-bottom: 1rem; font-size: 13px; }
.source th { width: 3.2em; padding-right: .6em; text-align: right; vertical-align: top; font-weight: normal;
             color: var(--dim); border-right: 4px solid transparent; }
.source td { vertical-align: top; padding: 0 .6em; overflow-wrap: anywhere; }
.source th + td { width: 58%; font-family: ui-monospace, monospace; white-space: pre-wrap; }
.source tr[id] { background: #8881; scroll-margin-top: 30vh; }
.source tr:target { background: #fc04; }
tr.parallel th { border-color: var(--good); }
tr.serial th { border-color: var(--bad); }
.source p { margin: .15rem 0; padding-left: .5em; border-left: 3px solid var(--dim); }
.source p.parallel, .source p.region { border-color: var(--good); }
.source p.serial, .source p.change { border-color: var(--bad); }
.source p.transfer { border-color: var(--move); }
)";

} // namespace f90cuda::report
