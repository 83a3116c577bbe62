"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const root = document.documentElement;
const tabs = all(".top nav a");
const filter = document.getElementById("filter");
const chips = all(".filters button");
root.classList.add("js");

// One part shows at a time: the one that holds what the address points at.
function follow() {
  const target = document.getElementById(location.hash.slice(1));
  const view = target?.closest(".view") ?? document.querySelector(".view.shown") ?? document.querySelector(".view");
  for (const other of all(".view")) other.classList.toggle("shown", other === view);
  for (const tab of tabs) tab.ariaCurrent = tab.hash === "#" + view.id ? "page" : null;
  if (!target) return;
  if (target === view) return scrollTo(0, 0);
  if (target.closest("[hidden]")) clearFilter();
  const details = target.closest("details");
  if (details) details.open = true;
  if (target.matches(".drawer")) markOf(target).scrollIntoView({ block: "nearest" });
  else target.scrollIntoView({ block: target.matches(".mark") ? "center" : "start" });
  (details?.firstElementChild ?? target).focus({ preventScroll: true });
}

const markOf = (drawer) => document.getElementById("in-" + drawer.id);

function closeDrawer() {
  const drawer = document.querySelector(".drawer:target");
  if (!drawer) return;
  location.hash = "closed";
  markOf(drawer).focus({ preventScroll: true });
}

// A finding shows if it has every word typed, and one of the severities pressed.
let searchable;
function applyFilter() {
  searchable ??= all(".finding").map((card) => ({ card, text: card.textContent.toLowerCase() }));
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const severities = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.severity);
  let shown = 0;
  for (const { card, text } of searchable) {
    const wanted = words.every((word) => text.includes(word)) && (!severities.length || severities.includes(card.dataset.severity));
    card.hidden = !wanted;
    shown += wanted;
  }
  for (const group of all(".group")) group.hidden = !group.querySelector(".finding:not([hidden])");
  document.getElementById("matches").value = words.length + severities.length ? `${shown} of ${searchable.length}` : "";
}

function clearFilter() {
  filter.value = "";
  for (const chip of chips) chip.ariaPressed = "false";
  applyFilter();
}

function move(by) {
  const stops = all(".view.shown .stop").filter((stop) => !stop.closest("[hidden], .context:not([open])"));
  const drawer = document.querySelector(".drawer:target");
  const here = drawer ? markOf(drawer) : (document.activeElement.closest("details.card")?.firstElementChild ?? document.activeElement);
  const next = stops[Math.max(stops.indexOf(here) + by, 0)];
  if (drawer) next?.click();
  else next?.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === filter) {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    move(1);
  } else if (event.key === "/" && filter) {
    location.hash = "findings";
    follow();
    filter.focus();
  } else if (event.key === "j") move(1);
  else if (event.key === "k") move(-1);
  else if (event.key === "Escape") closeDrawer();
  else if (tabs[event.key - 1]) tabs[event.key - 1].click();
  else return;
  event.preventDefault();
});

filter?.addEventListener("input", applyFilter);
for (const chip of chips) {
  chip.addEventListener("click", () => {
    chip.ariaPressed = String(chip.ariaPressed !== "true");
    applyFilter();
  });
}
document.getElementById("theme").addEventListener("click", () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});
addEventListener("beforeprint", () => all("details").forEach((card) => (card.open = true)));
addEventListener("hashchange", follow);
follow();
// With only a few findings, the first is shown open; with many, the list matters more.
if (!location.hash && all(".open .finding").length <= 5) document.querySelector(".open .finding")?.setAttribute("open", "");
