// One page of a text at a time; `at` is the selected token, counted from the start of the text.

import { element, t } from "./base.js";
import { api, byId, choice, enqueue, inWords, same, save, say, showLists, showSelection, start, valuesOf } from "./review_editor.js";

let page, at, candidates;
const tokenAt = (token) => page.tokens[token - page.start];
const shown = (token) => ({ ...token.proposed, ...token.answer });

function paint(token) {
  const state = token.answer ? (same(shown(token), token.proposed) ? "accepted" : "changed") : token.doubtful ? "doubtful" : "";
  token.node.className = ["token", state, token.glued ? "glued" : "", token === tokenAt(at) ? "current" : ""].join(" ");
  const [lemma, ...others] = valuesOf(shown(token));
  [token.node.children[1].textContent, token.node.children[2].textContent] = [lemma, others.join(" ")];
}

function showProgress({ reviewed, doubtful }) {
  const format = (count) => count.toLocaleString(document.documentElement.lang);
  byId("progress").textContent = t("review.progress", { reviewed: format(reviewed), doubtful: format(doubtful) });
}

function showUnapplied(unapplied) {
  const rows = unapplied.map(({ place: [version, position], context, answer }) => {
    const dismiss = async () => showUnapplied((await api("dismiss", { version, position }, {})).unapplied);
    return [`${context} → ${answer} `, element("button", { onclick: () => enqueue(dismiss) }, t("review.dismiss"))];
  });
  showLists(page.tags, rows);
}

async function load(token) {
  page = await api("tokens", { at: token });
  at = page.at;
  candidates = new Map(page.candidates);
  const sentences = [];
  page.tokens.forEach((token, place) => {
    if (token.opens || !place) sentences.push(element("p", { className: "sentence", lang: "fr" }));
    const parts = ["word", "lemma", "pos"].map((className) => element("span", { className }));
    parts[0].textContent = token.form;
    const number = page.start + place;
    token.node = element("span", { onclick: () => enqueue(() => select(number)) }, ...parts);
    paint(token);
    sentences.at(-1).append(token.node);
  });
  byId("sheet").replaceChildren(...sentences);
  Object.assign(byId("page"), { value: page.page, max: page.pages.length });
  byId("pages").textContent = page.pages.length;
  showUnapplied(page.unapplied);
  showProgress(page.progress);
  await select(at);
}

// The tagger's analysis is always number 1, and a person's own comes last, so no number ever moves.
function offered() {
  const token = tokenAt(at);
  const all = [token.proposed, ...candidates.get(token.form).map((one) => ({ ...token.proposed, ...one })), shown(token)];
  return all.filter((answer, place) => all.findIndex((other) => same(answer, other)) === place);
}

async function select(number) {
  number = Math.max(0, Math.min(number, page.total - 1));
  if (!tokenAt(number)) return load(number);
  const former = tokenAt(at);
  at = number;
  const token = tokenAt(at);
  [former, token].forEach(paint);
  token.node.scrollIntoView({ block: "nearest" });
  const sureness = token.confidence === null ? [] : [t("review.confidence", { percent: Math.round(100 * token.confidence) })];
  byId("proposed").textContent = [t("review.proposed", { analysis: inWords(token.proposed) }), ...sureness].join(" · ");
  const buttons = offered().map((one, place) => choice(one, place + 1, same(one, shown(token)), () => answer(one)));
  byId("candidates").replaceChildren(...buttons);
  showSelection(token.form, shown(token), at);
}

async function answer(now) {
  await save([[at, tokenAt(at).answer, now]]);
  await select(at);
}

function sentenceAround(number) {
  let [first, end] = [number, number + 1];
  while (tokenAt(first - 1) && !tokenAt(first).opens) first--;
  while (tokenAt(end) && !tokenAt(end).opens) end++;
  return [first, end];
}

async function accept(first, end) {
  const numbers = Array.from({ length: end - first }, (_, place) => first + place);
  await save(numbers.map((number) => [number, tokenAt(number).answer, shown(tokenAt(number))]));
  await select(end);
}

async function jump(values) {
  const { token } = await api("doubtful", { at, ...values });
  if (token === null) return say(t("review.no_doubt"));
  say("");
  await select(token);
}

async function fixLike(after = -1) {
  const now = shown(tokenAt(at));
  const { total, tokens } = await api("like", { at, after });
  if (!total) return say(t("review.no_like"));
  const boxes = tokens.map(() => element("input", { type: "checkbox", checked: true }));
  const rows = tokens.map(({ left, form, right }, place) => {
    const words = [element("span", { className: "left" }, left), element("strong", {}, form), element("span", {}, right)];
    return element("label", { className: "line french" }, boxes[place], ...words);
  });
  byId("like-rows").replaceChildren(...rows);
  byId("like-title").textContent = t("review.like_title", { analysis: inWords(now) });
  byId("like-count").textContent = t("review.like_count", { shown: tokens.length, total });
  const tickAll = ({ target }) => boxes.forEach((box) => (box.checked = target.checked));
  Object.assign(byId("like-all"), { checked: true, onchange: tickAll });
  const dialog = Object.assign(byId("like"), { returnValue: "" });
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue !== "save") return;
  const ticked = tokens.filter((_, place) => boxes[place].checked).map(({ token }) => [token, null, now]);
  await save([[at, tokenAt(at).answer, now], ...ticked]);
  if (total > tokens.length) await fixLike(tokens.at(-1).token);
}

function showGloss(step) {
  localStorage.gloss = byId("sheet").dataset.gloss = (Number(localStorage.gloss ?? 0) + step) % 3;
}

const turnTo = (number) => select(page.pages[Math.max(1, Math.min(number, page.pages.length)) - 1]);
byId("page").onchange = ({ target }) => {
  const number = Math.round(target.value) || 1;
  target.blur();
  enqueue(() => turnTo(number));
};

showGloss(0);
start({
  action: "edit",
  load,
  select,
  answer,
  reload: () => load(at),
  version: () => page.version,
  at: () => at,
  choose: (place) => offered()[place] && answer(offered()[place]),
  saved(edits, progress) {
    for (const [number, , now] of edits) if (tokenAt(number)) paint(Object.assign(tokenAt(number), { answer: now }));
    showProgress(progress);
  },
  keys: {
    ArrowLeft: () => select(at - 1),
    ArrowRight: () => select(at + 1),
    ArrowUp: () => select(sentenceAround(at - 1)[0]),
    ArrowDown: () => select(sentenceAround(at)[1]),
    PageUp: () => turnTo(page.page - 1),
    PageDown: () => turnTo(page.page + 1),
    Enter: () => accept(at, at + 1),
    s: () => accept(...sentenceAround(at)),
    n: () => jump({}),
    p: () => jump({ back: 1 }),
    l: () => fixLike(),
    g: () => showGloss(1),
  },
});
