"""Valid objects of many shapes, from a seed. No two are alike, so no cache holds more than real ones would fill."""
import random

from workloads import GATEWAY_API, address, gateway

ENVOY_GATEWAY = "gateway.envoyproxy.io/v1alpha1"
WORDS = ["cart", "pay", "search", "admin", "media", "login", "orders", "stock", "mail", "docs"]


def match(pick, number):
    conditions = {"path": {"type": pick.choice(["PathPrefix", "Exact"]), "value": f"/{pick.choice(WORDS)}/{number}/{pick.randrange(999)}"}}
    if pick.random() < 0.3:
        conditions["headers"] = [{"name": f"x-{word}", "value": str(number)} for word in pick.sample(WORDS, pick.randint(1, 2))]
    if pick.random() < 0.15:
        conditions["queryParams"] = [{"name": pick.choice(WORDS), "value": str(number)}]
    if pick.random() < 0.15:
        conditions["method"] = pick.choice(["GET", "POST"])
    return conditions


def route_filter(pick, number):
    header = [{"name": f"x-{pick.choice(WORDS)}", "value": str(number)}]
    return pick.choice([
        {"type": "RequestHeaderModifier", "requestHeaderModifier": {"set": header}},
        {"type": "ResponseHeaderModifier", "responseHeaderModifier": {"add": header}},
        {"type": "URLRewrite", "urlRewrite": {"path": {"type": "ReplaceFullPath", "replaceFullPath": f"/v{number}"}}},
    ])


def route_rule(pick, number):
    rule = {
        "matches": [match(pick, number) for _ in range(pick.randint(1, 2))],
        "backendRefs": [{"name": f"{word}-{number}", "port": pick.choice([80, 8080])} for word in pick.sample(WORDS, pick.randint(1, 2))],
    }
    if pick.random() < 0.4:
        rule["filters"] = [route_filter(pick, number)]
    if pick.random() < 0.2:
        rule["timeouts"] = {"request": f"{pick.randint(1, 300)}s"}
    return rule


def named(api_version, kind, number, spec):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": f"app-{number}", "namespace": "default"}, "spec": spec}


def route(number):
    pick = random.Random(number)
    return named(GATEWAY_API, "HTTPRoute", number, {
        "parentRefs": [{"name": "edge"}],
        "hostnames": [f"{word}-{number}.example.com" for word in pick.sample(WORDS, pick.randint(1, 2))],
        "rules": [route_rule(pick, number) for _ in range(pick.randint(1, 3))],
    })


def network_policy(number):
    pick = random.Random(number)
    ports = [{"ports": [{"port": str(pick.randint(1024, 9999)), "protocol": "TCP"}]}]
    spec = {
        "endpointSelector": {"matchLabels": {"app": f"app-{number}"}},
        "ingress": [{"fromEndpoints": [{"matchLabels": {"app": word}}], "toPorts": ports} for word in pick.sample(WORDS, pick.randint(1, 3))],
    }
    if pick.random() < 0.5:
        spec["egress"] = [{"toCIDR": [f"{address(number)}/32"], "toPorts": ports}]
    return named("cilium.io/v2", "CiliumNetworkPolicy", number, spec)


def route_policy(number, route_number):
    pick = random.Random(number)
    kind, settings = pick.choice([
        ("BackendTrafficPolicy", {"retry": {"numRetries": pick.randint(1, 9)}}),
        ("BackendTrafficPolicy", {"timeout": {"http": {"requestTimeout": f"{pick.randint(1, 300)}s"}}}),
        ("SecurityPolicy", {"cors": {"allowOrigins": [f"https://app-{number}.example.com"]}}),
    ])
    target = {"group": "gateway.networking.k8s.io", "kind": "HTTPRoute", "name": f"app-{route_number}"}
    return named(ENVOY_GATEWAY, kind, number, {"targetRefs": [target], **settings})


def repository(count):
    """Of every four objects, two are routes, one a network policy and one a route's policy."""
    makers = [route, route, network_policy, lambda number: route_policy(number, number - 3)]
    shared = gateway()
    return shared + [makers[number % 4](number) for number in range(count - len(shared))]
