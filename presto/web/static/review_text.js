// One page of a text at a time; `at` is the selected token of the page. Places count the letters of the whole text.

import { byId, element, formatted, gettext, setChildren } from "./base.js";
import { choice, draft, draftState, enqueue, showAddress, shown, showUnapplied, start } from "./review_editor.js";
import { inWords, same, showAnswer } from "./review_fields.js";
import { chooseLike } from "./review_like.js";
import { checkedName, givenName } from "./review_name.js";
import { learnNames, morphName, tagName } from "./review_names.js";
import { api, draftOf, formerAnswers, inTurn, save, saveBoundaries, say } from "./review_saving.js";

let page, at, bySpan;
let cutting = null; // while a token is being split: which of its gaps is lit
const current = () => page.tokens[at];
const candidates = ({ proposed, kind }) => [proposed, ...page.kinds[kind].candidates.map((one) => ({ ...proposed, ...one }))];
const answerOf = (token) => shown(token, token.proposed);

function paint(token) {
  const answer = answerOf(token);
  const own = token.answer ? (same(answer, token.proposed) ? "accepted" : "changed") : token.doubtful ? "doubtful" : "";
  const states = [draftState(token) || own, token.glued && "glued", token === current() && "current"];
  const shows = JSON.stringify([states, answer]);
  if (token.node.shows === shows) return;
  Object.assign(token.node, { shows, className: ["token", ...states.filter(Boolean)].join(" ") });
  token.node.title = [tagName(answer.pos), answer.morph !== "_" && morphName(answer.morph), `→ ${answer.norm}`].filter(Boolean).join(" · ");
  const morph = answer.morph.replace(/^_$|[^|=]*=/g, "").replaceAll("|", ".");
  [answer.lemma, answer.pos, morph, answer.norm].forEach((text, place) => (token.node.children[place + 1].textContent = text));
}

function showProgress({ reviewed, doubtful }) {
  const counts = { reviewed: formatted(reviewed), doubtful: formatted(doubtful) };
  byId("progress").textContent = gettext("%(reviewed)s reviewed · %(doubtful)s doubtful", counts);
}

async function dismiss([version, position]) {
  showUnapplied((await inTurn(() => api("dismiss", { version, position }, {}))).unapplied, dismiss);
}

// A sentence that a reload leaves as it was keeps its elements: laying out a whole page takes most of an edit's time.
function showSentences(former) {
  const sentences = [];
  for (const token of page.tokens) token.opens || !sentences.length ? sentences.push([token]) : sentences.at(-1).push(token);
  const nodes = sentences.map((tokens) => {
    for (const token of tokens) {
      const old = former?.get(`${token.span}`);
      token.node = old?.form === token.form ? old.node : tokenNode(token);
      paint(token);
    }
    const [own, paragraph] = [tokens.map(({ node }) => node), tokens[0].node.parentNode];
    const isSame = paragraph?.children.length === own.length && own.every((node, place) => paragraph.children[place] === node);
    return { own, paragraph: isSame ? paragraph : null };
  });
  const made = ({ own }) => element("p", { className: "sentence", lang: "fr" }, ...own);
  setChildren(byId("sheet"), nodes.map((each) => each.paragraph ?? made(each)));
}

function tokenNode({ form, span }) {
  const parts = ["word", "lemma", "pos", "morph", "norm"].map((className) => element("span", { className }));
  parts[0].textContent = form;
  return element("span", { onclick: () => enqueue(() => select(span[0])) }, ...parts);
}

async function load(where) {
  page = await api("tokens", where);
  if (page.vocabulary) learnNames(page.vocabulary);
  at = page.tokens.findIndex(({ span }) => span[0] === page.place);
  showSentences(bySpan);
  bySpan = new Map(page.tokens.map((token) => [`${token.span}`, token]));
  Object.assign(byId("page"), { value: page.page, max: page.pages.length - 1 });
  byId("pages").textContent = page.pages.length - 1;
  showUnapplied(page.unapplied, dismiss);
  showProgress(page.progress);
  await select(page.place);
}

// The tagger's analysis is always number 1, and a person's own comes last, so no number ever moves.
function offered(token) {
  const all = [...candidates(token), { ...token.proposed, ...token.answer }];
  return all.filter((answer, place) => all.findIndex((other) => same(answer, other)) === place);
}

// The places inside a token, each with the letter before it. An accent stays with its letter.
function gaps({ form, span }) {
  let place = span[0];
  const letters = [...new Intl.Segmenter().segment(form.normalize())];
  return letters.map(({ segment }) => ({ letter: segment, place: (place += [...segment].length) }));
}

function showHeadword() {
  const parts = gaps(current()).flatMap(({ letter, place }, number) => {
    const onclick = () => enqueue(() => divide(place, "token"));
    const title = gettext("Split here");
    const properties = { className: number === cutting ? "gap lit" : "gap", title, ariaLabel: title, tabIndex: -1, onclick };
    const gap = element("button", properties);
    gap.dataset.number = number < 9 ? number + 1 : "";
    return [letter, gap];
  });
  byId("form").replaceChildren(...parts.slice(0, -1));
  byId("form").classList.toggle("cutting", cutting !== null);
}

function showPanel() {
  const token = current();
  const percent = (token.confidence ?? 0).toLocaleString(document.documentElement.lang, { style: "percent" });
  const sureness = token.confidence === null ? [] : [gettext("confidence %(percent)s", { percent })];
  const tagger = gettext("Tagger: %(analysis)s", { analysis: inWords({ lemma: token.proposed.lemma, pos: token.proposed.pos }) });
  byId("proposed").textContent = [tagger, ...sureness].join(" · ");
  const buttons = offered(token).map((one, place) => choice(one, place + 1, same(one, answerOf(token)), () => give(one)));
  byId("candidates").replaceChildren(...buttons);
  byId("sentence-key").lastChild.textContent = token.opens ? gettext("Join sentences") : gettext("Start a sentence");
  showAnswer(answerOf(token), candidates(token), page.kinds[token.kind].morphs.map((morph) => morph || "_"));
}

async function select(place) {
  place = Math.max(0, Math.min(place, page.pages.at(-1) - 1));
  const found = page.tokens.findIndex(({ span }) => span[0] <= place && place < span[1]);
  if (found < 0) return inTurn(() => load({ place }));
  const former = current();
  [at, cutting] = [found, null];
  [former, current()].forEach(paint);
  current().node.scrollIntoView({ block: "nearest" });
  showHeadword();
  showPanel();
  showAddress(current().at);
  byId("trees").href = `trees?${new URLSearchParams({ name, at: current().at })}`;
}

function give(now) {
  if (draftOf(current()) || !same(now, current().answer)) save([draft(current(), now)]);
}

// A token that has a draft keeps it: accepting is saving that again, if it has failed.
function accept(tokens) {
  const drafts = tokens.flatMap((token) => {
    const own = draftOf(token);
    if (own) return own.failure ? [draft(token, own.now, own.over)] : [];
    return token.answer ? [] : [draft(token, answerOf(token))];
  });
  save(drafts);
}

function sentenceAround(number) {
  let [first, end] = [number, number + 1];
  while (first > 0 && !page.tokens[first].opens) first--;
  while (page.tokens[end] && !page.tokens[end].opens) end++;
  return page.tokens.slice(first, end);
}

async function acceptAndGoOn(tokens) {
  accept(tokens);
  await select(tokens.at(-1).span[1]);
}

async function jump(values) {
  const { place } = await inTurn(() => api("doubtful", values));
  if (place === null) return say(gettext("No doubtful token is left."));
  await select(place);
}

// The token itself is saved last, so that the text opens there again.
async function fixLike() {
  await inTurn(() => new Promise((resolve) => setTimeout(resolve)));
  const token = current();
  if (draftOf(token)) return;
  const isMistake = (was) => formerAnswers(token.span).some(({ lemma, pos, morph }) => same(was, { ...was, lemma, pos, morph }));
  for (let after = -1; after !== null; ) {
    const { ticked, next } = (await chooseLike(token.span, answerOf(token), after, isMistake)) ?? {};
    if (!ticked) return;
    const others = ticked.map(({ span, form, was, now }) => ({ place: span, form, was, now }));
    after = (await save([...others, draft(token, answerOf(token))])) ? next : null;
  }
}

async function divide(place, now) {
  if (place <= 0 || place >= page.pages.at(-1)) return;
  await saveBoundaries([{ place, was: page.levels[place] ?? null, now }]);
}

function light(gap) {
  const last = gaps(current()).length - 2;
  cutting = gap === null || last < 0 ? null : Math.max(0, Math.min(gap, last));
  showHeadword();
}

// While a token is being split, the arrows choose a gap, and Enter or its number takes it. Any other key ends that.
function whileCutting(key) {
  if (cutting === null) return;
  if (key === "ArrowLeft" || key === "ArrowRight") return () => light(cutting + (key === "ArrowLeft" ? -1 : 1));
  const gap = gaps(current()).slice(0, -1)[key === "Enter" ? cutting : key - 1];
  light(null);
  return () => gap && divide(gap.place, "token");
}

function showGloss(step) {
  localStorage.gloss = byId("sheet").dataset.gloss = (Number(localStorage.gloss ?? 0) + step) % 4;
}

const turnTo = (number) => select(page.pages[Math.max(1, Math.min(number, page.pages.length - 1)) - 1]);
byId("page").onchange = ({ target }) => {
  const number = Math.round(target.value) || 1;
  target.blur();
  enqueue(() => turnTo(number));
};

const { name, annotator: named } = byId("review").dataset;
const annotator = await checkedName(givenName(named));
byId("annotator").textContent = annotator;
byId("annotator").onclick = () => enqueue(async () => (await checkedName(annotator, true)) !== annotator && location.reload());

showGloss(0);
const view = {
  action: "edit",
  open: (at) => load({ at, vocabulary: 1 }),
  reload: () => load({ place: current().span[0] }),
  version: () => page.version,
  at: () => current().span[0],
  token: current,
  shown: answerOf,
  saved: ({ place, was }) => (bySpan.has(`${place}`) ? bySpan.get(`${place}`).answer : was),
  select,
  accept: () => accept([current()]),
  withdraw: () => give(null),
  choose: (place) => offered(current())[place] && give(offered(current())[place]),
  intercept: whileCutting,
  repaint(edits) {
    const tokens = edits.flatMap(({ place }) => bySpan.get(`${place}`) ?? []);
    tokens.forEach(paint);
    if (tokens.includes(current())) showPanel();
  },
  confirm(edits, progress) {
    for (const { place, now } of edits) if (bySpan.has(`${place}`)) bySpan.get(`${place}`).answer = now;
    view.repaint(edits);
    showProgress(progress);
  },
  keys: {
    ArrowLeft: () => select(current().span[0] - 1),
    ArrowRight: () => select(current().span[1]),
    ArrowUp: () => select(at ? sentenceAround(at - 1)[0].span[0] : current().span[0] - 1),
    ArrowDown: () => select(sentenceAround(at).at(-1).span[1]),
    PageUp: () => turnTo(page.page - 1),
    PageDown: () => select(page.tokens.at(-1).span[1]),
    Enter: () => acceptAndGoOn([current()]),
    s: () => acceptAndGoOn(sentenceAround(at)),
    n: () => jump({ place: current().span[1] }),
    p: () => jump({ place: current().span[0], back: 1 }),
    l: fixLike,
    x: () => light(0),
    j: () => divide(current().span[1], "nothing"),
    b: () => divide(current().span[0], current().opens ? "token" : "sentence"),
    g: () => showGloss(1),
  },
};
await start(view, { name, annotator });
api("prepare", { limits: 1 }).catch(() => {});
