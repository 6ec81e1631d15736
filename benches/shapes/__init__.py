"""Valid objects of many kinds and shapes, from a seed. No two are alike, so no cache holds more than real ones would fill."""
from workloads import gateway

from .cilium import network_policy
from .common import Manifest
from .envoy import client_policy, proxy, route_policy
from .gateway_api import grpc_route, route, team_gateway

__all__ = ["repository", "route"]


def repository(count: int) -> list[Manifest]:
    """Of every 16 objects, 6 are routes, 4 network policies, 3 a route's policy, and 3 a Gateway with its settings."""
    team = [
        *[route, network_policy, lambda number: route_policy(number, number - 2)] * 3,
        route, route, grpc_route, network_policy,
        proxy, lambda number: team_gateway(number, number - 1), lambda number: client_policy(number, number - 1),
    ]
    shared = gateway()
    return shared + [team[number % len(team)](number) for number in range(count - len(shared))]
