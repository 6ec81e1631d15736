//! Rules about the Envoy resources of a CiliumEnvoyConfig, and of its clusterwide twin.

use std::collections::HashSet;

use crate::engine::languages::protobuf::{self, Checker, FaultClass, JsonReader};
use crate::engine::rules::prelude::*;

const KINDS: &[Kind] = &[Kind::CiliumEnvoyConfig, Kind::CiliumClusterwideEnvoyConfig];

const SKIPPED: &str = "Cilium logs an error and skips the resource.";

/// The types that Cilium takes, each with the spellings of the field that names a resource.
const TYPES: [(&str, &[&str]); 5] = [
    ("envoy.config.listener.v3.Listener", &["name"]),
    ("envoy.config.route.v3.RouteConfiguration", &["name"]),
    ("envoy.config.cluster.v3.Cluster", &["name"]),
    (
        "envoy.config.endpoint.v3.ClusterLoadAssignment",
        &["cluster_name", "clusterName"],
    ),
    (
        "envoy.extensions.transport_sockets.tls.v3.Secret",
        &["name"],
    ),
];

pub static CHECKS: &[Check] = &[
    Check::on(&ENVOY_VALUE_SHAPE, KINDS, value_shape),
    Check::on(&ENVOY_UNKNOWN_FIELD, KINDS, unknown_field),
    Check::on(&ENVOY_CONSTRAINT, KINDS, constraint),
    Check::on(&ENVOY_RESOURCE, KINDS, resources),
];

fn report_class<'a>(
    subject: &Subject<'a>,
    report: &mut Report<'a>,
    class: FaultClass,
    outcome: &str,
) {
    let mut checker = Checker::new(JsonReader::Cilium, subject.budget);
    for resource in subject.spec.get("resources").items() {
        checker.typed(resource);
    }
    for fault in checker.faults.iter().filter(|fault| fault.class == class) {
        let message = format!("{}, so {outcome}", fault.problem);
        add_or_warn(report, fault.is_refused(), fault.at, message);
    }
}

static ENVOY_VALUE_SHAPE: Rule = Rule {
    id: "cilium/envoy-value-shape",
    severity: Severity::Error,
    summary: "A value in an Envoy resource does not have its field's type.",
    effect: SKIPPED,
    fix: protobuf::SHAPE_FIX,
    upstream: protobuf::UPSTREAM,
};

fn value_shape<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(
        subject,
        report,
        FaultClass::Shape,
        "Cilium would skip this resource",
    );
}

static ENVOY_UNKNOWN_FIELD: Rule = Rule {
    id: "cilium/envoy-unknown-field",
    severity: Severity::Error,
    summary: "An Envoy resource has a field, enum value or `@type` that Envoy lacks. It is a \
              warning unless the name was removed or is one letter from a real one.",
    effect: SKIPPED,
    fix: "Correct the name, or the indentation.",
    upstream: protobuf::UPSTREAM,
};

fn unknown_field<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(
        subject,
        report,
        FaultClass::Name,
        "Cilium would skip this resource",
    );
}

static ENVOY_CONSTRAINT: Rule = Rule {
    id: "cilium/envoy-constraint",
    severity: Severity::Error,
    summary: "An Envoy resource breaks one of Envoy's validation rules.",
    effect: "Cilium or Envoy refuses it, and the object is not applied.",
    fix: protobuf::CONSTRAINT_FIX,
    upstream: protobuf::UPSTREAM,
};

fn constraint<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    report_class(
        subject,
        report,
        FaultClass::Constraint,
        "the resource would be refused",
    );
}

static ENVOY_RESOURCE: Rule = Rule {
    id: "cilium/envoy-resource",
    severity: Severity::Error,
    summary: "An Envoy resource is of a type that Cilium does not take, has no name, or repeats \
              one.",
    effect: "None of the object's resources is applied.",
    fix: "List only Listeners, RouteConfigurations, Clusters, ClusterLoadAssignments and Secrets, \
          each with a name of its own.",
    upstream: super::READ_IN_SOURCE,
};

fn resources<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    const OUTCOME: &str = "so none of the resources would be applied";
    let mut seen = HashSet::new();
    for resource in subject.spec.get("resources").items() {
        let at = resource.get("@type");
        // A resource that cannot be decoded is skipped before any of this.
        let Some(url) = at.str().filter(|url| protobuf::is_known_type(url)) else {
            continue;
        };
        let type_name = url.strip_prefix("type.googleapis.com/");
        let Some((_, fields)) = TYPES.iter().find(|(name, _)| Some(*name) == type_name) else {
            let message = format!("Cilium takes no {url:?}, {OUTCOME}").help(
                "Write type.googleapis.com/ and the name of a Listener, RouteConfiguration, \
                 Cluster, ClusterLoadAssignment or Secret.",
            );
            report.add(at, message);
            continue;
        };
        let mut names = fields.iter().map(|field| resource.get(field));
        match names.find(|name| name.exists() && name.str() != Some("")) {
            None => report.add(
                resource,
                format!("this has no name, {OUTCOME}").help("Give it one."),
            ),
            Some(name) if !seen.insert((url, name.value())) => {
                let message =
                    format!("an earlier resource has this name, {OUTCOME}").help("Rename one.");
                report.add(name, message);
            }
            Some(_) => {}
        }
    }
}
