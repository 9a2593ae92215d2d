// What correcting and adjudicating share: the keyboard, saving, and undo.

import { call, element, t } from "./base.js";

export const byId = (id) => document.getElementById(id);
const { name, annotator } = byId("review").dataset;
const typed = byId("typed");

// An answer is an object with a value for each field that the page asks for. No answer is null.
const inputs = [...typed.querySelectorAll("input")];
export const valuesOf = (answer) => inputs.map((input) => answer?.[input.name] ?? "");
export const same = (one, other) => valuesOf(one).join("\t") === valuesOf(other).join("\t");
export const inWords = (answer) => valuesOf(answer).join(" ").trim();

export function api(action, values = {}, body = undefined) {
  const given = Object.entries({ name, annotator, ...values }).filter(([, value]) => value != null);
  return call(`api/${action}?${new URLSearchParams(given)}`, body);
}

export function say(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "error" : "" });
}

export function choice(answer, number, chosen, action) {
  const button = element(
    "button",
    { className: "choice", onclick: () => enqueue(action) },
    element("kbd", {}, number <= 9 ? number : "·"),
    ...valuesOf(answer).map((value, place) => element("span", { className: place ? "pos" : "french" }, value || "?")),
  );
  button.ariaPressed = chosen;
  return button;
}

export function showSelection(form, answer, at) {
  byId("form").textContent = form;
  for (const input of inputs) {
    const typing = input === inputs[0] && document.activeElement === input;
    if (typing && input.value !== input.defaultValue) continue;
    input.value = input.defaultValue = answer[input.name] ?? "";
    if (typing) input.select();
  }
  clearTimeout(showSelection.timer); // browsers limit how often the address may change
  showSelection.timer = setTimeout(() => {
    const address = new URL(location);
    address.searchParams.set("at", at);
    history.replaceState(null, "", address);
  }, 150);
}

export function showLists(tags, unapplied) {
  byId("tags").replaceChildren(...tags.map((value) => element("option", { value })));
  const box = byId("unapplied");
  box.hidden = !unapplied.length;
  box.firstChild.textContent = t("review.unapplied", { count: unapplied.length });
  box.lastChild.replaceChildren(...unapplied.map((parts) => element("li", {}, ...parts)));
}

// Actions run one after the other, so keys typed ahead of the server keep their order. After a failure
// they are dropped: they were meant for a token that the cursor has not reached.
let queue = Promise.resolve();
let failures = 0;
let unopened = false; // the text could not be loaded, and no key may hide the cause
let view;

export function enqueue(action) {
  const before = failures;
  queue = queue.then(async () => {
    try {
      if (failures === before && !unopened) await action();
    } catch (error) {
      if (error.status === 409) await view.reload().catch(() => {});
      failures++;
      say(error.message, true);
    }
  });
}

// Each tab has its own history, which outlasts a reload.
const historyKey = JSON.stringify([location.pathname, name, annotator]);
const steps = JSON.parse(sessionStorage.getItem(historyKey)) ?? { done: [], undone: [] };

function keepSteps() {
  steps.done = steps.done.slice(-100);
  sessionStorage.setItem(historyKey, JSON.stringify(steps));
}

// An edit is [token, the answer shown, the new answer]. The page changes only once it is on the disk.
export async function save(edits) {
  edits = edits.filter(([, was, now]) => !same(was, now));
  if (!edits.length) return;
  const step = { version: view.version(), at: view.at(), edits };
  view.saved(edits, await api(view.action, {}, step));
  say(edits.length > 1 ? t("review.like_saved", { count: edits.length }) : t("review.saved"));
  steps.done.push(step);
  steps.undone = [];
  keepSteps();
}

async function reverse(from, to, message) {
  if (!from.length) return say(t("review.nothing_to_undo"));
  const step = { ...from.at(-1), edits: from.at(-1).edits.map(([token, was, now]) => [token, now, was]) };
  try {
    view.saved(step.edits, await api(view.action, {}, step));
    to.push(step);
    from.pop();
  } catch (error) {
    if (error.status === 409) from.pop();
    throw error;
  } finally {
    keepSteps();
  }
  await view.select(step.at);
  say(message);
}

function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key.toLowerCase() === "z" ? (event.shiftKey ? "r" : "u") : "";
  if (event.altKey) return "";
  // By position, since a French keyboard has its digits behind Shift.
  const digit = /^Digit([1-9])$/.exec(event.code);
  return digit ? digit[1] : event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

// An item of the input's list is recognised in any letter case.
function typedInto(input) {
  const text = input.value.normalize().trim().replace(/\s+/g, " ");
  return [...(input.list?.options ?? [])].find(({ value }) => value.toLowerCase() === text.toLowerCase())?.value ?? text;
}

export function start(page) {
  view = page;
  const keys = {
    ...page.keys,
    u: () => reverse(steps.done, steps.undone, t("review.undone")),
    r: () => reverse(steps.undone, steps.done, t("review.saved")),
    e: () => inputs[0].select(),
    Backspace: () => page.answer(null),
    Delete: () => page.answer(null),
  };
  for (let number = 1; number <= 9; number++) keys[number] = () => page.choose(number - 1);

  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.target.matches("input")) return void (event.key === "Escape" && event.target.blur());
    if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
    const action = keys[keyOf(event)];
    if (!action) return;
    event.preventDefault();
    // The letters that follow E are a lemma. They must not run as commands while a save is under way.
    if (action === keys.e) action();
    else enqueue(action);
  });
  byId("review").addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (event.detail && !typed.contains(button)) button?.blur(); // so that Enter means accept again
    if (button?.dataset.key) enqueue(keys[button.dataset.key]);
  });
  typed.addEventListener("submit", (event) => {
    event.preventDefault();
    const answer = Object.fromEntries(inputs.map((input) => [input.name, typedInto(input)]));
    document.activeElement.blur();
    enqueue(() =>
      page.answer(answer).catch((error) => {
        if (error.status === 400) typed.pos.select();
        throw error;
      }),
    );
  });
  enqueue(() =>
    page.load(new URLSearchParams(location.search).get("at")).catch((error) => {
      unopened = true;
      throw error;
    }),
  );
}
