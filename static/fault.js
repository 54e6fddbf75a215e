// The fault that is shown in detail: ticking its places, and its two small forms.
const detail = document.getElementById("detail");
const boxes = () => [...detail.querySelectorAll("#places input[type=checkbox]")];

export const isChoosing = () => boxes().includes(document.activeElement);

export function choose(step = 0) {
  const all = boxes();
  const box = all[Math.max(0, all.indexOf(document.activeElement) + step)];
  if (box) box.focus();
  else detail.querySelector(".rest button")?.focus();
}

export function countTicked() {
  const count = boxes().reduce((sum, box) => sum + box.checked * (box.dataset.count ?? 1), 0);
  for (const label of detail.querySelectorAll("[data-ticked]")) label.textContent = count.toLocaleString("en");
}

function tickAll() {
  const isOn = boxes().some((box) => !box.checked);
  for (const box of boxes()) box.checked = isOn;
  countTicked();
}

function openPanel(panel) {
  panel.open = true;
  const field = panel.querySelector("[name=fix], [name=reason]");
  field.focus();
  field.select();
}

export function closePanel() {
  detail.querySelector(".panel[open] form")?.reset();
}

function preview(text) {
  const added = detail.querySelector(".line ins");
  if (added) added.textContent = text;
}

// While the reason is being typed, the arrows choose how far the dismissal reaches.
function stepScope(event) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step || event.target.name !== "reason") return;
  event.preventDefault();
  const scopes = [...event.target.form.elements.scope];
  scopes.at((scopes.findIndex((scope) => scope.checked) + step) % scopes.length).checked = true;
}

function onClick(event) {
  const summary = event.target.closest(".panel:not([open]) summary");
  if (summary) {
    event.preventDefault();
    openPanel(summary.parentElement);
  }
  if (event.target.closest("[data-key=m]")) tickAll();
  if (event.target.closest("[data-key=o]")) choose();
}

function onInput({ target }) {
  if (target.name === "fix") preview(target.value);
  if (target.name === "under") target.form.elements.scope.value = "path";
  countTicked();
}

function onReset({ target }) {
  if (target.elements.fix) preview(target.elements.fix.defaultValue);
  target.closest(".panel").open = false;
}

// More places arrive ticked, unless the row that stood for them was not.
function keepUnticked({ detail: swap }) {
  if (!swap.target.matches(".rest") || swap.target.querySelector("input")?.checked !== false) return;
  swap.serverResponse = swap.serverResponse.replaceAll(/(<input type="checkbox"[^>]*") checked>/g, "$1>");
}

if (detail) {
  detail.addEventListener("click", onClick);
  detail.addEventListener("input", onInput);
  detail.addEventListener("reset", onReset);
  detail.addEventListener("keydown", stepScope);
  detail.addEventListener("htmx:beforeSwap", keepUnticked);
  detail.addEventListener("htmx:load", countTicked);
  countTicked();
}
