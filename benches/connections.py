"""`reach` and `diff` on generated clusters, beside network-config-analyzer."""
import json
import random
import statistics

from command_line import once

WORKLOADS_PER_NAMESPACE = 10
NAME_LABEL = "kubernetes.io/metadata.name"


def manifest(api_version, kind, name, namespace=None, **spec):
    metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}


def home(number):
    return f"team{number // WORKLOADS_PER_NAMESPACE}"


def in_namespace(name):
    return {"namespaceSelector": {"matchLabels": {NAME_LABEL: name}}}


def application(number, clients):
    """With no clients, it admits everybody."""
    name, labels = f"app{number}", {"app": f"app{number}"}
    container = {"name": "app", "image": "app", "ports": [{"containerPort": 8080}]}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    peers = [in_namespace(home(client)) | {"podSelector": {"matchLabels": {"app": f"app{client}"}}} for client in clients]
    entry = {"from": [*peers, in_namespace(home(0))], "ports": [{"port": 8080, "protocol": "TCP"}]} if clients else {}
    yield manifest("apps/v1", "Deployment", name, home(number), selector={"matchLabels": labels}, template=template)
    yield manifest("v1", "Service", name, home(number), selector=labels, ports=[{"port": 80, "targetPort": 8080}])
    yield manifest("networking.k8s.io/v1", "NetworkPolicy", name, home(number),
                   podSelector={"matchLabels": labels}, policyTypes=["Ingress"], ingress=[entry])


def cluster(count, opened=None):
    """Each namespace denies ingress, and each workload admits three others and the first namespace."""
    choose = random.Random(1)
    for number in range(count):
        if number % WORKLOADS_PER_NAMESPACE == 0:
            yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home(number), "labels": {NAME_LABEL: home(number)}}}
            yield manifest("networking.k8s.io/v1", "NetworkPolicy", "deny", home(number), podSelector={}, policyTypes=["Ingress"])
        clients = [choose.randrange(count) for _ in range(3)]
        yield from application(number, [] if number == opened else clients)


def routes(count):
    api = "gateway.networking.k8s.io/v1"
    listener = {"name": "http", "port": 80, "protocol": "HTTP", "allowedRoutes": {"namespaces": {"from": "All"}}}
    yield manifest(api, "GatewayClass", "envoy", controllerName="gateway.envoyproxy.io/gatewayclass-controller")
    yield manifest(api, "Gateway", "edge", home(0), gatewayClassName="envoy", listeners=[listener])
    for number in range(count):
        rule = {"matches": [{"path": {"value": f"/app{number}"}}], "backendRefs": [{"name": f"app{number}", "port": 80}]}
        yield manifest(api, "HTTPRoute", f"app{number}", home(number), parentRefs=[{"name": "edge", "namespace": home(0)}],
                       hostnames=[f"{home(number)}.example.com"], rules=[rule])


def write_sides(scratch, count, with_routes=False):
    """The cluster, and the same with one workload opened to all."""
    paths = scratch / "before.yaml", scratch / "after.yaml"
    for path, opened in zip(paths, (None, count // 2)):
        objects = [*cluster(count, opened), *(routes(count) if with_routes else ())]
        documents = ("".join(f"{key}: {json.dumps(value)}\n" for key, value in one.items()) for one in objects)
        path.write_text("---\n".join(documents))
    return paths


def cost(command, scratch, rounds=5):
    """Median CPU seconds and peak MiB."""
    _, cpu, memory = map(statistics.median, zip(*(once(command, scratch)[0] for _ in range(rounds))))
    return cpu, memory


def connections(args, scratch):
    """100 workloads beside network-config-analyzer, then 500 and 5,000."""
    def ours(count):
        before, after = write_sides(scratch, count)
        reach = cost([args.crdgate, "reach", "--complete", before], scratch)
        diff = cost([args.crdgate, "diff", "--complete", after, "--base", before], scratch)
        print(f"{count:5} workloads: reach {reach[0]:.3f} s, {reach[1]:.0f} MiB; diff {diff[0]:.3f} s, {diff[1]:.0f} MiB", flush=True)
        return reach[0] + diff[0], max(reach[1], diff[1])

    small, _ = ours(100)
    before, after = write_sides(scratch, 100)
    listing, _ = cost([args.nca, "--connectivity", "-r", before], scratch, rounds=1)
    comparing, _ = cost([args.nca, "--semantic_diff", "-r", after, "--base_resource_list", before], scratch, rounds=1)
    share = small / (listing + comparing)
    print(f"  100 workloads: nca lists in {listing:.1f} s and compares in {comparing:.1f} s; crdgate takes 1/{1 / share:.0f} of that")
    (medium, _), (large, peak) = ours(500), ours(5_000)
    before, after = write_sides(scratch, 5_000, with_routes=True)
    check, _ = cost([args.crdgate, "check", "--complete", after], scratch)
    diff, _ = cost([args.crdgate, "diff", "--complete", after, "--base", before], scratch)
    print(f"growth {large / medium:.1f} times; with 5,000 routes, check {check:.2f} s and diff {diff:.2f} s")
    if share > 1 / 50 or large > 15 * medium or peak > 256 or diff > 3 * check:
        raise SystemExit("over the target")
