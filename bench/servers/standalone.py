"""A deployment without the dispatcher, in which each operation is a separate function."""

import dibs

globals().update(dibs.functions(dibs.Documents(), dibs.Checks()))
