//! A control plane, and stand-ins for the kubelet and kube-proxy that it lacks.

mod api;
mod authority;
mod control_plane;
pub mod crds;
pub mod objects;
mod process;
mod release;
mod replica;
pub mod repository;
mod service;

use std::fmt::Debug;
use std::time::{Duration, Instant};

pub use self::api::Reply;
pub use self::authority::{Authority, decode, encode};
pub use self::control_plane::{AUDITOR, ControlPlane, Logged};
pub use self::process::{Daemon, Run, isolated, run, tools};
pub use self::release::{CHART, Gate, HOST, NAME, Release};
pub use self::replica::{Replica, read_answer, review_request};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(150);

/// Reads until the result is accepted, and returns it.
#[track_caller]
pub fn eventually<T: Debug>(mut read: impl FnMut() -> T, accept: impl Fn(&T) -> bool) -> T {
    let start = Instant::now();
    loop {
        let seen = read();
        if accept(&seen) {
            return seen;
        }
        assert!(
            start.elapsed() < PATIENCE,
            "gave up waiting; last seen: {seen:?}"
        );
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn items(list: &serde_json::Value) -> impl Iterator<Item = &serde_json::Value> {
    list.as_array().into_iter().flatten()
}

#[track_caller]
pub fn text(value: &serde_json::Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not a string: {value}"))
}
