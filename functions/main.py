"""The deployed functions."""

import dibs

settings = dibs.Settings(
    dispatcher="api",
    standalone_operations=["acquireLock", "renewLock", "releaseLock", "checkTask"],
)
globals().update(dibs.functions(dibs.Documents(), dibs.Checks(), settings=settings))
