"""The MCP server. A tool's docstring is what the model reads of it.

No tool is marked as read-only, because a host may take that as leave to call it unasked.
"""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from forge.lab import findings
from forge.lab.i18n import _
from forge.lab.lessons import unfolded_passages
from forge.lab.loading import Lab
from forge.lab.progress import Progress, hint_for
from forge.lab.runner.pool import Pool
from forge.lab.status import status_table
from forge.lab.tutor.host_settings import NAME
from forge.lab.tutor.questions import Query, ask, check_lines

StageName = Annotated[str, Field(description="A stage, such as 03.")]
PartName = Annotated[str, Field(description="A stage, such as 03, or the name of a project.")]
Language = Annotated[str | None, Field(description="The learner's language, such as en or zh.")]
CodingStep = Literal["build", "repair", "transfer", "field", "incident"]


def make_server(root: Path, pool: Pool) -> MCPServer:
    """The server for one lab. While it runs, `mcp` sends all other output to standard error."""
    server = MCPServer(NAME, log_level="WARNING")
    tool = server.tool(structured_output=False)
    one_at_a_time = threading.Lock()  # Calls share the learner's files, and the process's language.

    def answer(question: Query, language: str | None) -> str:
        with one_at_a_time:
            given = ask(root, pool, question, language)
            pool.stand_by()
        if given.is_refusal:
            raise ToolError(given.text)
        return given.text

    @tool
    def status(language: Language = None) -> str:
        """Show where the learner stands in each stage, and what they should do next."""
        return answer(lambda lab: status_table(Progress(lab.course)), language)

    @tool
    def lesson(stage: PartName, step: CodingStep = "build", language: Language = None) -> str:
        """Read the lesson that teaches a step. Its folded answers are left out."""
        return answer(lambda lab: _lesson(lab, stage, step), language)

    @tool
    def hint(stage: PartName, step: CodingStep | None = None, language: Language = None) -> str:
        """Give the course's next hint, by default for the step in hand. Each call uses one up."""
        return answer(lambda lab: hint_for(lab.course.part(stage), step), language)

    @tool
    def check(
        stage: PartName,
        step: CodingStep | None = None,
        full: bool = False,
        language: Language = None,
    ) -> str:
        """Test the learner's work: one step, or all that is begun. Only `full` writes evidence."""
        return answer(lambda lab: check_lines(lab, stage, step, quick=not full), language)

    @tool
    def review(stage: StageName, finding: str | None = None, language: Language = None) -> str:
        """List a stage's review findings, after filing `finding`, if given, as a model's.

        An open finding stops delivery, and only the learner can close it.
        """
        return answer(lambda lab: _review(lab, stage, finding), language)

    return server


def _lesson(lab: Lab, name: str, step: str) -> list[str]:
    course, part = lab.course, lab.course.part(name)
    file = (part.all_steps.get(step) or part.step(step)).lesson
    remark = f"[{_('An answer is folded here, for the learner to open.')}]"
    return [remark.join(unfolded_passages(course.read(course.edition(file))))]


def _review(lab: Lab, name: str, finding: str | None) -> Iterable[str]:
    stage = lab.course.stage(name)
    if finding is not None:
        findings.add(stage, finding, by="model")
    return findings.findings_list(stage)
