"""Envoy Gateway's policies and settings."""
from random import Random

from workloads import address

from .common import Manifest, named, seconds, some_of, words

ENVOY_GATEWAY = "gateway.envoyproxy.io/v1alpha1"


def few_of(pick: Random, **settings: Manifest) -> Manifest:
    return dict(pick.sample(sorted(settings.items()), pick.randint(1, 3)))


def targets(kind: str, number: int) -> Manifest:
    return {"targetRefs": [{"group": "gateway.networking.k8s.io", "kind": kind, "name": f"app-{number}"}]}


def backend_settings(pick: Random, number: int) -> Manifest:
    limit = {"clientSelectors": [{"headers": [{"name": "x-user", "value": str(number)}]}], "limit": {"requests": pick.randint(1, 999), "unit": "Minute"}}
    active = {"type": "HTTP", "http": {"path": f"/health/{number}"}, "interval": seconds(pick), "unhealthyThreshold": pick.randint(1, 5)}
    return few_of(
        pick,
        retry={"numRetries": pick.randint(1, 9), **some_of(pick, 0.5, retryOn={"httpStatusCodes": [503], "triggers": ["retriable-status-codes"]})},
        timeout={"http": {"requestTimeout": seconds(pick)}, **some_of(pick, 0.5, tcp={"connectTimeout": seconds(pick)})},
        rateLimit={"local": {"rules": [limit]}},
        healthCheck={"active": active},
        circuitBreaker={"maxConnections": pick.randint(100, 9999)},
        loadBalancer=pick.choice([{"type": "RoundRobin"}, {"type": "ConsistentHash", "consistentHash": {"type": "SourceIP"}}]),
    )


def security_settings(pick: Random, number: int) -> Manifest:
    issuer = f"https://login-{number}.example.com"
    provider = {"name": "main", "issuer": issuer, "remoteJWKS": {"uri": f"{issuer}/keys"}, **some_of(pick, 0.5, audiences=words(pick, 2))}
    allow = {"action": "Allow", "principal": {"clientCIDRs": [f"{address(number)}/32"]}}
    return few_of(
        pick,
        cors={"allowOrigins": [f"https://{word}-{number}.example.com" for word in words(pick, 2)], **some_of(pick, 0.5, maxAge=seconds(pick))},
        jwt={"providers": [provider]},
        authorization={"defaultAction": "Deny", "rules": [allow]},
        extAuth={"http": {"backendRefs": [{"name": f"auth-{number}", "port": 9000}]}},
    )


def route_policy(number: int, route_number: int) -> Manifest:
    pick = Random(number)
    kind, settings = pick.choice([("BackendTrafficPolicy", backend_settings), ("SecurityPolicy", security_settings)])
    return named(pick, ENVOY_GATEWAY, kind, number, {**targets("HTTPRoute", route_number), **settings(pick, number)})


def client_policy(number: int, gateway_number: int) -> Manifest:
    pick = Random(number)
    settings = few_of(
        pick,
        timeout={"http": {"requestReceivedTimeout": seconds(pick), "idleTimeout": seconds(pick)}},
        clientIPDetection={"xForwardedFor": {"numTrustedHops": pick.randint(1, 3)}},
        connection={"bufferLimit": f"{pick.randint(1, 64)}Mi"},
        tcpKeepalive={"idleTime": seconds(pick), "probes": pick.randint(1, 9)},
    )
    return named(pick, ENVOY_GATEWAY, "ClientTrafficPolicy", number, {**targets("Gateway", gateway_number), **settings})


def proxy(number: int) -> Manifest:
    pick = Random(number)
    resources = {"requests": {"cpu": f"{pick.randint(50, 999)}m", "memory": f"{pick.randint(64, 999)}Mi"}}
    deployment = {"replicas": pick.randint(1, 5), "container": {"resources": resources}}
    log = {"format": {"type": "Text", "text": f"%START_TIME% {number} %RESPONSE_CODE%\n"}, "sinks": [{"type": "File", "file": {"path": "/dev/stdout"}}]}
    spec = {
        "provider": {"type": "Kubernetes", "kubernetes": {"envoyDeployment": deployment, **some_of(pick, 0.5, envoyService={"type": "ClusterIP"})}},
        **some_of(pick, 0.5, telemetry={"accessLog": {"settings": [log]}}, logging={"level": {"default": "warn"}}),
    }
    return named(pick, ENVOY_GATEWAY, "EnvoyProxy", number, spec)
