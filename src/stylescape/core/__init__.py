"""What every stage shares: errors, array types, compiled kernels, scaling, nearest rows."""
