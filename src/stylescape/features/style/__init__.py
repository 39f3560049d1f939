"""Named measures of colour, texture and composition."""
