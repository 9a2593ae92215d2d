// What correcting and adjudicating share: the keyboard, and the order in which a person's actions take effect.

import { byId, element, gettext } from "./base.js";
import { discardTyped, form, isTyping, takeTyped, withFollowed } from "./review_fields.js";
import { morphName, tagName } from "./review_names.js";
import { draftOf, forget, inTurn, isBusy, redo, save, saveAgain, say, showState, startSaving, undo } from "./review_saving.js";

let view, address;
let queue = Promise.resolve();
let failures = 0;
let isOpen = false;

// What a token shows: its draft, or else what is saved, over what the page proposes.
export function shown(token, proposed) {
  const draft = draftOf(token);
  return { ...proposed, ...(draft ? { ...draft.over, ...draft.now } : token.answer) };
}

export const draftState = (token) => (draftOf(token) ? (draftOf(token).failure ? "unsaved" : "saving") : "");
export const draft = (token, now, over) => ({ place: token.span, form: token.form, was: token.answer, now, over });

function edit(input) {
  input.focus();
  input.select();
}

function saveTyped(typed) {
  const token = view.token();
  if (!token) return;
  const former = draftOf(token);
  const said = withFollowed(typed);
  const [now, over] = former?.over ? [{ ...former.now, ...said }, former.over] : [said, view.shown(token)];
  save([draft(token, now, over)]).then((isSaved) => {
    const isWaiting = view.token() === token && document.activeElement === document.body && !isTyping();
    if (!isSaved && isWaiting && typed.pos && draftOf(token)?.failure.includes(typed.pos)) edit(form.elements.pos);
  });
}

// Actions run one after the other, so keys typed ahead of the server keep their order. After a failure they are
// dropped, being meant for a token that the cursor has not reached. What was typed is saved first, and always.
export function enqueue(action = () => {}) {
  const [typed, before] = [takeTyped(), failures];
  queue = queue.then(async () => {
    try {
      if (typed && isOpen) saveTyped(typed);
      if (failures === before && isOpen) await action();
    } catch (error) {
      failures++;
      showState();
      say(error.message, "error");
    }
  });
  return queue;
}

export function choice(answer, number, chosen, action) {
  const [tag, morph] = [answer.pos ?? "", answer.morph ?? "_"];
  const names = [tag && tagName(tag), morph !== "_" && morphName(morph), answer.norm !== answer.lemma && answer.norm && `→ ${answer.norm}`];
  return element(
    "button",
    { className: "choice", ariaPressed: chosen, onclick: () => enqueue(action) },
    element("kbd", {}, number <= 9 ? number : "·"),
    element("span", { className: "french" }, answer.words ?? answer.lemma ?? "?"),
    element("span", { className: "pos" }, tag),
    element("small", { className: "muted" }, names.filter(Boolean).join(" · ")),
  );
}

// Browsers limit how often the address may change.
export function showAddress(at) {
  address = new URL(location);
  address.searchParams.set("at", at);
  clearTimeout(showAddress.timer);
  showAddress.timer = setTimeout(() => history.replaceState(null, "", address), 150);
}

export function showUnapplied(unapplied, dismiss) {
  const rows = unapplied.map(({ anchor, context, answer, cause }) => {
    const button = dismiss ? [element("button", { onclick: () => enqueue(() => dismiss(anchor)) }, gettext("Dismiss"))] : [];
    return element("li", {}, `${context} → ${answer} (${cause}) `, ...button);
  });
  const box = Object.assign(byId("unapplied"), { hidden: !rows.length });
  box.firstChild.textContent = gettext("Corrections that no longer fit the text: %(count)s", { count: rows.length });
  box.lastChild.replaceChildren(...rows);
}

function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key.toLowerCase() === "z" ? (event.shiftKey ? "r" : "u") : "";
  if (event.altKey) return "";
  // By position, since a French keyboard has its digits behind Shift.
  const digit = /^Digit(\d)$/.exec(event.code);
  return digit ? digit[1] : event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

function listenToKeys(keys) {
  const { lemma, pos, morph, norm, relation } = form.elements;
  const fields = relation ? { e: relation } : { e: lemma, t: pos, m: morph, o: norm };
  const press = (key) => enqueue(() => (view.intercept?.(key) ?? keys[key])());
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) return;
    if (event.key === "Escape" && isTyping()) return void (discardTyped(), event.target.blur(), showState());
    if (event.target.matches("input")) return void (event.key === "Escape" && event.target.blur());
    if (event.key === "Enter" && event.target.matches("a, button, summary")) return;
    const key = keyOf(event);
    if (!(key in keys || key in fields)) return;
    event.preventDefault();
    // The letters that follow are text. They must not run as commands while an earlier action is under way.
    if (key in fields) edit(fields[key]);
    else press(key);
  });
  byId("review").addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (event.detail) button?.blur(); // so that Enter means accept again
    if (button?.dataset.key) press(button.dataset.key);
  });
}

// A link waits for what is being saved. What could not be saved is still there when the page is opened again.
function guardLeaving() {
  let isLeaving = false;
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await enqueue();
    await inTurn(() => {});
    const target = new URL(link.href);
    if (link.lang && address) target.searchParams.set("at", address.searchParams.get("at"));
    setTimeout(() => ((isLeaving = true), location.assign(target)));
  });
  addEventListener("beforeunload", (event) => {
    if (isTyping() && isOpen) saveTyped(takeTyped());
    if (isBusy() && !isLeaving) event.preventDefault();
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

export async function start(page, names) {
  view = page;
  startSaving({ ...page, isTyping }, names);
  const withdraw = () => {
    const failed = view.token() && draftOf(view.token());
    return failed?.failure ? forget([failed]) : page.withdraw();
  };
  const keys = { ...page.keys, u: undo, r: redo, a: () => void saveAgain(), Backspace: withdraw, Delete: withdraw, Escape() {} };
  for (let number = 1; number <= 9; number++) keys[number] = () => page.choose(number - 1);
  listenToKeys(keys);
  guardLeaving();
  form.addEventListener("input", () => showState());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    document.activeElement.blur();
    enqueue(isTyping() ? page.typed : page.accept);
  });
  queue = page.open(new URLSearchParams(location.search).get("at")).then(
    () => ((isOpen = true), showState()),
    (error) => {
      byId("sheet").replaceChildren(element("p", { className: "error", role: "alert" }, error.message));
      byId("review").querySelector("aside").hidden = true;
    },
  );
  await queue;
}
