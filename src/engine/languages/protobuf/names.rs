//! Names that the schemas lack. A slip of the hand is refused. Any other name may be newer than
//! the schemas, and only warns.

use std::sync::LazyLock;

use super::EnvoyVerdict;
use super::table::{Enum, MessageType, TABLE, short_name, type_name};
use crate::engine::model::finding::shortened;
use crate::engine::model::spelling::closest;

pub struct UnknownName {
    pub problem: String,
    pub verdict: EnvoyVerdict,
}

/// Without what slips most often: case, underscores and the API version.
fn simplified(name: &str) -> Vec<u8> {
    let name = name.replace(".v3.", ".").to_ascii_lowercase();
    name.bytes().filter(|byte| *byte != b'_').collect()
}

/// Whether they differ by at most one letter, or by two that changed places.
fn is_within_one_edit(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    while let ([rest_a @ .., x], [rest_b @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (rest_a, rest_b);
    }
    match (a, b) {
        ([p, q], [r, s]) => p == s && q == r,
        _ => a.len() <= 1 && b.len() <= 1,
    }
}

/// `missing` says that the name is not there.
fn judge<'t>(
    missing: String,
    name: &str,
    known: impl Iterator<Item = &'t str> + Clone,
    removed: &[&str],
) -> UnknownName {
    let simple = simplified(name);
    let same = known.clone().find(|known| simplified(known) == simple);
    let is_slip = |known: &&str| is_within_one_edit(&simple, &simplified(known));
    let (advice, verdict) = match same.or_else(|| known.clone().find(is_slip)) {
        Some(meant) => (format!("did you mean {meant:?}?"), EnvoyVerdict::Refused),
        None if removed.iter().any(|old| simplified(old) == simple) => {
            ("it was removed".to_owned(), EnvoyVerdict::Refused)
        }
        None => {
            let nearest = closest(name, known).map(|it| format!("did you mean {it:?}?"));
            let advice = nearest.unwrap_or_else(|| "unless it is new since Envoy 1.39".to_owned());
            (advice, EnvoyVerdict::PerhapsRefused)
        }
    };
    UnknownName {
        problem: format!("{missing} ({advice})"),
        verdict,
    }
}

pub fn unknown_field(owner: &str, message: &MessageType<'_>, name: &str) -> UnknownName {
    let name = shortened(name, 100);
    let missing = format!("{} has no field {name:?}", short_name(owner));
    let known = message.fields.iter().map(|field| field.name);
    judge(missing, &name, known, &message.reserved)
}

pub fn unknown_value(owner: &str, values: &Enum<'_>, name: &str) -> UnknownName {
    let name = shortened(name, 100);
    let known = values.values.iter().map(|(name, _)| *name);
    let listed: Vec<_> = known.clone().collect();
    let missing = format!(
        "{} has no value {name:?}, only {}",
        short_name(owner),
        shortened(&listed.join(", "), 200)
    );
    judge(missing, &name, known, &values.reserved)
}

/// `None` for the types that are known to exist outside the schemas.
pub fn unknown_type(url: &str) -> Option<UnknownName> {
    static SIMPLIFIED: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
        let names = TABLE.messages.keys();
        names.map(|name| (*name, simplified(name))).collect()
    });
    let name = shortened(type_name(url), 200);
    let simple = simplified(&name);
    let slip = SIMPLIFIED
        .iter()
        .find(|it| is_within_one_edit(&simple, &it.1));
    let promoted = name.replace(".v3alpha.", ".v3.");
    let is_v2 = name.starts_with("envoy.") && (name.contains(".v2.") || name.contains(".v2alpha"));
    // Filters had this package only in v2.
    let is_v2 = is_v2 || name.starts_with("envoy.config.filter.");
    let (advice, verdict) = match slip {
        Some((meant, _)) => (format!("did you mean {meant:?}?"), EnvoyVerdict::Refused),
        None if is_v2 => ("the v2 API was removed".to_owned(), EnvoyVerdict::Refused),
        None if TABLE.messages.contains_key(promoted.as_str()) => (
            format!("did you mean {promoted:?}?"),
            EnvoyVerdict::PerhapsRefused,
        ),
        None if is_defined_elsewhere(&name) => return None,
        None => {
            let advice = "unless it is new since Envoy 1.39, or an extension of your build";
            (advice.to_owned(), EnvoyVerdict::PerhapsRefused)
        }
    };
    Some(UnknownName {
        problem: format!("Envoy has no type {name:?} ({advice})"),
        verdict,
    })
}

/// Cilium's extensions, Envoy's contrib ones, and the parts of xDS that the descriptors leave out.
fn is_defined_elsewhere(name: &str) -> bool {
    let prefixes = ["cilium.", "xds.type.", "udpa.type."];
    prefixes.iter().any(|prefix| name.starts_with(prefix)) || name.contains(".v3alpha.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_edit_agrees_with_the_edit_distance() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut word = || -> String {
            (0..random.usize(..6))
                .map(|_| random.char('a'..='c'))
                .collect()
        };
        for _ in 0..5000 {
            let a = word();
            let b = word();
            let expected = strsim::osa_distance(&a, &b) <= 1;
            assert_eq!(
                is_within_one_edit(a.as_bytes(), b.as_bytes()),
                expected,
                "{a} {b}"
            );
        }
    }
}
