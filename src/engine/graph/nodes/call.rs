//! The Services that a workload's settings name.
//!
//! A setting may hold a password, so only the host and the port of an address are kept.

use std::borrow::Cow;

use crate::engine::model::cursor::Cursor;
use crate::engine::model::grammars::{is_dns_label, is_dns_subdomain};
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::place::Place;
use crate::engine::model::select::select;

const MOST_CALLS: usize = 64;
const MOST_VARIABLES: usize = 256;

/// Bytes of one value that are searched for addresses.
const LONGEST_VALUE: usize = 64 << 10;

/// A setting whose name ends so holds a host.
const ADDRESS_NAMES: [&str; 7] = [
    "HOST", "HOSTNAME", "ADDR", "ADDRESS", "ENDPOINT", "SERVER", "URL",
];

/// Such a setting says where the pod itself is found, or whom it is not to proxy.
const OWN_ADDRESS_NAMES: [&str; 9] = [
    "AUDIENCE",
    "REDIRECT",
    "NO_PROXY",
    "ADVERTISE",
    "PUBLIC",
    "EXTERNAL",
    "ORIGIN",
    "ALLOWED",
    "ISSUER",
];

/// In such a setting, `word:1234` is a credential and not an address.
const SECRET_NAMES: [&str; 6] = ["PASS", "SECRET", "TOKEN", "KEY", "CRED", "AUTH"];

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub place: Place,
    pub service: Key,
    pub port: Option<i64>,
    /// If not, `port` is the scheme's, and another setting may give the real one.
    pub states_port: bool,
    pub form: AddressForm,
}

/// How plainly a text is the address of a Service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressForm {
    /// `NAME.NAMESPACE.svc`, which can be nothing else.
    Qualified,
    /// A URL, or the value of a setting for a host. The name may be one outside the cluster.
    Address,
    /// `word:1234`. It counts only if there is such a Service, and is never shown otherwise.
    Possible,
}

/// A call to a DNS name that is no Service's.
#[derive(Clone, Debug, PartialEq)]
pub struct OutwardCall {
    pub place: Place,
    /// It may have a variable in it.
    pub host: Name,
    pub port: i64,
}

/// A ConfigMap that a workload reads.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingsSource {
    pub place: Place,
    pub config_map: Key,
    /// `None` for all of its keys.
    pub key: Option<Name>,
}

/// `pod` is a pod's `spec`.
pub fn of_pod(pod: Cursor<'_>, namespace: &str) -> (Box<[Call]>, Box<[OutwardCall]>) {
    let mut finder = Finder::new(namespace);
    for container in pod.get("containers").items() {
        for variable in container.get("env").items() {
            let name = variable.get("name").str().unwrap_or_default();
            finder.search(variable.get("value"), name);
            if finder.outward.len() < MOST_CALLS {
                finder
                    .outward
                    .extend(read_pair(container.get("env"), name, variable.get("value")));
            }
        }
        // A flag's value is in its own word or in the next.
        let mut flag = "";
        for word in container
            .get("command")
            .items()
            .chain(container.get("args").items())
        {
            finder.search(word, flag);
            flag = word
                .str()
                .filter(|it| it.starts_with('-') && !it.contains('='))
                .unwrap_or("");
        }
    }
    (finder.found.into(), finder.outward.into())
}

/// The calls in any part of an object of any kind, such as a chart's values. Only those count whose
/// address has a namespace, as nothing says where their client runs.
pub fn of_anything(at: Cursor<'_>) -> Vec<Call> {
    let mut finder = Finder::new("");
    let mut pending = vec![("", at)];
    while let Some((name, at)) = pending.pop() {
        if at
            .str()
            .is_some_and(|text| text.contains(".svc") || text.contains("://"))
        {
            finder.search(at, name);
        }
        pending.extend(at.entries().chain(at.items().map(|item| (name, item))));
    }
    finder.found
}

/// Each call of a ConfigMap, under its key.
pub fn of_config_map(root: Cursor<'_>, namespace: &str) -> Box<[(Name, Call)]> {
    let mut finder = Finder::new(namespace);
    let mut keys = Vec::new();
    for (key, value) in root.get("data").entries() {
        finder.search(value, key);
        keys.resize(finder.found.len(), Name::from(key));
    }
    keys.into_iter().zip(finder.found).collect()
}

pub fn settings_of(pod: Cursor<'_>, namespace: &str) -> Box<[SettingsSource]> {
    let source = |reference: Cursor<'_>, key: Option<Name>| {
        let name = reference.get("name");
        Some(SettingsSource {
            place: name.place(),
            config_map: Key::new(Kind::ConfigMap, namespace, name.str()?),
            key,
        })
    };
    let mut sources = Vec::new();
    for reference in select(pod, "containers.*.envFrom.*.configMapRef") {
        sources.extend(source(reference, None));
    }
    for reference in select(pod, "containers.*.env.*.valueFrom.configMapKeyRef") {
        let key = reference.get("key").name();
        sources.extend(key.and_then(|key| source(reference, Some(key))));
    }
    for volume in select(pod, "volumes.*.configMap") {
        if volume.get("items").is_absent() {
            sources.extend(source(volume, None));
        }
        for key in volume
            .get("items")
            .items()
            .filter_map(|item| item.get("key").name())
        {
            sources.extend(source(volume, Some(key)));
        }
    }
    sources.truncate(MOST_CALLS);
    sources.into()
}

struct Finder<'a> {
    namespace: &'a str,
    found: Vec<Call>,
    outward: Vec<OutwardCall>,
}

impl<'a> Finder<'a> {
    fn new(namespace: &'a str) -> Self {
        Self {
            namespace,
            found: Vec::new(),
            outward: Vec::new(),
        }
    }

    /// Searches the value of a setting, which may be a list, a command or a whole file.
    fn search(&mut self, at: Cursor<'_>, name: &str) {
        // A route may have the same hostname, with the same variable in it.
        if let Some(text) = at.unknown().map(|it| it.spelling())
            && self.outward.len() < MOST_CALLS
        {
            let (name, value) = split_setting(text).unwrap_or((name, text));
            self.outward.extend(read_outward(at.place(), name, value));
        }
        let Some(text) = at.str().filter(|text| text.len() <= LONGEST_VALUE) else {
            return;
        };
        let is_file = text.trim_end().contains('\n');
        for line in text.lines().map(str::trim) {
            if !line.starts_with(['#', ';']) && !line.starts_with("//") {
                self.search_line(at.place(), line, if is_file { "" } else { name }, is_file);
            }
        }
    }

    fn search_line(&mut self, place: Place, line: &str, name: &str, is_in_file: bool) {
        let is_separator = |c: char| c.is_whitespace() || ",;\"'`[]()".contains(c);
        let line = without_credentials(line);
        let mut name = name;
        for word in line.split(is_separator).filter(|word| !word.is_empty()) {
            if word.starts_with('#') || self.found.len() == MOST_CALLS {
                return;
            }
            let mut value = word;
            if let Some((setting, rest)) = split_setting(word) {
                (name, value) = (setting, rest);
            }
            if !is_in_file && self.outward.len() < MOST_CALLS {
                self.outward.extend(read_outward(place, name, value));
            }
            // Only a value by itself is a host for its setting's name alone.
            let takes_bare_host = !is_in_file && (value != word || word == line);
            self.found
                .extend(read(place, name, value, self.namespace, takes_bare_host));
        }
    }
}

/// A password in a URL may hold any separator, so all between a scheme and the last `@` is cut.
fn without_credentials(line: &str) -> Cow<'_, str> {
    let parts = line
        .split_once("://")
        .and_then(|(start, rest)| Some((start, rest.rsplit_once('@')?.1)));
    match parts {
        Some((start, end)) => format!("{start}://{end}").into(),
        None => line.into(),
    }
}

/// Reads `name=value`, `--name=value` and `name:`.
fn split_setting(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word
        .split_once('=')
        .or_else(|| Some((word.strip_suffix(':')?, "")))?;
    let is_name = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    is_name.then_some((name, value))
}

/// In a file, the port of a bare host is usually on another line, and its setting may be unused.
fn read(place: Place, name: &str, value: &str, home: &str, takes_bare_host: bool) -> Option<Call> {
    let (scheme, authority) = split_address(value)?;
    let (host, port) = match (authority.split_once(':'), scheme) {
        (Some((host, port)), _) => (host, Some(port.parse::<u16>().ok()?.into())),
        (None, Some("http")) => (authority, Some(80)),
        (None, Some("https")) => (authority, Some(443)),
        (None, _) => (authority, None),
    };
    let (service, is_qualified) = service_named(host, home)?;
    let name = name.to_ascii_uppercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let is_for_a_host = ADDRESS_NAMES.iter().any(|end| name.ends_with(end));
    let form = if has(&OWN_ADDRESS_NAMES) {
        return None;
    } else if is_qualified {
        AddressForm::Qualified
    } else if scheme.is_some() || is_for_a_host && (takes_bare_host || port.is_some()) {
        AddressForm::Address
    } else if port.is_some() && !has(&SECRET_NAMES) {
        AddressForm::Possible
    } else {
        return None;
    };
    Some(Call {
        place,
        service,
        port,
        states_port: authority.contains(':'),
        form,
    })
}

/// A web address is often only a link that the pod shows, so it counts only in a setting for a
/// server that the pod itself must ask.
fn read_outward(place: Place, name: &str, value: &str) -> Option<OutwardCall> {
    const ASKED_SERVERS: [&str; 6] = [
        "ISSUER",
        "DISCOVERY",
        "JWKS",
        "TOKEN",
        "USERINFO",
        "ENDPOINT",
    ];
    let (scheme, authority) = split_address(value)?;
    let (host, port) = match (authority.split_once(':'), scheme) {
        (Some((host, port)), _) => (host, port.parse::<u16>().ok()?.into()),
        (None, Some("https")) => (authority, 443),
        (None, _) => return None,
    };
    let last_label = host.rsplit('.').next()?;
    let is_dns_name = host.matches('.').count() >= 2
        && is_dns_subdomain(host)
        && last_label.starts_with(|c: char| c.is_ascii_lowercase())
        && !host.contains(".svc");
    let is_dns_name = is_dns_name || scheme.is_some() && host.contains(".${");
    let name = name.to_ascii_uppercase();
    let is_asked = match scheme {
        Some("http" | "https") => ASKED_SERVERS.iter().any(|part| name.contains(part)),
        Some(_) => true,
        None => ADDRESS_NAMES.iter().any(|end| name.ends_with(end)),
    };
    let is_own = OWN_ADDRESS_NAMES
        .iter()
        .any(|part| *part != "ISSUER" && name.contains(part));
    (is_dns_name && is_asked && !is_own).then(|| OutwardCall {
        place,
        host: host.into(),
        port,
    })
}

/// A host whose port is in a variable of its own, as with `SMTP_HOST` and `SMTP_PORT`.
fn read_pair(variables: Cursor<'_>, name: &str, host: Cursor<'_>) -> Option<OutwardCall> {
    let stem = name.strip_suffix("HOST")?;
    let is_its_port = |variable: &Cursor<'_>| {
        let own = variable.get("name").str();
        own.and_then(|it| it.strip_suffix("PORT")) == Some(stem)
    };
    // Without a stem, the two say where the pod itself listens.
    let mut neighbours = variables.items().take(MOST_VARIABLES);
    let port = neighbours.find(is_its_port).filter(|_| !stem.is_empty())?;
    let address = format!("{}:{}", host.str()?, port.get("value").str()?);
    read_outward(host.place(), name, &address)
}

/// The scheme, and the host with its port. `None` where credentials cannot be told from those.
fn split_address(text: &str) -> Option<(Option<&str>, &str)> {
    let (scheme, rest) = match text.split_once("://") {
        Some((scheme, rest)) => (Some(scheme), rest),
        None => (None, text),
    };
    if rest.contains('@') {
        return None;
    }
    // gRPC writes `dns:///host:port`.
    let rest = rest
        .strip_prefix('/')
        .filter(|_| scheme == Some("dns"))
        .unwrap_or(rest);
    Some((scheme, rest.split(['/', '?']).next()?))
}

/// Reads `NAME`, `NAME.NAMESPACE` and `NAME.NAMESPACE.svc`, with any cluster domain after that, and
/// says whether it was the last.
fn service_named(host: &str, home: &str) -> Option<(Key, bool)> {
    let mut labels = host.trim_end_matches('.').splitn(4, '.');
    let name = labels.next()?;
    let namespace = labels.next().unwrap_or(home);
    let zone = labels.next();
    let is_service = zone.is_none_or(|zone| zone == "svc")
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && is_dns_label(name)
        && is_dns_label(namespace)
        && name != "localhost";
    is_service.then(|| (Key::new(Kind::Service, namespace, name), zone.is_some()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(calls: &[Call]) -> String {
        let show =
            |call: &Call| format!("{} {}", call.service.short_name(), call.port.unwrap_or(0));
        calls.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn only_the_service_and_port_of_a_value_are_kept() {
        let cases = [
            (
                "A",
                "postgres://ann:hunter2@db.data.svc.cluster.local:5432/x",
                "data/db 5432",
            ),
            ("A", "postgres://ann:hun/ter@2@db:5432", "shop/db 5432"),
            ("A", "postgres://ann:12,hunter:2@db:5432", "shop/db 5432"),
            ("A", "http://cart", "shop/cart 80"),
            ("A", "dns:///cart:9000", "shop/cart 9000"),
            ("A", "cache.data.svc", "data/cache 0"),
            ("BASKET", "cart:80", "shop/cart 80"),
            (
                "BROKERS",
                "one:9092,two.data:9092",
                "shop/one 9092, data/two 9092",
            ),
            ("OPTIONS", "-Ddb.host=db -Xmx1g", "shop/db 0"),
            ("DB_HOST", "db.data:6543", "data/db 6543"),
            ("PASSWORD", "hunter2", ""),
            ("PASSWORD", "hunter:2", ""),
            ("MAIL_ADDRESS", "ann@db", ""),
            ("A", "https://pay.example.com", ""),
            ("A", "db-0.db.data.svc", ""),
            ("NO_PROXY", "db.data.svc,cart.shop.svc", ""),
            (
                "FILE",
                "# url: http://old:80\nurl: http://cart:81 # http://other\nhost: db\n",
                "shop/cart 81",
            ),
        ];
        for (name, value, expected) in cases {
            let pod = json!({"containers": [{"env": [{"name": name, "value": value}]}]});
            assert_eq!(
                shown(&of_pod(Cursor::new(&pod), "shop").0),
                expected,
                "{value}"
            );
        }
    }

    #[test]
    fn a_flag_takes_its_value_from_its_own_word_or_the_next() {
        let args = [
            "--db-host",
            "db",
            "serve",
            "--cache=cache:6379",
            "--public-url",
            "http://web",
        ];
        let pod = json!({"containers": [{"args": args}]});
        assert_eq!(
            shown(&of_pod(Cursor::new(&pod), "shop").0),
            "shop/db 0, shop/cache 6379"
        );
    }
}
