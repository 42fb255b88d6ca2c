// Sends what the user does to the server, in order, and shows the boxes and panels that come back.
// visits.py is the other end. Nothing here knows of marks or plans.

const MAX_UPLOAD_BYTES = 10e6; // the server refuses a larger file by its size alone
const MAX_FIELD_LENGTH = 400_002; // and a text that is cut to this is still too long for it
const IDLE_MILLISECONDS = 4000, RETRY_MILLISECONDS = 1000;

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const boxes = (name) => all(`[name="${name}"]`);
const valueOf = (box) => (box.type === "checkbox" ? (box.checked ? "on" : "") : box.value);

let waiting = []; // steps that have not been sent
let shown = {}; // the version of each box and panel
let revealing = ""; // the panel that is kept in view until its work ends
let wake = () => {};

function send(step) {
  if (step.isField && waiting.at(-1)?.name === step.name) waiting.pop();
  waiting.push(step);
  revealing = "";
  document.body.classList.add("unanswered");
  wake();
}

function sendField(box) {
  const value = valueOf(box).slice(0, MAX_FIELD_LENGTH).toWellFormed();
  for (const twin of boxes(box.name)) if (twin !== box) twin.value = box.value;
  send({ name: box.name, value, isField: true });
}

function readFile(file) {
  const upload = { name: file.name, size: file.size };
  if (file.size > MAX_UPLOAD_BYTES) return upload;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ ...upload, data: reader.result?.replace(/^data:(.*,)?/, "") });
    reader.readAsDataURL(file);
  });
}

const pause = (milliseconds) =>
  new Promise((resolve) => {
    wake = resolve;
    setTimeout(resolve, milliseconds);
  });

async function post(message) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(message) };
  for (;;) {
    try {
      const response = await fetch("visit", request);
      if (response.status <= 500) return response.ok ? await response.json() : null; // above that, a proxy speaks
    } catch {
      // The banner says so.
    }
    one("#offline").hidden = false;
    await pause(RETRY_MILLISECONDS);
  }
}

async function converse() {
  for (;;) {
    const steps = waiting.splice(0, waiting.findIndex((step) => step.file) + 1 || waiting.length);
    const upload = steps.at(-1)?.file;
    one("#reading").hidden = !upload;
    if (upload) steps.at(-1).file = await upload;
    const visit = sessionStorage.visit ?? "";
    const answer = await post({ visit, id: String(Math.random()), steps, shown });
    one("#offline").hidden = one("#reading").hidden = true;
    if (steps.length || !answer) one("#failed").hidden = Boolean(answer);
    if (answer) {
      if (visit && answer.visit !== visit) reportLoss();
      sessionStorage.visit = answer.visit;
      show(answer);
    }
    document.body.classList.toggle("unanswered", waiting.length > 0);
    if (!waiting.length && !answer?.busy) await pause(IDLE_MILLISECONDS);
  }
}

// The server has forgotten this visit. What was typed is sent again, and the old key and plan can still be saved.
function reportLoss() {
  for (const link of all("#my-key, #my-plan")) {
    const label = `Save the earlier ${link.id.replace("my-", "")}`;
    const copy = Object.assign(document.createElement("a"), { href: link.href, download: link.download });
    one("#rescued").append(Object.assign(copy, { className: "button", textContent: label }));
  }
  one("#gone").hidden = false;
  one("#gone").scrollIntoView();
  waiting = [];
  for (const box of all("[name]")) if (box.name in shown) sendField(box);
}

function show({ fields, panels, reveal, busy }) {
  for (const [name, [version, value]] of Object.entries(fields)) {
    if (waiting.some((step) => step.name === name)) continue; // typed in since
    shown[name] = version;
    if (value !== null) boxes(name).forEach((box) => fill(box, value));
  }
  const focused = document.activeElement, home = focused.closest("[data-panel]");
  for (const [name, [version, html]] of Object.entries(panels)) {
    shown[name] = version;
    draw(one(`#${name}`), html);
  }
  const question = one("#question");
  if (question.hasChildNodes()) question.open || question.showModal();
  else question.close();
  if (home && !focused.isConnected && document.activeElement === document.body) refocus(focused, home);
  if (!waiting.length) revealing = reveal || revealing;
  if (revealing && (reveal || revealing in panels)) bringIntoView(one(`#${revealing}`));
  if (!busy) revealing = "";
  one("main").inert = false;
}

function fill(box, value) {
  if (valueOf(box) === value) return;
  if (box.type === "checkbox") return void (box.checked = Boolean(value));
  if (value) box.closest("details")?.setAttribute("open", "");
  if (box.tagName !== "TEXTAREA") return void (box.value = value);
  // A new element has no history, from which Ctrl+Z would bring back pieces of the old text.
  const fresh = box.cloneNode(), hadFocus = box === document.activeElement;
  fresh.value = fresh.defaultValue = value;
  box.replaceWith(fresh);
  if (hadFocus) fresh.focus();
}

function draw(panel, html) {
  const scrolled = one(".prose-view", panel)?.scrollTop ?? 0;
  panel.innerHTML = html;
  for (const group of all(".roving", panel)) {
    (one("[data-current]", group) ?? one("[data-action]", group) ?? group).tabIndex = 0;
  }
  const view = one(".prose-view", panel), current = view && one("[data-current]", view);
  if (view) view.scrollTop = scrolled;
  if (current && (current.offsetTop < scrolled || current.offsetTop > scrolled + view.clientHeight - 30)) {
    view.scrollTop = current.offsetTop - view.clientHeight / 2;
  }
}

// The focus goes to the same control if it was drawn again, and otherwise to the nearest thing that is left.
function refocus(lost, home) {
  const same = (control) => ["action", "value", "copy"].every((key) => control.dataset[key] === lost.dataset[key]);
  const kin = all("[data-action], [data-copy], input", home).filter((control) => control.tagName === lost.tagName);
  const tab = one("[role=tabpanel]:not([hidden])");
  const next = kin.find(same) ?? kin.find((control) => control.dataset.action === lost.dataset.action);
  const target = next ?? one("[data-current]", tab) ?? (home.hasChildNodes() ? home : tab);
  if (target === home || target === tab) target.tabIndex = -1;
  focusOn(target, { preventScroll: true });
}

function focusOn(target, options) {
  const group = target.closest(".roving");
  if (group) for (const other of all("[tabindex='0']", group)) other.tabIndex = -1;
  if (group) target.tabIndex = 0;
  target.focus(options);
}

function bringIntoView(panel) {
  const largestFirst = [panel.closest(".results"), panel, panel.firstElementChild];
  const fitting = largestFirst.find((part) => part && part.offsetHeight < innerHeight - 24);
  panel.nextElementSibling?.scrollIntoView({ block: "nearest" }); // as much of what follows as there is room for
  (fitting ?? panel).scrollIntoView({ block: "nearest" });
}

function openTab(name) {
  sessionStorage.tab = name;
  for (const tab of all("[role=tab]")) {
    const isOpen = tab.dataset.tab === name;
    tab.setAttribute("aria-selected", isOpen);
    tab.tabIndex = isOpen ? 0 : -1;
    one(`#${tab.getAttribute("aria-controls")}`).hidden = !isOpen;
  }
}

async function copy(button) {
  const source = one(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
    button.dataset.said = "Copied";
  } catch {
    source.select ? source.select() : getSelection().selectAllChildren(source);
    button.dataset.said = "Selected: now copy it";
  }
  setTimeout(() => delete button.dataset.said, 2000);
}

function activate(control) {
  const { action, value, tab, upload } = control.dataset;
  if (tab) openTab(tab);
  if (action) send({ name: action, value });
  if (control.dataset.copy) copy(control);
  if ("dismiss" in control.dataset) control.closest(".banner").hidden = true;
  if (upload) {
    const chooser = one("#chooser");
    chooser.value = "";
    chooser.onchange = () => chooser.files[0] && send({ name: upload, file: readFile(chooser.files[0]) });
    chooser.click();
  }
}

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-action], [data-tab], [data-copy], [data-upload], [data-dismiss]");
  if (control && control.tagName !== "FORM") activate(control);
});

addEventListener("input", ({ target }) => target.name && sendField(target));

addEventListener("submit", (event) => {
  event.preventDefault();
  send({ name: event.target.dataset.action, value: one("[data-argument]", event.target)?.value.toWellFormed() });
});

addEventListener("paste", (event) => {
  const upload = event.target.dataset?.takesFiles, { files: [file], types } = event.clipboardData;
  if (!upload || !file || types.includes("text/plain")) return;
  event.preventDefault(); // or the box would report its old text, which would replace the file's
  send({ name: upload, file: readFile(file) });
});

addEventListener("keydown", (event) => {
  const { key, target } = event, isCommand = event.ctrlKey || event.metaKey;
  const group = target.closest(".roving, [role=tablist]");
  const controls = group ? all("[data-action], [data-tab]", group) : [], at = controls.indexOf(target);
  const next = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: -1 }[key];
  const undo = one("[role=tabpanel]:not([hidden]) #undo button");
  const wasTypedIn = target.tagName === "TEXTAREA" && target.value !== target.defaultValue; // the browser undoes that
  if (at >= 0 && next !== undefined && !isCommand && !event.altKey) {
    focusOn(controls.at(next % controls.length));
    if (group.role === "tablist") activate(document.activeElement);
  } else if (at >= 0 && (key === "Enter" || key === " ")) activate(target);
  else if (key === "Enter" && target.tagName === "TEXTAREA" && target.form && !event.isComposing) {
    if (!isCommand && !target.enterKeyHint) return;
    target.form.requestSubmit();
  } else if (undo && isCommand && key === "z" && !event.shiftKey && !wasTypedIn) activate(undo);
  else return;
  event.preventDefault();
});

one("#question").addEventListener("cancel", () => send({ name: "cancel" }));
for (const name of ["online", "focus"]) addEventListener(name, () => wake());
for (const name of ["wheel", "touchmove"]) addEventListener(name, () => (revealing = ""), { passive: true });
addEventListener("beforeunload", (event) => one("[data-unsaved]") && event.preventDefault());

openTab(sessionStorage.tab ?? "substitute");
converse();
