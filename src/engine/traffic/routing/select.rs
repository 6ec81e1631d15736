//! The door and the entry that get a request.

use std::cmp::Reverse;

use percent_encoding::percent_decode_str;

use super::conditions::ValueTest;
use super::table::{Door, Front, RoutingEntry, passes};
use crate::engine::graph::nodes::listener::Protocol;
use crate::engine::model::behaviour::{HostChoice, RuleOrder};
use crate::engine::model::hostname::{HostPattern, Wildcard};
use crate::engine::model::kind::Kind;
use crate::engine::model::truth::Truth;
use crate::engine::traffic::question::{HttpRequest, Url};

/// An entry that a request fits, or may.
#[derive(Clone, Copy)]
pub struct Hit<'t, 'a> {
    pub door: &'t Door<'a>,
    pub hostname: &'t HostPattern,
    pub entry: &'t RoutingEntry<'a>,
    pub fits: Truth,
}

#[derive(Clone)]
pub enum Selection<'t, 'a> {
    NoDoor,
    /// The TLS server name picks one door, and the `Host` header another.
    Misdirected {
        by_name: &'t Door<'a>,
        by_host: &'t Door<'a>,
    },
    /// With whether no hostname that has a variable may be the request's.
    NoEntry(&'t Door<'a>, Truth),
    /// With those that may get the request in its place.
    Hit(Hit<'t, 'a>, Vec<Hit<'t, 'a>>),
}

impl Hit<'_, '_> {
    /// Whether its hostname is the request's without a variable having to be guessed.
    pub fn names(&self, request: &HttpRequest) -> bool {
        self.hostname
            .takes(&request.url.host, Wildcard::AnyLabels)
            .is_yes()
    }
}

impl<'t, 'a> Selection<'t, 'a> {
    pub fn rivals(&self) -> &[Hit<'t, 'a>] {
        match self {
            Self::Hit(_, rivals) => rivals,
            _ => &[],
        }
    }

    /// The same, had the rule that was found not been there.
    pub fn missed(self) -> Self {
        match self {
            Self::Hit(hit, _) => Self::NoEntry(hit.door, Truth::Unknown),
            miss => miss,
        }
    }

    pub fn hit(&self) -> Option<&Hit<'t, 'a>> {
        match self {
            Self::Hit(hit, _) => Some(hit),
            _ => None,
        }
    }
}

/// As proxies see a path: decoded, with no doubled slash and no `.` or `..` segment.
pub fn tidied(path: &str) -> String {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let mut segments = Vec::new();
    for segment in decoded.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    let ends_in_folder = matches!(decoded.rsplit('/').next(), Some("" | "." | ".."));
    let slash = if ends_in_folder && !segments.is_empty() {
        "/"
    } else {
        ""
    };
    format!("/{}{slash}", segments.join("/"))
}

impl<'a> Front<'a> {
    /// The path that rules are compared with.
    pub fn path_of(&self, request: &HttpRequest) -> String {
        match self.controller.behaviour().tidies_paths {
            true => tidied(&request.url.path),
            false => request.url.path.clone(),
        }
    }

    pub fn select(&self, request: &HttpRequest) -> Selection<'_, 'a> {
        let path = self.path_of(request);
        let selection = self.select_path(request, &path);
        let tidy = tidied(&path);
        if tidy == path {
            return selection;
        }
        // How far the other controllers tidy a path depends on their versions and settings.
        match (selection, self.select_path(request, &tidy)) {
            (Selection::Hit(hit, mut rivals), Selection::Hit(other, _)) => {
                rivals.extend((!std::ptr::eq(hit.entry, other.entry)).then_some(other));
                Selection::Hit(hit, rivals)
            }
            (Selection::Hit(hit, rivals), _) | (_, Selection::Hit(hit, rivals)) => Selection::Hit(
                Hit {
                    fits: Truth::Unknown,
                    ..hit
                },
                rivals,
            ),
            (miss, _) => miss,
        }
    }

    fn select_path(&self, request: &HttpRequest, path: &str) -> Selection<'_, 'a> {
        let on_port: Vec<_> = self
            .doors
            .iter()
            .filter(|it| it.is_for(&request.url))
            .collect();
        let mut served = on_port.clone();
        served.retain(|door| !passes(&door.obstacles).is_no());
        let selection = self.select_among(&served, request, path);
        if selection.hit().is_some() || served.len() == on_port.len() {
            return selection;
        }
        // A listener that is not served explains a miss better than one that was not meant.
        self.select_among(&on_port, request, path)
    }

    fn select_among<'t>(
        &'t self,
        doors: &[&'t Door<'a>],
        request: &HttpRequest,
        path: &str,
    ) -> Selection<'t, 'a> {
        let url = &request.url;
        let host = request.host();
        // TLS picks a listener by the server name, before any header is read.
        let by_name = url.is_https.then(|| door_for(doors, &url.host));
        let passthrough = by_name
            .flatten()
            .filter(|(door, _)| !door.protocol.carries_http());
        let (host, by_host) = match passthrough {
            Some(_) => (url.host.clone(), passthrough),
            None => (host.clone(), door_for(doors, &host)),
        };
        let (Some((door, is_door_sure)), Some((handshake, _))) =
            (by_host, by_name.unwrap_or(by_host))
        else {
            return Selection::NoDoor;
        };
        let is_pooled = match self.hosts {
            HostChoice::Pooled => door.protocol.carries_http(),
            HostChoice::MostSpecificOnPort => !url.is_https,
            HostChoice::Descending | HostChoice::MostSpecific => false,
        };
        if !is_pooled && !std::ptr::eq(door, handshake) {
            return Selection::Misdirected {
                by_name: handshake,
                by_host: door,
            };
        }
        let mut searched = vec![door];
        if is_pooled {
            let others = doors.iter().filter(|it| it.protocol == door.protocol);
            searched.extend(others.filter(|it| !std::ptr::eq(**it, door)));
        }
        let (hits, is_site_sure) = self.hits(&searched, &host, request, path);
        let is_sure = is_door_sure.min(is_site_sure);
        match self.winner(hits) {
            Some((hit, rivals)) => Selection::Hit(
                Hit {
                    fits: hit.fits.min(is_sure),
                    ..hit
                },
                rivals,
            ),
            None => Selection::NoEntry(door, is_sure),
        }
    }

    /// In the order in which they are tried, and whether the choice of a site is sure.
    fn hits<'t>(
        &'t self,
        doors: &[&'t Door<'a>],
        host: &str,
        request: &HttpRequest,
        path: &str,
    ) -> (Vec<Hit<'t, 'a>>, Truth) {
        let mut sites = Vec::new();
        for &door in doors {
            for (hostname, entries) in door.sites.near(host) {
                let takes = hostname.takes(host, self.wildcard);
                sites.extend((!takes.is_no()).then_some((door, hostname, entries, takes)));
            }
        }
        sites.sort_by_key(|(_, hostname, _, takes)| Reverse(closeness(hostname, host, *takes)));
        let sure = sites.iter().position(|(.., takes)| takes.is_yes());
        let mut is_sure = Truth::Yes;
        if matches!(
            self.hosts,
            HostChoice::MostSpecific | HostChoice::MostSpecificOnPort
        ) && let Some(position) = sure
        {
            sites.truncate(position + 1);
            // A more specific site would hide this one even where none of its own entries fits.
            is_sure = if position == 0 {
                Truth::Yes
            } else {
                Truth::Unknown
            };
        }
        let mut hits = Vec::new();
        for (door, hostname, entries, takes) in sites {
            for entry in entries {
                let fits = takes.and(|| entry.conditions.fit(request, path));
                hits.extend((!fits.is_no()).then_some(Hit {
                    door,
                    hostname,
                    entry,
                    fits,
                }));
            }
        }
        if self.hosts == HostChoice::Pooled {
            hits.sort_by_key(|hit| hit.entry.precedence());
        }
        (hits, is_sure)
    }

    /// The first that surely fits, or else the first that may, and its rivals.
    fn winner<'t>(&self, mut hits: Vec<Hit<'t, 'a>>) -> Option<(Hit<'t, 'a>, Vec<Hit<'t, 'a>>)> {
        let position = hits.iter().position(|hit| hit.fits.is_yes()).unwrap_or(0);
        let winner = *hits.get(position)?;
        let later = hits.split_off(position).into_iter().skip(1);
        hits.extend(later.filter(|other| self.may_overtake(other, &winner)));
        Some((winner, hits))
    }

    fn may_overtake(&self, other: &Hit<'_, 'a>, winner: &Hit<'_, 'a>) -> bool {
        let is_pooled = self.hosts == HostChoice::Pooled;
        let is_same_rule = other.entry.route().key == winner.entry.route().key
            && other.entry.handling.written.path == winner.entry.handling.written.path;
        if is_same_rule || !is_pooled && other.hostname != winner.hostname {
            return false;
        }
        let is_regex =
            |hit: &Hit<'_, '_>| matches!(hit.entry.conditions.path, ValueTest::Regex { .. });
        let is_order_open = self.key.kind == Kind::Gateway
            && self.controller.behaviour().order == RuleOrder::Specification
            && (is_regex(other) || is_regex(winner));
        // Files do not say which of two routes was created first, and Traefik does not ask.
        let (theirs, ours) = (other.entry.route(), winner.entry.route());
        let is_tied = other.entry.rank == winner.entry.rank
            && theirs.key != ours.key
            && (is_pooled || ours.created.is_none());
        is_order_open || is_tied
    }
}

impl Door<'_> {
    pub fn is_for(&self, url: &Url) -> bool {
        let has_scheme = match self.protocol {
            Protocol::Http => !url.is_https,
            Protocol::Https | Protocol::Tls => url.is_https,
            Protocol::Tcp => true,
            Protocol::Udp => false,
        };
        // The port in a controller's container can be dialled too, from inside the cluster.
        let own_port = self.listener.and_then(|(.., listener)| listener.port);
        has_scheme && (self.port.is_none_or(|it| it == url.port) || own_port == Some(url.port))
    }
}

/// The greater is tried first. No name is closer than the host itself.
fn closeness(pattern: &HostPattern, host: &str, takes: Truth) -> impl Ord + use<> {
    (pattern.as_str() == host, pattern.specificity(), takes)
}

/// The door with the most specific hostname, and whether that is sure.
fn door_for<'t, 'a>(doors: &[&'t Door<'a>], host: &str) -> Option<(&'t Door<'a>, Truth)> {
    let judged = doors
        .iter()
        .map(|door| (*door, door.hostname.takes(host, Wildcard::AnyLabels)));
    let mut fitting: Vec<_> = judged.filter(|(_, takes)| !takes.is_no()).collect();
    fitting.sort_by_key(|(door, takes)| {
        // Of two for every name, one that reads requests is the better guess.
        Reverse((
            closeness(&door.hostname, host, *takes),
            door.port.is_some(),
            !door.is_raw(),
        ))
    });
    // Where a variable leaves it open, the best guess is a door that surely has a rule for the host.
    let has_site = |door: &Door<'_>| {
        let mut sites = door.sites.near(host).into_iter();
        sites.any(|(it, _)| it.takes(host, Wildcard::AnyLabels).is_yes())
    };
    let (closest, is_sure) = *fitting.first()?;
    let likely = fitting
        .iter()
        .find(|(door, takes)| takes.is_yes() || has_site(door));
    let likely = likely.map_or(closest, |(door, _)| door);
    // Of listeners that conflict, a controller may serve whichever has a rule for it.
    let mut twins = fitting.iter().map(|(door, _)| *door);
    let twin =
        twins.find(|it| (&it.hostname, it.port) == (&likely.hostname, likely.port) && has_site(it));
    Some((twin.unwrap_or(likely), is_sure))
}
