"""Groups of works: projections, validation and the indices of evolution."""
