"""Access to Firestore: paths, the three RPCs that Dibs uses, and the optimistic transaction."""
