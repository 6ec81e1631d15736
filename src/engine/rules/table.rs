//! The one table of all rules, and which of them run on a kind.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::engine::alias::upgrade;
use crate::engine::alias::{deprecation, fields};
use crate::engine::model::kind::Kind;
use crate::engine::model::rule::Rule;
use crate::engine::rules::{
    Check, addon, cilium, config, controller, envoy, gateway, impact, ingress, kubernetes, lb,
    old_versions, traefik, traffic,
};
use crate::engine::schema;

/// Every rule, with those of one family together.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let of_any_kind = [
        schema::table::RULES,
        &[&deprecation::VERSION, &fields::RULE],
        old_versions::RULES,
        upgrade::RULES,
    ];
    let of_any_kind = of_any_kind.concat();
    let mut of_controllers: Vec<_> = checks().map(|check| check.rule).collect();
    of_controllers.dedup_by_key(|rule| rule.id);
    of_controllers.push(&traffic::expectations::EXPECTATION_BROKEN);
    [
        of_any_kind,
        of_controllers,
        impact::RULES.to_vec(),
        vec![&config::CHANGED, &config::IGNORE_UNKNOWN],
    ]
    .concat()
    .into_iter()
}

/// The rules about what controllers do, each with its function.
pub fn checks() -> impl Iterator<Item = &'static Check> {
    let families = [
        cilium::CHECKS,
        gateway::CHECKS,
        envoy::CHECKS,
        traefik::CHECKS,
        controller::CHECKS,
        lb::CHECKS,
        traffic::CHECKS,
        kubernetes::CHECKS,
        addon::CHECKS,
        ingress::CHECKS,
    ];
    families.into_iter().flatten().copied().flatten()
}

pub fn checks_of(kind: Kind) -> &'static [&'static Check] {
    static BY_KIND: LazyLock<HashMap<Kind, Vec<&'static Check>>> = LazyLock::new(|| {
        let mut by_kind = HashMap::<_, Vec<_>>::new();
        for check in checks() {
            for kind in check.kinds {
                by_kind.entry(*kind).or_default().push(check);
            }
        }
        by_kind
    });
    BY_KIND.get(&kind).map_or(&[], Vec::as_slice)
}
