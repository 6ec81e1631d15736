//! What policies attach to, by reference and by selector.

use super::attachment::{self, Attachment, Placement, gateway_of};
use super::grants::{namespaces_open_to, permits};
use super::labels::{admits_namespace, selects};
use super::listener::{Listener, listeners};
use super::object::{CANDIDATES, oldest, tagged};
use super::prelude::*;
use crate::engine::model::kind::GATEWAY_GROUP;

pub struct Target<'a> {
    /// The reference or the selector.
    pub at: Cursor<'a>,
    pub key: ObjectKey<'a>,
    pub section: Option<&'a str>,
    pub object: Lookup<Object<'a>>,
}

impl<'a> Target<'a> {
    pub fn found(&self) -> Option<&Object<'a>> {
        match &self.object {
            Lookup::Found(object) => Some(object),
            Lookup::Absent | Lookup::Unknown => None,
        }
    }

    /// The listeners that a policy on this target takes effect on.
    pub fn placements(&self, subject: &Subject<'a>) -> Vec<Placement<'a>> {
        let Some(&owner) = self.found() else {
            return Vec::new();
        };
        if ROUTES.contains(&owner.key.kind) {
            let attached = |parent: attachment::Parent<'a>| match parent.attachment {
                Attachment::Attached(placement) => Some(placement),
                _ => None,
            };
            return attachment::resolve(subject, &owner)
                .into_iter()
                .filter_map(attached)
                .collect();
        }
        let picked = listeners(owner.spec)
            .filter(|listener| self.section.is_none_or(|name| listener.name() == name));
        vec![Placement {
            owner,
            gateway: gateway_of(subject, &owner).found(),
            listeners: picked.collect(),
        }]
    }
}

/// The kind that a target reference or selector names.
pub fn target_kind(entry: Cursor<'_>) -> Option<Kind> {
    Kind::find(
        entry.get("group").str_or(GATEWAY_GROUP)?,
        entry.get("kind").str()?,
    )
}

pub fn target_refs(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    Some(spec.get("targetRef"))
        .filter(|single| single.exists())
        .into_iter()
        .chain(spec.get("targetRefs").items())
}

fn target_key<'a>(reference: Cursor<'a>, namespace: &'a str) -> Option<ObjectKey<'a>> {
    Some(ObjectKey::new(
        target_kind(reference)?,
        namespace,
        reference.get("name").str()?,
    ))
}

/// The targets of the policy under review. Selectors yield at most [`CANDIDATES`] each.
pub fn targets<'s, 'a>(subject: &'s Subject<'a>) -> &'s [Target<'a>] {
    subject.resolved.targets.get_or_init(|| {
        let named = target_refs(subject.spec).filter_map(|at| {
            let (key, section) = (target_key(at, subject.namespace)?, at.get("sectionName"));
            (!section.is_unknown() || subject.kind == Kind::EnvoyPatchPolicy).then(|| Target {
                at,
                key,
                section: section.str(),
                object: key.find(subject),
            })
        });
        let selected = subject.spec.get("targetSelectors").items().flat_map(|at| {
            let target = move |object: Object<'a>| Target {
                at,
                key: object.key,
                section: None,
                object: Lookup::Found(object),
            };
            selected_by(subject, at).into_iter().map(target)
        });
        named.chain(selected).collect()
    })
}

fn selected_by<'a>(subject: &Subject<'a>, selector: Cursor<'a>) -> Vec<Object<'a>> {
    let Some(kind) = target_kind(selector) else {
        return Vec::new();
    };
    let policy = Object::under_review(subject).key;
    let namespaces = namespaces_open_to(subject, policy, kind).into_iter();
    let candidates = namespaces
        .flat_map(|namespace| tagged(subject, kind, &label_tag(namespace, first_label(selector))));
    candidates
        .take(CANDIDATES)
        .filter(|object| picks(subject, policy, selector, object))
        .collect()
}

fn picks(
    subject: &Subject<'_>,
    policy: ObjectKey<'_>,
    selector: Cursor<'_>,
    object: &Object<'_>,
) -> bool {
    let namespaces = selector.get("namespaces");
    target_kind(selector) == Some(object.key.kind)
        && selects(selector, object.labels)
        && admits_namespace(
            subject,
            namespaces,
            "Same",
            policy.namespace,
            object.key.namespace,
        ) == Some(true)
        && permits(subject, policy, object.key) == Some(true)
}

type Label<'a> = Option<(&'a str, &'a str)>;

/// Each label, and `None` for selectors that require no label in particular.
fn labels_and_none(labels: Cursor<'_>) -> impl Iterator<Item = Label<'_>> {
    labels
        .entries()
        .map(|(key, value)| Some((key, value.str().unwrap_or_default())))
        .chain([None])
}

/// A label that everything a selector picks must have.
fn first_label(selector: Cursor<'_>) -> Label<'_> {
    labels_and_none(selector.get("matchLabels"))
        .next()
        .flatten()
}

/// On an object it means "has this label", and on a policy "selects by it". The namespace is empty on a
/// policy that selects beyond its own.
fn label_tag(namespace: &str, label: Label<'_>) -> String {
    let (key, value) = label.unwrap_or_default();
    ["label", namespace, key, value].join("|")
}

/// The tags of an object that selectors can pick.
pub fn selectable_tags(namespace: &str, labels: Cursor<'_>) -> Vec<String> {
    labels_and_none(labels)
        .map(|label| label_tag(namespace, label))
        .collect()
}

pub fn policy_tags(namespace: &str, spec: Cursor<'_>) -> Vec<String> {
    let named = target_refs(spec).filter_map(|at| {
        Some(
            target_key(at, namespace)?
                .tag("target", at.get("sectionName").str().unwrap_or_default()),
        )
    });
    let selecting = spec.get("targetSelectors").items().map(|selector| {
        let stays_home = selector.at(&["namespaces", "from"]).str_or("Same") == Some("Same");
        label_tag(
            if stays_home { namespace } else { "" },
            first_label(selector),
        )
    });
    named.chain(selecting).collect()
}

/// The policies of a kind, other than the subject, that name exactly this target and section.
pub fn policies_naming<'s, 'a>(
    subject: &'s Subject<'a>,
    kind: Kind,
    target: ObjectKey<'_>,
    section: Option<&str>,
) -> impl Iterator<Item = Object<'a>> + use<'s, 'a> {
    tagged(
        subject,
        kind,
        &target.tag("target", section.unwrap_or_default()),
    )
}

/// As [`policies_naming`], with the policies that select the target.
pub fn policies_on<'a>(
    subject: &Subject<'a>,
    kind: Kind,
    target: &Object<'_>,
    section: Option<&str>,
) -> Vec<Object<'a>> {
    let mut policies: Vec<_> = policies_naming(subject, kind, target.key, section).collect();
    if section.is_none() {
        let tags = labels_and_none(target.labels)
            .flat_map(|label| [target.key.namespace, ""].map(|scope| label_tag(scope, label)));
        let selects_it = |policy: &Object<'_>| {
            policy
                .spec
                .get("targetSelectors")
                .items()
                .any(|selector| picks(subject, policy.key, selector, target))
        };
        policies.extend(
            tags.flat_map(|tag| tagged(subject, kind, &tag))
                .filter(selects_it),
        );
    }
    policies
}

/// The policy of a kind that governs a listener: the one on the listener, else on its owner, else on the Gateway.
pub fn policy_over<'a>(
    subject: &Subject<'a>,
    kind: Kind,
    placed: &Placement<'a>,
    listener: Listener<'a>,
) -> Option<Object<'a>> {
    let scopes = [(placed.owner, Some(listener.name())), (placed.owner, None)].into_iter();
    let mut scopes = scopes.chain(placed.gateway.map(|gateway| (gateway, None)));
    scopes.find_map(|(target, section)| oldest(policies_on(subject, kind, &target, section)))
}

/// The policies that the one under review is merged into, each with the kind of route that ties the two.
pub fn merge_parents<'a>(subject: &Subject<'a>) -> Vec<(Kind, Object<'a>)> {
    let mut parents = Vec::new();
    if subject.kind == Kind::EnvoyProxy
        || subject
            .spec
            .get("mergeType")
            .str()
            .is_none_or(|merge| merge == "Replace")
    {
        return parents;
    }
    for target in targets(subject)
        .iter()
        .filter(|target| ROUTES.contains(&target.key.kind))
        .take(CANDIDATES)
    {
        for placed in target.placements(subject) {
            let over = placed
                .listeners
                .iter()
                .filter_map(|listener| policy_over(subject, subject.kind, &placed, *listener));
            parents.extend(over.map(|parent| (target.key.kind, parent)));
        }
    }
    parents.sort_by_key(|(route, parent)| (*route, parent.key.namespace, parent.key.name));
    parents.dedup_by_key(|(route, parent)| (*route, parent.key));
    parents
}
