//! Kubernetes' and Cilium's network policies in one form, at layers 3 and 4.

mod cilium;
mod kubernetes;
mod parts;
mod tiered;
pub mod validation;

pub use self::parts::*;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::kind::Kind;

impl NetworkPolicy {
    pub fn read(kind: Kind, root: Cursor<'_>, namespace: &str) -> Self {
        let mut allowance = Allowance::default();
        let (rules, conditions) = match kind {
            Kind::NetworkPolicy => {
                let rule = kubernetes::rule(root.get("spec"), namespace, &mut allowance);
                (vec![rule], Vec::new())
            }
            Kind::CiliumNetworkPolicy | Kind::CiliumClusterwideNetworkPolicy => {
                let home = (kind == Kind::CiliumNetworkPolicy).then_some(namespace);
                let rules = cilium::rules(root, home, &mut allowance);
                (rules, validation::conditions(root, home.is_some()))
            }
            _ => return tiered::read(kind, root),
        };
        Self {
            rules: rules.into(),
            is_whole: !allowance.ran_out() && !root.is_partial(),
            tier: Tier::Ordinary,
            priority: None,
            conditions: conditions.into(),
        }
    }
}
