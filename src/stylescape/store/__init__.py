"""The SQLite store of features, pictures and fitted models."""
