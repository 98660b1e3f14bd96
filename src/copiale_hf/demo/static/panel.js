// Runs once for each panel. Gradio provides `element`, `trigger` and `watch`; `events` names what the panel may send.
let wanted = null;

element.addEventListener("click", (click) => {
  const button = click.target.closest("[data-event]");
  if (!button || !events.includes(button.dataset.event)) return;
  const form = button.closest("form");
  wanted = button.dataset.reveal;
  trigger(button.dataset.event, { data: { ...button.dataset }, fields: form ? Object.fromEntries(new FormData(form)) : {} });
});

element.addEventListener("submit", (submit) => submit.preventDefault());

// To type a meaning for a code is to lock it.
element.addEventListener("input", ({ target }) => {
  if (target.dataset.locks) target.form.elements[target.dataset.locks].checked = true;
});

// Gradio patches the elements that are there, and so would keep what was typed into them.
watch("value", () => {
  element.querySelectorAll("form").forEach((form) => form.reset());
  requestAnimationFrame(() => {
    const sign = element.querySelector(".cell.current");
    const strip = sign?.closest(".strip");
    if (strip) strip.scrollLeft = sign.offsetLeft - strip.clientWidth / 2;
    const row = element.querySelector(".rows .current");
    if (row) row.parentElement.scrollTop = row.offsetTop - row.parentElement.clientHeight / 2;
    if (wanted) document.querySelector(wanted)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    wanted = null;
  });
});
