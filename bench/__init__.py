"""Measures Dibs against the same operations on `@firestore.transactional`. See docs/performance.md."""
