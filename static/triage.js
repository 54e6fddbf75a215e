// The review page's keys and focus. Everything here is also a real link or form.
import { choose, closePanel, isChoosing } from "./fault.js";
import { isTyping, notify } from "./site.js";

const detail = document.getElementById("detail");
const $ = (selector) => document.querySelector(selector);
const rows = () => [...document.querySelectorAll("#rows .finding")];
const shown = () => detail.querySelector(".detail")?.dataset ?? {};
const currentRow = () => document.getElementById(`row-${shown().cause}`);
const selected = () => [...document.querySelectorAll("#rows input:checked")];
const isOffered = (button) => !detail.contains(button) || button.offsetParent !== null;
const ROWS_AHEAD = 10;

// A key acts on the finding that is shown, so keys pressed while another is on its way wait their turn.
const waitingKeys = [];
let isBusy = false;
let clickedId = null;

function show(id) {
  if (!id || id === shown().id) return;
  const address = `${detail.dataset.url}${id}/?${detail.dataset.query}`;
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
  if (shown().id) query.set("finding", shown().id);
  history[method](null, "", `?${query}`);
}

function move(step) {
  if (isChoosing()) return choose(step);
  const all = rows();
  show(all[all.indexOf(currentRow()) + step]?.dataset.id);
}

// Tells the server which rows it can swap, and in which order to look for the next one that is undecided.
function loadedRows() {
  const all = rows();
  const at = Math.max(all.indexOf(currentRow()), 0);
  const ordered = [...all.slice(at), ...all.slice(0, at).reverse()];
  return ordered.map((row) => `${row.id.slice(4)}:${row.matches(".decided") ? "" : row.dataset.id}`).join(" ");
}

function focusRow() {
  currentRow()?.querySelector(".summary").focus({ preventScroll: true });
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
  for (const box of document.querySelectorAll("#rows input")) box.checked = isOn;
  countSelected();
}

function press(key) {
  const scope = "adr".includes(key) ? (selected().length ? $("#bulk") : detail) : document;
  const control = [...scope.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key && isOffered(each));
  if (control?.matches("[type=search]")) control.select();
  else if (control) control.click();
  else if (key === "a" && scope === detail && detail.querySelector(".flagged") && detail.querySelector(".edit")) {
    notify("No fix is known for this one. Press e to write it, or d to dismiss.");
  }
}

function switchTab(step) {
  const tabs = [...document.querySelectorAll("#tabs a")];
  tabs.at((tabs.indexOf($("#tabs [aria-current]")) + step) % tabs.length).click();
}

const ACTIONS = {
  j: () => move(1),
  k: () => move(-1),
  x: () => (isChoosing() ? document.activeElement : currentRow()?.querySelector("input"))?.click(),
  o: () => (isChoosing() ? focusRow() : choose()),
  // A pull request cannot be undone, so its button still waits for Enter.
  p: () => ($("#tray a.primary") ? $("#tray a.primary").click() : $("#tray .primary")?.focus()),
  "[": () => switchTab(-1),
  "]": () => switchTab(1),
};

function runWaitingKeys() {
  while (!isBusy && waitingKeys.length) {
    const key = waitingKeys.shift();
    (ACTIONS[key] ?? press)(key);
    // What followed was typed for the field, and must not be taken for commands.
    if (isTyping(document.activeElement)) waitingKeys.length = 0;
  }
  if (!isBusy && clickedId) {
    const id = clickedId;
    clickedId = null;
    show(id);
  }
}

function onKey(event) {
  // Many keyboards type a bracket with Alt or AltGr.
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(event.key));
  if (isShortcut || $("dialog[open]")) return;
  if (event.key === "Escape") {
    if (!isTyping(event.target)) selectAll(false);
    closePanel();
    event.target.blur();
    focusRow();
    return;
  }
  const key = event.key.toLowerCase();
  if (isTyping(event.target) || !/^[acdefijkmnoprsuwx1-9/?[\]]$/.test(key)) return;
  event.preventDefault();
  // A key that is held down may run through the list, but never decides.
  if (event.repeat && (isBusy || !"jk".includes(key))) return;
  waitingKeys.push(key);
  runWaitingKeys();
}

function onClick(event) {
  if (event.target.closest("#show-help")) $("#help").showModal();
  if (event.target.closest("#tray a[href$='.patch']")) notify("Checking the fixes. The patch follows in a moment.");
  const toggle = event.target.closest("#more-filters");
  if (toggle) toggle.ariaExpanded = toggle.ariaExpanded !== "true";
  const link = event.target.closest("#rows .summary, #places a, .back");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const isRow = !link.matches(".back");
  // On a phone the detail takes the list's place, so Back must return to the list.
  if (isRow && !detail.offsetParent) rememberCurrent("pushState");
  if (!isRow) history.replaceState(null, "", `?${detail.dataset.query}`);
  document.body.classList.toggle("showing-detail", isRow);
  clickedId = isRow ? link.closest("[data-id]").dataset.id : null;
  runWaitingKeys();
}

function onChange({ target }) {
  if (target.id === "select-all") selectAll(target.checked);
  else if (target.matches("#filters :is(select, [type=checkbox])")) target.form.submit();
  else if (target.matches("#rows input")) countSelected();
}

// The address that people share names only the filters that are set.
function dropEmptyFilters({ formData }) {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
}

// A fault that was partly decided may come again on a later page.
function dropRepeatedRows() {
  const seen = new Set();
  for (const row of rows()) seen.has(row.id) ? row.remove() : seen.add(row.id);
}

function start() {
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  document.addEventListener("change", onChange);
  $("#filters")?.addEventListener("formdata", dropEmptyFilters);
  $("#rows")?.addEventListener("htmx:afterSwap", dropRepeatedRows);
  addEventListener("popstate", () => {
    document.body.classList.toggle("showing-detail", new URLSearchParams(location.search).has("finding"));
  });

  document.addEventListener("htmx:configRequest", ({ detail: request }) => {
    if (request.verb !== "post") return;
    request.parameters.loaded = loadedRows();
    request.parameters.scan = detail.dataset.scan;
    // Its Undo button would now take back something else.
    $("main > .banner:has([form=undo])")?.remove();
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
        focusRow();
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
