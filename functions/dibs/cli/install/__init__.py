"""`dibs init`, `dibs install` and `dibs upgrade`: they copy a release's files into a project."""
