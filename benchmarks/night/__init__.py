"""The simulation of many nights. `__main__` says how to run it."""
