"""What the graph costs in a large cluster: a route's review, and the impact of a change."""
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import workloads
from server import Api, Crdgate, wait_for

ROUTES_PER_POLICY = 5
HOOK_TIMEOUT_SECONDS = 3


def deployment(number):
    labels = {"app": f"web-{number}"}
    container = {"name": "web", "image": "example.com/web", "ports": [{"containerPort": 80}]}
    return {
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": f"web-{number}", "namespace": "default"},
        "spec": {"selector": {"matchLabels": labels},
                 "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}}},
    }


def policy(number):
    ingress = {"fromEntities": ["cluster"], "toPorts": [{"ports": [{"port": "80", "protocol": "TCP"}]}]}
    return {
        "apiVersion": "cilium.io/v2", "kind": "CiliumNetworkPolicy", "metadata": {"name": f"web-{number}", "namespace": "default"},
        "spec": {"endpointSelector": {"matchLabels": {"app": f"web-{number}"}}, "ingress": [ingress]},
    }


def applications(numbers):
    for number in numbers:
        yield from (deployment(number), workloads.service(number), workloads.route(number))
        if number % ROUTES_PER_POLICY == 0:
            yield policy(number)


def default_deny():
    """Cuts off every route whose backend has no policy of its own."""
    return {"apiVersion": "cilium.io/v2", "kind": "CiliumClusterwideNetworkPolicy", "metadata": {"name": "deny"},
            "spec": {"endpointSelector": {}, "ingress": [{}]}}


def seconds_to_warn(server, body):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        answer = server.review(body)
        times.append(time.perf_counter() - start)
        assert any("impact/" in warning for warning in answer.get("warnings", [])), answer
    return statistics.median(times)


def listener_change():
    """Every route loses its listener."""
    old, new = workloads.gateway()[1], workloads.gateway()[1]
    new["spec"]["listeners"][0]["hostname"] = "example.org"
    return workloads.review(new, old)


def network(args, scratch):
    """1,000 and then 10,000 each of routes, Services and Deployments, with a policy for every fifth."""
    def create_all(objects):
        api = Api(args.kubeconfig)
        for new in objects:
            api.create(new)

    create_all(workloads.gateway())
    costs = []
    for stored, count in ((0, 1_000), (1_000, 10_000)):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(create_all, (applications(range(stored + n, count, 4)) for n in range(4))))
        with Crdgate(args, scratch, cluster=True) as server:
            def has_synced():
                cached = dict(re.findall(r'crdgate_neighbours\{kind="(\w+)"\} (\d+)', server.get("/metrics")))
                wanted = dict.fromkeys(("HTTPRoute", "Service", "Deployment"), count)
                wanted["CiliumNetworkPolicy"] = count // ROUTES_PER_POLICY
                return all(int(cached.get(kind, 0)) >= number for kind, number in wanted.items())

            wait_for(has_synced)
            costs.append(statistics.median(server.cpu_per_review(scratch, map(workloads.route, range(count))) for _ in range(3)))
            of_gateway = seconds_to_warn(server, listener_change())
            of_policy = seconds_to_warn(server, workloads.review(default_deny()))
            peak = server.peak_mib()
            print(f"{count:6} routes: {costs[-1]:.0f} µs a route's review, Gateway update {of_gateway:.3f} s, "
                  f"cluster-wide policy {of_policy:.3f} s, peak {peak:.0f} MiB", flush=True)
    if costs[1] > 2 * costs[0] or of_policy > HOOK_TIMEOUT_SECONDS / 3 or peak > 160:
        raise SystemExit("over the target")


def with_shared_label(number):
    """An application whose selectors start with a label that all share, as many charts write them."""
    labels = {"app.kubernetes.io/component": "server", "app.kubernetes.io/name": f"web-{number}"}
    workload, service, own_policy = deployment(number), workloads.service(number), policy(number)
    workload["spec"]["selector"]["matchLabels"] = workload["spec"]["template"]["metadata"]["labels"] = labels
    service["spec"]["selector"] = own_policy["spec"]["endpointSelector"]["matchLabels"] = labels
    return workload, service, workloads.route(number), own_policy


def cpu_to_review(server, body):
    rounds, start = 5, server.cpu_seconds()
    for _ in range(rounds):
        assert server.review(body)["allowed"]
    return (server.cpu_seconds() - start) / rounds


def shared_label(args, scratch):
    """The reviews that touch all of 2,000 applications in one namespace."""
    count, most_seconds = 2_000, 0.25
    api = Api(args.kubeconfig)
    for new in [*workloads.gateway(), *(one for number in range(count) for one in with_shared_label(number))]:
        api.create(new)
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}}
    labelled = namespace | {"metadata": {"name": "default", "labels": {"team": "shop"}}}
    deny_all = default_deny()
    deny_all["spec"]["ingressDeny"] = [{"fromEntities": ["all"]}]
    with Crdgate(args, scratch, cluster=True) as server:
        kinds = "HTTPRoute", "Service", "Deployment", "CiliumNetworkPolicy"
        wait_for(lambda: all(f'crdgate_neighbours{{kind="{kind}"}} {count + (kind == "Service")}' in server.get("/metrics") for kind in kinds))
        seconds_to_warn(server, workloads.review(deny_all))
        costs = {
            "a cluster-wide policy that breaks nothing": cpu_to_review(server, workloads.review(default_deny())),
            "one that cuts off every route": cpu_to_review(server, workloads.review(deny_all)),
            "a Namespace label": cpu_to_review(server, workloads.review(labelled, namespace)),
        }
    for name, seconds in costs.items():
        print(f"{name}: {seconds:.3f} s of CPU")
    if max(costs.values()) > most_seconds:
        raise SystemExit("over the target")
