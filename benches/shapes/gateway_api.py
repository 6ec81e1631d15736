"""Routes and Gateways."""
from random import Random

from workloads import GATEWAY_API

from .common import WORDS, Manifest, named, seconds, some_of, words


def headers(pick: Random, number: int) -> list[Manifest]:
    return [{"name": f"x-{word}", "value": str(number)} for word in words(pick, 3)]


def match(pick: Random, number: int) -> Manifest:
    kind = pick.choice(["PathPrefix", "PathPrefix", "Exact", "RegularExpression"])
    tail = "/[a-z0-9]+" if kind == "RegularExpression" else ""
    path = {"type": kind, "value": f"/{pick.choice(WORDS)}/{number}/{pick.randrange(99_999)}{tail}"}
    query = [{"name": pick.choice(WORDS), "value": str(number)}]
    return {"path": path, **some_of(pick, 0.2, headers=headers(pick, number), queryParams=query, method=pick.choice(["GET", "POST"]))}


def header_filters(pick: Random, number: int) -> list[Manifest]:
    def edits() -> Manifest:
        return {pick.choice(["set", "add"]): headers(pick, number), **some_of(pick, 0.3, remove=["x-debug"])}

    return [
        {"type": "RequestHeaderModifier", "requestHeaderModifier": edits()},
        {"type": "ResponseHeaderModifier", "responseHeaderModifier": edits()},
    ]


def filters(pick: Random, number: int) -> list[Manifest]:
    rewrite = {"path": {"type": "ReplaceFullPath", "replaceFullPath": f"/v{number}"}, **some_of(pick, 0.3, hostname=f"app-{number}.internal")}
    mirror = {"backendRef": {"name": f"shadow-{number}", "port": 80}, **some_of(pick, 0.5, percent=pick.randint(1, 99))}
    cors = {"allowOrigins": [f"https://{word}.example.com" for word in words(pick, 3)], "allowMethods": ["GET", "POST"]}
    choices = [
        *header_filters(pick, number),
        {"type": "URLRewrite", "urlRewrite": rewrite},
        {"type": "RequestMirror", "requestMirror": mirror},
        {"type": "CORS", "cors": cors},
    ]
    return pick.sample(choices, pick.randint(1, 3))


def backends(pick: Random, number: int) -> list[Manifest]:
    def backend(word: str) -> Manifest:
        extras = some_of(pick, 0.2, weight=pick.randint(1, 99), kind="Service", filters=header_filters(pick, number)[:1])
        return {"name": f"{word}-{number}", "port": pick.choice([80, 8080, 9000]), **extras}

    return [backend(word) for word in words(pick, 2)]


def route_rule(pick: Random, number: int) -> Manifest:
    rule = {"matches": [match(pick, number) for _ in range(pick.choice([1, 1, 2, 3]))]}
    if pick.random() < 0.1:
        redirect = {"hostname": f"new-{number}.example.com", **some_of(pick, 0.5, scheme="https", statusCode=301)}
        return {**rule, "filters": [{"type": "RequestRedirect", "requestRedirect": redirect}]}
    timeouts = {"request": seconds(pick), **some_of(pick, 0.5, backendRequest="5s")}
    return {**rule, "backendRefs": backends(pick, number), **some_of(pick, 0.3, filters=filters(pick, number), timeouts=timeouts)}


def attachment(pick: Random, number: int) -> Manifest:
    parent = {"name": "edge", **some_of(pick, 0.4, namespace="default", sectionName="web")}
    return {"parentRefs": [parent], "hostnames": [f"{word}-{number}.example.com" for word in words(pick, 2)]}


def route(number: int) -> Manifest:
    pick = Random(number)
    rules = [route_rule(pick, number) for _ in range(pick.choice([1, 1, 1, 2, 3]))]
    return named(pick, GATEWAY_API, "HTTPRoute", number, {**attachment(pick, number), "rules": rules})


def grpc_route(number: int) -> Manifest:
    pick = Random(number)

    def rule(word: str) -> Manifest:
        method = {"service": f"shop.v{number}.{word.title()}", **some_of(pick, 0.5, method="List")}
        return {"matches": [{"method": method}], "backendRefs": backends(pick, number)}

    return named(pick, GATEWAY_API, "GRPCRoute", number, {**attachment(pick, number), "rules": [rule(word) for word in words(pick, 2)]})


def team_gateway(number: int, proxy_number: int) -> Manifest:
    pick = Random(number)

    def listener(word: str) -> Manifest:
        secure = {"port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": f"{word}-{number}"}]}}
        allowed = {"namespaces": pick.choice([{"from": "All"}, {"from": "Selector", "selector": {"matchLabels": {"team": word}}}])}
        transport = pick.choice([secure, {"port": 80, "protocol": "HTTP"}])
        return {"name": word, "hostname": f"*.{word}-{number}.example.com", **transport, **some_of(pick, 0.5, allowedRoutes=allowed)}

    parameters = {"group": "gateway.envoyproxy.io", "kind": "EnvoyProxy", "name": f"app-{proxy_number}"}
    listeners = [listener(word) for word in words(pick, 4)]
    spec = {"gatewayClassName": "envoy", "infrastructure": {"parametersRef": parameters}, "listeners": listeners}
    return named(pick, GATEWAY_API, "Gateway", number, spec)
