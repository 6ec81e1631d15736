//! One request for each class that some fronts can tell apart.

use std::collections::{BTreeMap, BTreeSet};

use super::classes::{self, Searches, Texts, fresh_word};
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::model::hostname::Wildcard;
use crate::engine::traffic::question::{Header, HttpRequest, Url};
use crate::engine::traffic::routing::conditions::{RequestPart, ValueTest};
use crate::engine::traffic::routing::table::{Door, Front, RoutingEntry};

/// For one path. Past this, its headers and parameters are compared only by some examples.
const MOST_VARIANTS: usize = 10_000;

const METHODS: [&str; 9] = [
    "GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "CONNECT",
];

/// The requests for one host and port.
pub struct Probes {
    pub requests: Vec<HttpRequest>,
    /// The indices of the fronts that have a rule for the host.
    pub fronts: Vec<usize>,
    /// The URL, if some class may have no request.
    pub incomplete: Option<Url>,
}

pub fn all<'f>(fronts: &'f [&'f Front<'_>]) -> impl Iterator<Item = Probes> + 'f {
    let doors = || {
        fronts
            .iter()
            .flat_map(|front| &front.doors)
            .filter(|door| !door.is_raw())
    };
    let ports: BTreeSet<_> = doors()
        .map(|it| (it.protocol.uses_tls(), it.port_or_usual()))
        .collect();
    let hosts = hosts(&doors().collect::<Vec<_>>());
    let urls = hosts.into_iter().flat_map(move |host| {
        let url = |(is_https, port)| Url {
            is_https,
            host: host.clone(),
            port,
            path: "/".to_owned(),
            query: String::new(),
        };
        ports.iter().copied().map(url).collect::<Vec<_>>()
    });
    let mut searches = Searches::default();
    urls.filter_map(move |url| of_url(fronts, url, &mut searches))
}

/// The broadest first, so that a rule for many names is shown with one that no other rule has.
fn hosts(doors: &[&Door<'_>]) -> Vec<String> {
    let of_sites = doors
        .iter()
        .flat_map(|door| door.sites.all())
        .map(|(it, _)| it);
    let patterns: BTreeSet<_> = doors
        .iter()
        .map(|door| &door.hostname)
        .chain(of_sites)
        .collect();
    let mut patterns: Vec<_> = patterns.into_iter().collect();
    patterns.sort_by_key(|it| it.specificity().0);
    let fresh = fresh_word(patterns.iter().map(|it| it.as_str()));
    let mut hosts = Vec::new();
    for pattern in patterns.iter().map(|it| it.as_str()) {
        match pattern.strip_prefix('*') {
            // Some wildcards stand for one label, and others for several.
            Some(domain) => hosts.extend([
                format!("{fresh}{domain}"),
                format!("{fresh}.{fresh}{domain}"),
            ]),
            None if pattern.is_empty() => hosts.push(format!("{fresh}.invalid")),
            None => hosts.push(pattern.to_owned()),
        }
    }
    hosts
}

fn entries_for<'t, 'a>(front: &'t Front<'a>, url: &Url) -> Vec<&'t RoutingEntry<'a>> {
    let doors = front
        .doors
        .iter()
        .filter(|door| !door.is_raw() && door.is_for(url));
    let sites = doors.flat_map(|door| door.sites.near(&url.host));
    let own = sites.filter(|(it, _)| it.takes(&url.host, Wildcard::AnyLabels).is_yes());
    own.flat_map(|(_, entries)| entries).collect()
}

fn of_url(fronts: &[&Front<'_>], url: Url, searches: &mut Searches) -> Option<Probes> {
    let mut entries = Vec::new();
    let mut serving = Vec::new();
    for (index, front) in fronts.iter().enumerate() {
        let own = entries_for(front, &url);
        serving.extend((!own.is_empty()).then_some(index));
        entries.extend(own);
    }
    entries.first()?;
    let mut tests: Vec<_> = entries.iter().map(|it| &it.conditions.path).collect();
    tests.extend(
        entries
            .iter()
            .flat_map(|it| &it.handling.access)
            .flat_map(|it| it.paths()),
    );
    let paths = classes::examples(&tests, Texts::Paths, searches);
    let mut is_complete = paths.is_complete;
    let mut paths = paths.texts;
    if entries.iter().any(|it| it.handling.changes_path()) {
        // Two rewrites can agree on the shortest path of a class, and on no longer one.
        let longer: Vec<_> = paths.iter().flat_map(|it| longer_than(it)).collect();
        paths.extend(longer);
    }
    entries.retain(|it| !it.conditions.others.is_empty() || it.handling.access.is_some());

    let mut requests = Vec::new();
    for path in paths {
        let mut fitting = entries.clone();
        fitting.retain(|it| !it.conditions.path.passes(&path).is_no());
        let url = Url {
            path,
            ..url.clone()
        };
        let variants = Variants::of(&fitting, searches);
        is_complete &= variants.is_complete;
        requests.extend(variants.found.iter().map(|it| request(&url, it)));
    }
    Some(Probes {
        requests,
        fronts: serving,
        incomplete: (!is_complete).then_some(url),
    })
}

fn longer_than(path: &str) -> [String; 2] {
    [
        format!("{path}x"),
        format!("{}/x/y", path.trim_end_matches('/')),
    ]
}

type Variant = BTreeMap<RequestPart, String>;

/// The values that each attribute may have.
type Choices = BTreeMap<RequestPart, Vec<String>>;

/// The methods, headers, parameters and cookies to try on one path.
///
/// A condition only ever asks for something to be there. So if any request goes to one rule on one
/// side and to another on the other, then so does a request that has only what those two ask for.
struct Variants {
    found: Vec<Variant>,
    seen: BTreeSet<Variant>,
    is_complete: bool,
}

impl Variants {
    fn of(entries: &[&RoutingEntry<'_>], searches: &mut Searches) -> Self {
        let mut variants = Self {
            found: Vec::new(),
            seen: BTreeSet::new(),
            is_complete: true,
        };
        let values = variants.values(entries, searches);
        let methods = Choices::from([(RequestPart::Method, methods(entries))]);
        let own = entries.iter().map(|it| choices(it, &values, &methods));
        let all: BTreeSet<_> = own.collect();
        let all: Vec<_> = [&methods].into_iter().chain(&all).collect();
        for (index, first) in all.iter().enumerate() {
            for second in all.iter().skip(index) {
                if variants.found.len() > MOST_VARIANTS {
                    variants.is_complete = false;
                    return variants;
                }
                variants.add(first, second);
            }
        }
        variants
    }

    fn values(&mut self, entries: &[&RoutingEntry<'_>], searches: &mut Searches) -> Choices {
        let mut tests = BTreeMap::<_, Vec<&ValueTest>>::new();
        for (attribute, test) in entries.iter().flat_map(|it| &it.conditions.others) {
            tests.entry(attribute).or_default().push(test);
        }
        let mut values = Choices::new();
        for (attribute, tests) in tests {
            let sort = match attribute {
                RequestPart::Method => continue,
                RequestPart::Header(_) => Texts::HeaderValues,
                RequestPart::Parameter(_) | RequestPart::Cookie(_) => Texts::Words,
            };
            let examples = classes::examples(&tests, sort, searches);
            self.is_complete &= examples.is_complete;
            values.insert(attribute.clone(), examples.texts);
        }
        values
    }

    /// Every request that has just what both ask for.
    fn add(&mut self, first: &Choices, second: &Choices) {
        let mut partial = vec![Variant::new()];
        let only_second = second.iter().filter(|(it, _)| !first.contains_key(it));
        for (attribute, values) in first.iter().chain(only_second) {
            let is_shared =
                |value: &&String| second.get(attribute).is_none_or(|it| it.contains(value));
            let mut longer = Vec::new();
            for value in values.iter().filter(is_shared) {
                for mut variant in partial.iter().cloned() {
                    variant.insert(attribute.clone(), value.clone());
                    longer.push(variant);
                }
            }
            self.is_complete &= longer.len() <= MOST_VARIANTS;
            longer.truncate(MOST_VARIANTS);
            partial = longer;
        }
        partial.retain(|it| self.seen.insert(it.clone()));
        self.found.extend(partial);
    }
}

/// Those that a rule names, and one that none does. GET makes the best example.
fn methods(entries: &[&RoutingEntry<'_>]) -> Vec<String> {
    let conditions = entries.iter().flat_map(|it| &it.conditions.others);
    let tests = conditions.filter(|(it, _)| *it == RequestPart::Method);
    let mut named: BTreeSet<_> = tests.filter_map(|(_, test)| test.text()).collect();
    named.extend(
        entries
            .iter()
            .flat_map(|it| &it.handling.access)
            .flat_map(|it| it.methods()),
    );
    let other = METHODS.into_iter().find(|it| !named.contains(it));
    let mut all: Vec<_> = other.into_iter().chain(named).map(str::to_owned).collect();
    all.sort_by_key(|it| it != "GET");
    all
}

fn choices(entry: &RoutingEntry<'_>, values: &Choices, methods: &Choices) -> Choices {
    let mut choices = methods.clone();
    let named = entry
        .conditions
        .others
        .iter()
        .filter(|(it, _)| it.name() != Some(""));
    for (attribute, test) in named {
        let all = || values.get(attribute).cloned().unwrap_or_default();
        let own = choices.entry(attribute.clone()).or_insert_with(all);
        own.retain(|value| !test.passes(value).is_no());
    }
    choices
}

fn request(url: &Url, variant: &Variant) -> HttpRequest {
    let mut request = HttpRequest::get(url.clone());
    let mut parameters = Vec::new();
    let mut cookies = Vec::new();
    for (attribute, value) in variant {
        match attribute {
            RequestPart::Method => request.method.clone_from(value),
            RequestPart::Header(name) => request.headers.push(Header {
                name: name.to_string(),
                value: value.clone(),
            }),
            RequestPart::Parameter(name) => parameters.push(format!("{name}={value}")),
            RequestPart::Cookie(name) => cookies.push(format!("{name}={value}")),
        }
    }
    request.url.query = parameters.join("&");
    if !cookies.is_empty() {
        request.headers.push(Header {
            name: "cookie".to_owned(),
            value: cookies.join("; "),
        });
    }
    request
}

/// A request that stands for any stream to a door, which reads none of it.
pub fn of_stream(door: &Door<'_>) -> HttpRequest {
    HttpRequest::get(Url {
        is_https: door.protocol == Protocol::Tls,
        host: String::new(),
        port: door.port_or_usual(),
        path: "/".to_owned(),
        query: String::new(),
    })
}
