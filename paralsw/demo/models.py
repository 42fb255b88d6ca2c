"""The pipelines behind the page."""

from typing import Any

from ..progress import Progress


class Models:
    """Loads each pipeline when it is first needed. `options` are those of `transformers.pipeline`."""

    def __init__(self, **options: Any):
        self.options = options
        self.loaded: dict[str, Any] = {}

    def __call__(self, task: str, progress: Progress = False) -> Any:
        if task not in self.loaded:
            if callable(progress):
                progress("Loading the models. The first run also downloads them", 0, 0)
            import transformers

            options = self.options
            first = next(iter(self.loaded.values()), None)
            if first is not None:  # they share one paraphraser
                options = {"model": first.checkpoint, "device": first.device}
            self.loaded[task] = transformers.pipeline(task, trust_remote_code=False, **options)
        return self.loaded[task]
