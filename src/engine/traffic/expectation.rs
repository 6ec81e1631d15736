//! The configuration's `expect`: questions with the answers that a team counts on.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::question::{Header, HttpRequest, Question, gateway_named};
use super::trace::{self, Step, Trace};
use crate::engine::graph::World;
use crate::engine::model::key::Key;
use crate::engine::model::truth::Truth;

/// A request or a connection, and what must become of it.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars_derive::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Written {
    url: Option<String>,
    /// `NAMESPACE/NAME`
    gateway: Option<String>,
    method: Option<String>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    status: Option<i64>,
    /// `NAMESPACE/SERVICE`
    backend: Option<String>,
    from: Option<String>,
    to: Option<String>,
    /// `8080` or `53/UDP`
    port: Option<serde_json::Value>,
    allowed: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Expectation {
    pub question: Question,
    allowed: Option<bool>,
    status: Option<i64>,
    backend: Option<String>,
}

impl TryFrom<Written> for Expectation {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let Written {
            status, allowed, ..
        } = written;
        let is_about_http = written.gateway.is_some()
            || written.method.is_some()
            || !written.headers.is_empty()
            || status.is_some()
            || written.backend.is_some();
        let question = match (written.url, written.from, written.to, written.port) {
            (Some(url), None, None, None) => Question::Request {
                request: HttpRequest {
                    url: url.parse().map_err(|cause| format!("url: {cause}"))?,
                    method: written.method.unwrap_or("GET".into()).to_ascii_uppercase(),
                    headers: written
                        .headers
                        .into_iter()
                        .map(|(name, value)| Header { name, value })
                        .collect(),
                },
                gateway: written.gateway.as_deref().map(gateway_named).transpose()?,
            },
            (None, Some(from), Some(to), Some(port)) if !is_about_http => Question::Connection {
                from: from.parse().map_err(|cause| format!("from: {cause}"))?,
                to: to.parse().map_err(|cause| format!("to: {cause}"))?,
                port: port
                    .as_str()
                    .map_or(port.to_string(), str::to_owned)
                    .parse()?,
            },
            _ => return Err("give either url, or from, to and port with no HTTP settings".into()),
        };
        // One that states a status says all that it wants, and any other wants the traffic to
        // arrive.
        let allowed = allowed.or(status.is_none().then_some(true));
        Ok(Self {
            question,
            allowed,
            status,
            backend: written.backend,
        })
    }
}

pub enum Standing {
    /// It holds, or what it depends on is not known.
    Unbroken,
    Broken(Breach),
    /// The graph lacks an object that the question names.
    Unanswerable(String),
}

pub struct Breach {
    pub message: String,
    pub objects: Vec<Key>,
}

impl Expectation {
    pub fn standing(&self, world: World<'_>) -> Standing {
        let question = &self.question;
        let trace = match trace::answer(world, question) {
            Ok(trace) => trace,
            Err(cause) => {
                return Standing::Unanswerable(format!("{question} cannot be followed: {cause}"));
            }
        };
        let Some(difference) = self.difference(&trace) else {
            return Standing::Unbroken;
        };
        let reason = trace.deciding_step().map(explain).unwrap_or_default();
        let mut objects: Vec<_> = trace
            .steps
            .into_iter()
            .rev()
            .filter_map(|step| Some(step.source?.0))
            .collect();
        objects.dedup();
        Standing::Broken(Breach {
            message: format!("{question} {difference}. {reason}"),
            objects,
        })
    }

    fn difference(&self, trace: &Trace) -> Option<String> {
        let is_routing_known = trace.status.is_some();
        let backend = trace.backend.as_ref().map(Key::short_name);
        if let Some(expected) = self.status
            && let Some(status) = trace.status
            && status != expected
        {
            return Some(format!("should get {expected}, but gets {status}"));
        }
        if let Some(expected) = &self.backend
            && is_routing_known
            && backend.as_ref() != Some(expected)
        {
            return Some(format!(
                "should reach {expected}, but reaches {}",
                backend.as_deref().unwrap_or("no backend")
            ));
        }
        match (self.allowed?, trace.arrives()) {
            (true, Truth::No) => Some("should arrive, but does not".to_owned()),
            (false, Truth::Yes) => Some("should be denied, but arrives".to_owned()),
            _ => None,
        }
    }
}

fn explain(step: &Step) -> String {
    format!("The deciding step: {}. {}", step.text, step.notes.join(" "))
        .trim_end()
        .to_owned()
}
