"""`dibs sync`: derives a plan from the project's backend, and merges it into the project's files.

`derivation` and `index_derivation` import the library, so they run in the project's own environment, started
by `loader`. The other modules use only the plan.
"""
