// What every page's script needs. Users' text only ever enters the page as text nodes.

const translations = JSON.parse(document.getElementById("translations").textContent);

export const byId = (id) => document.getElementById(id);
export const formatted = (count) => count.toLocaleString(document.documentElement.lang);
export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function gettext(message, values = {}) {
  return (translations[message] ?? message).replace(/%\((\w+)\)s/g, (_, name) => values[name]);
}

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Unlike replaceChildren, it leaves in place those that are there already.
export function setChildren(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.childNodes]) if (!kept.has(child)) child.remove();
  let next = parent.firstChild;
  for (const child of children) child === next ? (next = next.nextSibling) : parent.insertBefore(child, next);
}

// GET, or POST when there is a body. A refusal is thrown as an Error with the server's message and `status`.
export async function call(action, values = {}, body = undefined) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const given = Object.entries(values).filter(([, value]) => value != null);
  let response, answer;
  try {
    // The page's own language, whatever another tab has chosen since.
    const query = new URLSearchParams([...given, ["lang", document.documentElement.lang]]);
    response = await fetch(`api/${action}?${query}`, body === undefined ? {} : post);
    answer = await response.json();
  } catch {
    throw new Error(gettext("The server does not answer. Start presto serve again."));
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

// The page may have changed its own address since it was made.
for (const link of document.querySelectorAll(".top a[lang]")) {
  link.addEventListener("click", () => {
    const address = new URL(location);
    address.searchParams.set("lang", link.lang);
    link.href = address;
  });
}
