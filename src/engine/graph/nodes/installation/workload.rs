//! The Deployments and DaemonSets that run controllers.

use super::Installation;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::{Controller, Version};

pub fn read(key: &Key, root: Cursor<'_>) -> Option<Installation> {
    let containers = root.at(&["spec", "template", "spec", "containers"]);
    let mut found = containers
        .items()
        .find_map(|it| of_container(key.kind, it))?;
    found.namespace = root.at(&["metadata", "namespace"]).name();
    Some(found)
}

fn of_container(kind: Kind, container: Cursor<'_>) -> Option<Installation> {
    let image = container.get("image");
    let (repository, tag) = split_image(image.str()?);
    let name = repository.rsplit('/').next()?;
    let has_word = |wanted: fn(&str) -> bool| words(container).any(wanted);
    let (controller, is_own_image) = match name {
        "cilium" if kind == Kind::DaemonSet => (Controller::Cilium, true),
        // The proxies run this image too, as a sidecar with another command.
        "gateway" if has_word(|word| word == "server") && is_envoys(repository, container) => {
            (Controller::EnvoyGateway, true)
        }
        _ if has_word(turns_on_traefiks_provider) => {
            (Controller::Traefik, name.ends_with("traefik"))
        }
        // Its version says nothing of a Traefik that serves Gateways.
        "traefik" if has_word(|word| has_prefix(word, "--providers.kubernetesingress")) => {
            (Controller::Traefik, false)
        }
        _ if repository.ends_with("ingress-nginx/controller") => (Controller::IngressNginx, false),
        // With no provider among its flags, it is configured in a way that is not seen here.
        "traefik" if !has_word(|word| word.starts_with("--providers.")) => {
            (Controller::Traefik, true)
        }
        _ if is_network_plugin(repository) => (Controller::NetworkPlugin, false),
        _ => return None,
    };
    let mut installation = Installation::new(controller, container);
    installation.version = tag.filter(|_| is_own_image).and_then(Version::of_release);
    match controller {
        Controller::Cilium => {
            read_cilium_variables(&mut installation, container);
            read_flags(&mut installation, container);
        }
        // A file takes the place of all flags.
        Controller::Traefik if !has_word(|word| has_prefix(word, "--configfile")) => {
            // An argument that is a variable may be any flag.
            let has_hidden_flag = container.get("args").items().any(|it| it.is_unknown());
            installation.lists_every_switch =
                has_word(turns_on_traefiks_provider) && !has_hidden_flag;
            read_flags(&mut installation, container);
        }
        _ => {}
    }
    Some(installation)
}

/// How the images end of the agents, other than Cilium's, that enforce network policy.
const NETWORK_PLUGINS: [&str; 11] = [
    "calico/node",
    "calico-node",
    "tigera/operator",
    "antrea-agent-ubuntu",
    "antrea-ubuntu",
    "kube-router",
    "kube-ovn",
    "weave-npc",
    "aws-network-policy-agent",
    "kube-network-policies",
    "azure-npm",
];

fn is_network_plugin(repository: &str) -> bool {
    NETWORK_PLUGINS.iter().any(|end| repository.ends_with(end))
}

/// The repository and the tag.
fn split_image(image: &str) -> (&str, Option<&str>) {
    let without_digest = image.split('@').next().unwrap_or(image);
    match without_digest.rsplit_once(':') {
        Some((repository, tag)) if !tag.contains('/') => (repository, Some(tag)),
        _ => (without_digest, None),
    }
}

/// A mirror may have any path, so the file that the chart passes counts too.
fn is_envoys(repository: &str, container: Cursor<'_>) -> bool {
    repository.ends_with("envoyproxy/gateway")
        || words(container).any(|word| word.ends_with("/envoy-gateway.yaml"))
}

fn turns_on_traefiks_provider(word: &str) -> bool {
    has_prefix(word, "--providers.kubernetesgateway")
        && !word.eq_ignore_ascii_case("--providers.kubernetesgateway=false")
}

fn has_prefix(word: &str, prefix: &str) -> bool {
    let start = word.get(..prefix.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

fn words(container: Cursor<'_>) -> impl Iterator<Item = &str> {
    let command = container.get("command").items();
    command
        .chain(container.get("args").items())
        .filter_map(Cursor::str)
}

fn read_flags(installation: &mut Installation, container: Cursor<'_>) {
    let mut words = words(container).peekable();
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            continue;
        };
        let (name, value) = flag.split_once('=').unwrap_or_else(|| {
            let next = words.next_if(|next| !next.starts_with('-'));
            (flag, next.unwrap_or("true"))
        });
        installation.set(&name.to_ascii_lowercase(), Lookup::Found(value.into()));
    }
}

fn read_cilium_variables(installation: &mut Installation, container: Cursor<'_>) {
    for variable in container.get("env").items() {
        let name = variable.get("name").str().unwrap_or_default();
        if let Some(name) = name.strip_prefix("CILIUM_") {
            let value: Option<Name> = variable.get("value").name();
            let name = name.to_ascii_lowercase().replace('_', "-");
            installation.set(&name, value.map_or(Lookup::Unknown, Lookup::Found));
        }
    }
}
