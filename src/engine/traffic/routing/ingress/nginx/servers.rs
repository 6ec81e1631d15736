//! How the Ingresses of one host merge into a server with locations.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::engine::graph::nodes::ingress::{IngressPath, PathType};
use crate::engine::graph::nodes::ingress_annotations::NGINX;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::Name;
use crate::engine::traffic::routing::ingress::parts::{ClassMember, Lane};

pub type Servers<'a> = BTreeMap<HostPattern, NginxServer<'a>>;

#[derive(Default)]
pub struct NginxServer<'a> {
    /// Those with a rule for the host, the oldest first.
    pub members: Vec<ClassMember<'a>>,
    /// The longest path first, and then the greater.
    pub locations: Vec<NginxLocation<'a>>,
}

pub struct NginxLocation<'a> {
    /// `None` when it is not known.
    pub path: Option<Name>,
    pub is_exact: bool,
    /// Whose annotations it has.
    pub member: ClassMember<'a>,
    /// `None` for the controller's own default backend, which answers 404.
    pub lane: Option<Lane<'a>>,
    /// It is the `/` that every server gets, and no path that was written.
    pub is_implied: bool,
    /// Another Ingress has the same path, and files do not say which is older.
    pub is_contested: bool,
}

/// `members` are in the order of their age.
pub fn of<'a>(members: &[ClassMember<'a>]) -> Servers<'a> {
    let mut servers = Servers::new();
    let catch_all = members
        .iter()
        .find(|it| it.ingress.rules.is_empty() && it.ingress.default_backend.is_some());
    if let Some(&member) = catch_all {
        let server = servers.entry(HostPattern::default()).or_default();
        server.locations.push(NginxLocation::root(member));
    }
    for &member in members {
        for rule in &member.ingress.rules {
            let server = servers.entry(rule.host.clone()).or_default();
            // Unmatched paths get the default backend and the annotations of the oldest Ingress.
            if server.members.is_empty() && !rule.host.as_str().is_empty() {
                server.locations.push(NginxLocation::root(member));
            }
            server.members.push(member);
        }
        for (host, path, lane) in member.paths() {
            servers.entry(host.clone()).or_default().add(path, lane);
        }
    }
    for server in servers.values_mut() {
        server.members.dedup_by_key(|it| &it.node.key);
        server.locations.sort_by_key(|it| {
            Reverse((
                it.path.as_ref().map_or(usize::MAX, |it| it.len()),
                it.path.clone(),
            ))
        });
    }
    servers
}

impl<'a> NginxServer<'a> {
    fn add(&mut self, path: &IngressPath, lane: Lane<'a>) {
        let new = NginxLocation {
            path: path.path.clone(),
            is_exact: path.path_type == PathType::Exact,
            member: lane.member,
            lane: Some(lane),
            is_implied: false,
            is_contested: false,
        };
        let mut all = self.locations.iter_mut();
        match all.find(|it| it.path.is_some() && it.path == new.path && it.is_exact == new.is_exact)
        {
            Some(root) if root.is_implied => *root = new,
            Some(first) => {
                let (holder, rival) = (first.member.node, new.member.node);
                first.is_contested |= holder.created.is_none() && holder.key != rival.key;
            }
            None => self.locations.push(new),
        }
    }

    /// One such location makes a pattern of every path of the host.
    pub fn uses_regex(&self) -> bool {
        self.locations.iter().any(NginxLocation::is_pattern)
    }

    pub fn aliases(&self) -> impl Iterator<Item = HostPattern> {
        let list = self
            .members
            .iter()
            .find_map(|it| it.annotated(NGINX).text("server-alias"));
        let names = list.into_iter().flat_map(|it| it.split(',')).map(str::trim);
        names
            .filter(|it| !it.is_empty() && !it.starts_with('~'))
            .map(HostPattern::known)
    }

    pub fn has_path(&self, path: &str) -> bool {
        self.locations
            .iter()
            .any(|it| it.path.as_deref() == Some(path))
    }
}

impl<'a> NginxLocation<'a> {
    fn root(member: ClassMember<'a>) -> Self {
        Self {
            path: Some("/".into()),
            is_exact: false,
            member,
            lane: member.default_lane(),
            is_implied: true,
            is_contested: false,
        }
    }

    /// An Ingress with no rule gives the catch-all its backend, but no redirect or rewrite.
    pub fn is_catch_all(&self) -> bool {
        self.member.ingress.rules.is_empty()
    }

    pub fn rewrite_target(&self) -> Option<&'a str> {
        let target = self.member.annotated(NGINX).text("rewrite-target")?;
        (self.path.as_deref() != Some(target) && !self.is_catch_all()).then_some(target)
    }

    pub fn is_pattern(&self) -> bool {
        let asks_for_it = self.member.annotated(NGINX).flag("use-regex") == Some(true);
        self.rewrite_target().is_some() || asks_for_it && !self.is_catch_all()
    }

    /// Certificates are issued through these, so they get no redirect and no login.
    pub fn is_for_acme(&self) -> bool {
        self.path
            .as_ref()
            .is_some_and(|it| it.starts_with("/.well-known/acme-challenge"))
    }
}
