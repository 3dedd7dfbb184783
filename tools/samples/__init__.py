"""The simulators of the sample tables. Each has a function `table`."""
