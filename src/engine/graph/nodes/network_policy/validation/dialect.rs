//! The syntax of label keys and values in Cilium's selectors.

use crate::engine::model::grammars::is_qualified_name;

/// How the keys of a selector are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SelectorDialect {
    Kubernetes,
    /// A key may start with the label's source, as in `k8s:app`.
    Sourced,
    /// As `Sourced`, after a leading `:` or `$` is replaced by a source.
    CidrGroup,
}

impl SelectorDialect {
    pub fn accepts(self, key: &str) -> bool {
        let is_source = |source: &str| {
            !source.is_empty() && source.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        is_qualified_name(
            match (self, key.strip_prefix([':', '$']), key.split_once(':')) {
                (Self::Kubernetes, ..) => key,
                (Self::CidrGroup, Some(rest), _) => rest,
                (_, _, Some((source, rest))) if is_source(source) => rest,
                _ => key,
            },
        )
    }

    /// Older releases rewrote a policy's key to `source.key` before checking it, which hid some
    /// faults.
    pub fn once_accepted(self, key: &str) -> bool {
        let (source, rest) = match key.strip_prefix('$') {
            Some(rest) => ("reserved", rest),
            None => key.split_once(':').unwrap_or(("", key)),
        };
        let source = if source.is_empty() { "any" } else { source };
        let rest = rest.split_once('=').map_or(rest, |(before, _)| before);
        self != Self::Kubernetes && is_qualified_name(&format!("{source}.{rest}"))
    }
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
            let accepted = [
                SelectorDialect::Kubernetes,
                SelectorDialect::Sourced,
                SelectorDialect::CidrGroup,
            ]
            .map(|d| d.accepts(key));
            assert_eq!(accepted, expected, "{key}");
        }
    }
}
