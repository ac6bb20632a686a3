"""The MCP server. A tool's docstring is what the model reads of it.

No tool is marked as read-only, because a host may take that as leave to call it unasked.
"""

import threading
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from forge.lab import api
from forge.lab.course.parts import Stage
from forge.lab.learner.host_settings import NAME
from forge.lab.runner.pool import Pool
from forge.lab.tutor import Question, ask
from forge.lab.views import checks, findings, learning, port, progress, ship, tutor

StageName = Annotated[str, Field(description="A stage, such as 03.")]
PartName = Annotated[str, Field(description="A stage, such as 03, or capstone, port or ship.")]
Language = Annotated[str | None, Field(description="The learner's language, such as en or zh.")]
CodingStep = Literal["build", "repair", "transfer", "field", "incident"]


def make_server(root: Path, pool: Pool) -> MCPServer:
    """The server for one lab. While it runs, `mcp` sends all other output to standard error."""
    server = MCPServer(NAME, log_level="WARNING")
    tool = server.tool(structured_output=False)
    one_at_a_time = threading.Lock()  # Calls share the learner's files, and the process's language.

    def answer(question: Question, language: str | None) -> str:
        with one_at_a_time:
            given = ask(root, pool, question, language)
            pool.stand_by()
        if given.is_refusal:
            raise ToolError(given.text)
        return given.text

    @tool
    def status(language: Language = None) -> str:
        """Show where the learner stands in each stage, and what they should do next."""
        return answer(lambda lab, code: progress.status_table(api.status(lab), code), language)

    @tool
    def lesson(stage: PartName, step: CodingStep = "build", language: Language = None) -> str:
        """Read the lesson that teaches a step. Its folded answers are left out."""
        return answer(lambda lab, code: tutor.lesson(api.lesson(lab, stage, code, step)), language)

    @tool
    def hint(stage: PartName, step: CodingStep | None = None, language: Language = None) -> str:
        """Give the course's next hint, by default for the step in hand. Each call uses one up."""
        return answer(lambda lab, code: learning.hint(api.hint(lab, stage, code, step)), language)

    @tool
    def check(
        stage: PartName,
        step: CodingStep | None = None,
        full: bool = False,
        language: Language = None,
    ) -> str:
        """Test the learner's work: one step, or all that is begun. Only `full` writes evidence."""
        return answer(lambda lab, code: _check(lab, stage, step, code, quick=not full), language)

    @tool
    def review(stage: StageName, finding: str | None = None, language: Language = None) -> str:
        """List a stage's review findings, after filing `finding`, if given, as a model's.

        An open finding stops delivery, and only the learner can close it.
        """
        return answer(lambda lab, _code: _review(lab, stage, finding), language)

    return server


def _check(
    lab: api.Lab, name: str, step: CodingStep | None, language: str, *, quick: bool
) -> tutor.Lines:
    part = lab.course.part(name)
    if isinstance(part, Stage):
        check = api.check_stage(lab, name, only=step, quick=quick)
        return tutor.quick_check(check, language) if quick else checks.stage_check(check, language)
    if step:
        lab.course.require_step(part, step)
    if name == "port":
        if student := api.port_to_begin(lab):
            return port.beginning(api.begin_port(lab, student, language), language)
        return port.check(api.check_port(lab, language, quick=quick), language, quick=quick)
    if name == "ship":
        shipped = api.check_ship(lab, language, quick=quick)
        return ship.check(shipped, language, quick=quick, wants_more=False)
    return checks.project_check(api.check_project(lab, name, quick=quick), language, quick=quick)


def _review(lab: api.Lab, name: str, finding: str | None) -> tutor.Lines:
    if finding is not None:
        api.add_finding(lab, name, finding, by="model")
    return findings.findings_list(api.list_findings(lab, name))
