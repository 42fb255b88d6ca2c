"""The processes that `accelerate launch` or `torchrun` started for one job.

Results travel through the journal. The processes only meet to start and to finish, over Gloo, which needs no GPU and
fails at once if one of them has died.

`accelerate.PartialState` does not serve here. On machines without a GPU, each launched process believes that it is
alone. With `cpu=True` it connects for good: `pipeline()` then ignores its device, and closing the connection makes
the program's next job fail.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

T = TypeVar("T")
# One process may finish its share long before another.
_PATIENCE = timedelta(days=14)


@dataclass
class Processes:
    """The `size` processes that share a job, of which this one is number `rank`. The default is one process."""

    rank: int = 0
    size: int = 1
    local_rank: int = 0
    _group: Any = field(default=None, repr=False)

    @classmethod
    def launched(cls) -> "Processes":
        """Read what the launcher has put in the environment."""
        size = int(os.environ.get("WORLD_SIZE", 1))
        if size < 2 or "RANK" not in os.environ:
            return cls()
        return cls(int(os.environ["RANK"]), size, int(os.environ.get("LOCAL_RANK", 0)))

    @property
    def is_main(self) -> bool:
        return self.rank == 0

    def device(self, asked: str | None) -> str | None:
        """Choose this process's own accelerator, unless one was named by number. None leaves it to `pipeline()`."""
        if asked is None and os.environ.get("ACCELERATE_USE_CPU", "").lower() == "true":
            return "cpu"
        if self.size == 1 or (asked is not None and (asked == "cpu" or not asked.isalpha())):
            return asked
        import torch

        number = self.local_rank % max(1, torch.accelerator.device_count())
        return str(number) if asked is None else f"{asked}:{number}"

    @contextmanager
    def connected(self) -> Iterator[None]:
        if self.size == 1:
            yield
            return
        import torch.distributed as distributed

        is_ours = not distributed.is_initialized()
        if is_ours:
            distributed.init_process_group("gloo")
        self._group = distributed.new_group(backend="gloo", timeout=_PATIENCE)
        try:
            yield
        finally:
            distributed.destroy_process_group(None if is_ours else self._group)

    def gather(self, action: Callable[[], T]) -> list[T]:
        """Run `action` in each process, and give all of them every result. An error in one is an error in all."""
        if self.size == 1:
            return [action()]
        import torch.distributed as distributed

        failure: Exception | None = None
        try:
            report: tuple[Any, str | None] = (action(), None)
        except Exception as error:
            failure, report = error, (None, str(error) or type(error).__name__)
        reports: list[Any] = [None] * self.size
        distributed.all_gather_object(reports, report, group=self._group)
        if failure:
            raise failure
        for rank, (_, message) in enumerate(reports):
            if message:
                raise RuntimeError(f"Process {rank} stopped: {message}")
        return [result for result, _ in reports]
