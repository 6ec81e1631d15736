"""What building a repository costs."""
import os
import re
import resource
import subprocess
from argparse import Namespace
from pathlib import Path

import yaml

import workloads
from command_line import once, print_ratios, race, write_yaml

APPS, ROUTES_PER_APP = 200, 12


def tree(args, scratch):
    """A kustomize tree of 5,000 files, beside the same objects in one file."""
    top = scratch / "tree"
    top.mkdir()
    everything = workloads.gateway()
    write_yaml(top / "gateway.yaml", everything)
    for app in range(APPS):
        folder = top / f"app-{app}"
        folder.mkdir()
        objects = workloads.routes_with_services(range(app * ROUTES_PER_APP, (app + 1) * ROUTES_PER_APP))
        everything = everything + objects
        files = [write_yaml(folder / f"{one['kind']}-{one['metadata']['name']}.yaml", [one]).name for one in objects]
        (folder / "kustomization.yaml").write_text(yaml.dump({"namespace": "default", "resources": files}))
    (top / "kustomization.yaml").write_text(yaml.dump({"resources": ["gateway.yaml", *(f"app-{app}" for app in range(APPS))]}))
    one_file = write_yaml(scratch / "all.yaml", everything)
    print(f"{sum(1 for _ in top.rglob('*.yaml'))} files")
    check = [args.crdgate, "check", "--crds", args.crds]
    print_ratios(*race({"tree": [*check, top], "one file": [*check, one_file]}, scratch))


def flux_folders(top: Path) -> list[Path]:
    """The folders with a kustomization that some `path:` names, as those of Flux do."""
    texts = (file.read_text(errors="replace") for file in top.rglob("*.yaml"))
    paths = {path for text in texts for path in re.findall(r"^  path: \"?\./([^\s\"]+)", text, re.MULTILINE)}
    return sorted(top / path for path in paths if (top / path / "kustomization.yaml").is_file())


def downloads(folder: Path) -> bool:
    texts = (file.read_text() for file in folder.rglob("kustomization.yaml"))
    return any(re.search(r"^[^#\n]*(://|github\.com)", text, re.MULTILINE) for text in texts)


def builds(args: Namespace, scratch: Path) -> None:
    """A second `check` of a Flux repository with its charts, beside only building its folders with kustomize."""
    folders = [folder for folder in flux_folders(Path(args.repository)) if not downloads(folder)]
    settings = ["env", f"PATH={os.environ['PATH']}", f"HOME={scratch}"]
    check = [*settings, args.crdgate, "check", args.repository, "--crds", args.crds, "--charts", args.charts]
    for run in ["first", "second"]:
        (_, cpu, memory), _ = once(check, scratch)
        print(f"{run} check: {cpu:.2f} s of CPU, {memory:.0f} MiB")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for folder in folders:
        subprocess.run([args.kustomize, "build", "--load-restrictor=LoadRestrictionsNone", folder], capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    theirs = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"kustomize on {len(folders)} folders: {theirs:.2f} s of CPU; ratio {cpu / theirs:.2f}")
