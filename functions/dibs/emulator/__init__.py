"""Installs, configures and runs the Firebase emulators for `dibs.cli` and `dibs.testing`. Never deployed."""
