"""One folder a question, with its settings, analysis, checks, text, charts and answer."""
