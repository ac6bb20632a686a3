// The panel that opens from a cell: its runs, their tests, the lesson and the next command.
"use strict";

// A real file is far below these. They keep a damaged one from freezing the page.
const MOST_ITEMS = 200;
const LONGEST_NAME = 300;

function openDetails(view, progress, cell) {
  const { words } = view;
  const dialog = byId("details");
  const lesson = lessonOf(view, progress.stage);
  const extras = progress.extras.filter(({ step }) => step === cell.name);
  const close = { type: "button", class: "button", click: () => dialog.close() };
  const title = element(
    "h2",
    { id: "details-title" },
    element("span", { class: "eyebrow" }, `${lesson.title} `),
    `${words.columns[cell.name]} `,
    badge(cell.state, stateLabel(words, cell)),
  );
  const body = element(
    "div",
    { class: "panel" },
    element("div", { class: "heading" }, title, element("button", close, words.close)),
    element("p", {}, words.about[cell.name]),
    cell.changed.length > 0 && changes(view, cell.changed),
    commandBox(words, adviceForCell(view.found, progress, cell)),
    element(
      "dl",
      {},
      fact(words.lesson, lessonLink(view, lesson.file, "path", lesson.file)),
      cell.file && fact(words.yourFile, element("code", {}, cell.file)),
    ),
    cell.checks.map((check) => runCard(words, check, cell.checks.length === 1)),
    extras.length > 0 && [element("h3", {}, words.extras), element("p", {}, words.extrasNote)],
    capped(words, "p", extras, (check) => runCard(words, check, false)),
  );
  fill(dialog, body);
  dialog.showModal();
  dialog.scrollTop = 0;
}

function adviceForCell(found, progress, cell) {
  if (hasPassed(cell)) return adviceForStage(progress) ?? found.advice;
  if (CONTRACT_PARTS.includes(cell.name)) return adviceForContract();
  return adviceForStep(progress.stage, cell);
}

function changes({ words, work }, names) {
  const item = (name) => element("li", {}, wordFor(words.inputs, name));
  const mayBeEither = !work && names.some((name) => name.startsWith("work/"));
  return element(
    "div",
    { class: "changes stale" },
    element("strong", {}, words.changed),
    element("ul", {}, capped(words, "li", names, item)),
    mayBeEither && element("p", {}, words.eitherStale),
  );
}

function runCard(words, check, isAlone) {
  const { run, rule, flaw } = check;
  const { expected } = rule ?? run;
  const [state, label] = runBadge(words, check, expected);
  const level = (run ?? rule).level;
  return element(
    "div",
    { class: "run" },
    element("h3", {}, element("code", {}, check.variant), " ", run && badge(state, label)),
    element(
      "dl",
      {},
      fact(words.expected, words.verdicts[expected]),
      fact(words.evidenceLevel, `${words.levels[level]} · ${words.levelMeanings[level]}`),
    ),
    run?.problem && element("p", { class: "flaw" }, wordFor(words.problems, run.problem)),
    flaw && element("p", { class: "flaw" }, words.flaws[flaw]),
    testList(words, check, isAlone || state === "failing"),
  );
}

function runBadge(words, { changed, flaw, verdict }, expected) {
  if (changed.length) return ["stale", words.states.stale];
  if (verdict !== expected) return ["failing", words.verdicts[verdict]];
  if (flaw) return ["failing", words.doesNotCount];
  return ["passed", verdict === "fail" ? words.failsAsItShould : words.verdicts.pass];
}

/** Every listed test and any other that ran, with those that did not pass first. */
function testList(words, { run, listed }, isOpen) {
  const outcomes = new Map([
    ...listed.map((name) => [name, "missing"]),
    ...Object.entries(run?.tests ?? {}),
  ]);
  if (!outcomes.size) return null;
  const listedNames = new Set(listed);
  const tests = [...outcomes].map(([name, outcome]) => {
    if (!listedNames.has(name)) return { name, state: "failing", label: words.unlisted };
    const state = outcome === "passed" ? "passed" : "failing";
    return { name, state: run ? state : "not-begun", label: words.outcomes[outcome] };
  });
  tests.sort((first, second) => hasPassed(first) - hasPassed(second));
  const row = ({ name, state, label }) => {
    const outcome = element("span", { class: `outcome ${state}` }, label);
    return element("li", {}, mark(state), testName(name), " ", outcome);
  };
  return element(
    "details",
    { open: isOpen ? "" : null },
    element("summary", {}, words.testCount(tests.filter(hasPassed).length, tests.length)),
    element("ul", { class: "tests" }, capped(words, "li", tests, row)),
  );
}

/** Let a long name wrap after its underscores. */
function testName(name) {
  const parts = name.slice(0, LONGEST_NAME).split(/(?<=_)/);
  return element(
    "code",
    {},
    parts.map((part) => [part, element("wbr", {})]),
  );
}

function capped(words, tag, items, draw) {
  const more = items.length - MOST_ITEMS;
  return [
    ...items.slice(0, MOST_ITEMS).map(draw),
    more > 0 && element(tag, {}, words.andMore(more)),
  ];
}

/** The page's wording for a name from the file, or else the name itself. */
function wordFor(table, name) {
  return Object.hasOwn(table, name) ? table[name] : name;
}

function badge(state, label) {
  return element("span", { class: `badge ${state}` }, mark(state), label);
}

function fact(term, value) {
  return [element("dt", {}, term), element("dd", {}, value)];
}
