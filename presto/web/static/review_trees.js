// One sentence at a time, drawn by the server; `at` is its selected token. A root is its own head.

import { byId, element, formatted, gettext } from "./base.js";
import { draft, draftState, enqueue, showAddress, showUnapplied, start } from "./review_editor.js";
import { form, showAnswer } from "./review_fields.js";
import { checkedName, givenName } from "./review_name.js";
import { learnNames, tagName } from "./review_names.js";
import { api, inTurn, save, say } from "./review_saving.js";

let page, at;
let lit = null; // while a head is being chosen: the word that would be taken
let dragged = null;
const sheet = byId("sheet");
const current = () => page.tokens[at];
const numberAt = (node) => Number(node?.closest?.("[data-token]")?.dataset.token ?? -1);
const address = (page, values) => `${page}?${new URLSearchParams({ ...who, ...values })}`;

// As a journal holds it: see gold/links.py.
function arc(token, head = token.head, relation = token.relation) {
  const target = page.tokens[head];
  return { head: target === token ? "0" : `${target.at - token.at}${target.piece}`, relation };
}

function paint() {
  for (const node of sheet.querySelectorAll("[data-token]")) {
    const number = numberAt(node);
    const token = page.tokens[number];
    const isHead = number === (lit ?? current().head);
    const states = { current: number === at, head: isHead, doubtful: token.doubt > 0, accepted: token.own, unsaved: draftState(token) === "unsaved" };
    for (const [name, isOn] of Object.entries(states)) node.classList.toggle(name, isOn);
  }
  sheet.classList.toggle("choosing", lit !== null);
  byId("hint").textContent =
    lit === null ? gettext("Drag a word to its head.") : gettext("Click the head, or use ← → and Enter. Escape cancels.");
  sheet.querySelector(`.word[data-token="${lit ?? at}"]`).scrollIntoView({ block: "nearest", inline: "nearest" });
}

function candidate({ head, relation, source }, place) {
  const isTaken = head === current().head && (!relation || relation === current().relation);
  const said = typeof source === "number" ? source.toLocaleString(document.documentElement.lang, { style: "percent" }) : source;
  return element(
    "button",
    { className: "choice", ariaPressed: isTaken, onclick: () => enqueue(() => view.choose(place)) },
    element("kbd", {}, place + 1),
    element("span", { className: "french" }, head === at ? gettext("root") : `← ${page.tokens[head].form}`),
    element("span", { className: "pos" }, relation),
    element("small", { className: "muted" }, [said, tagName(relation)].filter(Boolean).join(" · ")),
  );
}

function show(number) {
  [at, lit] = [number, null];
  const token = current();
  byId("form").textContent = token.head === at ? token.form : `${token.form} ← ${page.tokens[token.head].form}`;
  byId("candidates").replaceChildren(...token.candidates.map(candidate));
  showAnswer({ relation: token.relation });
  for (const format of ["svg", "tex"]) byId(format).href = address("tree", { format, place: token.span[0] });
  if (byId("words")) byId("words").href = `text?${new URLSearchParams({ name, at: token.at })}`;
  showAddress(token.at);
  paint();
}

async function load(where, isWorstFirst = false) {
  const [former, scrolled] = [page?.number, [sheet.scrollLeft, sheet.scrollTop]];
  page = await api("tree", where);
  learnNames(page.vocabulary);
  sheet.replaceChildren(new DOMParser().parseFromString(page.picture, "image/svg+xml").documentElement);
  sheet.scrollTo(...(former === page.number ? scrolled : [0, sheet.scrollHeight]));
  Object.assign(byId("page"), { value: page.number, max: page.sentences });
  byId("pages").textContent = page.sentences;
  const { reviewed } = page.progress;
  byId("progress").textContent = settles
    ? gettext("%(open)s open of %(total)s", page.progress)
    : gettext("Arcs reviewed: %(count)s", { count: formatted(reviewed) });
  showUnapplied(page.unapplied);
  show((isWorstFirst ? doubts()[0] : undefined) ?? page.selected);
}

// The tokens of this sentence that need a look, the least sure first.
const doubts = () => [...page.tokens.keys()].filter((each) => page.tokens[each].doubt > 0).sort((one, other) => page.tokens[other].doubt - page.tokens[one].doubt);

async function select(place) {
  const found = page.tokens.findIndex(({ span }) => span[0] <= place && place < span[1]);
  return found < 0 ? inTurn(() => load({ place })) : show(found);
}

async function turnTo(number) {
  const { place } = await inTurn(() => api("sentence", { number }));
  await inTurn(() => load({ place }, true));
}

async function jump(step) {
  const own = doubts();
  const next = own.includes(at) || step > 0 ? own[own.indexOf(at) + step] : undefined;
  if (next !== undefined) return show(next);
  const { place } = await inTurn(() => api("sentence", { place: current().span[0], back: step < 0 ? 1 : null }));
  return place === null ? say(gettext("No doubtful token is left.")) : select(place);
}

// Without a relation, the parser chooses one for the new head.
async function attach(head, relation = "") {
  const token = current();
  lit = null;
  return save([draft(token, arc(token, head, relation || (head === token.head ? token.relation : "")))]);
}

async function acceptSentence() {
  const others = page.tokens.filter(({ own }) => !own);
  if (await save(others.map((token) => draft(token, arc(token))))) await turnTo(page.number + 1);
}

function light(number) {
  lit = number === null ? null : Math.max(0, Math.min(number, page.tokens.length - 1));
  paint();
}

// While a head is being chosen, the arrows move and Enter takes it. Any other key ends that.
function whileChoosing(key) {
  if (lit === null) return;
  if (key === "ArrowLeft" || key === "ArrowRight") return () => light(lit + (key === "ArrowLeft" ? -1 : 1));
  return key === "Enter" && lit !== at ? () => attach(lit) : () => light(null);
}

// An edit can move other arcs, so each action waits for the tree that the last one has left.
const inOrder = (action) => (...values) => inTurn(() => {}).then(() => action(...values));

sheet.onpointerdown = (event) => (dragged = event.button ? -1 : numberAt(event.target));
sheet.onpointerup = ({ clientX, clientY }) => {
  const target = document.elementFromPoint(clientX, clientY);
  const [from, to] = [dragged ?? -1, numberAt(target)];
  dragged = null;
  if (from < 0 || to < 0) return;
  const isArc = Boolean(target.closest(".arc"));
  enqueue(
    inOrder(() => {
      if (from !== to) return isArc ? undefined : (show(from), attach(to));
      if (lit !== null && to !== at && !isArc) return attach(to);
      show(to);
      if (isArc) form.elements.relation.select();
    }),
  );
};
byId("page").onchange = ({ target }) => {
  const number = Math.round(target.value) || 1;
  target.blur();
  enqueue(() => turnTo(number));
};

const { name, annotator: named } = byId("review").dataset;
const settles = !byId("annotator");
const who = settles ? { name, settle: 1 } : { name, annotator: await checkedName(givenName(named)) };
if (!settles) {
  byId("annotator").textContent = who.annotator;
  byId("annotator").onclick = () => enqueue(async () => (await checkedName(who.annotator, true)) !== who.annotator && location.reload());
}

const keys = {
  ArrowLeft: () => select(current().span[0] - 1),
  ArrowRight: () => select(current().span[1]),
  ArrowUp: () => turnTo(page.number - 1),
  ArrowDown: () => turnTo(page.number + 1),
  PageUp: () => turnTo(page.number - 1),
  PageDown: () => turnTo(page.number + 1),
  Enter: async () => (await attach(current().head)) && jump(1),
  h: () => light(current().head),
  0: () => attach(at),
  s: acceptSentence,
  n: () => jump(1),
  p: () => jump(-1),
};
const reload = () => load({ place: current().span[0] });
const view = {
  action: "arcs",
  open: (at) => load({ at }),
  reload,
  confirm: reload,
  version: () => page.version,
  at: () => current().span[0],
  token: current,
  shown: (token) => arc(token),
  saved: ({ place, was }) => (page.tokens.find(({ span }) => `${span}` === `${place}`) ?? { answer: was }).answer,
  select,
  accept: inOrder(() => attach(current().head)),
  withdraw: inOrder(() => current().own && save([draft(current(), null)])),
  choose: inOrder((place) => {
    const { head, relation } = current().candidates[place] ?? {};
    return head !== undefined && attach(head, relation);
  }),
  intercept: whileChoosing,
  repaint: paint,
  keys: Object.fromEntries(Object.entries(keys).map(([key, action]) => [key, inOrder(action)])),
};
await start(view, who);
