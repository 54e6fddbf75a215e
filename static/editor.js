// Choosing lines of a file, by pointer or by key, and writing their replacement.
import { notify } from "./site.js";

const source = document.getElementById("source");
const form = document.getElementById("writing");
const lines = [...source.children];
const STEPS = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const { first, last, text } = form?.elements ?? {};
let range = null;
let anchor = null;
let cursor = null;
let isSaving = false;

const linesOf = (from, to) => lines.slice(from - 1, to).map((line) => line.textContent);
const isChanged = () => range !== null && text.value !== linesOf(...range).join("\n");

function mark([from, to]) {
  for (const line of source.querySelectorAll(".chosen")) line.classList.remove("chosen");
  for (const line of lines.slice(from - 1, to)) line.classList.add("chosen");
}

function refresh() {
  text.rows = Math.min(20, Math.max(6, text.value.split("\n").length + 1));
  document.getElementById("refusal").replaceChildren();
  htmx.trigger("#preview", "changed-text");
}

// What was typed is never thrown away: once it differs, choosing more lines only adds them around it.
function choose(one, other) {
  let [from, to] = [one, other].map((line) => Math.min(Math.max(line, 1), lines.length)).sort((a, b) => a - b);
  if (!isChanged()) {
    text.value = linesOf(from, to).join("\n");
  } else if (from <= range[0] && to >= range[1]) {
    text.value = [...linesOf(from, range[0] - 1), text.value, ...linesOf(range[1] + 1, to)].join("\n");
  } else {
    notify("You have changed these lines. Save first, or choose a range that includes them.");
    [from, to] = range;
  }
  range = [from, to];
  [first.value, last.value] = range;
  mark(range);
  refresh();
}

function moveTo(line, isExtending) {
  cursor = Math.min(Math.max(line, 1), lines.length);
  if (!isExtending || anchor === null) anchor = cursor;
  if (isExtending && isChanged()) choose(Math.min(cursor, range[0]), Math.max(cursor, range[1]));
  else choose(anchor, cursor);
}

function write() {
  text.focus({ preventScroll: true });
  text.setSelectionRange(text.value.length, text.value.length);
}

// A new line starts under the one before it. execCommand, unlike setRangeText, can be undone.
function keepIndentation(event) {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
  const above = text.value.slice(0, text.selectionStart).split("\n");
  const [indentation] = (above.findLast((line) => line.trim()) ?? "").match(/^\s*/);
  // A line that stays blank keeps no spaces.
  if (!above.at(-1).trim()) text.selectionStart -= above.at(-1).length;
  if (document.execCommand("insertText", false, `\n${indentation}`)) event.preventDefault();
}

const lineAt = (event) => lines.indexOf(event.target.closest("li")) + 1;

function start() {
  let isDragging = false;
  source.addEventListener("mousedown", (event) => {
    if (event.button || !lineAt(event)) return;
    event.preventDefault();
    isDragging = true;
    moveTo(lineAt(event), event.shiftKey);
  });
  source.addEventListener("mouseover", (event) => isDragging && lineAt(event) && moveTo(lineAt(event), true));
  addEventListener("mouseup", () => {
    if (isDragging && matchMedia("(hover: hover)").matches) write();
    isDragging = false;
  });
  source.addEventListener("keydown", (event) => {
    const step = STEPS[event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return write();
    moveTo((cursor ?? 0) + step, event.shiftKey);
    lines[cursor - 1].scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("change", ({ target }) => {
    if ((target !== first && target !== last) || !target.value) return;
    const [from, to] = [first, last].map((field) => Math.round(field.value || target.value));
    [anchor, cursor] = target === first ? [from, Math.max(from, to)] : [Math.min(from, to), to];
    choose(anchor, cursor);
    lines[range[0] - 1].scrollIntoView({ block: "center" });
  });
  text.addEventListener("input", refresh);
  text.addEventListener("keydown", keepIndentation);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape") source.focus();
  });
  form.addEventListener("htmx:beforeRequest", ({ target }) => (isSaving ||= target === form));
  form.addEventListener("input", () => (isSaving = false));
  for (const failure of ["htmx:afterSwap", "htmx:responseError", "htmx:sendError"]) {
    form.addEventListener(failure, ({ target }) => target.id === "preview" || (isSaving = false));
  }
  addEventListener("beforeunload", (event) => isChanged() && !isSaving && event.preventDefault());

  if (!first.value) return source.focus();
  [anchor, cursor] = range = [Number(first.value), Number(last.value || first.value)];
  mark(range);
  write();
  // htmx listens only once the page is ready.
  if (isChanged()) addEventListener("load", () => htmx.trigger("#preview", "changed-text"));
}

const line = Number(source.dataset.line);
if (line) mark([line, line]);
lines[line - 1]?.scrollIntoView({ block: "center" });
if (form) start();
