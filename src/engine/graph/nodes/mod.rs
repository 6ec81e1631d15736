//! What rules need to know of each kind, as types. One function per kind reads it from an object.
//!
//! A value that a patch leaves out, or that has the wrong type, is unknown: `None`, or
//! `Lookup::Unknown` where it could also be surely absent. No rule may find a fault in it.

pub mod announcement;
pub mod authorization;
pub mod backend;
pub mod bgp;
pub mod binding;
pub mod call;
pub mod cert_manager;
pub mod data;
pub mod exposure;
pub mod extension_filter;
pub mod gateway;
pub mod grant;
pub mod guard;
pub mod ingress;
pub mod ingress_annotations;
pub mod installation;
pub mod lb_block;
pub mod link;
pub mod listener;
pub mod local_redirect;
pub mod machine;
pub mod middleware;
pub mod monitor;
pub mod network_policy;
pub mod policy;
pub mod policy_settings;
pub mod pool;
pub mod proxy;
pub mod reference;
pub mod route;
pub mod section;
pub mod service;
pub mod status;
pub mod webhooks;
pub mod workload;
