"""Makes `python -m dpctl`, which some of dpctl's tests start, run hetra's command line."""

import runpy

runpy.run_module("hetra", run_name="__main__", alter_sys=True)
