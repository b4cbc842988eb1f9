// Light and dark: the system's choice, until the user makes another.

import {button, h} from "./dom.js";

const KEY = "tarn.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

/** A colour of the style sheet, for a canvas. */
export function colorOf(variable) {
  const probe = document.body.appendChild(h("span"));
  probe.style.color = `var(${variable})`;
  const color = d3.rgb(getComputedStyle(probe).color);
  probe.remove();
  return color;
}

/** A browser may deny storage, above all to a local file; the choice then lasts for the page. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function themeButton() {
  let chosen = stored((storage) => storage.getItem(KEY));
  const isDark = () => (chosen === null ? systemDark.matches : chosen === "dark");
  const apply = () => {
    document.documentElement.dataset.theme = isDark() ? "dark" : "light";
    element.textContent = isDark() ? "Light theme" : "Dark theme";
    for (const canvas of document.querySelectorAll(".repaints"))
      canvas.dispatchEvent(new Event("repaint"));
  };
  const flip = () => {
    chosen = isDark() ? "light" : "dark";
    stored((storage) => storage.setItem(KEY, chosen));
    apply();
  };
  const element = button("", flip, {id: "theme"});
  systemDark.addEventListener("change", apply);
  apply();
  return element;
}
