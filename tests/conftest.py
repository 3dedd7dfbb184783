from hypothesis import settings

# The same examples on every run, and no verdict that depends on the clock.
settings.register_profile("whycast", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("whycast")
