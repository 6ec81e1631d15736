"""Benchmarks of `crdgate serve`."""
import base64
import contextlib
import http.client
import json
import os
import re
import socket
import ssl
import statistics
import subprocess
import time
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

import shapes
import workloads

LOAD_SECONDS = 5
ROUNDS = 5
UNVERIFIED = ssl._create_unverified_context()

WRK_SCRIPT = """local requests, sent = {}, 0
function init()
  for body in io.lines("BODIES") do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  sent = sent % #requests + 1
  return requests[sent]
end
"""

ONE_RULE_POLICY = """package system
main := {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": input.request.uid, "allowed": count(deny) == 0}}
deny contains "a backend needs a port" if {
    some rule in input.request.object.spec.rules
    some backend in rule.backendRefs
    not backend.port
}
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition):
    deadline = time.time() + 120
    while time.time() < deadline:
        with contextlib.suppress(OSError):
            if condition():
                return
        time.sleep(0.1)
    raise TimeoutError(condition)


def certificate(scratch):
    files = scratch / "tls.crt", scratch / "tls.key"
    if not files[0].exists():
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=bench",
                        "-addext", "subjectAltName=IP:127.0.0.1", "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return files


class Server(contextlib.AbstractContextManager):
    def __init__(self, command, port, path, env=None):
        self.port, self.path = port, path
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def review(self, body):
        with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=UNVERIFIED)) as connection:
            connection.request("POST", self.path, body, {"Content-Type": "application/json"})
            return json.load(connection.getresponse())["response"]

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def threads(self):
        return len(os.listdir(f"/proc/{self.process.pid}/task"))

    def peak_mib(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024

    def cpu_per_review(self, scratch, routes, operation="CREATE"):
        """Microseconds, under wrk on 8 keep-alive connections, which takes the routes in turn."""
        wait_for(lambda: self.review(workloads.review(workloads.route()))["allowed"])
        (scratch / "bodies").write_text("\n".join(workloads.review(route, operation=operation) for route in routes))
        (scratch / "post.lua").write_text(WRK_SCRIPT.replace("BODIES", str(scratch / "bodies")))
        before = self.cpu_seconds()
        load = ["wrk", "-t1", "-c8", f"-d{LOAD_SECONDS}s", "-s", scratch / "post.lua", f"https://127.0.0.1:{self.port}{self.path}"]
        report = subprocess.run(load, capture_output=True, text=True, check=True).stdout
        assert "Non-2xx" not in report and "Socket errors" not in report, report
        return (self.cpu_seconds() - before) / int(re.search(r"(\d+) requests in", report)[1]) * 1e6

    def cpu_per_http2_review(self, bodies: list[Path]) -> float:
        """Microseconds, under curl, which offers HTTP/2 and sends 8 at once. `http_version` is what the server picked."""
        settings = [f"url https://127.0.0.1:{self.port}{self.path}", "http2", "insecure", "noproxy *", "output /dev/null",
                    "header Content-Type:application/json", r'write-out "%{http_version} %{http_code}\n"']
        requests = "\nnext\n".join("\n".join([*settings, f"data-binary @{body}"]) for body in bodies)
        before = self.cpu_seconds()
        load = ["curl", "--no-progress-meter", "--parallel", "--parallel-max", "8", "--config", "-"]
        answers = subprocess.run(load, input=requests, capture_output=True, text=True, check=True).stdout.splitlines()
        self.http_version = answers[0].split()[0]
        assert answers == [f"{self.http_version} 200"] * len(bodies), set(answers)
        return (self.cpu_seconds() - before) / len(bodies) * 1e6


class Crdgate(Server):
    def __init__(self, args, scratch, cluster=False, threads=None):
        port, self.ops, (crt, key) = free_port(), free_port(), certificate(scratch)
        source = ["--cluster"] if cluster else ["--crds", args.crds]
        listen = [f"--listen=127.0.0.1:{port}", f"--ops-listen=127.0.0.1:{self.ops}", "--tls-cert", crt, "--tls-key", key]
        env = {"KUBECONFIG": args.kubeconfig} if cluster else {}
        if threads:
            env["TOKIO_WORKER_THREADS"] = str(threads)
        super().__init__([args.crdgate, "serve", *listen, *source], port, "/validate", env)
        wait_for(lambda: self.get("/readyz"))

    def get(self, path):
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{self.ops}{path}").read().decode()


def webhook(args, scratch):
    """/validate on distinct routes, from clients of HTTP/1.1 and of HTTP/2, beside OPA with a one-rule policy."""
    (scratch / "policy.rego").write_text(ONE_RULE_POLICY)
    port, (crt, key) = free_port(), certificate(scratch)
    opa = [args.opa, "run", "--server", "--skip-version-check", "--log-level=error", f"--addr=127.0.0.1:{port}",
           f"--tls-cert-file={crt}", f"--tls-private-key-file={key}", scratch / "policy.rego"]
    if args.objects:
        routes = workloads.renamed_copies([one for one in workloads.read(args.objects) if one["kind"] == "HTTPRoute"], args.routes)
    else:
        routes = [shapes.route(number) for number in range(args.routes)]
    bodies = [scratch / f"{number}.json" for number in range(len(routes))]
    for body, route in zip(bodies, routes):
        body.write_text(workloads.review(route))
    with Crdgate(args, scratch) as ours, Server(opa, port, "/") as theirs:
        # crdgate reads a CONNECT and checks nothing, which leaves what TLS, HTTP and JSON cost.
        contenders = {"crdgate": (ours, "CREATE"), "unchecked": (ours, "CONNECT"), "OPA": (theirs, "CREATE")}
        rounds = [[server.cpu_per_review(scratch, routes, operation) for server, operation in contenders.values()] for _ in range(ROUNDS)]
        print_costs("HTTP/1.1", list(contenders), rounds)
        rounds = [[server.cpu_per_http2_review(bodies) for server in (ours, theirs)] for _ in range(ROUNDS)]
        print_costs("HTTP/2 offered", ["crdgate", "OPA"], rounds)
        print(f"picked: crdgate HTTP/{ours.http_version}, OPA HTTP/{theirs.http_version}")
        print(f"peak: crdgate {ours.peak_mib():.1f} MiB, OPA {theirs.peak_mib():.1f} MiB")


def print_costs(protocol: str, names: list[str], rounds: list[list[float]]) -> None:
    """Each contender's median, and its ratio to the last one's."""
    costs = [statistics.median(column) for column in zip(*rounds)]
    for name, cost in zip(names, costs):
        print(f"{protocol:14} {name:9} {cost:6.1f} µs of CPU a review  ratio {cost / costs[-1]:.2f}")


def large(args, scratch):
    """Updates of a 1.5 MB policy and of a pool of 50,000 blocks."""
    cases = {
        "policy": (workloads.policy(1_500_000), workloads.policy(1_499_000)),
        "pool": (workloads.pool(50_000), workloads.pool(49_999)),
    }
    for name, (new, old) in cases.items():
        body = workloads.review(new, old)
        with Crdgate(args, scratch) as server:
            start = time.perf_counter()
            assert server.review(body)["allowed"]
            print(f"{name:7} {len(body) / 1e6:.1f} MB review  {time.perf_counter() - start:.2f} s  peak {server.peak_mib():.0f} MiB")


def inflate(args, scratch):
    """Small objects that ask for a lot of memory. Each must be answered in 2 s, with the process under 128 MiB."""
    cases = [
        ("long key", workloads.patch_with_long_key(), 1),
        ("bad labels", workloads.policy_with_bad_labels(), 1),
        ("alias bomb", workloads.bootstrap_with_aliases(), 32),
    ]
    misses = []
    for name, new, at_once in cases:
        body = workloads.review(new)
        with Crdgate(args, scratch, threads=at_once) as server, ThreadPoolExecutor(at_once) as clients:
            assert server.threads() > at_once
            start = time.perf_counter()
            answers = list(clients.map(server.review, [body] * at_once))
            seconds, peak = time.perf_counter() - start, server.peak_mib()
        verdict = "allowed" if answers[0]["allowed"] else "refused"
        print(f"{name:10} {at_once:2} x {len(body) / 1e3:6.1f} KB  {verdict}  {seconds:.2f} s  peak {peak:.0f} MiB")
        if seconds > 2 or peak > 128:
            misses.append(name)
    if misses:
        raise SystemExit(f"over the target: {', '.join(misses)}")


class Api:
    """A connection to the API server of a kubeconfig that holds a token."""

    def __init__(self, kubeconfig):
        config = yaml.safe_load(Path(kubeconfig).read_text())
        url = urllib.parse.urlparse(config["clusters"][0]["cluster"]["server"])
        assert url.hostname == "127.0.0.1", "use a throwaway API server on loopback"
        self.connection = http.client.HTTPSConnection(url.hostname, url.port, context=UNVERIFIED)
        self.headers = {"Authorization": f"Bearer {config['users'][0]['user']['token']}", "Content-Type": "application/json"}

    def call(self, method, path, body=None):
        self.connection.request(method, path, body and json.dumps(body), self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        assert response.status in (200, 201, 409), answer

    def create(self, new, query=""):
        root = "/api/v1" if new["apiVersion"] == "v1" else f"/apis/{new['apiVersion']}"
        namespace = f"/namespaces/{new['metadata']['namespace']}" if "namespace" in new["metadata"] else ""
        plural = re.sub(r"cy$", "cie", new["kind"].lower()) + ("es" if new["kind"].endswith("s") else "s")
        self.call("POST", f"{root}{namespace}/{plural}{query}", new)


@contextlib.contextmanager
def hooked(api, server, scratch):
    """Both hooks, as the chart sets them, on HTTPRoutes."""
    kinds = {"ValidatingWebhookConfiguration": "/validate", "MutatingWebhookConfiguration": "/mutate"}
    bundle = base64.b64encode(certificate(scratch)[0].read_bytes()).decode()
    for kind, path in kinds.items():
        api.create({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": "bench"}, "webhooks": [{
            "name": "bench.crdgate.dev", "admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Fail",
            "clientConfig": {"url": f"https://127.0.0.1:{server.port}{path}", "caBundle": bundle},
            "rules": [{"apiGroups": ["gateway.networking.k8s.io"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["httproutes"]}],
        }]})
    try:
        yield
    finally:
        for kind in kinds:
            api.call("DELETE", f"/apis/admissionregistration.k8s.io/v1/{kind.lower()}s/bench")


def api_server(args, scratch):
    """What both hooks add to a dry-run create."""
    api, route = Api(args.kubeconfig), workloads.route(999_999)
    for neighbour in [*workloads.gateway(), workloads.service(999_999)]:
        api.create(neighbour)

    def timed():
        start = time.perf_counter()
        api.create(route, "?dryRun=All")
        return (time.perf_counter() - start) * 1e3

    def sample():
        time.sleep(1)
        return [timed() for _ in range(550)][50:]

    without, with_hooks = [], []
    with Crdgate(args, scratch, cluster=True) as server:
        for _ in range(ROUNDS):
            without += sample()
            with hooked(api, server, scratch):
                with_hooks += sample()
        assert 'result="allowed",route="/validate"' in server.get("/metrics")
    for name, percentile in (("p50", 49), ("p99", 98)):
        before, after = (statistics.quantiles(times, n=100)[percentile] for times in (without, with_hooks))
        print(f"{name}: {before:.2f} ms without, {after:.2f} ms with, {after - before:+.2f} ms")
