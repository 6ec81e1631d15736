//! What is known of one controller: whether it runs, its version, and its switches.
//!
//! The configuration wins. Otherwise an answer needs every object that gives one to agree, since
//! two installations, or two clusters in one repository, may differ.

use std::fmt;

use super::node::Node;
use super::nodes::installation::{self, HOST, INFRASTRUCTURE, Installation, is_entry_point};
use super::tag::Tag;
use super::world::World;
use crate::engine::model::key::Key;
use crate::engine::model::kind::Kind;
use crate::engine::model::lookup::Lookup;
use crate::engine::model::release::{Controller, Release, Version};
use crate::engine::model::truth::Truth;

/// An object, and what it says.
pub type ProfileSource<'a> = (&'a Node, &'a Installation);

pub struct Profile<'a> {
    world: World<'a>,
    controller: Controller,
    sources: Vec<ProfileSource<'a>>,
    /// Objects that look like this controller's, and that a tenant may have written.
    unbelieved: Vec<&'a Node>,
}

/// One line of what was found, and from where.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub controller: Controller,
    pub version: Option<Version>,
    /// `None` for the configuration.
    pub source: Option<Key>,
    /// If not, it is outside `controllerNamespaces`, and decides nothing.
    pub is_believed: bool,
}

impl<'a> World<'a> {
    pub fn profile(self, controller: Controller) -> Profile<'a> {
        let mut sources = Vec::new();
        let mut unbelieved = Vec::new();
        for kind in installation::KINDS {
            for node in self.graph.tagged(kind, Tag::Installs(controller)) {
                if !self.trusts(node) {
                    unbelieved.push(node);
                    continue;
                }
                let own = node
                    .installations
                    .iter()
                    .filter(|it| it.controller == controller);
                sources.extend(own.map(|installation| (node, installation)));
            }
        }
        // Anyone may give a ConfigMap that name, and only the one beside the workload is read.
        let workloads = sources.iter().filter(|source| is_workload(source));
        let homes: Vec<_> = workloads.map(|(node, _)| &node.key.namespace).collect();
        sources.retain(|(node, _)| {
            node.kind() != Kind::ConfigMap
                || homes.is_empty()
                || homes.contains(&&node.key.namespace)
        });
        Profile {
            world: self,
            controller,
            sources,
            unbelieved,
        }
    }

    /// Whether the controller is at this release or a later one.
    pub fn reaches(self, release: Release) -> Truth {
        self.profile(release.controller())
            .reaches(release.version())
    }

    pub fn sightings(self) -> Vec<Sighting> {
        let profiles = Controller::ALL.map(|controller| self.profile(controller));
        profiles.iter().flat_map(Profile::sightings).collect()
    }

    /// What a controller's objects say changes verdicts everywhere, so those in a cluster count only
    /// in the namespaces that its administrators keep to themselves. Files are the asker's own.
    fn trusts(self, node: &Node) -> bool {
        let is_stored = self.is_cluster() && node.created.is_some();
        !is_stored
            || self
                .controller_namespaces
                .iter()
                .any(|name| *name == node.key.namespace)
    }

    fn is_cluster(self) -> bool {
        self.catalog.cluster.is_some()
    }
}

fn is_workload((node, _): &ProfileSource<'_>) -> bool {
    matches!(node.kind(), Kind::Deployment | Kind::DaemonSet)
}

/// The answer that all give. `None` when there is none, or more than one.
fn agreed<T: PartialEq>(mut answers: impl Iterator<Item = T>) -> Option<T> {
    let first = answers.next()?;
    answers.all(|other| other == first).then_some(first)
}

impl<'a> Profile<'a> {
    /// No only in a cluster whose workloads are all known: files seldom hold the controller.
    pub fn runs(&self) -> Truth {
        let graph = self.world.graph;
        if !self.sources.is_empty() || self.world.versions.of(self.controller).is_some() {
            Truth::Yes
        } else if self.world.is_cluster()
            && self.unbelieved.is_empty()
            && graph.knows_all(Kind::Deployment)
            && graph.knows_all(Kind::DaemonSet)
        {
            Truth::No
        } else {
            Truth::Unknown
        }
    }

    pub fn namespace(&self) -> Option<&'a str> {
        agreed(
            self.sources
                .iter()
                .filter_map(|(_, it)| it.namespace.as_deref()),
        )
    }

    fn versions(&self) -> Vec<Version> {
        match self.world.versions.of(self.controller) {
            Some(configured) => vec![configured],
            None => self
                .sources
                .iter()
                .filter_map(|(_, it)| it.version)
                .collect(),
        }
    }

    /// `None` unless all that name one agree.
    pub fn version(&self) -> Option<Version> {
        agreed(self.versions().into_iter())
    }

    /// With no version found, files are taken to be for the newest release, and a cluster is not.
    pub fn reaches(&self, wanted: Version) -> Truth {
        let versions = self.versions();
        match self.controller.newest() {
            Some(newest) if versions.is_empty() && newest < wanted => Truth::No,
            Some(_) if versions.is_empty() && !self.world.is_cluster() => Truth::Yes,
            _ => agreed(versions.iter().map(|version| *version >= wanted)).into(),
        }
    }

    /// The controller as a message names it, such as `Cilium 1.19`.
    pub fn title(&self) -> String {
        match agreed(self.versions().into_iter()) {
            Some(version) => format!("{} {version}", self.controller),
            None => self.controller.to_string(),
        }
    }

    /// Absent when the controller's default applies, and unknown when no configuration is seen.
    pub fn switch(&self, name: &str) -> Lookup<&'a str> {
        self.switch_and_source(name).0
    }

    /// With an object that says so.
    pub fn switch_and_source(&self, name: &str) -> (Lookup<&'a str>, Option<&'a Node>) {
        if let Some(configured) = self.world.switches.get(self.controller, name) {
            return (Lookup::Found(configured), None);
        }
        // A workload's flags win over its ConfigMap, even those whose value is not known.
        let names_it = |source: &&ProfileSource<'_>| {
            is_workload(source) && source.1.switch_names().any(|own| own == name)
        };
        let has_flag = self.sources.iter().any(|source| names_it(&source));
        let deciding = self.sources.iter().filter(|source| match has_flag {
            true => is_workload(source),
            false => source.1.switch(name) != Lookup::Unknown,
        });
        let value = agreed(deciding.clone().map(|(_, it)| it.switch(name)));
        let source = deciding.map(|(node, _)| *node).next();
        (value.unwrap_or(Lookup::Unknown), source)
    }

    /// For a switch that is true or false.
    pub fn is_on(&self, name: &str, by_default: bool) -> Truth {
        let read = |text: &str| match text.to_ascii_lowercase().as_str() {
            "true" | "t" | "1" => Some(true),
            "false" | "f" | "0" => Some(false),
            _ => None,
        };
        self.switch(name)
            .and_then(read)
            .or_default_to(by_default)
            .into()
    }

    /// Whether Envoy Gateway runs each Gateway's proxies in that Gateway's namespace.
    pub fn is_in_gateway_namespace_mode(&self) -> Truth {
        let mode = self.switch("provider.kubernetes.deploy.type");
        mode.map(|mode| mode == "GatewayNamespace")
            .or_default_to(false)
            .into()
    }

    /// Whether some installation of Envoy Gateway runs its proxies as processes on a host. Where
    /// there are others too, nothing tells which of them reads an object.
    pub fn may_run_on_a_host(&self) -> bool {
        if let Some(configured) = self.world.switches.get(self.controller, INFRASTRUCTURE) {
            return configured == HOST;
        }
        let mut installations = self.sources.iter().map(|(_, it)| it);
        installations.any(|it| it.switch(INFRASTRUCTURE) == Lookup::Found(HOST))
    }

    /// The addresses of Traefik's entry points, in every installation. `None` unless all are known.
    pub fn entry_points(&self) -> Option<Vec<&'a str>> {
        let configured = self.world.switches.all(self.controller);
        let configured = configured.filter(|(name, _)| is_entry_point(name));
        let mut addresses: Vec<_> = configured.map(|(_, address)| address).collect();
        if !addresses.is_empty() {
            return Some(addresses);
        }
        let all = self.sources.iter().map(|(_, it)| it);
        for installation in all.filter(|it| !it.serves_only_ingresses()) {
            let names = installation
                .switch_names()
                .filter(|name| is_entry_point(name));
            let own: Option<Vec<_>> = names.map(|it| installation.switch(it).found()).collect();
            addresses.extend(own.filter(|own| installation.lists_every_switch && !own.is_empty())?);
        }
        Some(addresses).filter(|addresses| !addresses.is_empty())
    }

    pub fn sources(&self) -> &[ProfileSource<'a>] {
        &self.sources
    }

    fn sightings(&self) -> impl Iterator<Item = Sighting> {
        let configured = self.world.versions.of(self.controller);
        let found = self
            .sources
            .iter()
            .map(|(node, it)| (it.version, Some(node.key.clone())));
        let all = configured
            .map(|version| (Some(version), None))
            .into_iter()
            .chain(found);
        let believed = all.map(|(version, source)| Sighting {
            controller: self.controller,
            version,
            source,
            is_believed: true,
        });
        believed.chain(self.unbelieved.iter().map(|node| Sighting {
            controller: self.controller,
            version: None,
            source: Some(node.key.clone()),
            is_believed: false,
        }))
    }
}

impl fmt::Display for Sighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let controller = self.controller;
        match (self.version, &self.source) {
            (_, Some(key)) if !self.is_believed => write!(
                f,
                "{key}, which looks like {controller} but is ignored. If no tenant can write to its \
                 namespace, add that to controllerNamespaces"
            ),
            (Some(version), Some(key)) => write!(f, "{controller} {version}, from {key}"),
            (Some(version), None) => write!(f, "{controller} {version}, from the configuration"),
            (None, Some(key)) if matches!(key.kind, Kind::ConfigMap | Kind::EnvoyGateway) => {
                write!(f, "{controller}'s switches, from {key}")
            }
            (None, Some(key)) => write!(f, "{controller} of an unknown version, from {key}"),
            (None, None) => write!(f, "{controller}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::engine::graph::{Detail, Graph};
    use crate::engine::model::lookup::Completeness;
    use crate::engine::testing::snapshot;

    #[test]
    fn only_a_cluster_shows_that_a_controller_does_not_run() {
        let mut snapshot = snapshot("", Default::default());
        snapshot.graph = Graph::with_completeness(Completeness::Complete);
        assert_eq!(
            snapshot.world().profile(Controller::Cilium).runs(),
            Truth::Unknown
        );
        Arc::make_mut(&mut snapshot.catalog).cluster = Some(Default::default());
        assert_eq!(
            snapshot.world().profile(Controller::Cilium).runs(),
            Truth::No
        );
    }

    #[test]
    fn a_tenants_daemon_set_does_not_set_the_version() {
        let agent = |namespace: &str, tag: &str| {
            let container = json!({"image": format!("quay.io/cilium/cilium:{tag}")});
            let metadata = json!({
                "name": "cilium",
                "namespace": namespace,
                "creationTimestamp": "2026-01-01T00:00:00Z",
            });
            let spec = json!({"template": {"spec": {"containers": [container]}}});
            let object = json!({"metadata": metadata, "spec": spec});
            Node::new(Kind::DaemonSet, &object, Detail::Whole).unwrap()
        };
        let is_new = |config: &str, agents: Vec<Node>| {
            let mut snapshot = snapshot(config, Default::default());
            Arc::make_mut(&mut snapshot.catalog).cluster = Some(Default::default());
            agents
                .into_iter()
                .for_each(|agent| snapshot.graph.add(agent));
            snapshot.world().reaches(Release::Cilium(Version(1, 17)))
        };
        let tenants = agent("shop", "v1.14.0");
        let both = vec![agent("kube-system", "v1.19.0"), tenants.clone()];
        assert_eq!(is_new("", both), Truth::Yes);
        assert_eq!(is_new("", vec![tenants.clone()]), Truth::Unknown);
        assert_eq!(
            is_new("controllerNamespaces: [shop]", vec![tenants]),
            Truth::No
        );
    }

    #[test]
    fn envoy_gateways_config_map_gives_its_namespace_and_mode() {
        let file = "provider: {kubernetes: {deploy: {type: GatewayNamespace}}}";
        let object = json!({
            "metadata": {"name": "envoy-gateway-config", "namespace": "edge"},
            "data": {"envoy-gateway.yaml": file},
        });
        let mut snapshot = snapshot("", Default::default());
        snapshot
            .graph
            .add(Node::new(Kind::ConfigMap, &object, Detail::Whole).unwrap());
        let profile = snapshot.world().profile(Controller::EnvoyGateway);
        assert_eq!(profile.runs(), Truth::Yes);
        assert_eq!(profile.namespace(), Some("edge"));
        assert_eq!(profile.is_in_gateway_namespace_mode(), Truth::Yes);
    }
}
