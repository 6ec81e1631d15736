//! Prometheus metrics. Every label value comes from a fixed set or a loaded CRD, never from a
//! request.

use std::collections::BTreeSet;
use std::time::Duration;

use prometheus::core::Collector;
use prometheus::{
    HistogramOpts, HistogramVec, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, TextEncoder,
};

use super::admit::Hook;
use super::decision::Decision;
use super::intake::Rejection;
use crate::engine::model::finding::Severity;
use crate::engine::model::lookup::Completeness;
use crate::engine::snapshot::Snapshot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewResult {
    Allowed,
    Warned,
    Denied,
    Patched,
    Skipped,
    BadRequest,
    Unavailable,
}

impl ReviewResult {
    pub fn of(rejection: &Rejection) -> Self {
        if rejection.status().is_client_error() {
            Self::BadRequest
        } else {
            Self::Unavailable
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Warned => "warned",
            Self::Denied => "denied",
            Self::Patched => "patched",
            Self::Skipped => "skipped",
            Self::BadRequest => "bad_request",
            Self::Unavailable => "unavailable",
        }
    }
}

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    latency: HistogramVec,
    findings: IntCounterVec,
    would_refuse: IntCounterVec,
    rewrites: IntCounterVec,
    old_version_writes: IntCounterVec,
    rule_failures: IntCounterVec,
    certificate_expiry: IntGauge,
    crds: IntGauge,
    watches: IntGaugeVec,
    neighbours: IntGaugeVec,
    controllers: IntGaugeVec,
}

fn register<T: Collector + Clone + 'static>(
    registry: &Registry,
    metric: T,
) -> prometheus::Result<T> {
    registry.register(Box::new(metric.clone())).map(|()| metric)
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let registry = Registry::new();
        let counter = |name: &str, help: &str, labels| {
            register(
                &registry,
                IntCounterVec::new(Opts::new(name, help), labels)?,
            )
        };
        let gauges = |name: &str, help: &str| {
            register(
                &registry,
                IntGaugeVec::new(Opts::new(name, help), &["kind"])?,
            )
        };
        let gauge = |name: &str, help: &str| register(&registry, IntGauge::new(name, help)?);
        let latency = HistogramOpts::new(
            "crdgate_request_duration_seconds",
            "Time from a request's headers to its answer.",
        )
        .buckets(vec![
            0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 3.0, 10.0,
        ]);
        Ok(Self {
            requests: counter(
                "crdgate_requests_total",
                "Admission requests.",
                &["route", "kind", "result"],
            )?,
            latency: register(&registry, HistogramVec::new(latency, &["route"])?)?,
            findings: counter(
                "crdgate_findings_total",
                "Findings reported.",
                &["rule", "severity"],
            )?,
            would_refuse: counter(
                "crdgate_would_refuse_total",
                "Requests that a rule would have refused without warnOnly.",
                &["rule", "kind"],
            )?,
            rewrites: counter(
                "crdgate_rewrites_total",
                "Objects moved off an old version.",
                &["kind"],
            )?,
            old_version_writes: counter(
                "crdgate_old_version_writes_total",
                "Writes that a client sent with an old version.",
                &["kind", "api_version"],
            )?,
            rule_failures: counter(
                "crdgate_rule_failures_total",
                "Rules that failed on an object and were skipped.",
                &["rule"],
            )?,
            certificate_expiry: gauge(
                "crdgate_certificate_expiry_timestamp_seconds",
                "When the served certificate expires.",
            )?,
            crds: gauge(
                "crdgate_crds",
                "CRDs loaded from the cluster and from files.",
            )?,
            watches: gauges(
                "crdgate_watch_connected",
                "1 while a kind is watched, 0 while its last list is served.",
            )?,
            neighbours: gauges(
                "crdgate_neighbours",
                "Objects cached for cross-object rules.",
            )?,
            controllers: register(
                &registry,
                IntGaugeVec::new(
                    Opts::new(
                        "crdgate_controller_info",
                        "1 for each source of a controller's profile.",
                    ),
                    &["controller", "version", "source"],
                )?,
            )?,
            registry,
        })
    }

    pub fn count_request(&self, route: Hook, kind: &str, outcome: ReviewResult, elapsed: Duration) {
        self.requests
            .with_label_values(&[route.path(), kind, outcome.label()])
            .inc();
        self.latency
            .with_label_values(&[route.path()])
            .observe(elapsed.as_secs_f64());
    }

    pub fn count_decision(&self, kind: &str, decision: &Decision<'_>) {
        let reported = [
            (Severity::Error, &decision.refusing),
            (Severity::Warning, &decision.held_back),
            (Severity::Warning, &decision.warnings),
        ];
        for (severity, findings) in reported {
            for finding in findings {
                let labels = [finding.rule, severity.as_str()];
                self.findings.with_label_values(&labels).inc();
            }
        }
        let rules = decision.held_back.iter().map(|finding| finding.rule);
        for rule in BTreeSet::from_iter(rules) {
            self.would_refuse.with_label_values(&[rule, kind]).inc();
        }
    }

    pub fn count_rule_failure(&self, rule: &str) {
        self.rule_failures.with_label_values(&[rule]).inc();
    }

    pub fn count_rewrite(&self, kind: &str) {
        self.rewrites.with_label_values(&[kind]).inc();
    }

    /// Both labels are from the alias map or a loaded CRD.
    pub fn count_old_version(&self, kind: &str, api_version: &str) {
        self.old_version_writes
            .with_label_values(&[kind, api_version])
            .inc();
    }

    pub fn render(&self, snapshot: &Snapshot, certificate_expiry: Option<i64>) -> String {
        let number = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        self.certificate_expiry
            .set(certificate_expiry.unwrap_or_default());
        self.crds.set(number(snapshot.catalog.all_loaded().count()));
        self.watches.reset();
        self.neighbours.reset();
        self.watches.reset();
        let set_watch =
            |kind: &str, is_up: bool| self.watches.with_label_values(&[kind]).set(is_up.into());
        if snapshot.catalog.cluster.is_some() {
            let completeness = snapshot.catalog.cluster_completeness;
            set_watch(
                "CustomResourceDefinition",
                completeness == Completeness::Complete,
            );
        }
        for (kind, index) in snapshot.graph.kinds() {
            if index.has_failed_watch || index.completeness == Completeness::Complete {
                set_watch(kind.name(), !index.has_failed_watch);
            }
            self.neighbours
                .with_label_values(&[kind.name()])
                .set(number(index.len()));
        }
        self.controllers.reset();
        let sightings = snapshot.world().sightings();
        for found in sightings.into_iter().filter(|found| found.is_believed) {
            let version = found.version.map(|it| it.to_string()).unwrap_or_default();
            let source = found
                .source
                .map(|key| format!("{}/{}", key.kind, key.short_name()));
            let source = source.unwrap_or_else(|| "configuration".to_owned());
            let labels = [found.controller.to_string(), version, source];
            self.controllers.with_label_values(&labels).set(1);
        }
        TextEncoder::new()
            .encode_to_string(&self.registry.gather())
            .unwrap_or_default()
    }
}
