// The review page's keys and focus. Everything here is also a real link or form.
import { notify } from "./site.js";

const detail = document.getElementById("detail");
const $ = (selector) => document.querySelector(selector);
const rows = () => [...document.querySelectorAll("#rows .finding")];
const shownId = () => detail.querySelector(".detail")?.dataset.id;
const currentRow = () => document.getElementById(`row-${shownId()}`);
const selected = () => [...document.querySelectorAll("#rows input:checked")];
const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");
const isOffered = (button) => !detail.contains(button) || button.offsetParent !== null;
const ROWS_AHEAD = 10;

// A key acts on the finding that is shown, so keys pressed while another is on its way wait their turn.
const waitingKeys = [];
let isBusy = false;
let clickedRow = null;

function show(row) {
  if (!row || row === currentRow()) return;
  const address = `${detail.dataset.url}${row.dataset.id}/?${detail.dataset.query}`;
  // site.js reports a failure.
  htmx.ajax("GET", address, { source: detail, target: detail }).catch(() => {});
}

function markCurrent() {
  const row = currentRow();
  $("#rows [aria-current]")?.removeAttribute("aria-current");
  if (!row) return;
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
  if (rows().slice(-ROWS_AHEAD).includes(row)) $("#rows .more")?.dispatchEvent(new Event("more"));
}

function rememberCurrent(method = "replaceState") {
  const query = new URLSearchParams(detail.dataset.query);
  if (shownId()) query.set("finding", shownId());
  history[method](null, "", `?${query}`);
}

function move(step) {
  const all = rows();
  show(all[all.indexOf(currentRow()) + step]);
}

// The next row that is still undecided once this request is through, looking below first.
function following(leaving) {
  const all = rows();
  const at = all.indexOf(currentRow());
  const ordered = [...all.slice(Math.max(at, 0)), ...all.slice(0, Math.max(at, 0)).reverse()];
  return ordered.find((row) => !row.matches(".decided") && !leaving.has(row.dataset.id));
}

function countSelected() {
  const count = selected().length;
  const all = $("#select-all");
  if (!all) return;
  $("#selected").textContent = `${count} selected`;
  all.checked = count > 0 && count >= rows().filter((row) => !row.matches(".decided")).length;
  all.indeterminate = count > 0 && !all.checked;
}

function selectAll(isOn) {
  for (const box of document.querySelectorAll("#rows input")) box.checked = isOn && !box.closest(".decided");
  countSelected();
}

function openEditor() {
  const editor = detail.querySelector(".editor");
  if (!editor) return;
  editor.open = true;
  const input = detail.querySelector(".edit input[name=fix]");
  input.focus();
  input.select();
}

function press(key) {
  const scope = selected().length && "adr".includes(key) ? $("#bulk") : "u?".includes(key) ? $(".tray") : detail;
  const button = [...scope.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && isOffered(each));
  if (button) button.click();
  else if (key === "a" && scope === detail && detail.querySelector(".flagged") && detail.querySelector(".editor")) {
    notify("No fix is known for this one. Press e to write it, or d to dismiss.");
  }
}

const ACTIONS = {
  j: () => move(1),
  k: () => move(-1),
  x: () => currentRow()?.querySelector("input")?.click(),
  e: openEditor,
  "/": () => $("#search")?.focus(),
};

function runWaitingKeys() {
  while (!isBusy && waitingKeys.length) {
    const key = waitingKeys.shift();
    (ACTIONS[key] ?? press)(key);
    // What followed was typed for the field, and must not be taken for commands.
    if (isTyping(document.activeElement)) waitingKeys.length = 0;
  }
  if (!isBusy && clickedRow) {
    const id = clickedRow;
    clickedRow = null;
    show(document.getElementById(id));
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || $("dialog[open]")) return;
  if (event.key === "Escape") {
    if (!isTyping(event.target)) selectAll(false);
    detail.querySelector(".edit")?.reset();
    event.target.blur();
    return;
  }
  const key = event.key.toLowerCase();
  if (isTyping(event.target) || !/^[jkadrexu1-9/?]$/.test(key)) return;
  event.preventDefault();
  // A key that is held down may run through the list, but never decides.
  if (event.repeat && (isBusy || !"jk".includes(key))) return;
  waitingKeys.push(key);
  runWaitingKeys();
}

function onClick(event) {
  if (event.target.closest("#show-help")) $("#help").showModal();
  if (event.target.closest(".editor:not([open]) summary")) {
    event.preventDefault();
    openEditor();
  }
  const link = event.target.closest("#rows .summary, .back");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const isRow = link.matches(".summary");
  // On a phone the detail takes the list's place, so Back must return to the list.
  if (isRow && !detail.offsetParent) rememberCurrent("pushState");
  if (!isRow) history.replaceState(null, "", `?${detail.dataset.query}`);
  document.body.classList.toggle("showing-detail", isRow);
  clickedRow = isRow ? link.parentElement.id : null;
  runWaitingKeys();
}

function onChange({ target }) {
  if (target.id === "select-all") selectAll(target.checked);
  else if (target.matches("#filters select")) target.form.submit();
  else if (target.matches("#rows input")) countSelected();
}

function preview(text) {
  const added = detail.querySelector(".line ins");
  if (added) added.textContent = text;
}

function onInput({ target }) {
  if (target.matches(".edit input")) preview(target.value);
}

function onReset({ target }) {
  preview(target.elements.fix.defaultValue);
  detail.querySelector(".editor").open = false;
}

function start() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  document.addEventListener("change", onChange);
  document.addEventListener("input", onInput);
  detail.addEventListener("reset", onReset);
  addEventListener("popstate", () => {
    document.body.classList.toggle("showing-detail", new URLSearchParams(location.search).has("finding"));
  });

  document.addEventListener("htmx:configRequest", ({ detail: request }) => {
    const leaving = new Set(request.formData.getAll("finding").map((reference) => reference.split(":")[0]));
    if (leaving.size) request.parameters.following = following(leaving)?.dataset.id ?? "";
  });
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (event.detail.target !== detail) return;
    if (isBusy) return event.preventDefault();
    isBusy = true;
    const { xhr } = event.detail;
    xhr.addEventListener("loadend", () => {
      isBusy = false;
      if (xhr.status !== 200) waitingKeys.length = 0;
      if (xhr.status === 200 || xhr.status === 409) {
        detail.scrollTop = 0;
        markCurrent();
        currentRow()?.querySelector(".summary").focus({ preventScroll: true });
        rememberCurrent();
        countSelected();
      }
      runWaitingKeys();
    });
  });
  markCurrent();
  countSelected();
}

if (detail) start();
