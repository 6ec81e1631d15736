"""Network policies."""
from random import Random

from workloads import address

from .common import Manifest, named, some_of, words

NAMESPACE = "k8s:io.kubernetes.pod.namespace"


def ports(pick: Random) -> Manifest:
    return {"ports": [{"port": str(port), "protocol": "TCP"} for port in pick.sample(range(1024, 9999), pick.randint(1, 3))]}


def selector(pick: Random, word: str) -> Manifest:
    expression = {"key": "tier", "operator": "In", "values": words(pick, 3)}
    labels = {"app": word, **some_of(pick, 0.3, **{NAMESPACE: word})}
    return {"matchLabels": labels, **some_of(pick, 0.2, matchExpressions=[expression])}


def ingress(pick: Random, number: int, word: str) -> Manifest:
    http = {"http": [{"method": pick.choice(["GET", "POST"]), "path": f"/{word}/{number}/.*"}]}
    peers = pick.choice([{"fromEndpoints": [selector(pick, word)]}] * 3 + [{"fromEntities": [pick.choice(["cluster", "host", "world"])]}])
    return {**peers, "toPorts": [{**ports(pick), **some_of(pick, 0.2, rules=http)}]}


def egress(pick: Random, number: int) -> list[Manifest]:
    dns = {
        "toEndpoints": [{"matchLabels": {NAMESPACE: "kube-system", "k8s-app": "kube-dns"}}],
        "toPorts": [{"ports": [{"port": "53", "protocol": "ANY"}], "rules": {"dns": [{"matchPattern": "*"}]}}],
    }
    peers = [
        {"toCIDR": [f"{address(number)}/32"]},
        {"toCIDRSet": [{"cidr": "198.51.100.0/24", "except": [f"198.51.100.{number % 256}/32"]}]},
        {"toFQDNs": [{"matchName": f"api-{number}.example.com"}, {"matchPattern": f"*.cdn-{number}.example.com"}]},
        {"toEndpoints": [selector(pick, word) for word in words(pick, 2)]},
    ]
    return [dns, *({**peer, "toPorts": [ports(pick)]} for peer in pick.sample(peers, pick.randint(1, 2)))]


def network_policy(number: int) -> Manifest:
    pick = Random(number)
    spec = {
        "endpointSelector": {"matchLabels": {"app": f"app-{number}"}},
        "ingress": [ingress(pick, number, word) for word in words(pick, 2)],
        **some_of(pick, 0.5, egress=egress(pick, number)),
    }
    return named(pick, "cilium.io/v2", "CiliumNetworkPolicy", number, spec)
