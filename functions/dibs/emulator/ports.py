"""Checking and reserving loopback ports."""

import socket
from collections.abc import Iterable, Mapping

from dibs.emulator.errors import ToolingError

HOST = "127.0.0.1"
DEFAULT_PORTS = {"auth": 9099, "firestore": 8080, "functions": 5001, "hosting": 5000, "pubsub": 8085}


def can_bind_port(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def is_port_open(port: int) -> bool:
    """Whether a server accepts connections on `port`."""
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def require_free_ports(ports: Mapping[str, int]) -> None:
    problems = [f"Port {port} ({name}) is in use." for name, port in ports.items() if not can_bind_port(port)]
    if problems:
        remedy = 'Stop the process that listens on it, or set another under "emulators" in firebase.json.'
        raise ToolingError(" ".join([*problems, remedy]))


def reserve_ports(names: Iterable[str]) -> dict[str, int]:
    """Return a distinct free port for each name."""
    return {name: reserve_port() for name in names}


def reserve_port() -> int:
    # Closing the server's end first leaves the port in TIME_WAIT. For that time the kernel does not assign it
    # as an ephemeral port, but a server with SO_REUSEADDR can bind it explicitly.
    with socket.create_server((HOST, 0)) as server, socket.create_connection(server.getsockname()):
        server.accept()[0].close()
        return int(server.getsockname()[1])
