"""The objects that the benchmarks send."""
import itertools
import json
from typing import Any

import yaml

GATEWAY_API = "gateway.networking.k8s.io/v1"


def route(number=0):
    """Two rules: a header match with a filter, and a catch-all."""
    backend = [{"name": f"web-{number}", "port": 80}]
    return {
        "apiVersion": GATEWAY_API, "kind": "HTTPRoute", "metadata": {"name": f"web-{number}", "namespace": "default"},
        "spec": {
            "parentRefs": [{"name": "edge"}],
            "hostnames": [f"web-{number}.example.com"],
            "rules": [
                {
                    "matches": [{"path": {"type": "PathPrefix", "value": f"/api/{number}"}, "headers": [{"name": "x-tier", "value": "beta"}]}],
                    "filters": [{"type": "RequestHeaderModifier", "requestHeaderModifier": {"set": [{"name": "x-env", "value": "beta"}]}}],
                    "backendRefs": backend,
                },
                {"matches": [{"path": {"type": "PathPrefix", "value": "/"}}], "backendRefs": backend},
            ],
        },
    }


def service(number):
    return {
        "apiVersion": "v1", "kind": "Service", "metadata": {"name": f"web-{number}", "namespace": "default"},
        "spec": {"clusterIP": "None", "selector": {"app": f"web-{number}"}, "ports": [{"name": "http", "port": 80}]},
    }


def gateway():
    return [
        {"apiVersion": GATEWAY_API, "kind": "GatewayClass", "metadata": {"name": "envoy"},
         "spec": {"controllerName": "gateway.envoyproxy.io/gatewayclass-controller"}},
        {"apiVersion": GATEWAY_API, "kind": "Gateway", "metadata": {"name": "edge", "namespace": "default"},
         "spec": {"gatewayClassName": "envoy", "listeners": [{"name": "web", "port": 80, "protocol": "HTTP"}]}},
    ]


def routes_with_services(numbers):
    return [make(number) for number in numbers for make in (service, route)]


def address(number):
    return f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}"


def pool(blocks):
    return {"apiVersion": "cilium.io/v2", "kind": "CiliumLoadBalancerIPPool", "metadata": {"name": "large"},
            "spec": {"blocks": [{"cidr": f"{address(4 * n)}/30"} for n in range(blocks)]}}


def policy(size):
    """About `size` bytes of small egress rules."""
    def rule(n):
        return {"toCIDRSet": [{"cidr": f"{address(n)}/32"}], "toPorts": [{"ports": [{"port": "443", "protocol": "TCP"}]}]}

    return {"apiVersion": "cilium.io/v2", "kind": "CiliumNetworkPolicy", "metadata": {"name": "large", "namespace": "default"},
            "spec": {"endpointSelector": {}, "egress": [rule(n) for n in range(size // len(compact(rule(9999))))]}}


def envoy_object(kind, spec):
    return {"apiVersion": "gateway.envoyproxy.io/v1alpha1", "kind": kind,
            "metadata": {"name": "small", "namespace": "default"}, "spec": spec}


def patch_with_long_key():
    """5,000 faults, each with the same 60 KB key in its path."""
    operation = {"op": "add", "path": "/a", "value": {"k" * 60_000: [{"ttl": "1m"}] * 5_000}}
    patch = {"type": "type.googleapis.com/envoy.config.listener.v3.Listener", "name": "tcp-80", "operation": operation}
    target = {"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "edge"}
    return envoy_object("EnvoyPatchPolicy", {"type": "JSONPatch", "targetRef": target, "jsonPatches": [patch]})


def policy_with_bad_labels():
    """1.3 MB of labels, each with a bad key and a bad value."""
    labels = {f"!{n}": "!" for n in range(100_000)}
    return {"apiVersion": "cilium.io/v2", "kind": "CiliumNetworkPolicy", "metadata": {"name": "labels", "namespace": "default"},
            "spec": {"endpointSelector": {"matchLabels": labels}, "ingress": [{}]}}


def bootstrap_with_aliases():
    """Under 500 bytes, in which each list holds the one before it twice."""
    lines = ["a0: &a0 {x: y}"] + [f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 15)]
    return envoy_object("EnvoyProxy", {"bootstrap": {"type": "Merge", "value": "\n".join(lines)}})


def read(path: str) -> list[dict[str, Any]]:
    with open(path, "rb") as file:
        return [one for one in yaml.load_all(file, yaml.CSafeLoader) if one]


def renamed_copies(objects: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    """The objects over and over, each under a name of its own, 50 to a namespace. A route gets its own hostname too."""
    copies = []
    for number, one in zip(range(count), itertools.cycle(objects)):
        copy = {**one, "metadata": {"name": f"o{number}", "namespace": f"team{number // 50}"}}
        if one["kind"] == "HTTPRoute":
            copy["spec"] = {**one["spec"], "hostnames": [f"h{number}.example.com"]}
        copies.append(copy)
    return copies


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def review(new, old=None, operation="CREATE"):
    group, _, version = new["apiVersion"].rpartition("/")
    kind = {"group": group, "version": version, "kind": new["kind"]}
    return compact({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "0b7c6f0e-3f0a-4c56-9a55-1d2e3f405162", "kind": kind, "requestKind": kind, "name": new["metadata"]["name"],
        "operation": "UPDATE" if old else operation, "userInfo": {"username": "deployer"}, "object": new, "oldObject": old,
    }})
