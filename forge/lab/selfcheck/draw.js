// Draw the tracker, the picker and the grid. All text enters as text nodes, never as markup.
"use strict";

const LAB_ROOT = "../../../";

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== null) node.setAttribute(name, value);
  }
  fill(node, ...children);
  return node;
}

/** Replace a node's children. One that is false, null or empty is left out. */
function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter(Boolean));
}

function byId(id) {
  return document.getElementById(id);
}

/** Each state has a shape of its own, so none is told by colour alone. */
function mark(state) {
  return element("span", { class: `mark ${state}`, "aria-hidden": "true" });
}

function spoken(text) {
  return element("span", { class: "spoken" }, text);
}

/** `view` holds the language, its words, the assessment if there is one, and what clicks do. */
function drawTracker(view, step) {
  const { words } = view;
  const [headline, ...reasons] = view.found ? summary(view) : words.early[step - 1];
  const stops = words.tracker.map((name, index) => {
    const isDone = index + 1 < step || step === 5;
    return element(
      "li",
      { class: isDone ? "done" : null, "aria-current": index + 1 === step ? "step" : null },
      isDone ? mark("passed") : element("span", { class: "number" }, String(index + 1)),
      name,
      isDone && spoken(` (${words.stepDone})`),
    );
  });
  byId("tracker").dataset.step = step;
  fill(
    byId("tracker"),
    element("ol", {}, stops),
    element("p", { class: "eyebrow" }, words.stepOf(step)),
    element("h2", {}, headline),
    element("p", { class: "reason" }, words.sentences(reasons.filter(Boolean))),
  );
  fill(byId("next"), nextAction(view, step));
}

function summary(view) {
  const { words, found } = view;
  if (found.isDone && found.contractHolds) return [...words.passed, !view.work && words.asRecorded];
  const warning = !found.contractHolds && words.contractBroken;
  if (!found.stages.some(isBegun)) return [...words.onlyCourse, warning];
  const required = found.stages.flatMap(({ steps }) => steps.filter((step) => step.required));
  const next = nextStage(found.stages);
  const names = next?.missing.map((step) => words.columns[step.name]);
  return [
    words.underWay(required.filter(hasPassed).length, required.length),
    next && words.stillNeeded(lessonOf(view, next.stage).title, words.list(names)),
    warning,
  ];
}

function nextAction(view, step) {
  const { words, course } = view;
  if (view.found) return commandBox(words, view.found.advice);
  const [first] = course.stages;
  if (step === 3) {
    const { file } = first.steps.find(({ name }) => name === "build");
    return commandBox(words, { command: first.command, reason: "begin", file });
  }
  const opening = edition(view, course.introductions) ?? lessonOf(view, first).file;
  const style = (forStep) => (step === forStep ? "button primary" : "button");
  return element(
    "div",
    { class: "actions" },
    lessonLink(view, opening, style(1), words.beginReading),
    element("button", { type: "button", class: style(2), click: view.onHaveLab }, words.haveLab),
  );
}

function commandBox(words, { command, reason, file }) {
  const code = element("code", {}, command);
  const button = element("button", { type: "button", "aria-live": "polite", click }, words.copy);
  async function click() {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = words.copied;
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = words.selected;
    }
  }
  return element(
    "div",
    { class: "advice" },
    element("div", { class: "command" }, element("span", {}, words.next), code, button),
    element("p", {}, words.advice[reason](file)),
  );
}

function drawPicker({ words, found, fileName, work }) {
  byId("file-name").textContent = found ? fileName : words.dropHere;
  byId("file-note").textContent = found ? words.afterNextCheck : words.whereItIs;
  byId("choose-results").textContent = found ? words.chooseAgain : words.chooseResults;
  byId("work").hidden = !found;
  byId("work-note").textContent = work ? words.workSeen(work.fileCount) : words.workUnseen;
  document.body.classList.toggle("has-results", Boolean(found));
}

function drawRefusal(words, refused) {
  if (!refused) return fill(byId("error"));
  const { reason, facts } = refused.refusal;
  const [sentence, command] = words.refusals[reason](...facts).split(/(nox(?: -s [a-z-]+)?)$/);
  fill(
    byId("error"),
    element("strong", {}, mark("failing"), words.cannotUse(refused.name)),
    element("p", {}, sentence, command && element("code", {}, command)),
  );
}

function drawResults(view) {
  const { words, found } = view;
  if (!found) {
    const items = view.course.stages.map((stage) => element("li", {}, stageName(view, stage)));
    const list = element("ol", { class: "lessons" }, items);
    return fill(byId("results"), element("h2", {}, words.lessons), list);
  }
  const rows = found.stages.map((progress) => gridRow(view, progress));
  fill(
    byId("results"),
    element("h2", { id: "grid-title" }, words.stages),
    element("p", {}, words.openACell),
    element(
      "table",
      { "aria-labelledby": "grid-title" },
      gridHead(view),
      element("tbody", {}, rows),
    ),
    levelsLine(view),
  );
}

function gridHead({ words, course }) {
  const heading = (name) => {
    const isOptional = course.stages[0].steps.some((step) => step.name === name && !step.required);
    const note = isOptional && element("small", {}, words.optional);
    return element("th", { scope: "col", class: name }, words.columns[name], note);
  };
  const group = (style, names, text) => {
    return element("th", { scope: "colgroup", class: style, colspan: names.length }, text);
  };
  return [
    element("colgroup", { class: "names" }),
    element("colgroup", { span: course.steps.length }),
    element("colgroup", { span: CONTRACT_PARTS.length, class: "contract" }),
    element(
      "thead",
      {},
      element(
        "tr",
        { class: "groups" },
        element("th", { scope: "col", rowspan: 2 }, words.stage),
        group("own", course.steps, words.yourWork),
        group("starter", CONTRACT_PARTS, words.contract),
      ),
      element("tr", {}, [...course.steps, ...CONTRACT_PARTS].map(heading)),
    ),
  ];
}

function gridRow(view, progress) {
  const cells = [...view.course.steps, ...CONTRACT_PARTS].map((name) => {
    const cell = [...progress.steps, ...progress.contract].find((each) => each.name === name);
    const style = `${name} ${CONTRACT_PARTS.includes(name) ? "course" : "own"}`;
    if (!cell) return element("td", { class: `${style} none` }, spoken(view.words.notApplicable));
    const caption = cell === progress.contract[0] ? view.words.contract : null;
    return element("td", { class: style, "data-caption": caption }, gridCell(view, progress, cell));
  });
  const name = element("th", { scope: "row" }, stageName(view, progress.stage));
  return element("tr", { "data-stage": progress.stage.key }, name, cells);
}

function gridCell(view, progress, cell) {
  const { words } = view;
  const attributes = {
    type: "button",
    class: `cell ${cell.state}`,
    "aria-haspopup": "dialog",
    "data-cell": cell.name,
    "data-state": cell.state,
    click: () => openDetails(view, progress, cell),
  };
  return element(
    "button",
    attributes,
    spoken(`${lessonOf(view, progress.stage).title}, `),
    element("span", { class: "column" }, `${words.columns[cell.name]} `),
    mark(cell.state),
    element("span", {}, stateLabel(words, cell)),
  );
}

function stateLabel(words, { name, state, checks }) {
  if (!CONTRACT_PARTS.includes(name)) {
    return state === "passed" && isAnswerStep(name) ? words.answered : words.states[state];
  }
  if (state === "stale") return words.states.stale;
  if (state === "not-begun") return words.noRecord;
  if (name === "fault") return `${checks.filter(({ flaw }) => !flaw).length} / ${checks.length}`;
  return state === "passed" ? words.asDeclared[name] : words.notAsDeclared;
}

function levelsLine({ words, found }) {
  const passed = found.stages.flatMap(({ steps }) => steps.filter(hasPassed));
  if (!passed.length) return null;
  const reached = new Set(passed.flatMap(({ checks }) => checks.map(({ run }) => run.level)));
  const names = (isReached) => {
    const levels = LEVELS.filter((level) => reached.has(level) === isReached);
    return words.list(levels.map((level) => words.levels[level]));
  };
  const sentences = [words.levelsShown(names(true)), words.levelsNotShown(names(false))];
  return element("p", { id: "levels" }, words.sentences(sentences));
}

function stageName(view, stage) {
  const { title, file } = lessonOf(view, stage);
  const key = element("span", { class: "key" }, isCapstone(stage) ? "★" : stage.key);
  if (isCapstone(stage)) key.ariaHidden = "true";
  return lessonLink(view, file, "stage-name", key, " ", element("span", {}, title));
}

/** A lesson opens in a new tab, because the page keeps no results to come back to. */
function lessonLink(view, file, style, ...children) {
  const attributes = { href: LAB_ROOT + file, target: "_blank", class: style, click: view.onRead };
  return element("a", attributes, ...children);
}

function lessonOf(view, stage) {
  return edition(view, stage.lessons);
}

/** The reader's edition, or else the course's first. */
function edition({ language }, editions) {
  return editions[language] ?? Object.values(editions)[0];
}
