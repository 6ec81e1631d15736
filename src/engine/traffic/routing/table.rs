//! The routing table. A front has doors, a door has a site for each hostname, and a site has entries.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::access::{Access, Guard};
use super::conditions::{Conditions, ValueTest};
use super::rewrite::{PathRewrite, Redirect};
use crate::engine::graph::Node;
use crate::engine::graph::acceptance::Objection;
use crate::engine::graph::controller::Controller;
use crate::engine::graph::nodes::listener::{Listener, Protocol};
use crate::engine::model::behaviour::HostChoice;
use crate::engine::model::hostname::{HostPattern, Wildcard, wildcards_over};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::path::FieldPath;
use crate::engine::model::truth::Truth;

pub const NOT_FOUND: i64 = 404;
pub const BACKEND_ERROR: i64 = 500;

/// The field that a part of the table comes from.
#[derive(Clone)]
pub struct Written<'a> {
    pub node: &'a Node,
    pub path: FieldPath,
}

impl<'a> Written<'a> {
    pub fn in_spec(node: &'a Node, field: &str) -> Self {
        let path = FieldPath::of(&["spec", field]);
        Self { node, path }
    }

    pub fn whole_spec(node: &'a Node) -> Self {
        let path = FieldPath::of(&["spec"]);
        Self { node, path }
    }

    pub fn field(&self, name: &str) -> Self {
        let path = self.path.clone().field(name);
        Self { path, ..*self }
    }

    pub fn index(self, index: usize) -> Self {
        let path = self.path.index(index);
        Self { path, ..self }
    }
}

/// Something that stops a request, or that leaves its fate open.
#[derive(Clone)]
pub struct Obstacle<'a> {
    /// Never yes.
    pub passes: Truth,
    /// Whole sentences. It does not name the route, so that a rename leaves it as it is.
    pub reason: String,
    pub written: Option<Written<'a>>,
}

impl<'a> Obstacle<'a> {
    pub fn doubt(reason: impl Into<String>, written: Written<'a>) -> Self {
        Self {
            passes: Truth::Unknown,
            reason: reason.into(),
            written: Some(written),
        }
    }
}

impl<'a> From<Objection<'a>> for Obstacle<'a> {
    fn from(objection: Objection<'a>) -> Self {
        let Objection { node, path, .. } = objection;
        Self {
            passes: objection.is_taken,
            reason: objection.fault.to_string(),
            written: Some(Written { node, path }),
        }
    }
}

pub fn passes(obstacles: &[Obstacle<'_>]) -> Truth {
    Truth::all(obstacles.iter().map(|it| it.passes))
}

/// What clients connect to: a Gateway, or the controller of an Ingress class.
pub struct Front<'a> {
    pub key: Key,
    /// `None` when it is not among the objects.
    pub node: Option<&'a Node>,
    pub controller: Controller,
    pub hosts: HostChoice,
    pub wildcard: Wildcard,
    pub obstacles: Vec<Obstacle<'a>>,
    pub doors: Vec<Door<'a>>,
}

impl Front<'_> {
    /// The kind of object that could give it more entries.
    pub fn route_kind(&self) -> Kind {
        match self.key.kind {
            Kind::IngressClass => Kind::Ingress,
            _ => Kind::HTTPRoute,
        }
    }

    pub(super) fn put_in_order(&mut self) {
        let sites = self.doors.iter_mut().map(|door| &mut door.sites);
        for entries in sites.flat_map(|it| it.plain.values_mut().chain(it.variable.values_mut())) {
            // The sort is stable, so the rules of one route stay as they are written.
            entries.sort_by_key(RoutingEntry::precedence);
        }
    }
}

/// A listener.
pub struct Door<'a> {
    /// With its Gateway or ListenerSet, and its index there. `None` for one that no object spells out.
    pub listener: Option<(&'a Node, usize, &'a Listener)>,
    pub protocol: Protocol,
    /// The one that clients dial. `None` when it is not known.
    pub port: Option<i64>,
    pub hostname: HostPattern,
    pub obstacles: Vec<Obstacle<'a>>,
    pub guards: Vec<Guard<'a>>,
    pub sites: Sites<'a>,
}

impl<'a> Door<'a> {
    /// HTTP on port 80 or HTTPS on port 443, for every name.
    pub fn usual(protocol: Protocol) -> Self {
        Self {
            listener: None,
            protocol,
            port: Some(usual_port(protocol)),
            hostname: HostPattern::default(),
            obstacles: Vec::new(),
            guards: Vec::new(),
            sites: Sites::default(),
        }
    }

    pub fn written(&self) -> Option<Written<'a>> {
        let (owner, index, _) = self.listener?;
        Some(Written::in_spec(owner, "listeners").index(index))
    }

    pub fn port_or_usual(&self) -> i64 {
        self.port.unwrap_or(usual_port(self.protocol))
    }

    /// Whether it tells connections apart by no name or path.
    pub fn is_raw(&self) -> bool {
        matches!(self.protocol, Protocol::Tcp | Protocol::Udp)
    }
}

pub fn usual_port(protocol: Protocol) -> i64 {
    if protocol.uses_tls() { 443 } else { 80 }
}

#[derive(Default)]
pub struct Sites<'a> {
    plain: BTreeMap<HostPattern, Vec<RoutingEntry<'a>>>,
    /// These cannot be looked up by name.
    variable: BTreeMap<HostPattern, Vec<RoutingEntry<'a>>>,
}

pub type SiteEntries<'t, 'a> = (&'t HostPattern, &'t Vec<RoutingEntry<'a>>);

impl<'a> Sites<'a> {
    /// A site with no entry still takes its hostname from broader ones.
    pub fn of(&mut self, hostname: &HostPattern) -> &mut Vec<RoutingEntry<'a>> {
        let sites = match hostname.has_variable() {
            true => &mut self.variable,
            false => &mut self.plain,
        };
        sites.entry(hostname.clone()).or_default()
    }

    pub fn all(&self) -> impl Iterator<Item = SiteEntries<'_, 'a>> {
        self.plain.iter().chain(&self.variable)
    }

    /// Those that may take a host, and some that do not.
    pub fn near(&self, host: &str) -> Vec<SiteEntries<'_, 'a>> {
        let wildcards = wildcards_over(host).map(|wildcard| HostPattern::known(&wildcard));
        let names = wildcards.chain([HostPattern::known(host), HostPattern::default()]);
        let plain = names.filter_map(|name| self.plain.get_key_value(&name));
        plain.chain(&self.variable).collect()
    }
}

/// The greater wins.
pub type Rank = [i64; 8];

/// One match of one rule.
#[derive(Clone)]
pub struct RoutingEntry<'a> {
    pub conditions: Rc<Conditions>,
    pub rank: Rank,
    pub handling: Rc<Handling<'a>>,
    /// Nobody asked for it, as with HTTPS under a controller's self-signed certificate.
    pub is_fallback: bool,
    /// The controller adds it to what is written, so it is no fault if it gets no request.
    pub is_implied: bool,
}

impl<'a> RoutingEntry<'a> {
    pub fn new(conditions: Conditions, rank: Rank, mut handling: Handling<'a>) -> Self {
        handling.may_have_more_guards |= matches!(conditions.path, ValueTest::Unknown);
        Self {
            conditions: Rc::new(conditions),
            rank,
            handling: Rc::new(handling),
            is_fallback: false,
            is_implied: false,
        }
    }

    pub fn route(&self) -> &'a Node {
        self.handling.written.node
    }

    /// Those of a GET for its path as it is written.
    pub fn guards_behind(&self, door: &Door<'a>) -> Vec<Guard<'a>> {
        let path = self.conditions.path.text().unwrap_or("/");
        let access = self.handling.access.as_ref();
        let by_rules = access.and_then(|it| it.admission("GET", path).guard);
        let others = door.guards.iter().chain(&self.handling.guards);
        others.cloned().chain(by_rules).collect()
    }

    /// The least wins: by rank, then the older route, then the first by namespace and name.
    pub fn precedence(&self) -> impl Ord + use<'a> {
        let route = self.route();
        let age = (route.created.is_none(), &route.created);
        (Reverse(self.rank), age, &route.key)
    }
}

/// What a rule does with a request.
#[derive(Clone)]
pub struct Handling<'a> {
    pub written: Written<'a>,
    /// Which part of its object it is, such as `rule 2`.
    pub title: String,
    /// Why the rule is not sure to be attached here.
    pub attachment: Option<Obstacle<'a>>,
    /// What makes the rule answer an error in place of its answer, or may.
    pub obstacles: Vec<Obstacle<'a>>,
    /// What is not understood, and so may answer, rewrite or guard.
    pub unread: Vec<Obstacle<'a>>,
    pub guards: Vec<Guard<'a>>,
    pub access: Option<Access<'a>>,
    /// A policy that is not seen may apply.
    pub may_have_more_guards: bool,
    pub answer: Answer<'a>,
}

impl<'a> Handling<'a> {
    pub fn new(written: Written<'a>, title: String, answer: Answer<'a>) -> Self {
        Self {
            written,
            title,
            attachment: None,
            obstacles: Vec::new(),
            unread: Vec::new(),
            guards: Vec::new(),
            access: None,
            may_have_more_guards: false,
            answer,
        }
    }

    pub fn changes_path(&self) -> bool {
        match &self.answer {
            Answer::Forward(forward) => !forward.rewrites.is_empty(),
            Answer::Redirect(redirect, _) => !redirect.rewrites.is_empty(),
            Answer::Status(..) => false,
        }
    }

    /// Whether two requests that it gets can fare differently.
    pub fn depends_on_request(&self) -> bool {
        let keeps_url = matches!(&self.answer, Answer::Forward(it) if it.host.is_none());
        !keeps_url || self.changes_path() || self.access.is_some()
    }
}

#[derive(Clone)]
pub enum Answer<'a> {
    Forward(Forward<'a>),
    Redirect(Redirect, Written<'a>),
    /// A direct response.
    Status(i64, Written<'a>),
}

#[derive(Clone, Default)]
pub struct Forward<'a> {
    /// Those with a weight above 0.
    pub shares: Vec<Share<'a>>,
    /// Applied to the path in turn.
    pub rewrites: Vec<PathRewrite>,
    /// The `Host` header that the backend gets in place of the client's.
    pub host: Option<Name>,
}

#[derive(Clone)]
pub struct Share<'a> {
    /// `None` when it is not known, or of a kind that is not.
    pub backend: Option<Key>,
    pub port: Option<i64>,
    pub weight: i64,
    pub written: Written<'a>,
    pub obstacles: Vec<Obstacle<'a>>,
    /// What the proxy answers if the backend cannot be used. `None` if it surely can, or may.
    pub error: Option<i64>,
}

impl Forward<'_> {
    /// The part that a weight gets of the requests, in hundredths of a percent.
    pub fn part_of(&self, weight: i64) -> i64 {
        let total: i128 = self.shares.iter().map(|it| i128::from(it.weight)).sum();
        let part = (i128::from(weight) * 10_000 + total / 2) / total.max(1);
        part.try_into().unwrap_or_default()
    }
}

/// `2.5%`, of a part in hundredths of a percent.
pub fn percent(part: i64) -> String {
    format!("{}%", part as f64 / 100.0)
}
