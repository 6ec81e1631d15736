//! Fingerprints of the traffic that a route asks for, so that equal requests find each other by tag.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::prelude::*;

/// Fingerprints per route. Parents, hostnames and matches multiply, and each one costs memory in the index.
pub const MOST_DEMANDS: usize = 256;

/// One match of a route, for one hostname.
pub struct Demand<'a> {
    /// The match, or the rule or `spec` when there is none.
    pub at: Cursor<'a>,
    pub hostname: Option<&'a str>,
    fingerprint: u64,
}

impl Demand<'_> {
    pub fn tag(&self, parent: ObjectKey<'_>) -> String {
        format!("{:x}", digest((parent, self.hostname, self.fingerprint)))
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn demands(kind: Kind, spec: Cursor<'_>) -> Vec<Demand<'_>> {
    let hostnames = spec.get("hostnames");
    match kind {
        Kind::TCPRoute | Kind::UDPRoute => vec![Demand {
            at: spec,
            hostname: None,
            fingerprint: 0,
        }],
        Kind::HTTPRoute if !hostnames.is_unknown() => {
            // An extension filter can add conditions of its own, such as cookies.
            let is_plain = |rule: &Cursor<'_>| {
                rule.get("filters")
                    .items()
                    .all(|filter| !filter.get("extensionRef").exists())
            };
            let matches = spec.get("rules").items().filter(is_plain).flat_map(|rule| {
                let matches = rule.get("matches");
                matches
                    .items()
                    .chain((!matches.has_items()).then_some(rule))
            });
            let for_each_hostname = |at| {
                let (fingerprint, names) = (fingerprint(at), hostnames.items().map(Cursor::str));
                names
                    .chain((!hostnames.has_items()).then_some(None))
                    .map(move |hostname| Demand {
                        at,
                        hostname,
                        fingerprint,
                    })
            };
            matches
                .flat_map(for_each_hostname)
                .take(MOST_DEMANDS)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The same whether or not defaults are written out, and in whatever order the conditions are.
fn fingerprint(conditions: Cursor<'_>) -> u64 {
    let unordered = |field| {
        let each = conditions.get(field).items();
        each.map(|c| {
            digest((
                c.get("name").str(),
                c.get("type").str_or("Exact"),
                c.get("value").str(),
            ))
        })
        .fold(0, u64::wrapping_add)
    };
    let path = conditions.get("path");
    let path = (
        path.get("type").str_or("PathPrefix"),
        path.get("value").str_or("/"),
    );
    digest((
        path,
        conditions.get("method").str(),
        unordered("headers"),
        unordered("queryParams"),
    ))
}
