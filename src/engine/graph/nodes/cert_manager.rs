//! cert-manager's Certificates, and how its issuers answer HTTP challenges.

use crate::engine::model::cursor::Cursor;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::{Key, Name};
use crate::engine::model::kind::Kind;
use crate::engine::model::place::Place;
use crate::engine::model::select::select;

const MOST_ITEMS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    pub secret: Option<Key>,
    pub names: Box<[HostPattern]>,
}

impl Certificate {
    pub fn read(spec: Cursor<'_>, namespace: &str) -> Self {
        let secret = spec.get("secretName").str();
        let names = spec.get("dnsNames").items().take(MOST_ITEMS);
        Self {
            secret: secret.map(|name| Key::new(Kind::Secret, namespace, name)),
            names: names.map(HostPattern::read).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Issuer {
    pub solvers: Box<[Solver]>,
}

/// Where the challenges of one HTTP-01 solver are served.
#[derive(Clone, Debug, PartialEq)]
pub struct Solver {
    pub place: Place,
    /// An IngressClass or a Gateway.
    pub through: Key,
    pub listener: Option<Name>,
}

impl Issuer {
    pub fn read(spec: Cursor<'_>) -> Self {
        let classes = select(spec, "acme.solvers.*.http01.ingress.ingressClassName");
        let parents = select(spec, "acme.solvers.*.http01.gatewayHTTPRoute.parentRefs.*");
        let by_ingress = classes.into_iter().filter_map(Solver::of_class);
        let by_gateway = parents.into_iter().filter_map(Solver::of_parent);
        Self {
            solvers: by_ingress.chain(by_gateway).take(MOST_ITEMS).collect(),
        }
    }
}

impl Solver {
    fn of_class(at: Cursor<'_>) -> Option<Self> {
        Some(Self {
            place: at.place(),
            through: Key::new(Kind::IngressClass, "", at.str()?),
            listener: None,
        })
    }

    /// With no namespace it means that of each Certificate, and is left alone.
    fn of_parent(at: Cursor<'_>) -> Option<Self> {
        at.get("kind")
            .str_or("Gateway")
            .filter(|kind| *kind == "Gateway")?;
        Some(Self {
            place: at.place(),
            through: Key::new(
                Kind::Gateway,
                at.get("namespace").str()?,
                at.get("name").str()?,
            ),
            listener: at.get("sectionName").name(),
        })
    }
}
