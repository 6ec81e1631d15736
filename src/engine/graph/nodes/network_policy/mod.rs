//! Kubernetes' and Cilium's network policies in one form, at layers 3 and 4.

mod cilium;
mod kubernetes;
mod parts;

pub use self::parts::*;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;

impl NetworkPolicy {
    pub fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Self {
        let mut allowance = Allowance::default();
        let rules = match kind {
            Kind::NetworkPolicy => vec![kubernetes::rule(
                root.get("spec"),
                namespace,
                &mut allowance,
            )],
            Kind::CiliumNetworkPolicy => cilium::rules(root, Some(namespace), &mut allowance),
            _ => cilium::rules(root, None, &mut allowance),
        };
        Self {
            rules: rules.into(),
            is_whole: !allowance.ran_out() && !root.is_partial(),
        }
    }
}
