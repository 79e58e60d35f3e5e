"""Dibs, unmodified."""

from bench.servers.application import create_features, create_request_handler

handle_request = create_request_handler(create_features())
