"""The deployed functions."""

import dibs

globals().update(dibs.functions(dibs.Documents(), dibs.Checks(), settings=dibs.Settings()))
