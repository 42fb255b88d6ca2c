"""Run a task over a corpus: survey the input, work the steps that are not done, and join the results to the rows."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from .. import __version__
from ..files.outputs import put_in_place
from ..files.streams import create_text
from .journal import SUFFIX, Journal
from .json_lines import as_json
from .layout import Layout
from .outputs import ERRORS_SUFFIX, Writer, beside, check_job_output, choose_writer, omits_failures, publish
from .processes import Processes
from .rows import TEXT_COLUMN, Outcome, Source
from .sources import open_source
from .steps import Steps
from .summary import RowCounter, Summary, error_entry
from .tasks import Task


def run(
    task: Task,
    corpus: Any,
    output: str | os.PathLike | None,
    *,
    text_column: str = TEXT_COLUMN,
    id_column: str | None = None,
    restart: bool = False,
    progress: bool = False,
    shard: bool = True,
    writer: Writer | None = None,
    inputs: Iterable[str | Path | None] = (),
) -> Summary:
    """Write the corpus's rows with the task's results. The same call resumes a job that was stopped.

    Args:
        corpus: What `open_source` takes, or its result.
        output: A JSON Lines, CSV, TSV or Parquet file, a new folder, or None for standard output.
        id_column: The column that names a row in reports. By default "id", if there is one.
        restart: Discard an unfinished job that has this output.
        shard: Under a launcher, share the work. Every process must then make this call.
        writer: Writes the outcomes to a path, in place of the format that the output's name gives.
        inputs: Further files that the job reads, and that the output must not replace.
    """
    source = corpus if isinstance(corpus, Source) else open_source(corpus, text_column, tagged=task.expands)
    task = task.for_source(source)
    processes = Processes.launched() if shard else Processes()
    if output is None and processes.size > 1:
        raise ValueError("Several processes need an output file that all of them can reach.")
    with ExitStack() as stack:
        if output is None:
            path, folder = None, Path(stack.enter_context(tempfile.TemporaryDirectory()), "job")
        else:
            path, folder = Path(output), beside(Path(output), SUFFIX)
            check_job_output(Layout(source, task), path, inputs)
        job = _Job(Steps(source, task, id_column), path, Journal(folder), processes, writer)
        if processes.size > 1:
            _ = task.pipe  # `pipeline()` ignores its device once the processes are connected
        stack.enter_context(processes.connected())
        processes.gather(lambda: job.begin(stack, restart) if processes.is_main else None)
        job.summary.resumed = sum(processes.gather(job.join))
        job.work(progress)
        processes.gather(lambda: None)
        return processes.gather(lambda: job.finish() if processes.is_main else job.summary)[0]


class _Job:
    """One process's part in a job. Only the main process calls `begin` and `finish`."""

    def __init__(
        self, steps: Steps, output: Path | None, journal: Journal, processes: Processes, writer: Writer | None
    ):
        self.steps, self.output, self.journal, self.processes = steps, output, journal, processes
        self.layout = layout = Layout(steps.source, steps.task)
        self.write, self.lists_errors = writer or choose_writer(layout, output), omits_failures(layout)
        self.summary = Summary(
            str(output) if output else None,
            renamed={} if writer else layout.renamed,
            passed_over=list(steps.source.passed_over),
        )
        self._share: list[tuple[int, int]] = []  # the number and size of each of this process's steps
        self.settings = self._survey()

    def _survey(self) -> dict[str, Any]:
        """Count the texts, and return all that a resumed job has to have in common with this one."""
        source, task, digest = self.steps.source, self.steps.task, hashlib.sha256()
        for step in self.steps:
            digest.update(step.digest.digest())
            self.summary.rows += len(step.rows)
            self.summary.texts += len(step.rows) - len(step.errors)
            if step.number % self.processes.size == self.processes.rank:
                self._share.append((step.number, len(step.rows)))
        if not self.summary.rows:
            raise ValueError(f"{source.name} holds no rows.")
        task.texts = self.summary.texts
        settings = {**task.settings, "input": digest.hexdigest(), "paralsw version": __version__}
        return json.loads(json.dumps(settings, default=str))

    def begin(self, stack: ExitStack, restart: bool) -> None:
        stack.enter_context(self.journal.locked())
        self.journal.begin(self.settings, restart)

    def join(self) -> int:
        """Check that the journal is this job's, and count the rows of this process that are done already."""
        if not self.journal.exists():
            raise ValueError(f"This machine cannot see {self.journal.folder}: put the output on a shared disk.")
        self.journal.check(self.settings)
        return sum(rows for number, rows in self._share if self.journal.has(number))

    def work(self, shown: bool) -> None:
        due = {number: rows for number, rows in self._share if not self.journal.has(number)}
        total, alone = sum(rows for _, rows in self._share), self.processes.size == 1
        label = self.steps.task.name + ("" if alone else f", process {self.processes.rank}")
        if not due:
            return
        _ = self.steps.task.pipe  # here its failure cannot be taken for a row's
        with closing(RowCounter(label, total, total - sum(due.values()), shown, alone)) as progress:
            for step in self.steps:
                if step.number in due:
                    self.journal.save(step, self.steps.work(step))
                    progress.advance(len(step.rows))

    def finish(self) -> Summary:
        staging = self.journal.staging()
        staged, errors = staging / (self.output.name if self.output else "output"), staging / f".{ERRORS_SUFFIX}"
        outcomes = self.summary.count(self._outcomes(), self.steps.task.options.get("count", 0))
        self.write(staged, _listing_errors(outcomes, errors) if self.lists_errors else outcomes)
        self.summary.emptied = [name for name in self.layout.source.columns if name in self.layout.emptied]
        if self.output and self.lists_errors:
            error_file = beside(self.output, ERRORS_SUFFIX)
            error_file.unlink(missing_ok=True)
            if self.summary.failed:
                put_in_place(errors, error_file, private=True)
                self.summary.error_file = str(error_file)
        publish(self.layout, staged, self.output)
        self.journal.clear()
        return self.summary

    def _outcomes(self) -> Iterator[Outcome]:
        rows = 0
        for step in self.steps:
            rows += len(step.rows)
            yield from self.steps.outcomes(step, self.journal.load(step))
        if rows != self.summary.rows:
            raise ValueError(f"The input changed while the job ran: it had {self.summary.rows:,} rows.")


def _listing_errors(outcomes: Iterable[Outcome], path: Path) -> Iterator[Outcome]:
    with create_text(path) as file:
        for outcome in outcomes:
            if outcome.error is not None:
                file.write(as_json(error_entry(outcome)) + "\n")
            yield outcome
