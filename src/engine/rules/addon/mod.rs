//! The `addon/` rules: what cert-manager, external-dns and load balancers make of these objects.

mod annotations;
mod certificates;

use super::Check;

pub static CHECKS: &[&[Check]] = &[certificates::CHECKS, annotations::CHECKS];
