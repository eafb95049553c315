// Sends the files and the form with each change, and swaps in the HTML that comes back.

const byId = (id) => document.getElementById(id);
const firstQuestion = (page) => page.querySelector(".question:not(.optional)");
const form = byId("form");
const welcome = byId("result").innerHTML;
let files = [];
let touched = new Set(); // the server recognises everything that the user has not set
let answers = []; // to the questions that the files raised
let latest = 0;
let timer, dragged;

function tell(message, isError = false) {
  byId("status").textContent = message;
  byId("status").className = isError ? "error" : "";
}

async function send(address) {
  const body = new FormData(form);
  files.forEach((file) => body.append("files", file));
  touched.forEach((name) => body.append("touched", name));
  answers.forEach((answer) => body.append("answers", JSON.stringify(answer)));
  form.querySelectorAll("[data-pair]").forEach((input) => {
    if (input.value.trim()) body.append(input.dataset.field, `${input.dataset.pair}=${input.value}`);
  });
  const response = await fetch(address, { method: "POST", body }).catch(() => {
    throw new Error("agreeport is no longer running. Start it again with: agreeport serve");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function update({ typing = false, fresh = false } = {}) {
  const turn = ++latest;
  byId("result").setAttribute("aria-busy", "true");
  try {
    const html = await (await send(form.dataset.action)).text();
    if (turn !== latest) return;
    const page = new DOMParser().parseFromString(html, "text/html");
    const hadQuestion = firstQuestion(document)?.textContent;
    const scrolled = byId("result").querySelector(".paper")?.scrollTop ?? 0;
    byId("result").replaceChildren(...page.getElementById("result").childNodes);
    byId("result").querySelector(".paper")?.scrollTo(0, fresh ? 0 : scrolled);
    if (!typing || hadQuestion || firstQuestion(page)) swapControls(page.getElementById("controls"));
    const question = firstQuestion(document);
    if (question && question.textContent !== hadQuestion) question.scrollIntoView({ block: "center" });
    tell(question ? "" : "Updated.");
  } catch (error) {
    if (turn !== latest) return;
    byId("result").replaceChildren(); // a stale report must not pass for the current one
    tell(error.message, true);
  }
  byId("result").removeAttribute("aria-busy");
}

function swapControls(controls) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  const inside = byId("controls").contains(document.activeElement);
  const open = [...byId("controls").querySelectorAll("details[open]")].map((each) => each.id);
  byId("controls").replaceWith(controls);
  open.forEach((each) => byId(each)?.setAttribute("open", ""));
  if (!inside) return;
  const focused = byId(id) ?? byId(id.replace(/-confirm$/, "-scale"));
  focused?.focus({ preventScroll: true });
  if (selectionStart != null && focused?.type === "text") focused.setSelectionRange(selectionStart, selectionEnd);
}

function load(chosen, typed = false) {
  if (chosen.reduce((sum, file) => sum + file.size, 0) > form.dataset.mostBytes) {
    return tell(`The files are larger than ${form.dataset.mostBytes / 2 ** 20} MiB, the limit of this page.`, true);
  }
  files = chosen;
  touched = new Set();
  answers = [];
  form.elements.typed.value = typed ? "table" : "";
  latest++;
  byId("controls").replaceChildren();
  byId("loaded").firstElementChild.textContent = files.map((file) => file.name).join(", ");
  byId("loaded").hidden = !files.length;
  form.classList.toggle("loaded", files.length > 0);
  if (files.length) return update({ fresh: true });
  byId("result").innerHTML = welcome;
  byId("result").removeAttribute("aria-busy");
}

async function addFiles(added) {
  // Copies, because a browser refuses to send a file again once it has changed on disk.
  const copies = await Promise.all(
    [...added].map(async (file) => (file.size > form.dataset.mostBytes ? file : new File([await file.arrayBuffer()], file.name))),
  );
  // A study file joins its ratings, and a second rater's file the first; any other file replaces what was there.
  const isStudy = (file) => file.name.endsWith(".toml");
  const joins = "wantsFiles" in byId("controls").dataset || copies.every(isStudy);
  const kept = joins ? files.filter((old) => !copies.some((file) => file.name === old.name || (isStudy(file) && isStudy(old)))) : [];
  byId("picker").value = byId("counts").value = "";
  load([...kept, ...copies]);
}

function change(field) {
  touched.add(field);
  update();
}

function enteredIn(group) {
  const select = group.querySelector("select");
  if (select) return select.value;
  const pairs = [...group.querySelectorAll("[data-old]")].filter((input) => input.value.trim());
  const ticked = [...group.querySelectorAll(":checked")].map((box) => box.value);
  const rest = group.querySelector("[type=checkbox]:not(:checked)") ? JSON.parse(group.dataset.rest ?? "[]") : [];
  return [...pairs.map((input) => `${input.dataset.old}=${input.value}`), ...ticked, ...rest];
}

function answer(button) {
  const given = JSON.parse(button.dataset.answer);
  given.value ??= enteredIn(button.closest("[data-inputs]"));
  if (given.value.length === 0) return tell("Nothing is chosen yet.", true);
  // An answer takes the place of what was set by hand.
  [given.option, ...given.items.map((item) => `item:${given.option}:${item}`)].forEach((field) => touched.delete(field));
  answers.push(given);
  update();
}

async function copy(content) {
  const item = { "text/html": content.innerHTML, "text/plain": content.innerText };
  const blobs = Object.entries(item).map(([type, text]) => [type, new Blob([text], { type })]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  tell("Copied, with its formatting.");
}

function save(content, name) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name }).click();
  tell(`Downloaded ${name}.`);
}

async function download(address) {
  const response = await send(address);
  if (address.endsWith("toml") && form.elements.typed.value) save(files[0], files[0].name); // the study file needs it
  save(await response.blob(), response.headers.get("Content-Disposition").split("filename=")[1]);
}

async function example(name) {
  const fetched = ["csv", "toml"].map(async (ending) => new File([await (await fetch(`/example/${name}.${ending}`)).blob()], `${name}.${ending}`));
  await load(await Promise.all(fetched));
  byId("layout")?.focus({ preventScroll: true });
}

function move(button) {
  const row = button.closest("li");
  if (button.dataset.move === "up") row.previousElementSibling?.before(row);
  else row.nextElementSibling?.after(row);
  button.focus();
  reordered(row.parentElement);
}

function reordered(list) {
  // While the order is still being asked for, it counts only once the user confirms it.
  latest++;
  if (!list.parentElement.querySelector("[id$='-confirm']")) change(list.dataset.field);
  else tell(`Order: ${[...list.querySelectorAll("span")].map((each) => each.textContent).join(", ")}.`);
}

form.addEventListener("submit", (event) => event.preventDefault());

form.addEventListener("input", ({ target }) => {
  if (target.id === "picker") return addFiles(target.files);
  if (target.dataset.unused || target.closest(".card")) return;
  clearTimeout(timer);
  latest++;
  if (target.id === "counts") {
    timer = setTimeout(() => load(target.value.trim() ? [new File([target.value], "counts.csv")] : [], true), 400);
    return;
  }
  if ("resets" in target.dataset || target.name === "sheet") {
    const stale = ["raters", "items", "case"];
    stale.forEach((name) => touched.delete(name));
    answers = answers.filter(({ option }) => !stale.includes(option));
  }
  touched.add(target.name || target.dataset.field);
  const typing = target.type === "text";
  timer = setTimeout(() => update({ typing }), typing ? 40 : 0);
});

form.addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.dataset.unused || !target.value.trim()) return;
  target.after(Object.assign(document.createElement("input"), { type: "hidden", name: target.dataset.unused, value: target.value }));
  change(target.dataset.unused);
});

document.addEventListener("click", async ({ target }) => {
  const { dataset } = target;
  try {
    if (target.id === "clear") byId("counts").value = "", load([]), byId("picker").focus();
    else if (dataset.example) await example(dataset.example);
    else if (dataset.download) await download(dataset.download);
    else if ("copy" in dataset) await copy(target.previousElementSibling);
    else if (dataset.move) move(target);
    else if (dataset.touch) change(dataset.touch);
    else if (dataset.takeBack) answers.splice(Number(dataset.takeBack), 1), await update();
    else if (target.closest("[data-answer]")) answer(target.closest("[data-answer]"));
  } catch (error) {
    tell(error.message, true);
  }
});

document.addEventListener("dragstart", ({ target }) => (dragged = target.closest?.(".levels li")));
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  const over = event.target.closest?.(".levels li");
  if (!dragged || !over || over === dragged || over.parentElement !== dragged.parentElement) return;
  if (dragged.compareDocumentPosition(over) & Node.DOCUMENT_POSITION_FOLLOWING) over.after(dragged);
  else over.before(dragged);
});
document.addEventListener("dragend", () => {
  if (dragged) reordered(dragged.parentElement);
  dragged = null;
});
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.files.length && byId("picker")) addFiles(event.dataTransfer.files);
});
