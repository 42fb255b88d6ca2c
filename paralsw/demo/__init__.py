"""The page that `paralsw demo` serves. It needs the `demo` extra."""
