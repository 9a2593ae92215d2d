// The annotators' answers side by side; `at` is the selected conflict, counted from the first.
// A conflict is over a token, or else it has `divisions` and is over boundaries.

import { byId, element, gettext } from "./base.js";
import { choice, draft, draftState, enqueue, showAddress, shown, showUnapplied, start } from "./review_editor.js";
import { form, inWords, same, showAnswer } from "./review_fields.js";
import { learnNames } from "./review_names.js";
import { api, draftOf, inTurn, save, saveBoundaries } from "./review_saving.js";

let page, at;
const conflictAt = (number) => page.conflicts[number - page.start];
const tokenAt = (place) => page.conflicts.find((each) => !each.divisions && `${each.span}` === `${place}`);
const column = (heading, content) => element("div", {}, element("small", { className: "muted" }, heading), content);
const hasAnswer = (conflict) => conflict.answer || draftOf(conflict)?.now;

function showProgress(progress) {
  page.progress = progress;
  byId("progress").textContent = gettext("%(open)s open of %(total)s", progress);
}

// Each annotator's, or null. One who left a field empty still lends the others to what the rest agreed on.
function votesOf({ divisions, votes, agreed }) {
  if (divisions) return divisions.map((division) => (division.words ? division : null));
  return votes.map((vote) => (inWords(vote) ? { ...agreed, ...vote } : null));
}

function paint(conflict) {
  const number = page.start + page.conflicts.indexOf(conflict);
  const decision = conflict.divisions ? conflict.decision : hasAnswer(conflict) ? inWords(shown(conflict, {})) : "";
  const votes = votesOf(conflict).map((vote, place) => {
    const take = () => select(number).then(() => choose(place));
    const chosen = vote && (vote.words ?? inWords(vote)) === decision;
    const none = element("span", { className: "muted" }, gettext("no answer"));
    return column(page.annotators[place], vote ? choice(vote, place + 1, chosen, take) : none);
  });
  const heading = conflict.divisions ? gettext("Division") : gettext("Decision");
  const words = [`${conflict.left} `, element("mark", {}, conflict.form), ` ${conflict.right}`];
  const states = [draftState(conflict) || (decision && "decided"), number === at && "current"];
  conflict.node.className = ["conflict", ...states.filter(Boolean)].join(" ");
  conflict.node.replaceChildren(
    element("p", { className: "french", lang: "fr" }, ...words),
    element("div", { className: "votes" }, ...votes, column(heading, element("span", { className: "decision" }, decision))),
  );
}

function showPanel() {
  const conflict = conflictAt(at);
  byId("form").textContent = conflict.form;
  form.hidden = Boolean(conflict.divisions);
  if (!conflict.divisions) showAnswer(shown(conflict, conflict.agreed), votesOf(conflict).filter(Boolean));
}

async function load(number) {
  page = await api("conflicts", { at: number });
  at = page.at;
  learnNames(page.vocabulary);
  page.conflicts.forEach((conflict, place) => {
    const onclick = ({ target }) => target.closest("button") || enqueue(() => select(page.start + place));
    paint(Object.assign(conflict, { node: element("div", { onclick }) }));
  });
  const none = page.arcs.total ? gettext("The annotators differ only on trees.") : gettext("The annotators' votes leave no conflict.");
  byId("sheet").replaceChildren(...(page.conflicts.length ? page.conflicts.map(({ node }) => node) : [none]));
  form.hidden = !page.conflicts.length;
  const trees = new URLSearchParams({ name: byId("review").dataset.name.replace(/^[^/]*\//, ""), settle: 1 });
  const textContent = gettext("Arcs to settle: %(count)s", { count: page.arcs.open });
  Object.assign(byId("trees"), { hidden: !page.arcs.total, href: `trees?${trees}`, textContent });
  showUnapplied(page.unapplied);
  showProgress(page.progress);
  await select(at);
}

async function select(number) {
  if (!page.conflicts.length) return;
  number = Math.max(0, Math.min(number, page.progress.total - 1));
  if (!conflictAt(number)) return inTurn(() => load(number));
  const former = conflictAt(at);
  at = number;
  [former, conflictAt(at)].forEach(paint);
  conflictAt(at).node.scrollIntoView({ block: "nearest" });
  showPanel();
  showAddress(at);
}

// With null, the decision is withdrawn.
async function decide(vote) {
  const conflict = conflictAt(at);
  if (!conflict) return;
  if (conflict.divisions) {
    const places = Object.entries(conflict.levels);
    await saveBoundaries(places.map(([place, was]) => ({ place: Number(place), was, now: vote?.levels[place] ?? null })));
  } else if (draftOf(conflict) || !same(vote, conflict.answer)) save([draft(conflict, vote)]);
  if (vote) await select(at + 1);
}

function choose(place) {
  const vote = conflictAt(at) && votesOf(conflictAt(at))[place];
  if (vote) return decide(vote);
}

const view = {
  action: "decide",
  open: load,
  reload: () => load(at),
  version: () => page.version,
  at: () => at,
  token: () => (conflictAt(at)?.divisions ? undefined : conflictAt(at)),
  shown: (conflict) => shown(conflict, conflict.agreed),
  saved: ({ place, was }) => (tokenAt(place) ? tokenAt(place).answer : was),
  select,
  choose,
  accept: () => view.token() && decide(view.shown(view.token())),
  typed: () => select(at + 1),
  withdraw: () => decide(null),
  repaint(edits) {
    const conflicts = edits.flatMap(({ place }) => tokenAt(place) ?? []);
    conflicts.forEach(paint);
    if (conflicts.includes(conflictAt(at))) showPanel();
  },
  confirm(edits, progress) {
    for (const { place, now } of edits) if (tokenAt(place)) tokenAt(place).answer = now;
    view.repaint(edits);
    showProgress(progress);
  },
  keys: {
    ArrowUp: () => select(at - 1),
    ArrowDown: () => select(at + 1),
    PageUp: () => select(page.start - 1),
    PageDown: () => select(page.start + page.conflicts.length),
  },
};
await start(view, { name: byId("review").dataset.name });
