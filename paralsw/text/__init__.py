"""Words, sentences, inflection and edits. Nothing here loads a neural model."""
