//! The built binary and the chart against a real etcd and kube-apiserver, which each test starts
//! for itself.
//!
//! `cargo test --test cluster -- --ignored --test-threads 2`
#![cfg(test)]

mod action;
mod audit;
mod availability;
mod building;
mod certificates;
mod chart;
mod controllers;
mod downloads;
mod impact;
mod proxies;
mod rbac;
mod reading;
mod reports;
mod rewrite;
mod rollout;
mod rules;
mod sequences;
mod support;
mod upgrade;
mod urls;
mod watches;
