//! Secrets and ConfigMaps, cut down to facts about their content. A value is never kept.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::call::{self, Call};
use crate::engine::model::cursor::Cursor;
use crate::engine::model::key::Name;
use crate::engine::model::kind::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub secret_type: Option<Name>,
    /// Each key once, and whether it has a value.
    keys: Box<[(Name, bool)]>,
    /// `.htpasswd` has passwords in another form than the one that Envoy reads.
    pub has_unreadable_passwords: bool,
    /// The Services that a ConfigMap names, each under its key.
    pub calls: Box<[(Name, Call)]>,
}

impl Data {
    pub fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Self {
        // A key of `stringData` replaces the same key of `data`, so it comes first.
        let entries = ["stringData", "binaryData", "data"]
            .into_iter()
            .flat_map(|field| root.get(field).entries());
        let mut keys: Vec<_> = entries
            .map(|(key, value)| (Name::from(key), value.str() != Some("")))
            .collect();
        keys.sort_by(|a, b| a.0.cmp(&b.0));
        keys.dedup_by(|a, b| a.0 == b.0);
        let passwords = password_file(root).filter(|_| kind == Kind::Secret);
        Self {
            secret_type: root.get("type").str_or("Opaque").map(Name::from),
            keys: keys.into(),
            calls: match kind {
                Kind::ConfigMap => call::of_config_map(root, namespace),
                _ => Box::default(),
            },
            has_unreadable_passwords: passwords.is_some_and(|file| !has_only_sha_passwords(&file)),
        }
    }

    pub fn key_count(&self) -> usize {
        self.keys.len()
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.keys.iter().any(|(own, _)| own == key)
    }

    pub fn has_value(&self, key: &str) -> bool {
        self.keys
            .iter()
            .any(|(own, is_filled)| own == key && *is_filled)
    }
}

fn password_file(secret: Cursor<'_>) -> Option<Vec<u8>> {
    if let Some(text) = secret.at(&["stringData", ".htpasswd"]).str() {
        return Some(text.into());
    }
    STANDARD
        .decode(secret.at(&["data", ".htpasswd"]).str()?)
        .ok()
}

fn has_only_sha_passwords(file: &[u8]) -> bool {
    let text = String::from_utf8_lossy(file);
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .all(is_sha_password)
}

fn is_sha_password(line: &str) -> bool {
    const SHA1_BYTES: usize = 20;
    let encoded = line
        .split_once(':')
        .and_then(|(_user, password)| password.strip_prefix("{SHA}"));
    let digest = encoded.and_then(|encoded| STANDARD.decode(encoded).ok());
    digest.is_some_and(|digest| digest.len() == SHA1_BYTES)
}
