//! No finding may rest on a value that a file leaves unknown.

use serde_json::Value;

use crate::engine::model::finding::Finding;
use crate::engine::model::rule::covers;
use crate::engine::model::unknown::Unknowns;
use crate::engine::schema::table::{CEL, TYPE, UNKNOWN_FIELD};

const WHOLE_OBJECT: usize = usize::MAX;

/// Rules whose verdict on one field depends on others, and how many levels up those may be.
const READS_AROUND: [(&str, usize); 11] = [
    ("cilium/egress-excluded-outside", WHOLE_OBJECT),
    ("cilium/envoy-value-shape", 0),
    ("cilium/policy-icmp-type-unknown", 1),
    ("cilium/policy-icmp-type-wildcard", 1),
    ("envoy/bootstrap-duplicate-name", WHOLE_OBJECT),
    ("envoy/extra-args", 1),
    ("envoy/infra-patch-shape", WHOLE_OBJECT),
    ("envoy/parameters-kind", 2),
    ("envoy/patch-constraint", WHOLE_OBJECT),
    ("envoy/patch-value-shape", 0),
    ("envoy/tls-parameter-unknown", 1),
];

fn surroundings<'a>(finding: &Finding, object: &'a Value) -> Option<&'a Value> {
    let (_, levels) = READS_AROUND
        .iter()
        .find(|(rule, _)| *rule == finding.rule)?;
    let depth = finding.path.0.len().saturating_sub(*levels);
    let mut segments = finding.path.0.iter().take(depth);
    segments.try_fold(object, |value, segment| segment.child_of(value))
}

/// Rules read through the cursor, which hides an unknown value. Schemas see it as the text that it is.
pub fn rests_on_unknown(finding: &Finding, object: &Value, unknowns: &Unknowns) -> bool {
    if surroundings(finding, object).is_some_and(|around| unknowns.hides_part_of(around)) {
        return true;
    }
    let mut value = object;
    for segment in &finding.path.0 {
        match segment.child_of(value) {
            _ if unknowns.hides(value) => return true,
            Some(child) => value = child,
            // A CEL rule can name a field that is not there.
            None => return finding.rule == CEL.id && unknowns.hides_part_of(value),
        }
    }
    if finding.rule == UNKNOWN_FIELD.id || covers("deprecated", finding.rule) {
        return unknowns.hides_shape_of(value);
    }
    if finding.rule == CEL.id {
        return may_mislead_cel(value, unknowns);
    }
    let judges_whole = covers("schema", finding.rule) || covers("upgrade", finding.rule);
    unknowns.hides(value)
        || judges_whole && finding.rule != TYPE.id && unknowns.hides_part_of(value)
}

/// Whether a CEL rule on this value may read an unknown. Of a `hostname` it asks only whether it is
/// set or equal to another, which a variable's spelling answers, and of `certificateRefs` only how
/// many there are.
fn may_mislead_cel(value: &Value, unknowns: &Unknowns) -> bool {
    let misleads = |part| may_mislead_cel(part, unknowns);
    let is_only_counted = |name: &str, field: &Value| {
        matches!(name, "hostname" | "certificateRefs") && !unknowns.hides_shape_within(field)
    };
    match value {
        _ if unknowns.hides(value) => true,
        Value::Array(items) => items.iter().any(misleads),
        Value::Object(fields) => fields
            .iter()
            .any(|(name, field)| !is_only_counted(name, field) && misleads(field)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rules::table;

    #[test]
    fn every_listed_rule_exists() {
        for (id, _) in READS_AROUND {
            assert!(table::rules().any(|rule| rule.id == id), "{id}");
        }
    }
}
