"""The pipelines behind the page."""

from typing import Any

from .progress import announce


class Models:
    """Loads each pipeline when it is first needed. `options` are those of `transformers.pipeline`."""

    def __init__(self, **options: Any):
        self.options = options
        self.loaded: dict[str, Any] = {}

    def __call__(self, task: str) -> Any:
        if task not in self.loaded:
            announce("Loading the models. The first run also downloads them")
            import transformers

            options = self.options
            if first := next(iter(self.loaded.values()), None):  # they share one paraphraser
                options = {"model": first.model, "tokenizer": first.tokenizer, "device": first.device}
            self.loaded[task] = transformers.pipeline(task, trust_remote_code=False, **options)
        return self.loaded[task]
