//! The three certificate modes, each under `failurePolicy: Fail`.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::objects::{REVERSED, named, pool, reversed_pool};
use crate::support::{
    Authority, ControlPlane, Gate, HOST, NAME, Release, crds, decode, encode, eventually, text,
};

fn strict(tls: Value) -> Value {
    json!({"webhook": {"failurePolicy": "Fail"}, "tls": tls})
}

/// A kept-alive connection would hide a bad certificate, so each write makes the API server shake
/// hands.
#[track_caller]
fn write(gate: &Gate) {
    gate.release.service.hang_up();
    let mut labelled = pool("steady", 1, 9);
    labelled["metadata"]["labels"] = json!({"round": fastrand::u32(..).to_string()});
    let reply = gate.plane.api.apply(&labelled);
    assert!(reply.is_silent(), "{reply:?}");
}

/// Keeps writing until every replica serves the certificate in `secret`, and once more for each.
#[track_caller]
fn write_until_served(gate: &Gate, secret: &Value) {
    let served = || {
        write(gate);
        gate.replicas.iter().all(|replica| replica.serves(secret))
    };
    eventually(served, |served| *served);
    gate.replicas.iter().for_each(|_| write(gate));
}

fn bundles(plane: &ControlPlane) -> [String; 2] {
    Release::hooks()
        .map(|hook| decode(&plane.api.get(&hook).ok()["webhooks"][0]["clientConfig"]["caBundle"]))
}

fn set_bundles(plane: &ControlPlane, pem: &str) {
    for hook in Release::hooks() {
        let patch = json!([{
            "op": "add",
            "path": "/webhooks/0/clientConfig/caBundle",
            "value": encode(pem),
        }]);
        plane
            .kubectl(
                &[
                    "patch",
                    text(&hook["kind"]),
                    NAME,
                    "--type=json",
                    "--patch",
                    &patch.to_string(),
                ],
                "",
            )
            .ok();
    }
}

#[test]
#[ignore = "needs kube-apiserver: replicas race for its Secret"]
fn replicas_agree_on_a_certificate_that_outlives_an_upgrade() {
    let gate = Gate::start_on(ControlPlane::start(), strict(json!({})), 2);
    let plane = &gate.plane;
    let secret = Release::self_managed_secret(plane);
    let authority = decode(&secret["data"]["ca.crt"]);
    assert!(gate.replicas.iter().all(|replica| replica.serves(&secret)));
    assert_eq!(bundles(plane), [&*authority; 2]);
    let writes = || {
        plane
            .requests_by(Release::USER)
            .into_iter()
            .filter(|one| one.is_write() && one.succeeded)
    };
    assert_eq!(
        writes().filter(|write| write.resource == "secrets").count(),
        1
    );

    let before = writes().count();
    Release::helm(
        plane,
        "upgrade",
        json!({"webhook": {"failurePolicy": "Fail", "timeoutSeconds": 29}}),
    )
    .ok();
    assert_eq!(
        plane.api.get(&Release::hooks()[0]).ok()["webhooks"][0]["timeoutSeconds"],
        29
    );
    assert!(Release::self_managed_secret(plane)["data"] == secret["data"]);
    assert_eq!(bundles(plane), [&*authority; 2]);
    assert_eq!(writes().count(), before, "helm left nothing to repair");
    write(&gate);

    set_bundles(plane, "");
    eventually(|| bundles(plane), |bundles| *bundles == [&*authority; 2]);
    gate.await_calls();

    // The chart's notes turn crdgate off this way, until the next upgrade.
    Release::hooks()
        .iter()
        .for_each(|hook| _ = plane.api.delete(hook).ok());
    Release::helm(plane, "upgrade", strict(json!({}))).ok();
    eventually(|| bundles(plane), |bundles| *bundles == [&*authority; 2]);
    gate.await_calls();

    plane.api.merge(&secret, json!({"data": null})).ok();
    let refilled = eventually(
        || Release::self_managed_secret(plane),
        |secret| secret["data"].is_object(),
    );
    assert_ne!(decode(&refilled["data"]["ca.crt"]), authority);
    write_until_served(&gate, &refilled);

    let key = decode(&secret["data"]["tls.key"]);
    for replica in &gate.replicas {
        let log = replica.process.log();
        assert!(
            !log.contains("cannot be used"),
            "an empty Secret is no fault:\n{log}"
        );
        assert!(
            !log.contains(key.lines().nth(1).unwrap())
                && !log.contains(text(&secret["data"]["tls.key"]))
        );
    }
}

#[test]
#[ignore = "needs kube-apiserver: it verifies each new certificate"]
fn a_renewal_and_a_rotation_fail_no_request() {
    let gate = Gate::start_on(
        ControlPlane::start(),
        strict(json!({"lifetime": "45s", "caLifetime": "90s"})),
        2,
    );
    let expiry = || {
        gate.replicas[0]
            .metric("crdgate_certificate_expiry_timestamp_seconds")
            .unwrap()
    };
    let mut secret = Release::self_managed_secret(&gate.plane);
    let first_expiry = expiry();
    let mut renewed = false;
    let mut rotated = false;
    let step = || {
        write(&gate);
        std::thread::sleep(Duration::from_millis(100));
        let next = Release::self_managed_secret(&gate.plane);
        if next["data"] != secret["data"]
            && gate.replicas.iter().all(|replica| replica.serves(&next))
        {
            *(if next["data"]["ca.key"] == secret["data"]["ca.key"] {
                &mut renewed
            } else {
                &mut rotated
            }) = true;
            secret = next;
        }
        (renewed, rotated)
    };
    eventually(step, |seen| *seen == (true, true));
    gate.replicas.iter().for_each(|_| write(&gate));
    assert!(expiry() > first_expiry);
}

#[test]
#[ignore = "needs kube-apiserver: it verifies each new certificate"]
fn an_existing_secret_is_followed_when_replaced_and_ignored_when_broken() {
    let plane = ControlPlane::start();
    let first = Authority::new("first").secret("ours", HOST);
    plane.api.apply(&named("v1", "Namespace", NAME)).ok();
    plane.api.apply(&first).ok();
    let gate = Gate::start_on(
        plane,
        strict(json!({"mode": "existingSecret", "secretName": "ours"})),
        2,
    );
    let api = &gate.plane.api;
    write_until_served(&gate, &first);

    api.merge(&first, json!({"data": {"tls.key": encode("not a key")}}))
        .ok();
    for replica in &gate.replicas {
        eventually(
            || replica.process.log(),
            |log| log.contains("the certificate Secret cannot be used"),
        );
        assert!(replica.serves(&first));
    }
    api.delete(&first).ok();
    write(&gate);

    let second = Authority::new("second").secret("ours", HOST);
    api.apply(&second).ok();
    write_until_served(&gate, &second);
    assert!(
        !gate
            .plane
            .requests_by(Release::USER)
            .iter()
            .any(|one| one.is_write() && one.resource == "secrets")
    );
}

#[test]
#[ignore = "needs kube-apiserver: it verifies each new certificate"]
fn what_cert_manager_issues_is_served_and_nothing_is_written() {
    let plane = ControlPlane::start();
    plane
        .api
        .install(&["Certificate", "Issuer"].map(|kind| crds::open("cert-manager.io", "v1", kind)));
    plane.api.install(&[crds::pools()]);
    let release = Release::install(&plane, strict(json!({"mode": "certManager"})));
    let gate = Gate {
        replicas: release.start(&plane, 1),
        release,
        plane,
    };
    let plane = &gate.plane;
    let replica = &gate.replicas[0];
    eventually(
        || replica.process.log(),
        |log| log.contains("it does not exist"),
    );
    assert!(!replica.endpoint.is_ready());

    // From here the test does what cert-manager would, knowing only what the chart's objects say.
    let [source, same] = Release::hooks().map(|hook| {
        plane.api.get(&hook).ok()["metadata"]["annotations"]["cert-manager.io/inject-ca-from"]
            .take()
    });
    assert_eq!(source, same);
    let wanted = plane
        .api
        .get(&named("cert-manager.io/v1", "Certificate", text(&source)))
        .ok();
    let authority = Authority::new("cert-manager");
    let issue = || {
        let secret = authority.secret(
            text(&wanted["spec"]["secretName"]),
            text(&wanted["spec"]["dnsNames"][0]),
        );
        plane.api.apply(&secret).ok()
    };
    issue();
    set_bundles(plane, &authority.pem());
    gate.await_calls();

    write_until_served(&gate, &issue());
    assert!(
        plane
            .api
            .apply(&reversed_pool("backwards"))
            .refuses(REVERSED)
    );
    assert!(
        !plane
            .requests_by(Release::USER)
            .iter()
            .any(|request| request.is_write())
    );
}
