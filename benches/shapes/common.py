"""What the makers of objects share."""
from random import Random
from typing import Any

Manifest = dict[str, Any]
WORDS = ["cart", "pay", "search", "admin", "media", "login", "orders", "stock", "mail", "docs"]


def some_of(pick: Random, share: float, **fields: Any) -> Manifest:
    """Keeps each field with that chance."""
    return {name: value for name, value in fields.items() if pick.random() < share}


def words(pick: Random, most: int) -> list[str]:
    return pick.sample(WORDS, pick.randint(1, most))


def seconds(pick: Random) -> str:
    return f"{pick.randint(10, 300)}s"


def named(pick: Random, api_version: str, kind: str, number: int, spec: Manifest) -> Manifest:
    labels = {"app.kubernetes.io/name": f"app-{number}", "app.kubernetes.io/part-of": pick.choice(WORDS)}
    annotations = {"example.com/owner": f"{pick.choice(WORDS)} team"}
    metadata = {"name": f"app-{number}", "namespace": "default", **some_of(pick, 0.4, labels=labels, annotations=annotations)}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec}
