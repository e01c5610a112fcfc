#include "reports/page/style.h"

namespace shardcheck::report {

std::string_view drawing_style() {
  return R"css(
:root {
  --back: #f7f8fa; --card: #fff; --ink: #1b2230; --quiet: #626c7d; --rule: #dfe3ea;
  --good: #157a42; --bad: #c8232f; --warning: #8f5f00; --accent: #3659d9;
  --good-back: #e3f5ea; --bad-back: #fde9ea; --warning-back: #fdf2d5;
  --fill: 72% 86%; --line: 62% 42%;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  --sans: system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  color-scheme: light;
}
@media (prefers-color-scheme: dark) {
  :root {
    --back: #0f131a; --card: #171c26; --ink: #e3e8f0; --quiet: #929db0; --rule: #2a3242;
    --good: #56cf8a; --bad: #ff7b83; --warning: #e8b84a; --accent: #86a2ff;
    --good-back: #14301f; --bad-back: #3d1a1f; --warning-back: #362b10;
    --fill: 42% 27%; --line: 70% 66%;
    color-scheme: dark;
  }
}
.hue0 { --hue: 215; } .hue1 { --hue: 42; } .hue2 { --hue: 150; } .hue3 { --hue: 275; }
.hue4 { --hue: 186; } .hue5 { --hue: 78; } .hue6 { --hue: 315; } .hue7 { --hue: 22; }
.hue8 { --hue: 243; } .hue9 { --hue: 115; } .hue10 { --hue: 58; } .hue11 { --hue: 200; }
svg text { fill: var(--ink); font: 12px var(--sans); }
svg .middle { text-anchor: middle; }
svg .end { text-anchor: end; }
svg .mono { font-family: var(--mono); }
svg .title { font-size: 14px; font-weight: 600; }
svg text.quiet { fill: var(--quiet); font-size: 11px; }
svg text.bad { fill: var(--bad); }
svg text.good { fill: var(--good); }
svg .sheet { fill: var(--card); }
svg .tile { fill: hsl(var(--hue) var(--fill)); stroke: var(--card); }
svg .heat { fill: var(--accent); }
svg .grid { fill: none; stroke: var(--rule); }
svg .band { fill: var(--rule); opacity: .6; }
svg .curve { fill: none; stroke: hsl(var(--hue) var(--line)); stroke-width: 2; stroke-linejoin: round; }
svg .dashed { stroke-dasharray: 4 3; }
svg .dot { fill: hsl(var(--hue) var(--line)); }
svg .mark { stroke: currentColor; fill: currentColor; stroke-width: 2; }
.good { color: var(--good); } .bad { color: var(--bad); }
.warning { color: var(--warning); } .quiet { color: var(--quiet); }
)css";
}

std::string_view page_style() {
  return R"css(
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 60px; }
body { margin: 0; background: var(--back); color: var(--ink); font: 14px/1.5 var(--sans); }
nav { position: sticky; top: 0; z-index: 2; display: flex; gap: 22px; align-items: center;
  padding: 11px max(20px, calc(50% - 540px)); overflow-x: auto; white-space: nowrap;
  background: var(--card); border-bottom: 1px solid var(--rule); }
nav a { color: var(--quiet); text-decoration: none; }
nav a:hover { color: var(--accent); }
nav .brand { display: flex; gap: 8px; align-items: center; color: var(--ink); font-weight: 700; }
.brand i { width: 16px; height: 16px; border-radius: 3px;
  background: conic-gradient(#e8b84a 25%, #e5484d 0 50%, #3fb97a 0 75%, #5b8def 0); }
main { max-width: 1120px; margin: 0 auto; padding: 24px 20px 64px; overflow-wrap: anywhere; }
header p { margin: 0; color: var(--quiet); font-size: 15px; }
h1 { margin: 0 0 16px; font-size: 30px; line-height: 1.25; letter-spacing: -.02em; }
h2 { margin: 32px 0 10px; font-size: 18px; }
p { margin: 10px 0; }
p.warning, p.bad { padding: 8px 12px; border-radius: 6px; }
p.warning, .badge.warning, td.status.warning { background: var(--warning-back); }
p.bad, .badge.bad, td.status.bad { background: var(--bad-back); }
.badge.good, td.status.good { background: var(--good-back); }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 10px; }
.totals div, details, .table, .charts svg { background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; }
.totals div { padding: 10px 14px; color: var(--quiet); }
.totals b { display: block; font-size: 22px; font-variant-numeric: tabular-nums; }
.totals b.plain { color: var(--ink); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 18px; margin: 14px 0; }
dt, figcaption, caption, small, output { color: var(--quiet); }
dd { margin: 0; }
details { margin: 6px 0; }
details > div { padding: 2px 16px 8px; border-top: 1px solid var(--rule); }
summary { display: flex; gap: 10px; align-items: baseline; padding: 9px 14px; cursor: pointer; }
summary::before { content: "▸"; color: var(--quiet); }
details[open] > summary::before { content: "▾"; }
summary b { flex: 1; font-weight: 550; }
summary:hover b { color: var(--accent); }
summary small { max-width: 45%; text-align: right; }
details details { border: none; margin: 0 -14px; }
details details summary b { color: var(--quiet); font-size: 12px; font-weight: 400; }
.badge { padding: 1px 9px; border-radius: 10px; font-size: 12px; font-weight: 600;
  white-space: nowrap; background: var(--back); }
figure { position: relative; margin: 12px 0; }
figcaption, caption { margin-bottom: 3px; font-size: 12px; text-align: left; }
pre { margin: 0; padding: 9px 12px; max-height: 340px; overflow: auto; border-radius: 6px;
  background: var(--back); font: 12.5px/1.5 var(--mono); white-space: pre-wrap; }
button { padding: 2px 10px; border: 1px solid var(--rule); border-radius: 6px; cursor: pointer;
  background: var(--card); color: var(--quiet); font: 12px/1.6 var(--sans); }
button:hover, button[aria-pressed=true] { border-color: var(--accent); color: var(--accent); }
figure button { position: absolute; top: 27px; right: 6px; opacity: 0; }
figure:hover button, figure button:focus { opacity: 1; }
.filter { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 10px 0; }
.filter input { width: 240px; padding: 5px 10px; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; }
.filter output { margin-left: auto; }
.table { margin: 10px 0; max-height: 80vh; overflow: auto; }
.table table { width: 100%; border-collapse: collapse; }
.table th { position: sticky; top: 0; background: var(--card); color: var(--quiet);
  font-size: 12px; font-weight: 600; text-align: left; }
.table th, .table td { padding: 5px 12px; overflow-wrap: break-word; }
.table td { border-top: 1px solid var(--rule); }
.table td.code { font: 12.5px var(--mono); }
.table .number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.table .status { text-align: center; white-space: nowrap; }
.table .drawing svg { display: block; }
.arrays { display: flex; flex-wrap: wrap; gap: 10px 28px; margin: 12px 0 6px; overflow-x: auto; }
.arrays table { border-spacing: 2px; font: 12.5px var(--mono); white-space: nowrap; }
.arrays caption { font-family: var(--sans); }
.arrays th { padding: 0 4px; color: var(--quiet); font-size: 11px; font-weight: 400; }
.arrays td { min-width: 34px; height: 28px; padding: 0 7px; border-radius: 4px; text-align: center;
  background: var(--back); }
.arrays td.held, .legend i { background: hsl(var(--hue) var(--fill)); }
.arrays td.wrong, .legend i.wrong { box-shadow: inset 0 0 0 2px var(--bad); font-weight: 700; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 20px; margin: 6px 0 12px; padding: 0;
  list-style: none; font-size: 12px; }
.legend i { display: inline-block; width: 13px; height: 13px; margin-right: 6px;
  border-radius: 3px; vertical-align: -2px; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(320px, 1fr)); gap: 10px;
  margin: 10px 0; }
.charts svg { width: 100%; height: auto; }
.chips { display: flex; flex-wrap: wrap; gap: 4px; margin: 10px 0; font: 12px var(--mono); }
.chips span { padding: 3px 8px; border: 1px solid var(--rule); border-radius: 5px;
  background: var(--card); }
.chips .bad { background: var(--bad-back); border-color: transparent; }
.chips .warning { background: var(--warning-back); border-color: transparent; }
.chips .quiet { background: none; border-style: dashed; }
.chips small { margin-left: 6px; }
)css";
}

std::string_view page_script() {
  return R"js(
"use strict";
function addButton(parent, text, onClick) {
  const button = document.createElement("button");
  button.textContent = text;
  button.addEventListener("click", () => onClick(button));
  parent.append(button);
  return button;
}

function setUpFilter(filter) {
  const items = [...filter.parentElement.querySelectorAll(
      ":scope > details, :scope > .table tbody tr, :scope > .charts > svg")];
  const input = filter.querySelector("input");
  const output = filter.querySelector("output");
  const badgeOf = item => item.querySelector(".badge")?.textContent;
  const buttons = new Map();
  let chosen = null;
  const apply = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const item of items) {
      const text = words.length ? item.textContent.toLowerCase() : "";
      const matches = words.every(word => text.includes(word)) &&
          (chosen === null || badgeOf(item) === chosen);
      item.toggleAttribute("hidden", !matches);
      shown += matches;
    }
    output.textContent = shown < items.length ? `${shown} of ${items.length}` : "";
    for (const [badge, button] of buttons) button.setAttribute("aria-pressed", badge === chosen);
  };
  const badges = items.map(badgeOf).filter(Boolean);
  for (const badge of new Set(badges)) {
    const count = badges.filter(each => each === badge).length;
    buttons.set(badge, addButton(filter, `${badge} ${count}`, () => {
      chosen = chosen === badge ? null : badge;
      apply();
    }));
  }
  filter.append(output);
  input.addEventListener("input", apply);
}

document.querySelectorAll(".filter").forEach(setUpFilter);

for (const pre of document.querySelectorAll("figure pre")) {
  addButton(pre.parentElement, "Copy", button => {
    getSelection().selectAllChildren(pre);
    navigator.clipboard?.writeText(pre.textContent).then(() => {
      button.textContent = "Copied";
    }, () => {});
  });
}

const linked = document.getElementById(location.hash.slice(1));
if (linked?.tagName === "DETAILS") linked.open = true;
for (const summary of document.querySelectorAll("summary")) {
  summary.addEventListener("click", () => {
    history.replaceState(null, "", "#" + summary.parentElement.id);
  });
}
)js";
}

}  // namespace shardcheck::report
