// The annotators' answers side by side; `at` is the selected conflict, counted from the first.

import { element, t } from "./base.js";
import { api, byId, choice, enqueue, inWords, same, save, showLists, showSelection, start } from "./review_editor.js";

let page, at;
const conflictAt = (number) => page.conflicts[number - page.start];
const showProgress = ({ open }) => (byId("progress").textContent = t("review.open", { open, total: page.total }));
// An annotator who left one field empty still lends the other to what the rest agreed on.
const completed = (conflict, vote) =>
  Object.fromEntries(Object.entries(vote).map(([field, value]) => [field, value || conflict.agreed[field]]));
const column = (heading, content) => element("div", {}, element("small", { className: "muted" }, heading), content);

function paint(conflict) {
  const number = page.start + page.conflicts.indexOf(conflict);
  const votes = conflict.votes.map((vote, place) => {
    const take = () => select(number).then(() => choose(place));
    const chosen = same(completed(conflict, vote), conflict.answer);
    const none = element("span", { className: "muted" }, t("review.no_vote"));
    return column(page.annotators[place], inWords(vote) ? choice(vote, place + 1, chosen, take) : none);
  });
  const decision = column(t("review.decision"), element("span", { className: "decision" }, inWords(conflict.answer)));
  const words = [`${conflict.left} `, element("mark", {}, conflict.form), ` ${conflict.right}`];
  conflict.node.className = ["conflict", conflict.answer ? "decided" : "", number === at ? "current" : ""].join(" ");
  conflict.node.replaceChildren(
    element("p", { className: "french", lang: "fr" }, ...words),
    element("div", { className: "votes" }, ...votes, decision),
  );
}

async function load(number) {
  page = await api("conflicts", { at: number });
  at = page.at;
  page.conflicts.forEach((conflict, place) => {
    const onclick = ({ target }) => target.closest("button") || enqueue(() => select(page.start + place));
    paint(Object.assign(conflict, { node: element("div", { onclick }) }));
  });
  byId("sheet").replaceChildren(...(page.total ? page.conflicts.map(({ node }) => node) : [t("review.no_conflict")]));
  showLists(page.tags, page.unapplied.map((line) => [line]));
  showProgress(page);
  await select(at);
}

async function select(number) {
  if (!page.total) return;
  number = Math.max(0, Math.min(number, page.total - 1));
  if (!conflictAt(number)) return load(number);
  const former = conflictAt(at);
  at = number;
  const conflict = conflictAt(at);
  [former, conflict].forEach(paint);
  conflict.node.scrollIntoView({ block: "nearest" });
  showSelection(conflict.form, conflict.answer ?? conflict.agreed, at);
}

async function answer(now) {
  if (!page.total) return;
  await save([[conflictAt(at).token, conflictAt(at).answer, now]]);
  await select(now ? at + 1 : at);
}

function choose(place) {
  const vote = conflictAt(at)?.votes[place];
  if (inWords(vote)) return answer(completed(conflictAt(at), vote));
}

start({
  action: "decide",
  load,
  select,
  answer,
  choose,
  reload: () => load(at),
  version: () => page.version,
  at: () => at,
  saved(edits, progress) {
    for (const [token, , now] of edits) {
      const conflict = page.conflicts.find((one) => one.token === token);
      if (conflict) paint(Object.assign(conflict, { answer: now }));
    }
    showProgress(progress);
  },
  keys: {
    ArrowUp: () => select(at - 1),
    ArrowDown: () => select(at + 1),
    PageUp: () => select(page.start - 1),
    PageDown: () => select(page.start + page.conflicts.length),
  },
});
