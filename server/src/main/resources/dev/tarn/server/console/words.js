// Spells numbers, sizes and users' text for people.

const UNITS = ["B", "KB", "MB", "GB", "TB", "PB"];
const GROUPED = new Intl.NumberFormat("en-US");

export function number(amount) {
  return GROUPED.format(amount);
}

export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function size(bytes) {
  const unit = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** unit).toFixed(unit === 0 ? 0 : 1))} ${UNITS[unit]}`;
}

export function files(amount, bytes) {
  return `${count(amount, "file")} (${size(bytes)})`;
}

export function percent(share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share < 1 && share > 0.999) return "over 99.9%";
  return `${Number((share * 100).toFixed(1))}%`;
}

/** An instant in ISO form, to the second. */
export function time(iso) {
  return iso.replace("T", " ").replace(/(\.\d+)?Z$/, "");
}

/** Tarn's messages start in lower case, to follow the name of the command. */
export function sentence(message) {
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** Text on one line and of bounded length, with nothing that could reorder the text around it. */
export function clipped(text, length) {
  const points = Array.from(text.slice(0, 2 * length + 2));
  const short = points.length > length ? `${points.slice(0, length - 1).join("")}…` : text;
  return short.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
