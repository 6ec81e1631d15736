//! The configuration's `expect`: questions with the answers that a team counts on.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::connections::{self, Confidence, Intruder, ListingError, PeerPattern};
use super::endpoint::Port;
use super::question::{Header, HttpRequest, Question, gateway_named, ingress_class_named};
use super::trace::{self, Evidence, Step, Trace, Unanswerable};
use crate::engine::graph::World;
use crate::engine::graph::nodes::guard::GuardKind;
use crate::engine::model::finding::{Finding, printable};
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::engine::model::rule::Rule;
use crate::engine::model::truth::Truth;

/// A request or a connection, and what must become of it.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct WrittenExpectation {
    /// The one scope that this is about
    scope: Option<String>,
    url: Option<String>,
    /// `NAMESPACE/NAME`
    gateway: Option<String>,
    /// In place of `gateway`, for a URL that an Ingress serves
    ingress_class: Option<String>,
    method: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    status: Option<i64>,
    /// `NAMESPACE/SERVICE`
    backend: Option<String>,
    /// The URL must be behind all of these
    #[serde(default)]
    guards: Vec<GuardKind>,
    from: Option<String>,
    to: Option<String>,
    /// With `to`: no peer but these may reach it
    only_from: Option<Vec<String>>,
    /// `8080` or `53/UDP`
    port: Option<Value>,
    allowed: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "WrittenExpectation")]
pub struct Expectation {
    /// `None` for every scope that has what it names.
    pub scope: Option<String>,
    claim: Claim,
}

#[derive(Debug)]
enum Claim {
    Answer(Question, Wanted),
    /// With no port, it is about all of them.
    OnlyFrom {
        to: PeerPattern,
        port: Option<Port>,
        allowed: Vec<PeerPattern>,
    },
}

#[derive(Debug)]
struct Wanted {
    allowed: Option<bool>,
    status: Option<i64>,
    backend: Option<String>,
    guards: Vec<GuardKind>,
}

impl TryFrom<WrittenExpectation> for Expectation {
    type Error = String;

    fn try_from(written: WrittenExpectation) -> Result<Self, String> {
        Ok(Self {
            claim: written.claim()?,
            scope: written.scope,
        })
    }
}

impl WrittenExpectation {
    fn claim(&self) -> Result<Claim, String> {
        const FORMS: &str = "give either url, or from, to and port, or to and onlyFrom. Only url \
            takes HTTP settings and guards";
        let port = self.port.as_ref().map(port_from).transpose()?;
        match (&self.url, &self.from, &self.to, &self.only_from, port) {
            (Some(url), None, None, None, None) => {
                Ok(Claim::Answer(self.request(url)?, self.wanted()))
            }
            _ if self.is_about_http() => Err(FORMS.to_owned()),
            (None, Some(from), Some(to), None, Some(port)) => {
                let from = peer("from", from)?;
                let to = peer("to", to)?;
                let question = Question::Connection { from, to, port };
                Ok(Claim::Answer(question, self.wanted()))
            }
            (None, None, Some(to), Some(peers), _) if self.allowed.is_none() => {
                let allowed = peers.iter().map(|text| peer("onlyFrom", text));
                Ok(Claim::OnlyFrom {
                    to: peer("to", to)?,
                    port,
                    allowed: allowed.collect::<Result<_, _>>()?,
                })
            }
            _ => Err(FORMS.to_owned()),
        }
    }

    fn is_about_http(&self) -> bool {
        self.gateway.is_some()
            || self.ingress_class.is_some()
            || self.method.is_some()
            || !self.headers.is_empty()
            || self.status.is_some()
            || self.backend.is_some()
            || !self.guards.is_empty()
    }

    fn request(&self, url: &str) -> Result<Question, String> {
        let headers = self.headers.clone().into_iter();
        let request = HttpRequest {
            url: url.parse().map_err(|cause| format!("url: {cause}"))?,
            method: self.method.as_deref().unwrap_or("GET").to_ascii_uppercase(),
            headers: headers
                .map(|(name, value)| Header { name, value })
                .collect(),
        };
        let gateway = match (&self.gateway, &self.ingress_class) {
            (Some(_), Some(_)) => return Err("give gateway or ingressClass, not both".to_owned()),
            (Some(name), None) => Some(gateway_named(name)?),
            (None, class) => class.as_deref().map(ingress_class_named),
        };
        Ok(Question::Request { request, gateway })
    }

    fn wanted(&self) -> Wanted {
        // One that states a status or guards says all that it wants, and any other wants the
        // traffic to arrive.
        let says_enough = self.status.is_some() || !self.guards.is_empty();
        Wanted {
            allowed: self.allowed.or((!says_enough).then_some(true)),
            status: self.status,
            backend: self.backend.clone(),
            guards: self.guards.clone(),
        }
    }
}

fn port_from(written: &Value) -> Result<Port, &'static str> {
    match written.as_str() {
        Some(text) => text.parse(),
        None => written.to_string().parse(),
    }
}

fn peer<T: std::str::FromStr<Err = String>>(key: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|cause| format!("{key}: {cause}"))
}

/// What one graph says of an expectation.
pub enum Standing {
    Held,
    Broken(Grounds),
    /// The answer depends on something that is not known.
    Unknown(Grounds),
    /// The graph lacks the object or the hostname that it names, so it may be about another.
    NotHere(String),
}

pub struct Grounds {
    pub message: String,
    /// Those on the way, the last first.
    pub objects: Vec<Key>,
    /// The deciding step, or how to find the cause.
    pub help: Option<String>,
}

impl Grounds {
    pub fn finding(self, rule: &Rule, path: FieldPath) -> Finding {
        Finding {
            related: self.objects,
            help: self.help.as_deref().map(printable),
            ..rule.finding(path, printable(&self.message))
        }
    }
}

impl Expectation {
    /// Whether it claims that something is shut or guarded, which must not pass unproved.
    pub fn is_protective(&self) -> bool {
        match &self.claim {
            Claim::OnlyFrom { .. } => true,
            Claim::Answer(_, wanted) => {
                wanted.allowed == Some(false)
                    || !wanted.guards.is_empty()
                    || wanted.status.is_some_and(|status| status >= 400)
            }
        }
    }

    pub fn standing(&self, world: World<'_>) -> Standing {
        match &self.claim {
            Claim::Answer(question, wanted) => answer_standing(world, question, wanted),
            Claim::OnlyFrom { to, port, allowed } => only_from(world, to, *port, allowed),
        }
    }
}

fn only_from(
    world: World<'_>,
    to: &PeerPattern,
    port: Option<Port>,
    allowed: &[PeerPattern],
) -> Standing {
    let claim = format!("only the listed peers should reach {to}");
    let grounds = |message, objects| Grounds {
        message,
        objects,
        help: Some(format!(
            "`crdgate reach --to {to}` lists who reaches it, and by which policy."
        )),
    };
    match connections::intruder(world, to, port, allowed) {
        Ok(None) => Standing::Held,
        Ok(Some(Intruder {
            confidence: Confidence::Sure,
            text,
            policies,
        })) => Standing::Broken(grounds(
            format!("{claim}, but it is open to {text}"),
            policies,
        )),
        Ok(Some(Intruder {
            confidence: Confidence::AsSeen,
            text,
            policies,
        })) => {
            let message = format!("{claim}, but the policies that are seen open it to {text}");
            Standing::Unknown(grounds(message, policies))
        }
        Ok(Some(Intruder {
            confidence: Confidence::Possible,
            text,
            policies,
        })) => Standing::Unknown(grounds(
            format!("{claim}, and it may be open to {text}"),
            policies,
        )),
        Ok(Some(Intruder {
            confidence: Confidence::ShutAsSeen,
            ..
        })) => {
            let message = format!("{claim}, and policies that are not seen may open it");
            Standing::Unknown(grounds(message, Vec::new()))
        }
        Err(cause @ ListingError::NamesNothing(_)) => Standing::NotHere(cause.to_string()),
        Err(cause) => Standing::Unknown(grounds(format!("{claim}, but {cause}"), Vec::new())),
    }
}

fn answer_standing(world: World<'_>, question: &Question, wanted: &Wanted) -> Standing {
    let ways = match trace::ways(world, Evidence::Specs, question) {
        Ok(ways) => ways,
        Err(Unanswerable::ObjectMissing(key))
            if world.graph.coverage().is_some_and(|it| it.may_make(&key)) =>
        {
            let message = format!(
                "{question} cannot be followed, since {key} may come from something that was not seen"
            );
            return Standing::Unknown(Grounds {
                help: None,
                message,
                objects: vec![key],
            });
        }
        Err(cause) => return Standing::NotHere(format!("{question} cannot be followed: {cause}")),
    };
    let demands = wanted.demands();
    let mut checks = Vec::new();
    for demand in &demands {
        // One open way among several is enough to get in.
        let is_about_every_way = matches!(demand, Demand::Guard(_) | Demand::Arrival(false));
        let count = if is_about_every_way { ways.len() } else { 1 };
        checks.extend(ways.iter().take(count).map(|trace| (demand, trace)));
    }
    let worst = checks
        .into_iter()
        .min_by_key(|(demand, trace)| demand.is_met(trace));
    let Some((worst, trace)) = worst else {
        return Standing::Held;
    };
    match worst.is_met(trace) {
        Truth::Yes => Standing::Held,
        _ if trace.is_host_foreign && !matches!(worst, Demand::Arrival(false)) => {
            Standing::NotHere(format!("{question} {worst}, but no route has its hostname"))
        }
        Truth::No => {
            let message = format!("{question} {worst}, but {}", worst.instead(trace));
            // A guard that is not there has no step.
            let step = trace
                .deciding_step()
                .filter(|_| !matches!(worst, Demand::Guard(_)));
            Standing::Broken(grounds(message, trace, step))
        }
        Truth::Unknown => {
            let message = format!("{question} {worst}, and that is not known");
            Standing::Unknown(grounds(message, trace, trace.doubtful_step()))
        }
    }
}

fn grounds(message: String, trace: &Trace, step: Option<&Step>) -> Grounds {
    let sources = trace.steps.iter().rev().flat_map(|step| &step.source);
    let mut objects: Vec<_> = sources.map(|(key, _)| key.clone()).collect();
    objects.dedup();
    let help = step.map(|Step { text, notes, .. }| {
        let said = format!("The deciding step: {text}. {}", notes.join(" "));
        said.trim_end().to_owned()
    });
    Grounds {
        message,
        help,
        objects,
    }
}

/// One thing that an entry wants of a trace.
enum Demand<'a> {
    Status(i64),
    Backend(&'a str),
    Guard(GuardKind),
    Arrival(bool),
}

impl Wanted {
    fn demands(&self) -> Vec<Demand<'_>> {
        let mut demands = Vec::new();
        demands.extend(self.status.map(Demand::Status));
        demands.extend(self.backend.as_deref().map(Demand::Backend));
        demands.extend(self.guards.iter().copied().map(Demand::Guard));
        demands.extend(self.allowed.map(Demand::Arrival));
        demands
    }
}

impl Demand<'_> {
    fn is_met(&self, trace: &Trace) -> Truth {
        let is_routing_known = trace.status.is_some() && !trace.is_routing_doubtful;
        match self {
            Self::Arrival(_) if trace.is_split => Truth::No,
            Self::Arrival(true) => trace.arrives(),
            Self::Arrival(false) => !trace.arrives(),
            _ if !is_routing_known => Truth::Unknown,
            Self::Status(status) => (trace.status == Some(*status)).into(),
            Self::Backend(name) => {
                let backend = trace.backend.as_ref().map(Key::short_name);
                (backend.as_deref() == Some(name)).into()
            }
            Self::Guard(kind) if trace.guards.contains(kind) => Truth::Yes,
            Self::Guard(_) if trace.may_have_more_guards => Truth::Unknown,
            Self::Guard(_) => Truth::No,
        }
    }

    /// What the trace shows in its place.
    fn instead(&self, trace: &Trace) -> String {
        match (self, &trace.backend) {
            (Self::Status(_), _) => format!("gets {}", trace.status.unwrap_or_default()),
            (Self::Backend(_), Some(backend)) => format!("reaches {}", backend.short_name()),
            (Self::Backend(_), None) => "reaches no backend".to_owned(),
            (Self::Guard(_), _) => "is not".to_owned(),
            (Self::Arrival(_), _) if trace.is_split => {
                "one share arrives and another does not".to_owned()
            }
            (Self::Arrival(true), _) => "does not".to_owned(),
            (Self::Arrival(false), _) => "arrives".to_owned(),
        }
    }
}

impl fmt::Display for Demand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "should get {status}"),
            Self::Backend(name) => write!(f, "should reach {name}"),
            Self::Guard(kind) => write!(f, "should be behind {kind}"),
            Self::Arrival(true) => f.write_str("should arrive"),
            Self::Arrival(false) => f.write_str("should be denied"),
        }
    }
}
