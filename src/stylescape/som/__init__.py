"""The self-organising map and its clusters."""
