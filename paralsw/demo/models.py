"""The pipelines behind the page."""

from typing import Any

from ..defaults import PARAPHRASER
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
            # They share one paraphraser. Marking's own default is the untuned base, which would not do for the rest.
            if first is None and not options.get("model"):
                options = {**options, "model": PARAPHRASER[0]}
            elif first is not None:
                options = {"model": first.checkpoint, "device": first.device}
            self.loaded[task] = transformers.pipeline(task, trust_remote_code=False, **options)
        return self.loaded[task]
