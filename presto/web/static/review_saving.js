// Sends edits to the server one after the other, and holds on to each until it is on the disk.
//
// An edit is { place, was, now }: a token's span with answers, or a letter's place with what starts there.
// A draft is an edit that is not confirmed. If `now` has only the fields that were typed, `over` has the others.

import { byId, call, element, gettext } from "./base.js";

let view, who, stored;
let drafts, steps; // both belong to the tab, and outlast a reload
let requests = Promise.resolve();
const sent = new Set(); // lists of drafts that wait for their turn or their answer

export const api = (action, values, body) => call(action, { ...who, ...values }, body);
export const draftOf = ({ span, form }) => drafts.get(`${span} ${form}`);
export const isBusy = () => drafts.size > 0 || sent.size > 0;
const keyOf = ({ place, form }) => `${place} ${form}`;
const isBoundary = ({ place }) => !Array.isArray(place);

export function startSaving(page, names) {
  [view, who, stored] = [page, names, JSON.stringify([location.pathname, names])];
  const kept = JSON.parse(sessionStorage.getItem(stored)) ?? { drafts: [], done: [], undone: [] };
  const unconfirmed = gettext("The page was left before this was confirmed.");
  drafts = new Map(kept.drafts.map((draft) => [keyOf(draft), { failure: unconfirmed, ...draft }]));
  steps = { done: kept.done, undone: kept.undone };
}

export function say(message, state = "") {
  Object.assign(byId("status"), { textContent: message, className: state });
}

// "Saved" is only ever said of all that the person has done.
export function showState(message = "") {
  steps.done = steps.done.slice(-100);
  sessionStorage.setItem(stored, JSON.stringify({ drafts: [...drafts.values()], ...steps }));
  const failed = [...drafts.values()].filter((draft) => draft.failure);
  byId("unsaved").hidden = !failed.length;
  byId("unsaved").querySelector("ul").replaceChildren(...failed.slice(0, 20).map(listed));
  if (sent.size) say(gettext("Saving…"), "waiting");
  else if (failed.length) say(gettext("Not saved: %(cause)s", { cause: failed.at(-1).failure }), "error");
  else if (view.isTyping()) say(gettext("Not saved yet: Enter saves, Escape discards."), "waiting");
  else say(message);
}

function listed(draft) {
  const values = Object.values(draft.now ?? {}).join(" ");
  const discard = element("button", { onclick: () => forget([draft]) }, gettext("Discard"));
  return element("li", {}, element("span", { className: "french" }, draft.form), ` → ${values} `, discard);
}

export function forget(some, message) {
  for (const draft of some) if (drafts.get(keyOf(draft)) === draft) drafts.delete(keyOf(draft));
  view.repaint(some);
  showState(message);
}

// After all that was sent before, so that it sees the server as those have left it.
export function inTurn(request) {
  const done = requests.then(request);
  requests = done.catch(() => {});
  return done;
}

// Gives the edits as they were saved, with any that they entail.
async function send(step, list = []) {
  sent.add(list);
  showState();
  try {
    return await inTurn(async () => {
      const { edits, progress } = await api(view.action, {}, step()).catch(async (error) => {
        if (error.status === 409) await view.reload().catch(() => {});
        throw error;
      });
      sent.delete(list);
      for (const later of [...sent].flat()) {
        const earlier = edits.find(({ place }) => `${place}` === `${later.place}`);
        if (earlier) later.was = earlier.now;
      }
      if (edits.some(isBoundary)) await view.reload();
      else await view.confirm(edits, progress);
      return edits;
    });
  } finally {
    sent.delete(list);
  }
}

// The page shows them as waiting, and the person goes on. Gives whether they were saved.
export async function save(some) {
  if (!some.length) return true;
  const [version, at] = [view.version(), view.at()];
  const list = some.map((draft) => ({ ...draft, version, failure: undefined }));
  for (const draft of list) drafts.set(keyOf(draft), draft);
  view.repaint(list);
  try {
    const edits = await send(() => ({ version, edits: list }), list);
    steps = { done: [...steps.done, { version, at, edits }], undone: [] };
    forget(list, list.length > 1 ? gettext("Saved on %(count)s tokens", { count: list.length }) : gettext("Saved"));
    return true;
  } catch (error) {
    for (const draft of list) draft.failure = error.message;
    view.repaint(list);
    showState();
    return false;
  }
}

// Those made on another version of the text stay listed, since their places mean nothing now.
export function saveAgain() {
  const failed = [...drafts.values()].filter(({ failure, version }) => failure && version === view.version());
  return Promise.all(failed.map((draft) => save([{ ...draft, was: view.saved(draft) }])));
}

// The tokens change, so the page waits for it.
export async function saveBoundaries(edits) {
  const [version, at] = [view.version(), view.at()];
  const saved = await send(() => ({ version, edits }));
  steps = { done: [...steps.done, { version, at, edits: saved }], undone: [] };
  showState(gettext("Saved"));
}

async function reverse(from, to, message) {
  await inTurn(() => {});
  await new Promise((resolve) => setTimeout(resolve)); // for the last save to be noted
  const last = steps[from].at(-1);
  if (!last) return showState(gettext("Nothing to undo or redo."));
  const edits = last.edits.map(({ place, was, now }) => ({ place, was: now, now: was }));
  const saved = await send(() => ({ version: last.version, edits })).catch((error) => {
    if (error.status === 409) steps[from].pop();
    throw error;
  });
  steps[from].pop();
  steps[to].push({ ...last, edits: saved });
  await view.select(last.at);
  showState(message);
}

export const undo = () => reverse("done", "undone", gettext("Undone"));
export const redo = () => reverse("undone", "done", gettext("Saved"));

// The answers that this tab has given a token, and replaced.
export const formerAnswers = (span) =>
  steps.done.flatMap(({ edits }) => edits.filter(({ place, was }) => was && `${place}` === `${span}`).map(({ was }) => was));
