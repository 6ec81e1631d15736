//! The selectors, labels and ports of workloads.

use std::collections::HashSet;

use super::{API_SERVER, REFUSED, check_number, check_port_name, check_protocol, refuse};
use crate::engine::graph::nodes::workload::pod_template;
use crate::engine::model::kind::WORKLOADS;
use crate::engine::model::labels::{Selector, label_faults, selector_faults};
use crate::engine::rules::prelude::*;

pub static CHECKS: &[Check] = &[Check::on(&WORKLOAD_INVALID, WORKLOADS, workload_invalid)];

static WORKLOAD_INVALID: Rule = Rule {
    id: "kubernetes/workload-invalid",
    severity: Severity::Error,
    summary: "A workload's selector does not match its own pod template, or a label or a container's \
        port is not valid. The name of a port has at most 15 characters.",
    effect: REFUSED,
    fix: "Correct the field that the message names.",
    upstream: API_SERVER,
};

fn workload_invalid<'a>(subject: &Subject<'a>, report: &mut Report<'a>) {
    let template = pod_template(subject.kind, subject.root);
    let labels = template.at(&["metadata", "labels"]);
    let selector = subject.spec.get("selector");
    // The schema has the labels of a bare Pod.
    let label_faults = label_faults(labels).filter(|_| subject.kind != Kind::Pod);
    for (at, fault) in label_faults.chain(selector_faults(selector)) {
        report.add(at, fault);
    }
    let knows_labels = !labels.is_partial() && !labels.is_unknown() && template.exists();
    if subject.kind != Kind::Job
        && knows_labels
        && Selector::read(selector)
            .matches(&subject.linked.node.labels)
            .is_no()
    {
        refuse(
            report,
            selector,
            "this does not match the labels of the pod template",
            "Give the template every label that is selected",
        );
    }
    for container in template.at(&["spec", "containers"]).items() {
        let mut names = HashSet::new();
        for port in container.get("ports").items() {
            check_protocol(port, report);
            check_number(port.get("containerPort"), report);
            check_port_name(port.get("name"), report);
            if port
                .get("name")
                .str()
                .is_some_and(|name| !name.is_empty() && !names.insert(name))
            {
                refuse(
                    report,
                    port.get("name"),
                    "two ports have this name",
                    "Rename one",
                );
            }
        }
    }
}
