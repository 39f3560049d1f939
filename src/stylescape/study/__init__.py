"""The Python API: joins the stages and schedules extraction."""
