// The list of texts and rounds. It asks the server again and again, since files come and go and are slow to read.

import { byId, call, element, folded, formatted, gettext, setChildren } from "./base.js";
import { givenName, keepName } from "./review_name.js";

const PAUSE = 3000; // milliseconds
const [nameInput, filter] = [byId("annotator"), byId("filter")];
const rows = new Map(); // by all that they show, so that only those that change are made again
const link = (page, name, ...children) => element("a", { href: `${page}?${new URLSearchParams({ name })}` }, ...children);
const cell = (className, ...children) => element("td", { className }, ...children);

// A long text takes about a second to read and tag, so the server starts when the pointer rests on its link.
function textLink(name, title) {
  let timer;
  const made = Object.assign(link("text", name, title || name), { className: "text" });
  made.onpointerenter = made.onfocus = () => (timer = setTimeout(() => call("prepare", { name }).catch(() => {}), 120));
  made.onpointerleave = made.onblur = () => clearTimeout(timer);
  return made;
}

function work({ tokens, done, conflicts, annotators = [], error }, name) {
  if (error) return [element("td", { className: "error", colSpan: 4 }, error)];
  if (tokens === undefined) return [element("td", { className: "muted", colSpan: 4 }, "…")];
  const share = (done / (tokens || 1)).toLocaleString(document.documentElement.lang, {
    style: "percent",
    maximumFractionDigits: done < tokens / 100 ? 2 : 0,
    roundingMode: "floor",
  });
  const settle = conflicts ? gettext("%(count)s to settle", { count: formatted(conflicts) }) : gettext("none open");
  return [
    cell("number size", formatted(tokens)),
    cell("number done", share),
    cell("", annotators.join(", ")),
    cell("number conflicts", annotators.length > 1 ? link("conflicts", name, settle) : ""),
  ];
}

function textRow(text) {
  const file = text.title && text.title !== text.name ? [element("small", { className: "muted" }, text.name)] : [];
  const about = [cell("title", textLink(text.name, text.title), ...file), cell("", text.author ?? ""), cell("", text.year ?? "")];
  const row = element("tr", {}, ...about, ...work(text, `texts/${text.name}`));
  return Object.assign(row, { words: folded([text.name, text.title, text.author, text.year, text.annotators].join(" ")) });
}

function show(id, items, make) {
  const wanted = items.map((item) => {
    const key = JSON.stringify([id, { ...item, pending: undefined }]);
    return rows.get(key) ?? rows.set(key, make(item)).get(key);
  });
  setChildren(byId(id).querySelector("tbody"), wanted);
  byId(id).hidden = !items.length;
}

function applyFilter() {
  const words = folded(filter.value).split(/\s+/);
  const all = [...byId("texts").querySelector("tbody").children];
  for (const row of all) row.hidden = !words.every((word) => row.words.includes(word));
  const counts = { shown: formatted(all.filter((row) => !row.hidden).length), total: formatted(all.length) };
  byId("count").textContent = gettext("%(shown)s shown of %(total)s", counts);
}

async function refresh() {
  let pending = false;
  try {
    if (document.hidden) return;
    const { texts, rounds, orphans } = await call("list");
    pending = [...texts, ...rounds].some((each) => each.pending);
    show("texts", texts, textRow);
    show("rounds", rounds, (round) => element("tr", {}, cell("", round.name), ...work(round, round.name)));
    const lost = (folder) => gettext("%(folder)s holds corrections, but no text here has this name or these words.", { folder });
    byId("notices").replaceChildren(...orphans.map((folder) => element("p", { className: "notice" }, lost(folder))));
    byId("no-texts").hidden = texts.length > 0;
    applyFilter();
  } catch (error) {
    byId("notices").replaceChildren(element("p", { className: "error", role: "alert" }, error.message));
  } finally {
    setTimeout(refresh, pending ? 20 : PAUSE);
  }
}

const showName = () => (nameInput.value = givenName(nameInput.defaultValue));
nameInput.oninput = () => keepName(nameInput.value);
addEventListener("pageshow", (event) => event.persisted && showName());
showName();
nameInput.disabled = false; // what was typed earlier would not have been kept

filter.value = new URLSearchParams(location.search).get("filter") ?? "";
filter.oninput = applyFilter;
filter.onchange = () => history.replaceState(null, "", `?${new URLSearchParams({ filter: filter.value })}`);
refresh();
