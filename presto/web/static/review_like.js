// Gives a token's answer to the like tokens that a person ticks.

import { byId, element, gettext } from "./base.js";
import { inWords } from "./review_fields.js";
import { api, inTurn, say } from "./review_saving.js";

function line({ left, form, right, was }, box) {
  const words = [element("span", { className: "left" }, left), element("strong", {}, form), element("span", {}, right)];
  const answer = element("small", { className: "muted" }, was ? `${was.lemma} ${was.pos}` : "");
  return element("label", { className: "line french" }, box, ...words, answer);
}

// Gives those that are ticked, and where the next list starts if there is one.
// One that has an answer starts ticked only if `isMistake` says so: any other answer was meant.
export async function chooseLike(span, answer, after, isMistake) {
  const { total, tokens } = await inTurn(() => api("like", {}, { span, answer, after }));
  if (!total) return say(gettext("No other token like this one lacks this analysis."));
  const boxes = tokens.map(({ was }) => element("input", { type: "checkbox", checked: !was || isMistake(was) }));
  byId("like-rows").replaceChildren(...tokens.map((token, place) => line(token, boxes[place])));
  byId("like-title").textContent = gettext("Give %(analysis)s to the ticked tokens", { analysis: inWords(answer) });
  byId("like-count").textContent = gettext("%(shown)s shown of %(total)s", { shown: tokens.length, total });
  const tickAll = ({ target }) => boxes.forEach((box) => (box.checked = target.checked));
  Object.assign(byId("like-all"), { checked: boxes.every((box) => box.checked), onchange: tickAll });
  const dialog = Object.assign(byId("like"), { returnValue: "" });
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue !== "save") return;
  return { ticked: tokens.filter((_, place) => boxes[place].checked), next: total > tokens.length ? tokens.at(-1).span[0] : null };
}
