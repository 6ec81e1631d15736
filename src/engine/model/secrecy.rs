//! Which values of a document may be shown. Excerpts, diffs and messages all ask this.
//!
//! Any key of a Helm values file or of a raw Envoy resource may hold a password, so there a value is
//! shown only under a key that is known to be harmless.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::finding::Finding;
use super::kind::{Kind, Sort};
use super::path::Segment;

/// Stands for a value that is not shown.
pub const MASK: &str = "***";

/// A key that has one of these in it holds a credential.
const CREDENTIAL_WORDS: [&str; 11] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "private",
    "apikey",
    "api_key",
    "inline_",
    "inlinestring",
];

/// Below these, users write what they like, and often credentials.
const CREDENTIAL_KEYS: [&str; 7] = [
    "env",
    "extraEnv",
    "envVars",
    "args",
    "command",
    "stringData",
    "inlineBytes",
];

/// Below these, no schema says what a field is for.
const FREE_KEYS: [&str; 14] = [
    "annotations",
    "bootstrap",
    "config",
    "data",
    "extraArgs",
    "inline",
    "literals",
    "parameters",
    "patch",
    "resources",
    "value",
    "values",
    "valuesInline",
    "valuesObject",
];

/// These name or place something, wherever they stand.
const HARMLESS_KEYS: [&str; 36] = [
    "@type",
    "apiVersion",
    "appProtocol",
    "cidr",
    "className",
    "containerPort",
    "enabled",
    "endPort",
    "fromEntities",
    "gatewayClassName",
    "group",
    "host",
    "hostname",
    "hostnames",
    "hosts",
    "identifier",
    "image",
    "ingressClassName",
    "kind",
    "name",
    "namespace",
    "op",
    "path",
    "policyTypes",
    "port",
    "protocol",
    "sectionName",
    "serviceName",
    "servicePort",
    "tag",
    "targetPort",
    "targetRevision",
    "toEntities",
    "type",
    "version",
    "weight",
];

/// What a reference to a Secret is made of.
const REFERENCE_KEYS: [&str; 6] = ["@type", "group", "kind", "name", "namespace", "secretName"];

const LABEL_KEYS: [&str; 6] = [
    "labels",
    "matchExpressions",
    "matchLabels",
    "podLabels",
    "podSelector",
    "selector",
];

/// The annotations that rules are about.
const ANNOTATION_DOMAINS: [&str; 4] = ["cilium.io/", "io.cilium/", "crdgate.dev/", "lb.kilic.dev/"];

/// What kind of text a part of a document holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Labels,
    /// Fields of a kind whose schema is known.
    Typed,
    Free,
    Credentials,
}

impl Zone {
    /// That of a whole document, which need not be an object.
    pub fn of_document(root: &Value) -> Self {
        match Kind::of(root) {
            Some(Kind::Secret) => Self::Credentials,
            Some(
                Kind::HelmRelease | Kind::Application | Kind::Kustomization | Kind::EnvoyGateway,
            ) => Self::Free,
            Some(kind) if kind.sort() != Sort::Data => Self::Typed,
            _ => Self::Free,
        }
    }

    /// That of a field's value. `parent` is the key above the field.
    pub fn below(self, parent: &str, key: &str) -> Self {
        let is_known_annotation =
            || key.contains('/') && ANNOTATION_DOMAINS.iter().any(|domain| key.contains(domain));
        match self {
            Self::Credentials | Self::Labels => self,
            _ if CREDENTIAL_KEYS.contains(&key) || has_credential_word(key) => Self::Credentials,
            _ if LABEL_KEYS.contains(&key) => Self::Labels,
            _ if (parent, key) == ("path", "value") => Self::Typed,
            _ if is_known_annotation() => Self::Typed,
            _ if FREE_KEYS.contains(&key) => Self::Free,
            _ => self,
        }
    }

    /// Whether a value in this zone may be shown. `key` is the nearest above it.
    pub fn shows(self, key: &str, text: &str) -> bool {
        let is_harmless = match self {
            Self::Labels | Self::Typed => true,
            Self::Free => HARMLESS_KEYS.contains(&key) || matches!(text, "" | "true" | "false"),
            Self::Credentials => REFERENCE_KEYS.contains(&key),
        };
        is_harmless && !has_user_info(text)
    }

    /// Whether it is likely to be a credential, and not only unknown.
    pub fn holds_credential(self, key: &str, text: &str) -> bool {
        has_user_info(text) || self == Self::Credentials && !self.shows(key, text)
    }
}

fn has_credential_word(key: &str) -> bool {
    // Many keys are too short to hold one, and a search is slow to start.
    if CREDENTIAL_WORDS.iter().all(|word| word.len() > key.len()) {
        return false;
    }
    static ANY_WORD: LazyLock<Result<Regex, regex::Error>> =
        LazyLock::new(|| Regex::new(&format!("(?i-u){}", CREDENTIAL_WORDS.join("|"))));
    ANY_WORD.as_ref().map_or(true, |words| words.is_match(key))
}

/// As in `postgres://user:password@host`.
fn has_user_info(text: &str) -> bool {
    let before_last_at = memchr::memrchr(b'@', text.as_bytes()).and_then(|at| text.get(..at));
    before_last_at.is_some_and(|start| start.contains("://"))
}

/// Takes out of a finding's text the credentials that lie at its path, or below.
pub fn scrub(finding: &mut Finding, object: &Value) {
    let mut at = Nesting {
        zone: Zone::of_document(object),
        key: "",
    };
    let mut value = object;
    for segment in &finding.path.0 {
        let next = match segment {
            Segment::Index(index) => value.get(index),
            Segment::Field(name) => {
                let field = value
                    .as_object()
                    .and_then(|map| map.get_key_value(name.as_str()));
                field.map(|(key, field)| {
                    at = at.below(key);
                    field
                })
            }
        };
        let Some(next) = next else { break };
        value = next;
    }
    let mut credentials = Vec::new();
    at.gather(value, &mut credentials);
    for credential in credentials {
        finding.message = without(&finding.message, &credential);
        finding.help = finding
            .help
            .as_deref()
            .map(|help| without(help, &credential));
    }
}

#[derive(Clone, Copy)]
struct Nesting<'a> {
    zone: Zone,
    key: &'a str,
}

impl<'a> Nesting<'a> {
    fn below(self, key: &'a str) -> Self {
        Self {
            zone: self.zone.below(self.key, key),
            key,
        }
    }

    fn gather(self, value: &'a Value, credentials: &mut Vec<String>) {
        // A message quotes one value, or a few.
        const MOST: usize = 64;
        match value {
            _ if credentials.len() == MOST => {}
            Value::Array(items) => items.iter().for_each(|item| self.gather(item, credentials)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.below(key).gather(field, credentials);
                }
            }
            Value::String(text) if self.zone.holds_credential(self.key, text) => {
                credentials.push(text.escape_debug().to_string());
            }
            Value::Number(number) if self.zone.holds_credential(self.key, "") => {
                credentials.push(number.to_string());
            }
            _ => {}
        }
    }
}

/// Masks each place where a message quotes a credential, whole or cut short.
fn without(message: &str, credential: &str) -> String {
    // Anything shorter is found in every sentence, and protects nothing.
    const SHORTEST: usize = 4;
    const START: usize = 24;
    if credential.len() < SHORTEST {
        return message.to_owned();
    }
    let start = credential
        .get(..credential.floor_char_boundary(START))
        .unwrap_or(credential);
    let is_part_of_a_name = |c: char| c.is_alphanumeric() || c == '/';
    let mut kept = String::new();
    let mut rest = message;
    while let Some((before, found)) = rest.find(start).map(|at| rest.split_at(at)) {
        let same = found
            .chars()
            .zip(credential.chars())
            .take_while(|(a, b)| a == b);
        let (quoted, after) = found.split_at(same.map(|(c, _)| c.len_utf8()).sum());
        let is_name = before.ends_with(is_part_of_a_name) || after.starts_with(is_part_of_a_name);
        kept.push_str(before);
        kept.push_str(if is_name && quoted.len() < START {
            quoted
        } else {
            MASK
        });
        rest = after;
    }
    kept + rest
}
