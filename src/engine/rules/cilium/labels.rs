//! The syntax of label keys and values in Cilium's selectors.

/// How the keys of a selector are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Kubernetes,
    /// A key may start with the label's source, as in `k8s:app`.
    Sourced,
    /// As `Sourced`, after a leading `:` or `$` is replaced by a source.
    CidrGroup,
}

impl Dialect {
    pub fn accepts(self, key: &str) -> bool {
        let is_source = |source: &str| !source.is_empty() && source.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_key(match (self, key.strip_prefix([':', '$']), key.split_once(':')) {
            (Self::Kubernetes, ..) => key,
            (Self::CidrGroup, Some(rest), _) => rest,
            (_, _, Some((source, rest))) if is_source(source) => rest,
            _ => key,
        })
    }

    /// Older releases rewrote a policy's key to `source.key` before checking it, which hid some faults.
    pub fn once_accepted(self, key: &str) -> bool {
        let (source, rest) = match key.strip_prefix('$') {
            Some(rest) => ("reserved", rest),
            None => key.split_once(':').unwrap_or(("", key)),
        };
        let source = if source.is_empty() { "any" } else { source };
        let rest = rest.split_once('=').map_or(rest, |(before, _)| before);
        self != Self::Kubernetes && is_key(&format!("{source}.{rest}"))
    }
}

fn is_key(key: &str) -> bool {
    let name = match key.split_once('/') {
        Some((domain, name)) if is_domain(domain) => name,
        _ => key,
    };
    !name.is_empty() && is_value(name)
}

pub fn is_value(value: &str) -> bool {
    const MARKS: [char; 3] = ['-', '_', '.'];
    value.len() <= 63
        && value.chars().all(|c| c.is_ascii_alphanumeric() || MARKS.contains(&c))
        && !value.starts_with(MARKS)
        && !value.ends_with(MARKS)
}

fn is_domain(domain: &str) -> bool {
    let is_word = |word: &str| {
        word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
            && !word.is_empty()
            && word.trim_matches('-') == word
    };
    domain.len() <= 253 && domain.split('.').all(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dialect_takes_its_own_prefixes() {
        for (key, expected) in [
            ("example.org/Tier_1", [true, true, true]),
            ("invented7:example.org/tier", [false, true, true]),
            (":tier", [false, false, true]),
            ("$host", [false, false, true]),
            ("k8s:any:tier", [false; 3]),
            ("Example.org/tier", [false; 3]),
            ("a/b/c", [false; 3]),
            ("k8s:", [false; 3]),
        ] {
            let accepted = [Dialect::Kubernetes, Dialect::Sourced, Dialect::CidrGroup].map(|d| d.accepts(key));
            assert_eq!(accepted, expected, "{key}");
        }
    }
}
