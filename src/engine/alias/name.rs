//! The ways to name a type: `cilium.io/v2/CiliumCIDRGroup`, or a Pulumi type token.

use crate::engine::model::kind::Gvk;

/// Groups that Pulumi's tokens shorten, as `apiregistration` for `apiregistration.k8s.io`.
const KUBERNETES_SUFFIX: &str = ".k8s.io";

/// A name with any of its parts left out.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct TypeName<'a> {
    /// Of a Pulumi token. It does not change the type.
    pub package: Option<&'a str>,
    group: Option<&'a str>,
    version: Option<&'a str>,
    kind: Option<&'a str>,
}

impl<'a> TypeName<'a> {
    /// Takes `package:group/version:Kind`, `group/version/Kind`, `group/version Kind`,
    /// `group/version` or `Kind`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (package, text) = match text.trim().split_once(':') {
            Some((package, rest)) if rest.contains(':') => (Some(package), rest),
            _ => (None, text),
        };
        let parts: Vec<_> = text
            .split([':', '/', ' '])
            .filter(|part| !part.is_empty())
            .collect();
        let (group, version, kind) = match parts.as_slice() {
            [kind] => (None, None, Some(*kind)),
            [group, version] => (Some(*group), Some(*version), None),
            [group, version, kind] => (Some(*group), Some(*version), Some(*kind)),
            _ => return None,
        };
        Some(Self {
            package,
            group,
            version,
            kind,
        })
    }

    /// If this names `gvk`, the variant that it asks for: `Patch`, `List` or nothing.
    pub fn suffix_for(&self, gvk: Gvk<'_>) -> Option<&'static str> {
        let is_group = |group: &str| {
            group == gvk.group || gvk.group.strip_suffix(KUBERNETES_SUFFIX) == Some(group)
        };
        if !self.group.is_none_or(is_group)
            || self.version.is_some_and(|version| version != gvk.version)
        {
            return None;
        }
        let is_kind = |suffix: &&str| {
            self.kind
                .is_none_or(|kind| kind.eq_ignore_ascii_case(&[gvk.kind, suffix].concat()))
        };
        ["", "Patch", "List"].into_iter().find(is_kind)
    }
}
