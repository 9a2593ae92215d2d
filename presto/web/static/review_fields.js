// The fields in which an answer is typed. Nothing but Escape ever takes typed text out of them unsaved.

import { byId } from "./base.js";
import { addPicker, morphName, morphOptions, morphsOf, tagName, tagOptions } from "./review_names.js";

export const form = byId("typed");
const inputs = [...form.querySelectorAll("input")];
const { morph, pos = form.elements.relation } = form.elements; // a relation is picked and named as a tag is
const touched = new Set();
let current = { answer: {}, candidates: [], morphs: [] };

// An answer is an object with a value for each field that the page shows. No answer is null.
const valuesOf = (answer) => inputs.map((input) => answer?.[input.name] ?? "");
export const same = (one, other) => valuesOf(one).join("\t") === valuesOf(other).join("\t");
export const inWords = (answer) => valuesOf(answer).filter((value) => value && value !== "_").join(" ");
export const isTyping = () => touched.size > 0;

const typedValues = () => Object.fromEntries([...touched].map((input) => [input.name, input.value]));

// The lexicon's analysis with the lemma or the tag that is typed, which the other fields follow.
// A lemma that the person gave earlier, and that the lexicon lacks, counts as typed.
function followed(typed) {
  const { answer, candidates } = current;
  const isOwn = answer.lemma && !candidates.some(({ lemma }) => lemma === answer.lemma);
  const said = Object.entries({ lemma: typed.lemma ?? (isOwn ? answer.lemma : null), pos: typed.pos });
  const fits = (each) => said.every(([name, value]) => value == null || each[name]?.toLowerCase() === value.trim().toLowerCase());
  const fitting = [answer, ...candidates].filter(fits);
  return fitting.find(({ lemma, pos }) => lemma === answer.lemma || pos === answer.pos) ?? fitting[0] ?? answer;
}

// With the lemma and the tag that the fields showed beside it.
export function withFollowed(typed) {
  const { lemma, pos } = followed(typed);
  return { ...(lemma && { lemma }), ...(pos && { pos }), ...typed };
}

function fill() {
  const answer = { ...current.answer, ...followed(typedValues()) };
  for (const input of inputs.filter((input) => !touched.has(input) && input.value !== (answer[input.name] ?? ""))) {
    input.value = answer[input.name] ?? "";
    if (document.activeElement === input) input.select();
  }
  const names = [pos.value && tagName(pos.value), morph && morph.value !== "_" && morphName(morph.value)];
  byId("meaning").textContent = names.filter(Boolean).join(" · ");
}

export function showAnswer(answer, candidates = [], morphs = []) {
  current = { answer, candidates, morphs };
  fill();
}

// What was typed, which is the caller's from now on; null if nothing was.
export function takeTyped() {
  const typed = isTyping() ? typedValues() : null;
  touched.clear();
  return typed;
}

export function discardTyped() {
  touched.clear();
  fill();
}

form.addEventListener("input", ({ target }) => (touched.add(target), fill()));
addPicker(pos, tagOptions);
if (morph) addPicker(morph, () => {
  const ofTag = morphsOf(pos.value);
  return morphOptions([...current.morphs.filter((each) => ofTag.includes(each)), ...ofTag, "_"]);
});
