"""What following kustomize costs, beside reading the same objects from one file."""
import yaml

import workloads
from command_line import print_ratios, race, write_yaml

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
