// What tags and morphologies are called, and the lists from which a person picks one by its name.

import { byId, element, folded, gettext } from "./base.js";

let tags = new Map();
let features = {};

export const morphsOf = (tag) => tags.get(tag)?.morphs ?? [];
export const tagName = (tag) => tags.get(tag)?.name ?? tag.split(/[+.]/).map((part) => tags.get(part)?.name ?? "").join(" + ");
const named = (morph, key) => morph.split("|").flatMap((feature) => features[feature]?.[key] ?? []).join(", ");
export const morphName = (morph) => (morph === "_" ? gettext("no morphology") : named(morph, "name"));

export const tagOptions = () => [...tags.values()];
export const morphOptions = (morphs) =>
  [...new Set(morphs)].map((value) => ({ value, name: morphName(value), other: named(value, "other") }));

function example(text = "") {
  const parts = text.split(/[[\]]/).map((part, place) => (place % 2 ? element("b", {}, part) : part));
  return element("span", { className: "french muted", lang: "fr" }, ...parts);
}

export function learnNames(vocabulary) {
  tags = new Map(vocabulary.tags.map((tag) => [tag.value, tag]));
  features = vocabulary.features;
  const all = [...tags.entries(), ...Object.entries(features)].filter(([value, { name }]) => value && name);
  const rows = all.flatMap(([value, each]) => [
    element("dt", {}, element("code", {}, value)),
    element("dd", {}, each.name, " ", example(each.example)),
  ]);
  byId("glossary").replaceChildren(...rows);
}

// The one that was typed in any letter case; else those whose names, in either language, have each word's start.
export function matching(options, typed) {
  const wordsOf = (text) => folded(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);
  const has = (text) => wordsOf(typed).every((start) => wordsOf(text).some((word) => word.startsWith(start)));
  const exact = options.filter(({ value }) => folded(value) === folded(typed.trim()));
  const others = options.filter(({ value, name, other }) => has(`${value} ${name} ${other}`));
  return [...new Set([...exact, ...others])];
}

// A list under an input. Enter and Tab take the option that is lit.
export function addPicker(input, options) {
  const list = element("ul", { className: "picker card", role: "listbox", id: `${input.name}-options`, hidden: true });
  let found = [];
  let lit = -1;
  input.closest("form").append(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false });
  input.setAttribute("aria-controls", list.id);

  function show() {
    const rows = found.map((option, place) => {
      const parts = [element("code", {}, option.value), element("span", {}, option.name), example(option.example)];
      const onmousedown = (event) => (event.preventDefault(), take(option));
      return element("li", { role: "option", id: `${list.id}-${place}`, ariaSelected: place === lit, onmousedown }, ...parts);
    });
    list.replaceChildren(...rows);
    input.ariaExpanded = !(list.hidden = !found.length);
    input.setAttribute("aria-activedescendant", rows[lit]?.id ?? "");
    rows[lit]?.scrollIntoView({ block: "nearest" });
  }

  function take(option) {
    if (option) {
      input.value = option.value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
    [found, lit] = [[], -1];
    show();
  }

  input.addEventListener("focus", () => (([found, lit] = [options(), -1]), show()));
  input.addEventListener("input", () => {
    found = matching(options(), input.value);
    // Features written out are meant as they stand, though a longer morphology may have them too.
    lit = found.length && input.value.trim() && !input.value.includes("=") ? 0 : -1;
    show();
  });
  input.addEventListener("blur", () => take(found.length === 1 && lit === 0 ? found[0] : undefined));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === "Tab") take(found[lit]);
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    if (!found.length) found = options();
    lit = Math.max(Math.min(lit + (event.key === "ArrowDown" ? 1 : -1), found.length - 1), 0);
    show();
  });
}
