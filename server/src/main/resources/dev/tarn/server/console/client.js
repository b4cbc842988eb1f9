// Calls the server. The token travels in a header only, and is kept no longer than the tab.

import {button, field, h} from "./dom.js";

const KEY = "tarn.token";

/** The open question for a token, which all refused calls wait for. */
let asking = null;

export function hasToken() {
  return sessionStorage.getItem(KEY) !== null;
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
}

/**
 * A POST of a text or of JSON, or without a body a GET. It rejects with the server's message and
 * status.
 */
export async function call(path, body) {
  const token = sessionStorage.getItem(KEY);
  const isText = typeof body === "string";
  const response = await fetch(path, {
                     method: body === undefined ? "GET" : "POST",
                     headers: {
                       "Content-Type": isText ? "application/yaml" : "application/json",
                       ...(token && {Authorization: `Bearer ${token}`})
                     },
                     body: isText ? body : JSON.stringify(body),
                     redirect: "error",
                   }).catch(() => {
    throw new Error("The server does not answer. Check that 'tarn serve' is running.");
  });
  if (response.status === 401) {
    if (token === sessionStorage.getItem(KEY)) await askForToken(token !== null);
    return call(path, body);
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer !== null) return answer;
  const message = answer?.message ?? `The server answered with status ${response.status}.`;
  throw Object.assign(new Error(message), {status: response.status});
}

function askForToken(wasWrong) {
  asking ??= new Promise((resolve) => {
    const input = h(
      "input",
      {id: "token", type: "password", required: true, pattern: " *[!-~]+ *", autocomplete: "off"});
    const onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(KEY, input.value.trim());
      dialog.remove();
      asking = null;
      dispatchEvent(new Event("signin"));
      resolve(null);
    };
    // Nothing works without a token, so Escape does not put the question away.
    const onclose = () => dialog.isConnected && dialog.showModal();
    const dialog =
      h("dialog.card", {"aria-labelledby": "token-title", onclose},
        h("h2", {id: "token-title"}, "This server needs a token"),
        h("p.hint", {},
          "The read-only token shows everything. Starting an optimize takes the read-write one."),
        wasWrong && h("p.problem", {role: "alert"}, "That token was not accepted."),
        h("form.controls", {onsubmit}, field("Token", input),
          button("Sign in", null, {type: "submit", class: "primary"})));
    document.body.appendChild(dialog).showModal();
  });
  return asking;
}
