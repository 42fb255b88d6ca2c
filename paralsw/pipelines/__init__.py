"""One thin `transformers.Pipeline` for each task."""

# Loading this module registers the tasks, which imports ours: it has to happen before any of ours is half loaded.
import transformers.pipelines  # noqa: F401
