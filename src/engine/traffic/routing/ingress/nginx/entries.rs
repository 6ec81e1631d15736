//! The entries of one server, in the order in which nginx decides.

use super::annotations::{self, Defaults};
use super::canary::{self, Branch, Canaries};
use super::servers::{NginxLocation, NginxServer};
use crate::engine::graph::World;
use crate::engine::graph::nodes::ingress_annotations::NGINX;
use crate::engine::model::hostname::HostPattern;
use crate::engine::model::key::Name;
use crate::engine::traffic::routing::conditions::{Conditions, Expression, RequestPart, ValueTest};
use crate::engine::traffic::routing::ingress::parts::{ClassMember, Lane, to_https};
use crate::engine::traffic::routing::rewrite::{PathRewrite, Redirect, template};
use crate::engine::traffic::routing::table::{
    Answer, Forward, Handling, Obstacle, Rank, RoutingEntry, Written,
};

const PERMANENT: i64 = 308;

/// What nginx looks at first is the greater.
#[derive(Clone, Copy)]
enum Stage {
    Location,
    /// Where paths are not patterns, an exact one beats every prefix.
    ExactLocation,
    Server,
}

fn rank(stage: Stage, location: usize, branch: usize) -> Rank {
    [
        stage as i64,
        -(location as i64),
        -(branch as i64),
        0,
        0,
        0,
        0,
        0,
    ]
}

pub struct Builder<'b, 'a> {
    pub world: World<'a>,
    pub host: &'b HostPattern,
    pub server: &'b NginxServer<'a>,
    pub canaries: &'b Canaries<'a>,
    pub defaults: &'b Defaults<'a>,
}

impl<'a> Builder<'_, 'a> {
    pub fn entries(&self, is_https: bool) -> Vec<RoutingEntry<'a>> {
        let uses_regex = self.server.uses_regex();
        let unread = annotations::unread_in_server(self.server);
        let certificate = annotations::client_certificate(self.server).filter(|_| is_https);
        let mut entries: Vec<_> = self.app_root(is_https).into_iter().collect();
        for (index, location) in self.server.locations.iter().enumerate() {
            let is_fallback = is_https && !self.asks_for_tls(location.member);
            let (stage, path) = match uses_regex {
                true => (Stage::Location, self.pattern(location)),
                false => plain_test(location),
            };
            for (position, (condition, mut handling)) in self
                .handlings(location, &unread, is_https)
                .into_iter()
                .enumerate()
            {
                handling.guards.extend(certificate.clone());
                let conditions = Conditions {
                    path: path.clone(),
                    others: condition.into_iter().collect(),
                };
                let entry = RoutingEntry::new(conditions, rank(stage, index, position), handling);
                entries.push(RoutingEntry {
                    is_fallback,
                    is_implied: location.is_implied,
                    ..entry
                });
            }
            let redirect = self.slash_redirect(location, index).filter(|_| !uses_regex);
            entries.extend(redirect.map(|it| RoutingEntry { is_fallback, ..it }));
        }
        entries
    }

    /// Any `tls` on any Ingress of the host is enough, whatever hosts it lists.
    fn with_tls(&self) -> Option<ClassMember<'a>> {
        self.server
            .members
            .iter()
            .copied()
            .find(|it| !it.ingress.tls.is_empty())
    }

    fn forces_tls(&self, member: ClassMember<'a>) -> bool {
        member
            .annotated(NGINX)
            .flag("force-ssl-redirect")
            .unwrap_or(self.defaults.forces_tls)
    }

    fn asks_for_tls(&self, member: ClassMember<'a>) -> bool {
        self.with_tls().is_some() || self.forces_tls(member)
    }

    /// Blind to case, and anchored only at its start.
    fn pattern(&self, location: &NginxLocation<'a>) -> ValueTest {
        let Some(path) = &location.path else {
            return ValueTest::Unknown;
        };
        // A plain prefix beside an exact path of the same text keeps only its form with a slash.
        let mut all = self.server.locations.iter();
        let has_twin = !location.is_exact && all.any(|it| it.is_exact && it.path == location.path);
        let slash = if has_twin && !location.is_pattern() && !path.ends_with('/') {
            "/"
        } else {
            ""
        };
        ValueTest::Regex {
            written: path.clone(),
            sure: Expression::new(format!("(?i)^{path}{slash}")),
            perhaps: None,
        }
    }

    fn handlings(
        &self,
        location: &NginxLocation<'a>,
        unread: &[Obstacle<'a>],
        is_https: bool,
    ) -> Vec<(Option<(RequestPart, ValueTest)>, Handling<'a>)> {
        let (written, title) = match &location.lane {
            Some(lane) => (lane.written.clone(), lane.title.clone()),
            None => (
                Written::in_spec(location.member.node, "rules"),
                "unmatched paths".to_owned(),
            ),
        };
        let mut common = Handling::new(written.clone(), title, Answer::Forward(Forward::default()));
        common.unread.extend(unread.iter().cloned());
        common
            .unread
            .extend(annotations::unread_in_location(location));
        if location.is_contested {
            let reason =
                "Another Ingress has the same path, and the one that was created first gets it.";
            common.attachment = Some(Obstacle::doubt(reason, written));
        }
        // Redirects come before any guard.
        let redirect = annotations::redirect(location)
            .or_else(|| self.tls_redirect(location).filter(|_| !is_https));
        if let Some(answer) = redirect {
            return vec![(None, Handling { answer, ..common })];
        }
        let Some(lane) = &location.lane else {
            // The answer is 404, unless a snippet gives another.
            return (!common.unread.is_empty())
                .then_some((None, common))
                .into_iter()
                .collect();
        };
        common.guards = annotations::guards(location, self.defaults);
        let host = location
            .member
            .annotated(NGINX)
            .text("upstream-vhost")
            .map(Name::from);
        let rewrites: Vec<_> = rewrite(location).into_iter().collect();
        let branches = self.branches(lane, &mut common);
        let handling = |(condition, shares)| {
            let answer = Answer::Forward(Forward {
                shares,
                rewrites: rewrites.clone(),
                host: host.clone(),
            });
            (
                condition,
                Handling {
                    answer,
                    ..common.clone()
                },
            )
        };
        branches.into_iter().map(handling).collect()
    }

    fn branches(&self, main: &Lane<'a>, common: &mut Handling<'a>) -> Vec<Branch<'a>> {
        let Some(canary) = self.canaries.of_backend(main.backend) else {
            return vec![(None, vec![main.share(self.world, 1)])];
        };
        let variables = canary.member.annotated(NGINX).variables();
        common
            .unread
            .extend(variables.map(|name| canary.member.unread(NGINX, name)));
        canary::branches(self.world, main, canary)
    }

    fn tls_redirect(&self, location: &NginxLocation<'a>) -> Option<Answer<'a>> {
        let member = location.member;
        let is_wanted = member
            .annotated(NGINX)
            .flag("ssl-redirect")
            .unwrap_or(self.defaults.redirects_to_tls);
        let written = match self
            .with_tls()
            .filter(|_| is_wanted && !self.host.as_str().is_empty())
        {
            _ if location.is_for_acme() => return None,
            Some(holder) => Written::in_spec(holder.node, "tls"),
            None if self.forces_tls(member) => member.annotation(NGINX, "force-ssl-redirect"),
            None => return None,
        };
        Some(to_https(PERMANENT, written))
    }

    /// nginx itself answers `/a` with a redirect to `/a/`, unless `/a` is a location too.
    fn slash_redirect(
        &self,
        location: &NginxLocation<'a>,
        index: usize,
    ) -> Option<RoutingEntry<'a>> {
        let path = location.path.as_ref()?;
        let bare = path
            .strip_suffix('/')
            .filter(|it| !it.is_empty() && !self.server.has_path(it))?;
        let redirect = Redirect {
            status: 301,
            rewrites: vec![PathRewrite::Whole(path.clone())],
            ..Redirect::default()
        };
        let lane = location.lane.as_ref()?;
        let answer = Answer::Redirect(redirect, lane.written.clone());
        let handling = Handling::new(lane.written.clone(), lane.title.clone(), answer);
        let entry = RoutingEntry::new(
            Conditions::of_path(ValueTest::Exact(bare.into())),
            rank(Stage::ExactLocation, index, 0),
            handling,
        );
        Some(RoutingEntry {
            is_implied: true,
            ..entry
        })
    }

    /// The first location whose Ingress sets an annotation, which then holds for the whole server.
    fn setter(&self, is_set: impl Fn(ClassMember<'a>) -> bool) -> Option<ClassMember<'a>> {
        let locations = self.server.locations.iter().filter(|it| !it.is_catch_all());
        locations.map(|it| it.member).find(|it| is_set(*it))
    }

    fn app_root(&self, is_https: bool) -> Option<RoutingEntry<'a>> {
        const NAME: &str = "app-root";
        let member = self.setter(|it| it.annotated(NGINX).has(NAME))?;
        let path = member.annotated(NGINX).text(NAME)?;
        let redirect = Redirect {
            status: 302,
            rewrites: vec![PathRewrite::Whole(path.into())],
            ..Redirect::default()
        };
        let conditions = Conditions::of_path(ValueTest::Exact("/".into()));
        Some(self.server_entry(member, NAME, conditions, redirect, is_https))
    }

    /// With the other spelling of the host, which it is for.
    pub fn www_redirect(&self, is_https: bool) -> Option<(HostPattern, RoutingEntry<'a>)> {
        const NAME: &str = "from-to-www-redirect";
        let member = self.setter(|it| it.annotated(NGINX).flag(NAME) == Some(true))?;
        let host = self.host.as_str();
        let other = host
            .strip_prefix("www.")
            .map_or(format!("www.{host}"), str::to_owned);
        let redirect = Redirect {
            status: PERMANENT,
            host: Some(host.into()),
            ..Redirect::default()
        };
        let entry = self.server_entry(member, NAME, Conditions::any(), redirect, is_https);
        self.host
            .specificity()
            .0
            .then(|| (HostPattern::known(&other), entry))
    }

    fn server_entry(
        &self,
        member: ClassMember<'a>,
        name: &str,
        conditions: Conditions,
        redirect: Redirect,
        is_https: bool,
    ) -> RoutingEntry<'a> {
        let written = member.annotation(NGINX, name);
        let handling = Handling::new(
            written.clone(),
            name.to_owned(),
            Answer::Redirect(redirect, written),
        );
        let entry = RoutingEntry::new(conditions, rank(Stage::Server, 0, 0), handling);
        RoutingEntry {
            is_fallback: is_https && !self.asks_for_tls(member),
            ..entry
        }
    }
}

fn plain_test(location: &NginxLocation<'_>) -> (Stage, ValueTest) {
    match location.path.clone() {
        None => (Stage::ExactLocation, ValueTest::Unknown),
        Some(path) if location.is_exact => (Stage::ExactLocation, ValueTest::Exact(path)),
        Some(path) if path != "/" && path.ends_with('/') => {
            (Stage::Location, ValueTest::Starts(path))
        }
        Some(path) => (Stage::Location, ValueTest::Segments(path)),
    }
}

/// The target takes the place of the whole path, and not only of what matched.
fn rewrite(location: &NginxLocation<'_>) -> Option<PathRewrite> {
    let target = location.rewrite_target()?;
    let pattern = format!("^.*?(?i:{}).*$", location.path.as_ref()?);
    Some(PathRewrite::Substitute(
        Expression::new(pattern),
        template(target, '$'),
    ))
}
