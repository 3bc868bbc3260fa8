"""A project and the work done on it. `project.py` is the façade, and `runtime/steps.py` lists the steps."""
