// Read a verification.json: all of it, or none of it and a reason.
"use strict";

const SCHEMA_VERSION = 1;
const RESULTS_LIMIT_MIB = 16;
const VERDICTS = ["pass", "fail", "error", "blocked"];
const LEVELS = ["static", "offline", "integration", "behaviour", "review"];
const OUTCOMES = ["passed", "failed", "xfailed", "skipped", "error", "missing"];

/** A file that cannot be used. `reason` names a message in words.js, and `facts` fill it in. */
class Refusal extends Error {
  constructor(reason, ...facts) {
    super(reason);
    this.reason = reason;
    this.facts = facts.map((fact) => String(fact).slice(0, 120));
  }
}

/** A file's text with LF line endings and no BOM, as in forge/lab/files.py. */
async function readText(file) {
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Refusal("unreadable");
  });
  const bytes = new Uint8Array(buffer);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    const text = new TextDecoder(encoding ?? "utf-8", { fatal: true }).decode(bytes);
    return text.replace(/\r\n?/g, "\n");
  } catch {
    throw new Refusal("notText");
  }
}

/** The file's runs, as a Map from each stage's id. */
async function readResults(course, file) {
  if (file.size > RESULTS_LIMIT_MIB * 1024 * 1024) throw new Refusal("huge", RESULTS_LIMIT_MIB);
  if (/\.zip$/i.test(file.name)) throw new Refusal("zip");
  const data = parseJson(await readText(file));
  if (!isObject(data) || !("schemaVersion" in data)) throw new Refusal("otherFile");
  if (data.schemaVersion !== SCHEMA_VERSION) {
    const isNewer = Number.isInteger(data.schemaVersion) && data.schemaVersion > SCHEMA_VERSION;
    throw isNewer
      ? new Refusal("tooNew", data.schemaVersion)
      : new Refusal("invalid", "schemaVersion");
  }
  if ("stage" in data && "runs" in data && !("stages" in data)) throw new Refusal("oneStage");
  if (typeof data.lab !== "string" || !Array.isArray(data.stages)) throw new Refusal("otherFile");
  if (data.lab !== course.lab) throw new Refusal("otherLab", data.lab, course.lab);
  return runsByStage(course, data);
}

function parseJson(text) {
  if (!text.trim()) throw new Refusal("empty");
  try {
    return JSON.parse(text);
  } catch {
    if (text.includes("\0")) throw new Refusal("notText");
    if (/^<{7} /m.test(text)) throw new Refusal("conflict");
    if (!text.trimStart().startsWith("{")) throw new Refusal("notJson");
    throw new Refusal(isLeftOpen(text) ? "cutOff" : "brokenJson");
  }
}

function isLeftOpen(text) {
  return text.split("{").length > text.split("}").length;
}

function runsByStage(course, data) {
  const entries = data.stages.map((entry, index) => [`stages[${index}]`, entry]);
  const hasCapstone = course.stages.some(isCapstone);
  if (hasCapstone && data.capstone != null) entries.push(["capstone", data.capstone]);

  const runs = new Map();
  for (const [place, entry] of entries) {
    demand(isObject(entry) && typeof entry.id === "string", `${place}.id`);
    const stage = course.stages.find((each) => each.id === entry.id);
    if (!stage) throw new Refusal("unknownStage", entry.id);
    if (runs.has(stage.id)) throw new Refusal("repeatedStage", stage.id);
    demand(isCapstone(stage) === (place === "capstone"), `${place}.id`);
    demand(entry.number == null || entry.number === stage.number, `${place}.number`);
    demand(Array.isArray(entry.runs), `${place}.runs`);
    entry.runs.forEach((run, index) => checkRun(run, `${place}.runs[${index}]`));
    runs.set(stage.id, entry.runs);
  }
  const missing = course.stages.find((stage) => !runs.has(stage.id));
  if (missing) throw new Refusal("missingStage", missing.id);
  return runs;
}

function checkRun(run, place) {
  const isText = (value) => typeof value === "string";
  const isOutcome = (value) => OUTCOMES.includes(value);
  demand(isObject(run), place);
  demand(isText(run.variant), `${place}.variant`);
  demand(["pass", "fail"].includes(run.expected), `${place}.expected`);
  demand(VERDICTS.includes(run.verdict), `${place}.verdict`);
  demand(run.problem == null || (isText(run.problem) && run.problem), `${place}.problem`);
  demand(LEVELS.includes(run.level), `${place}.level`);
  demand(isObject(run.tests) && Object.values(run.tests).every(isOutcome), `${place}.tests`);
  demand(isObject(run.inputs) && Object.values(run.inputs).every(isText), `${place}.inputs`);
}

function demand(isValid, place) {
  if (!isValid) throw new Refusal("invalid", place);
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isCapstone(stage) {
  return stage.number === undefined;
}
