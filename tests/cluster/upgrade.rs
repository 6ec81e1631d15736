//! `helm upgrade` from release 0.1.0's chart, with its values and its certificate Secret.

use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, pool, reversed_pool};
use crate::support::{CHART, ControlPlane, NAME, Release, Replica, crds, eventually, items, run};

/// Made with `helm package` at that release. It never changes.
const OLD_CHART: &str = "tests/fixtures/0.1.0/crdgate-0.1.0.tgz";

/// The old chart's pod, run by the binary in `CRDGATE_OLD_BINARY` or else by the current one.
fn start_old_replica(plane: &ControlPlane, release: &Release) -> Replica {
    let deployment = plane.api.get(&Release::object("apps/v1", "Deployment"));
    let current = Release::container(plane, &deployment.ok()["spec"]["template"]["spec"]);
    let program = std::env::var_os("CRDGATE_OLD_BINARY");
    let mut old = Command::new(program.as_deref().unwrap_or(current.get_program()));
    old.args(current.get_args()).env_clear();
    for (name, value) in current.get_envs() {
        old.env(name, value.unwrap());
    }
    let replica = Replica::start_all(vec![(old, plane.new_path("old.log"))]).remove(0);
    release.service.add(replica.endpoint);
    replica
}

/// The validating hook fails closed, so a gap in its service fails the first write.
fn write_once(plane: &ControlPlane, round: usize) {
    let mut labelled = pool("steady", 1, 9);
    labelled["metadata"]["labels"] = json!({"round": round.to_string()});
    plane.api.apply(&labelled).ok();
    let faulty = plane.api.apply(&reversed_pool("faulty"));
    assert!(faulty.refuses(REVERSED), "{faulty:?}");
}

fn roll_over(plane: &ControlPlane, release: &Release, old: &mut Replica) -> Vec<Replica> {
    let arguments = [
        "upgrade",
        NAME,
        CHART,
        "--namespace",
        NAME,
        "--reuse-values",
    ];
    run(plane.tool("helm").args(arguments), "").ok();
    let new = release.start(plane, 1);
    eventually(|| new[0].endpoint.is_ready(), |ready| *ready);
    old.process.terminate();
    assert!(old.process.succeeds());
    new
}

#[test]
#[ignore = "needs kube-apiserver: helm upgrades a release in it"]
fn an_upgrade_from_the_last_release_loses_no_write() {
    let plane = ControlPlane::start();
    plane.api.install(&[crds::pools()]);
    let values = json!({"webhook": {"failurePolicy": "Fail"}});
    let release = Release::install_chart(&plane, OLD_CHART, values);
    let mut old = start_old_replica(&plane, &release);
    let probe = || plane.api.dry_run(&reversed_pool("probe"));
    eventually(probe, |reply| reply.refuses(REVERSED));
    let certificate = Release::self_managed_secret(&plane)["data"].take();

    let rounds = AtomicUsize::new(0);
    let write = || write_once(&plane, rounds.fetch_add(1, Ordering::Relaxed));
    let new = std::thread::scope(|scope| {
        let upgrade = scope.spawn(|| roll_over(&plane, &release, &mut old));
        while !upgrade.is_finished() {
            write();
            std::thread::sleep(Duration::from_millis(50));
        }
        upgrade.join().unwrap()
    });
    assert!(rounds.load(Ordering::Relaxed) > 0);
    write();

    let secret = Release::self_managed_secret(&plane);
    assert!(secret["data"] == certificate && new[0].serves(&secret));
    // The hook that is new needs the authority too.
    let [validating, _] = Release::hooks();
    let has_bundles = |hooks: &Value| {
        let bundles = items(hooks).map(|hook| &hook["clientConfig"]["caBundle"]);
        bundles.eq([&certificate["ca.crt"]; 2])
    };
    eventually(
        || plane.api.get(&validating).ok()["webhooks"].take(),
        has_bundles,
    );
}
