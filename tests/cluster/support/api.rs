//! Requests as the administrator, for what would be slow through kubectl.

use serde_json::{Value, json};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use super::objects::{named, plural};
use super::{PATIENCE, eventually, items, text};

const DISCOVERY: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList";

#[derive(Debug, Default)]
pub struct Reply {
    /// 0 when there was no answer.
    pub code: u16,
    pub body: Value,
    /// The warnings, and the message of a failure.
    pub said: String,
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.code)
    }

    pub fn is_silent(&self) -> bool {
        self.is_ok() && self.said.is_empty()
    }

    pub fn warns(&self, words: &str) -> bool {
        self.is_ok() && self.said.contains(words)
    }

    pub fn refuses(&self, words: &str) -> bool {
        !self.is_ok() && self.said.contains(words)
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.is_ok(), "{self:?}");
        self.body
    }
}

pub fn agent(authority: Option<&str>) -> ureq::Agent {
    let roots = Vec::from_iter(authority.map(|pem| Certificate::from_pem(pem.as_bytes()).unwrap()));
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(super::authority::provider());
    let config = ureq::Agent::config_builder()
        .proxy(None)
        .http_status_as_error(false);
    config
        .timeout_global(Some(PATIENCE))
        .tls_config(tls.build())
        .build()
        .into()
}

pub struct Api {
    pub agent: ureq::Agent,
    pub url: String,
    pub token: String,
}

/// An object with no name gives the path of its collection.
fn path(object: &Value) -> String {
    let version = text(&object["apiVersion"]);
    let metadata = &object["metadata"];
    let root = if version.contains('/') { "apis" } else { "api" };
    let namespace = metadata["namespace"]
        .as_str()
        .map(|name| format!("/namespaces/{name}"))
        .unwrap_or_default();
    let name = metadata["name"].as_str().unwrap_or_default();
    format!(
        "/{root}/{version}{namespace}/{}/{name}",
        plural(text(&object["kind"]))
    )
    .trim_end_matches('/')
    .to_owned()
}

impl Api {
    pub fn send(&self, method: &str, path: &str, media_type: &str, body: Option<&Value>) -> Reply {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header("authorization", format!("Bearer {}", self.token))
            .header(
                "accept",
                if path == "/apis" {
                    DISCOVERY
                } else {
                    "application/json"
                },
            )
            .header("content-type", format!("application/{media_type}"));
        match self.agent.run(
            request
                .body(body.map(Value::to_string).unwrap_or_default())
                .unwrap(),
        ) {
            Ok(mut response) => {
                let body: Value =
                    serde_json::from_str(&response.body_mut().read_to_string().unwrap())
                        .unwrap_or_default();
                let warnings = response
                    .headers()
                    .get_all("warning")
                    .iter()
                    .map(|one| one.to_str().unwrap());
                let said = warnings
                    .chain(body["message"].as_str())
                    .collect::<Vec<_>>()
                    .join("\n");
                Reply {
                    code: response.status().as_u16(),
                    body,
                    said,
                }
            }
            Err(error) => Reply {
                said: error.to_string(),
                ..Reply::default()
            },
        }
    }

    pub fn get(&self, object: &Value) -> Reply {
        self.send("GET", &path(object), "json", None)
    }

    pub fn delete(&self, object: &Value) -> Reply {
        self.send("DELETE", &path(object), "json", None)
    }

    /// A server-side apply.
    pub fn apply_with(&self, query: &str, object: &Value) -> Reply {
        self.send(
            "PATCH",
            &format!("{}?{query}", path(object)),
            "apply-patch+yaml",
            Some(object),
        )
    }

    pub fn apply(&self, object: &Value) -> Reply {
        self.apply_with("fieldManager=gitops", object)
    }

    pub fn dry_run(&self, object: &Value) -> Reply {
        self.apply_with("fieldManager=gitops&dryRun=All", object)
    }

    pub fn merge(&self, object: &Value, patch: Value) -> Reply {
        self.send(
            "PATCH",
            &format!("{}?fieldManager=editor", path(object)),
            "merge-patch+json",
            Some(&patch),
        )
    }

    pub fn set_status(&self, object: &Value, status: Value) {
        let path = format!("{}/status", path(object));
        self.send(
            "PATCH",
            &path,
            "merge-patch+json",
            Some(&json!({"status": status})),
        )
        .ok();
    }

    /// Returns once each CRD is served at its versions, and no longer at those that it has dropped.
    #[track_caller]
    pub fn install(&self, crds: &[Value]) {
        let versions = |crd: &Value| -> Vec<_> {
            items(&crd["spec"]["versions"])
                .map(|v| v["name"].clone())
                .collect()
        };
        let before: Vec<_> = crds.iter().map(|crd| self.get(crd).body).collect();
        crds.iter().for_each(|crd| _ = self.apply(crd).ok());
        for (crd, before) in crds.iter().zip(before) {
            for version in [versions(crd), versions(&before)].concat() {
                let api_version = format!("{}/{}", text(&crd["spec"]["group"]), text(&version));
                let collection = named(&api_version, text(&crd["spec"]["names"]["kind"]), "");
                let expected = if versions(crd).contains(&version) {
                    200
                } else {
                    404
                };
                eventually(|| self.get(&collection), |reply| reply.code == expected);
            }
        }
        eventually(
            || crds.iter().find(|crd| !self.is_discovered(crd)),
            Option::is_none,
        );
    }

    /// kubectl and helm know a kind only from discovery, which trails the CRD.
    fn is_discovered(&self, crd: &Value) -> bool {
        let groups = self.send("GET", "/apis", "json", None).body;
        let spec = &crd["spec"];
        let group =
            items(&groups["items"]).filter(|group| group["metadata"]["name"] == spec["group"]);
        let resources = group
            .flat_map(|group| items(&group["versions"]))
            .flat_map(|one| items(&one["resources"]));
        resources
            .filter(|one| one["resource"] == spec["names"]["plural"])
            .count()
            == items(&spec["versions"]).count()
    }
}
