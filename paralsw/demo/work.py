"""Work that runs in the background, and whose result counts only while its inputs stay as they were."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from typing import Generic, TypeVar

from markupsafe import Markup

from ..progress import Progress
from .markup import note, tag
from .refusals import refusal

T = TypeVar("T")

# Each input under the name that a message gives it, such as "The text".
Inputs = Callable[[], dict[str, object]]


class _Run(Generic[T]):
    def __init__(self, inputs: dict[str, object], queue: Executor, task: Callable[[Progress], T]):
        self.inputs, self.is_stopped, self.is_over = inputs, False, False
        self.step, self.share = "Waiting for other work to end", 0.0
        self.result: T | None = None
        self.error = Markup()
        self.future = queue.submit(self._run, task)

    def _run(self, task: Callable[[Progress], T]) -> None:
        try:
            self._report("Working", 0, 0)
            self.result = task(self._report)
        except CancelledError:
            pass
        except Exception as error:
            self.error = refusal(error)

    def _report(self, step: str, done: int, total: int) -> None:
        if self.is_stopped:
            raise CancelledError
        self.step, self.share = step, done / total if total else 0.0


class Work(Generic[T]):
    """Only the task that was started last counts. An earlier one stops when it next reports its progress."""

    def __init__(self, inputs: Inputs, queue: Executor):
        self._inputs, self._queue = inputs, queue
        self._run: _Run[T] | None = None

    def start(self, task: Callable[[Progress], T]) -> None:
        """The task runs in another thread, so it must have read from the visit all that it needs."""
        self.clear()
        self._run = _Run(self._inputs(), self._queue, task)

    def clear(self) -> None:
        if self._run:
            self._run.is_stopped, self._run = True, None

    def settle(self) -> None:
        """Only here does a task count as over, so that all the panels of one answer agree."""
        if self._run and self.pending:
            self._run.is_over = self._run.future.done()
            self._run.is_stopped = not self._run.is_over and bool(self.changed)

    @property
    def changed(self) -> str | None:
        """The name of an input that has changed since the task was started."""
        then = self._run.inputs if self._run else {}
        return next((name for name, now in self._inputs().items() if then.get(name, now) != now), None)

    @property
    def is_current(self) -> bool:
        return self._run is not None and not self._run.is_stopped and not self.changed

    @property
    def pending(self) -> Future | None:
        return self._run.future if self._run and not (self._run.is_stopped or self._run.is_over) else None

    @property
    def result(self) -> T | None:
        return self._run.result if self._run and self._run.is_over and self.is_current else None

    def status(self, hint: str) -> Markup:
        """What to show for want of a result. `hint` says how to get one."""
        if not (self._run and self.is_current):
            return note(f"{self.changed} changed, so the earlier result is gone. {hint}" if self.changed else hint)
        run = self._run
        bar = tag("progress", value=f"{run.share:.2f}" if run.share else None, aria_label=run.step)
        return (
            run.error if run.is_over else tag("p", f"{run.step}…", bar, class_="note hint working", aria_hidden="true")
        )
