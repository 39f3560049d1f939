"""The 100 features of the thesis."""
