//! The `ingress/` rules. They only warn, as an Ingress's controller is seldom known for sure.

mod cutover;
mod referents;

use crate::engine::rules::Check;

pub static CHECKS: &[&[Check]] = &[referents::CHECKS, cutover::CHECKS];

const UPSTREAM: &str = "Kubernetes 1.34; ingress-nginx as of March 2026, Traefik 3.7 and Cilium";
