"""Benchmarks of `crdgate check`. Contenders take turns, and each figure is a median."""
import json
import os
import resource
import statistics
import subprocess
import time
from pathlib import Path

import yaml

import shapes
import workloads

ROUNDS = 11


def once(command, scratch):
    """Wall seconds, CPU seconds and peak MiB. A child's peak starts at its parent's, hence GNU time in between."""
    report = scratch / "time"
    used, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-q", "-f", "%M", "-o", report, *command], capture_output=True, env={"KUBECONFIG": os.devnull})
    wall, now = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode in (0, 1), done.stderr
    cpu = now.ru_utime + now.ru_stime - used.ru_utime - used.ru_stime
    return (wall, cpu, int(report.read_text()) / 1024), done.stdout.decode().strip().splitlines()[-1]


def race(commands, scratch):
    runs = [[once(command, scratch) for command in commands.values()] for _ in range(ROUNDS)]
    medians = []
    for name, results in zip(commands, zip(*runs)):
        wall, cpu, memory = map(statistics.median, zip(*(figures for figures, _ in results)))
        print(f"{name:17} wall {wall * 1e3:7.1f} ms  cpu {cpu * 1e3:7.1f} ms  peak {memory:6.1f} MiB  | {results[0][1][-100:]}")
        medians.append((wall, cpu, memory))
    return medians


def print_ratios(ours, theirs):
    print("ratio             wall {:.3f}  cpu {:.3f}  peak {:.3f}".format(*(a / b for a, b in zip(ours, theirs))))


def write_yaml(path, objects):
    # Through JSON, so that shared parts do not become aliases.
    path.write_text(yaml.dump_all(json.loads(json.dumps(objects)), Dumper=yaml.CSafeDumper))
    return path


def crd_files(folder):
    return sorted(Path(folder).rglob("*.yaml"))


def beside_kubeconform(args, scratch, objects):
    workload = write_yaml(scratch / "objects.yaml", objects)
    for crd in (crd for path in crd_files(args.crds) for crd in yaml.load_all(path.read_text(), yaml.CSafeLoader) if crd):
        spec = crd["spec"]
        for version in spec["versions"]:
            name = f"{spec['group']}_{spec['names']['kind'].lower()}_{version['name']}.json"
            (scratch / name).write_text(json.dumps(version["schema"]["openAPIV3Schema"]))
    schemas = f"{scratch}/{{{{.Group}}}}_{{{{.ResourceKind}}}}_{{{{.ResourceAPIVersion}}}}.json"
    print_ratios(*race({
        "crdgate": [args.crdgate, "check", "--crds", args.crds, workload],
        "kubeconform": [args.kubeconform, "-summary", "-schema-location", schemas, workload],
    }, scratch))


def check(args, scratch):
    """10,000 objects of many shapes in one file, beside kubeconform."""
    objects = workloads.renamed_copies(workloads.read(args.objects), 10_000) if args.objects else shapes.repository(10_000)
    beside_kubeconform(args, scratch, objects)


def cold_start(args, scratch):
    """One HTTPRoute, beside kubeconform."""
    beside_kubeconform(args, scratch, [workloads.route()])


def scale(args, scratch):
    """1,000 and 10,000 routes with their Services, in one file."""
    files = {n: write_yaml(scratch / f"{n}.yaml", workloads.gateway() + workloads.routes_with_services(range(n))) for n in (1_000, 10_000)}
    small, large = race({f"{n} routes": [args.crdgate, "check", "--complete", "--crds", args.crds, path] for n, path in files.items()}, scratch)
    print(f"CPU per object, 10,000 over 1,000: {large[1] / small[1] / 10:.2f}")
