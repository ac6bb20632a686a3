// Hold the page's state, and redraw it whenever the learner does something.
"use strict";

const READING = 2;
const DOWNLOADED = 3;
const RESULTS_READ = 4;
const PASSED = 5;

// Only the language and the early steps are remembered. Results are read anew each time.
const state = {
  language: preferredLanguage(),
  earlyStep: [READING, DOWNLOADED].find((step) => String(step) === recall("step")) ?? 1,
  fileName: "",
  runs: null,
  work: null,
  refused: null,
  latestRead: 0,
};

function recall(key) {
  try {
    return localStorage.getItem(`forge-lab.${key}`);
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(`forge-lab.${key}`, value);
  } catch {
    // A browser may forbid storage. The page then works as usual until it is closed.
  }
}

function preferredLanguage() {
  const wishes = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wishes.find((code) => Object.hasOwn(WORDS, code)) ?? "en";
}

function drawWords(words) {
  document.documentElement.lang = words.tag;
  document.title = `Forge Lab · ${words.title}`;
  for (const node of document.querySelectorAll("[data-words]")) {
    node.textContent = words[node.dataset.words];
  }
  for (const button of document.querySelectorAll("[data-language]")) {
    button.setAttribute("aria-pressed", button.dataset.language === state.language);
  }
}

function draw() {
  const words = WORDS[state.language];
  const found = state.runs && assess(COURSE, state.runs, state.work);
  const view = { ...state, course: COURSE, words, found, onRead, onHaveLab };
  let step = state.earlyStep;
  if (found) step = found.isDone && found.contractHolds ? PASSED : RESULTS_READ;
  drawWords(words);
  drawTracker(view, step);
  drawPicker(view);
  drawRefusal(words, state.refused);
  drawResults(view);
}

function setEarlyStep(step) {
  state.earlyStep = step;
  remember("step", step);
}

function onRead(event) {
  if (state.earlyStep >= READING) return;
  setEarlyStep(READING);
  // Redraw once the link has been followed, and keep the keyboard's place.
  const index = [...document.links].indexOf(event.currentTarget);
  setTimeout(() => {
    draw();
    document.links[index]?.focus();
  });
}

function onHaveLab() {
  setEarlyStep(DOWNLOADED);
  draw();
  byId("next").querySelector("button").focus();
}

/** Show what `read` finds or why it refuses, unless a later read has begun meanwhile. */
async function showRead(name, read) {
  const thisRead = ++state.latestRead;
  document.body.ariaBusy = "true";
  const news = await read().catch((refusal) => {
    if (!(refusal instanceof Refusal)) throw refusal;
    return { refused: { name, refusal } };
  });
  if (thisRead !== state.latestRead) return;
  Object.assign(state, { refused: null }, news);
  if (state.runs) setEarlyStep(DOWNLOADED);
  byId("details").close();
  draw();
  document.body.ariaBusy = "false";
  if (state.refused) byId("error").scrollIntoView({ block: "nearest" });
}

function takeResults(files) {
  if (!files.length) return;
  // A folder that was picked earlier may be older than these results, so it goes too.
  Object.assign(state, { runs: null, work: null });
  const fileName = files[0].name;
  showRead(fileName, async () => {
    if (files.length > 1) throw new Refusal("several");
    return { fileName, runs: await readResults(COURSE, files[0]) };
  });
}

function takeWork(files) {
  const name = files[0]?.webkitRelativePath.split("/")[0] ?? "work";
  showRead(name, async () => ({ work: await readWork(COURSE, files) }));
}

function connectPicker(button, input, take) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    take([...input.files]);
    input.value = ""; // Otherwise the browser ignores the same file when it is chosen again.
  });
}

function connectDropping() {
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    takeResults([...event.dataTransfer.files]);
  });
}

function start() {
  connectPicker(byId("choose-results"), byId("results-input"), takeResults);
  connectPicker(byId("choose-work"), byId("work-input"), takeWork);
  connectDropping();
  for (const button of document.querySelectorAll("[data-language]")) {
    button.addEventListener("click", () => {
      state.language = button.dataset.language;
      remember("language", state.language);
      draw();
    });
  }
  byId("forget").addEventListener("click", () => {
    Object.assign(state, { runs: null, work: null, refused: null });
    setEarlyStep(1);
    draw();
  });
  // The panel fills the dialog, so a click on the dialog itself is a click on its backdrop.
  byId("details").addEventListener("click", ({ target }) => {
    if (target === byId("details")) target.close();
  });
  draw();
}

if (typeof COURSE === "undefined") {
  document.body.classList.add("has-no-course");
  drawWords(WORDS[state.language]);
  drawRefusal(WORDS[state.language], { name: "course.js", refusal: new Refusal("noCourse") });
} else {
  start();
}
