//! The moves that depend on more than one field. Each keeps what the object does.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde_json::{Value, json};

use super::Obstacle;
use super::draft::{Draft, DraftStep};
use crate::engine::alias::edit::FieldChange;
use crate::engine::alias::moves::Conversion;
use crate::engine::model::Shape;
use crate::engine::model::cursor::Cursor;
use crate::engine::model::path::FieldPath;

/// The field that is moved.
struct Old<'a> {
    parent: &'a FieldPath,
    field: &'a str,
    value: Value,
}

impl Old<'_> {
    fn path(&self) -> FieldPath {
        self.parent.clone().field(self.field)
    }

    fn stop(&self, reason: &str) -> DraftStep {
        Err(Obstacle::new(self.path(), reason))
    }

    fn remove(&self, draft: &mut Draft) -> DraftStep {
        draft.edit(self.parent, self.field, FieldChange::Remove)
    }
}

pub fn apply(
    conversion: Conversion,
    draft: &mut Draft,
    parent: &FieldPath,
    field: &str,
) -> DraftStep {
    let old = Old {
        parent,
        field,
        value: draft.get(parent, field).cloned().unwrap_or_default(),
    };
    match conversion {
        Conversion::OwnNamespace => own_namespace(draft, &old),
        Conversion::PodSelector => pod_selector(draft, &old),
        Conversion::UpdateOnDelete => update_on_delete(draft, &old),
        Conversion::GatewayBackendTls => backend_tls(draft, &old),
        Conversion::GatewayFrontendTls => frontend_tls(draft, &old),
        Conversion::Compressor => compressor(draft, &old),
        Conversion::RateLimitType => rate_limit_type(draft, &old),
        Conversion::HashHeaders => hash_headers(draft, &old),
        Conversion::TracingTags => tracing_tags(draft, &old),
        Conversion::ServiceAddress => service_address(draft, &old),
    }
}

fn own_namespace(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    match draft.root().at(&["metadata", "namespace"]).value() {
        Some(own) if *own == old.value => old.remove(draft),
        Some(_) => old.stop(
            "the target must be in the policy's namespace; move \
             the policy and its CA objects there",
        ),
        None => old.stop(
            "the target must be in the policy's namespace; set metadata.namespace \
             to this one",
        ),
    }
}

/// The old versions took a missing selector from the template's labels.
fn pod_selector(draft: &mut Draft, template: &Old<'_>) -> DraftStep {
    if draft.shape == Shape::Patch || draft.get(template.parent, "selector").is_some() {
        return Ok(());
    }
    let labels = Cursor::new(&template.value).at(&["metadata", "labels"]);
    match labels.value().filter(|_| labels.entries().next().is_some()) {
        Some(labels) => draft.set(
            template.parent,
            &["selector", "matchLabels"],
            labels.clone(),
        ),
        None => template
            .stop("apps/v1 needs spec.selector, and the template has no labels to make one from"),
    }
}

/// The default became RollingUpdate, which would restart every pod on the next change.
fn update_on_delete(draft: &mut Draft, template: &Old<'_>) -> DraftStep {
    if !draft
        .root()
        .at(&["spec", "updateStrategy", "type"])
        .is_absent()
    {
        return Ok(());
    }
    draft.set(template.parent, &["updateStrategy", "type"], "OnDelete")
}

fn backend_tls(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    if draft.root().at(&["spec", "tls", "backend"]).exists() {
        return Err(Obstacle::both(old.parent, old.field, "tls.backend"));
    }
    draft.set(old.parent, &["tls", "backend"], old.value.clone())?;
    old.remove(draft)
}

/// Client certificates are now checked by port, so all the listeners move together.
fn frontend_tls(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    if draft.shape == Shape::Patch {
        return old.stop(
            "this moves to spec.tls.frontend for its whole port, and \
             a patch may not show every listener",
        );
    }
    if draft.root().at(&["spec", "tls", "frontend"]).exists() {
        return Err(Obstacle::both(old.parent, old.field, "spec.tls.frontend"));
    }
    let mut by_port = BTreeMap::new();
    let mut holders = Vec::new();
    for (index, listener) in draft.root().at(&["spec", "listeners"]).items().enumerate() {
        let tls = listener.get("tls");
        let path = FieldPath::of(&["spec", "listeners"])
            .index(index)
            .field("tls");
        let validation = tls.get(old.field).value();
        if validation.is_none() && (!tls.exists() || tls.get("mode").str() == Some("Passthrough")) {
            continue;
        }
        if *by_port
            .entry(listener.get("port").int())
            .or_insert(validation)
            != validation
        {
            let reason = "listeners on this port check client certificates differently, and \
                          spec.tls.frontend has one setting for each port; give them separate \
                          ports, or one setting";
            return Err(Obstacle::new(path, reason));
        }
        holders.extend(validation.map(|_| path));
    }
    let setting = |(port, validation): (_, Option<_>)| {
        Some(json!({"port": port, "tls": {"validation": validation?}}))
    };
    let frontend = json!({
        "default": {},
        "perPort": by_port.into_iter().filter_map(setting).collect::<Vec<_>>(),
    });
    draft.set(&FieldPath::of(&["spec"]), &["tls", "frontend"], frontend)?;
    holders
        .iter()
        .try_for_each(|tls| draft.edit(tls, old.field, FieldChange::Remove))
}

/// An entry of `compressor` without the field that its type names is ignored.
fn compressor(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    for (index, entry) in Cursor::new(&old.value).items().enumerate() {
        let Some(name @ ("Gzip" | "Brotli" | "Zstd")) = entry.get("type").str() else {
            return Err(Obstacle::new(
                old.path().index(index),
                "the type must be Gzip, Brotli or Zstd",
            ));
        };
        let settings = name.to_lowercase();
        if !entry.get(&settings).exists() {
            draft.set(&old.path().index(index), &[&settings], json!({}))?;
        }
    }
    draft.rename(old.parent, old.field, "compressor")
}

fn rate_limit_type(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    let other = match old.value.as_str() {
        Some("Global") => "local",
        Some("Local") => "global",
        _ => return old.stop("the type must be Global or Local"),
    };
    if draft.root().at(&["spec", "rateLimit", other]).is_absent() {
        return old.remove(draft);
    }
    old.stop(&format!(
        "without type, any {other} limits take effect too; remove them with it, \
             or keep both on purpose"
    ))
}

fn hash_headers(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    if draft
        .get(old.parent, "type")
        .is_some_and(|name| name != "Header")
    {
        return old.stop("this needs type Header; remove it, or write headers with type Headers");
    }
    draft.set(old.parent, &["type"], "Headers")?;
    draft.wrap(old.parent, old.field, "headers")
}

fn tracing_tags(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    let beside = draft.get(old.parent, "tags").cloned();
    let target = if beside.is_some() {
        old.parent.clone().field("tags")
    } else {
        old.path()
    };
    for (name, tag) in Cursor::new(&old.value).entries() {
        let literal = tag
            .at(&["literal", "value"])
            .str()
            .filter(|_| tag.get("type").str_or("Literal") == Some("Literal"));
        let Some(literal) = literal else {
            let reason = "a format string treats a missing header or variable differently; write \
                          this one in tags yourself";
            return Err(Obstacle::new(old.path().field(name), reason));
        };
        if beside.as_ref().is_some_and(|tags| tags.get(name).is_some()) {
            return Err(Obstacle::both(
                &old.path(),
                name,
                "the tag of that name in tags",
            ));
        }
        draft.set(&target, &[name], literal.replace('%', "%%"))?;
    }
    if beside.is_some() {
        old.remove(draft)
    } else {
        draft.rename(old.parent, old.field, "tags")
    }
}

fn service_address(draft: &mut Draft, old: &Old<'_>) -> DraftStep {
    if let Some(other) = ["fqdn", "ip", "unix"]
        .into_iter()
        .find(|name| draft.get(old.parent, name).is_some())
    {
        return Err(Obstacle::both(old.parent, old.field, other));
    }
    let (Some(host), Some(port)) = (old.value.as_str(), draft.get(old.parent, "port").cloned())
    else {
        return old.stop("write fqdn or ip, with a port");
    };
    let (form, key) = if host.parse::<IpAddr>().is_ok() {
        ("ip", "address")
    } else {
        ("fqdn", "hostname")
    };
    draft.set(old.parent, &[form], json!({key: host, "port": port}))?;
    draft.edit(old.parent, "port", FieldChange::Remove)?;
    old.remove(draft)
}
