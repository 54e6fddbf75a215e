// What every page needs: notices, replies that htmx would drop in silence, copy buttons, and keys for lists.
const notices = document.getElementById("notice");
const NOTICE_MILLISECONDS = { plain: 4000, error: 12000 };
const BY_STATUS = {
  403: "This page has expired, so nothing was saved. Reload it.",
  404: "That is no longer here, or your access to it has ended. Reload the page.",
};
let timer;

export const isTyping = (element) => element.matches("textarea, select, input:not([type=checkbox])");

export function notify(text, isError = false) {
  const notice = document.createElement("p");
  notice.className = isError ? "notice error" : "notice";
  notice.textContent = text;
  notices.replaceChildren(notice);
}

new MutationObserver(() => {
  clearTimeout(timer);
  if (!notices.firstChild) return;
  const wait = NOTICE_MILLISECONDS[notices.querySelector(".error") ? "error" : "plain"];
  timer = setTimeout(() => notices.replaceChildren(), wait);
}).observe(notices, { childList: true });

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  // A conflict comes with the finding as it now stands.
  if (detail.xhr.status === 409) Object.assign(detail, { shouldSwap: true, isError: false });
  // Polling must not replace a button that is being pressed, or that the keyboard is on.
  if (detail.xhr.status === 200 && detail.target.matches("#scan:has(button:is(:active, :focus-visible))")) detail.shouldSwap = false;
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const fallback = `The server could not do that (HTTP ${xhr.status}). Reload the page, then try again.`;
  notify(isOurs ? xhr.responseText : (BY_STATUS[xhr.status] ?? fallback), true);
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, () => {
    notify("The server cannot be reached. Check your connection, then try again.", true);
  });
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-reload]")) {
    const address = new URL(location);
    address.searchParams.delete("finding");
    location.replace(address);
  }
  const source = event.target.closest("[data-copy]");
  // There is no clipboard over plain HTTP, where a link simply opens.
  if (!source || !navigator.clipboard || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  navigator.clipboard.writeText(source.dataset.copy || source.href).then(
    () => notify("Copied."),
    () => notify("The browser would not copy it. Copy it by hand.", true),
  );
});

// The review page and the editor have keys of their own.
document.querySelector(".page")?.ownerDocument.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const links = [...document.querySelectorAll(".list a:is(.cover, .chip)")];
  const isInList = event.target.matches("[type=search]") || links.includes(event.target);
  const step = (isInList && { ArrowDown: 1, ArrowUp: -1 }[event.key]) || (!isTyping(event.target) && { j: 1, k: -1 }[event.key]);
  const search = event.key === "/" && !isTyping(event.target) && document.querySelector("[type=search]");
  const next = step ? links[links.indexOf(event.target) + step] : search;
  if (!next) return;
  event.preventDefault();
  next.focus();
});

// On a phone the bars of links scroll sideways.
for (const link of document.querySelectorAll("nav [aria-current]")) {
  link.parentElement.scrollLeft = link.offsetLeft + link.offsetWidth - link.parentElement.clientWidth + 24;
}
