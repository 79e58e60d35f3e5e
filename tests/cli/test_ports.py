import socket

from dibs.emulator.ports import HOST, can_bind_port, reserve_ports


def get_ephemeral_port():
    with socket.create_server((HOST, 0)) as server:
        return server.getsockname()[1]


def test_reserved_port_can_be_bound_but_is_not_assigned_as_an_ephemeral_port():
    reserved_ports = set(reserve_ports(map(str, range(50))).values())
    assert len(reserved_ports) == 50
    assert reserved_ports.isdisjoint(get_ephemeral_port() for _ in range(3_000))
    assert all(map(can_bind_port, reserved_ports))
