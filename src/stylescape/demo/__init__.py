"""The generative painter."""
