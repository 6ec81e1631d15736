//! Which controller serves an object, and with which EnvoyProxy.

use super::attachment::{self, gateway_of};
use super::object::{all_known, tagged};
use super::prelude::*;
use crate::engine::graph::DEFAULT_NAMESPACE;
use crate::engine::model::kind::ENVOY_GROUP;
use crate::engine::model::release::{Release, Version};

pub const ENVOY_CLASS_TAG: &str = "controller|envoy";
pub const OTHER_CLASS_TAG: &str = "controller|other";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Served {
    /// By Envoy Gateway and nothing else.
    ByEnvoy,
    /// By Envoy Gateway, and perhaps by a controller on which the object works.
    PartlyByEnvoy,
    /// By another controller, or by one that is not known.
    Elsewhere,
}

impl Served {
    pub fn by_controller(name: &str) -> Self {
        // Several installations in one cluster differ in the part after the slash.
        if name
            .split_once('/')
            .is_some_and(|(domain, _)| domain == ENVOY_GROUP)
        {
            Self::ByEnvoy
        } else {
            Self::Elsewhere
        }
    }

    pub fn involves_envoy(self) -> bool {
        self != Self::Elsewhere
    }

    pub fn doubted(self) -> Self {
        if self.involves_envoy() {
            Self::PartlyByEnvoy
        } else {
            self
        }
    }

    pub fn doubted_unless(self, certain: bool) -> Self {
        if certain { self } else { self.doubted() }
    }

    /// Reports a fault that only Envoy Gateway minds.
    pub fn report<'a>(self, report: &mut Report<'a>, at: Cursor<'a>, message: impl Into<String>) {
        if self.involves_envoy() {
            add_or_warn(report, self == Self::ByEnvoy, at, message);
        }
    }

    /// As [`Served::report`], from Envoy Gateway `since` on.
    pub fn report_since<'a>(
        self,
        since: Version,
        report: &mut Report<'a>,
        at: Cursor<'a>,
        message: impl Into<String>,
    ) {
        match self {
            Self::ByEnvoy => report.add_since(Release::EnvoyGateway(since), at, message),
            Self::PartlyByEnvoy | Self::Elsewhere => self.report(report, at, message),
        }
    }
}

pub fn served(subject: &Subject<'_>) -> Served {
    *subject.resolved.served.get_or_init(|| {
        let object = Object::under_review(subject);
        // A patch may leave out the field that names its parent, and then the stored object has it.
        let naming = |field| {
            if subject.spec.get(field).is_unknown() {
                object.key.find(subject).found()
            } else {
                Some(object)
            }
        };
        // Without a namespace, the parent that was found may not be the one that the object gets.
        let is_pinned = |parent: Cursor<'_>| {
            subject.stated_namespace().is_some() || parent.get("namespace").exists()
        };
        let of_parents = |parents: &[attachment::Parent<'_>]| {
            let each = parents
                .iter()
                .map(|parent| parent.served.doubted_unless(is_pinned(parent.at)));
            each.reduce(|a, b| if a == b { a } else { Served::PartlyByEnvoy })
        };
        let served = match subject.kind {
            kind if kind.group() == ENVOY_GROUP => Some(Served::ByEnvoy),
            Kind::GatewayClass => naming("controllerName").map(|class| of_class(&class)),
            Kind::Gateway => {
                naming("gatewayClassName").map(|gateway| of_gateway(subject, &gateway))
            }
            Kind::ListenerSet => naming("parentRef").and_then(|set| {
                let gateway = gateway_of(subject, &set).found()?;
                Some(
                    of_gateway(subject, &gateway)
                        .doubted_unless(is_pinned(set.spec.get("parentRef"))),
                )
            }),
            kind if !ROUTES.contains(&kind) => Some(of_every_class(subject)),
            _ if subject.spec.get("parentRefs").is_unknown() => naming("parentRefs")
                .and_then(|stored| of_parents(&attachment::resolve(subject, &stored))),
            _ => of_parents(attachment::parents(subject)),
        };
        served.unwrap_or(Served::Elsewhere)
    })
}

fn of_class(class: &Object<'_>) -> Served {
    Served::by_controller(class.spec.get("controllerName").str().unwrap_or_default())
}

pub fn of_gateway(subject: &Subject<'_>, gateway: &Object<'_>) -> Served {
    controller_name(subject, gateway).map_or(Served::Elsewhere, Served::by_controller)
}

pub fn controller_name<'a>(subject: &Subject<'a>, gateway: &Object<'_>) -> Option<&'a str> {
    match class_of(subject, gateway).found() {
        Some(class) => class.spec.get("controllerName").str(),
        None => subject
            .settings
            .gateway_classes
            .get(gateway.spec.get("gatewayClassName").str()?)
            .map(String::as_str),
    }
}

/// For objects that name no class, such as a policy on a Service: Envoy Gateway's if every class is.
pub fn of_every_class(subject: &Subject<'_>) -> Served {
    let exists = |tag, served| {
        tagged(subject, Kind::GatewayClass, tag).next().is_some()
            || subject
                .settings
                .gateway_classes
                .values()
                .any(|name| Served::by_controller(name) == served)
    };
    if exists(ENVOY_CLASS_TAG, Served::ByEnvoy) && !exists(OTHER_CLASS_TAG, Served::Elsewhere) {
        Served::ByEnvoy.doubted_unless(all_known(subject, Kind::GatewayClass))
    } else {
        Served::Elsewhere
    }
}

pub fn class_of<'a>(subject: &Subject<'a>, gateway: &Object<'_>) -> Lookup<Object<'a>> {
    let name = gateway.spec.get("gatewayClassName").str();
    name.map_or(Lookup::Unknown, |name| {
        ObjectKey::new(Kind::GatewayClass, "", name).find(subject)
    })
}

/// The `parametersRef` of a GatewayClass or a Gateway.
pub fn parameters_ref<'a>(owner: &Object<'a>) -> Cursor<'a> {
    let holder = if owner.key.kind == Kind::Gateway {
        owner.spec.get("infrastructure")
    } else {
        owner.spec
    };
    holder.get("parametersRef")
}

/// The EnvoyProxy that a GatewayClass or a Gateway names.
pub fn proxy_key<'a>(owner: &Object<'a>) -> Option<ObjectKey<'a>> {
    let reference = parameters_ref(owner);
    let kind = Kind::find(reference.get("group").str()?, reference.get("kind").str()?)?;
    let namespace = match owner.key.kind {
        Kind::Gateway => owner.key.namespace,
        _ => reference.get("namespace").str_or(DEFAULT_NAMESPACE)?,
    };
    (kind == Kind::EnvoyProxy).then_some(ObjectKey::new(
        kind,
        namespace,
        reference.get("name").str()?,
    ))
}

/// `Absent` when the owner has no parameters.
fn proxy_of<'a>(subject: &Subject<'a>, owner: &Object<'_>) -> Lookup<Object<'a>> {
    if parameters_ref(owner).is_absent() {
        return Lookup::Absent;
    }
    proxy_key(owner)
        .and_then(|key| key.find(subject).found())
        .map_or(Lookup::Unknown, Lookup::Found)
}

fn class_setting<'a>(
    subject: &Subject<'a>,
    class: &Object<'_>,
    path: &[&'a str],
) -> Lookup<Cursor<'a>> {
    match proxy_of(subject, class) {
        Lookup::Found(proxy) if proxy.spec.at(path).exists() => Lookup::Found(proxy.spec.at(path)),
        Lookup::Found(_) | Lookup::Absent => Lookup::Absent,
        Lookup::Unknown => Lookup::Unknown,
    }
}

/// A field of the EnvoyProxy in force for a Gateway: its own, which replaces or merges over its class's.
pub fn proxy_setting<'a>(
    subject: &Subject<'a>,
    gateway: &Object<'_>,
    path: &[&'a str],
) -> Lookup<Cursor<'a>> {
    match proxy_of(subject, gateway) {
        Lookup::Found(proxy) if proxy.spec.at(path).exists() => Lookup::Found(proxy.spec.at(path)),
        Lookup::Found(proxy)
            if proxy.spec.get("mergeType").str_or("Replace") == Some("Replace") =>
        {
            Lookup::Absent
        }
        Lookup::Found(_) | Lookup::Absent => class_of(subject, gateway)
            .found()
            .map_or(Lookup::Unknown, |class| {
                class_setting(subject, &class, path)
            }),
        Lookup::Unknown => Lookup::Unknown,
    }
}

/// Whether all Gateways of a class share one fleet. `None` when that is not known.
pub fn merges_gateways(subject: &Subject<'_>, class: &Object<'_>) -> Option<bool> {
    match class_setting(subject, class, &["mergeGateways"]) {
        Lookup::Found(setting) => setting.bool(),
        Lookup::Absent => Some(false),
        Lookup::Unknown => None,
    }
}

pub fn is_merged(subject: &Subject<'_>, gateway: &Object<'_>) -> bool {
    class_of(subject, gateway)
        .found()
        .and_then(|class| merges_gateways(subject, &class))
        == Some(true)
}
