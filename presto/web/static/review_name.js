// Who is at work. The name belongs to the tab and is in no address, so neither Back nor a link can bring another's.

import { byId, call } from "./base.js";

const KEY = "annotator";

export function keepName(name) {
  sessionStorage.setItem(KEY, name);
  localStorage.setItem(KEY, name); // only to be offered, in another tab
}

// `named` is from `presto serve --annotator`.
export function givenName(named) {
  const address = new URL(location);
  if (address.searchParams.has(KEY)) {
    keepName(address.searchParams.get(KEY));
    address.searchParams.delete(KEY);
    history.replaceState(null, "", address);
  }
  return sessionStorage.getItem(KEY) ?? named;
}

// A name that the server takes. Without a valid one, it asks until it has.
export async function checkedName(name, insist = false) {
  const dialog = byId("who");
  const input = dialog.querySelector("input");
  input.value = name || localStorage.getItem(KEY) || "";
  for (let asks = insist || !name.trim(); ; asks = true) {
    if (asks) {
      dialog.returnValue = "";
      dialog.showModal();
      input.select();
      await new Promise((resolve) => (dialog.onclose = resolve));
      if (!dialog.returnValue && insist) return name;
      if (!dialog.returnValue) continue;
    }
    try {
      const checked = await call("name", { annotator: input.value });
      keepName(checked.name);
      return checked.name;
    } catch (error) {
      Object.assign(byId("who-error"), { textContent: error.message, hidden: false });
    }
  }
}
