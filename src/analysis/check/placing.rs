//! Joins an object's reviews in its scopes into one entry, and finds the lines that it points at.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::judge::Judged;
use crate::analysis::{Analysis, Entry, Located, RelatedPlace, Scope};
use crate::engine::model::finding::Finding;
use crate::engine::model::key::Key;
use crate::engine::model::path::FieldPath;
use crate::workspace::origin::{Pinpoint, Site, SiteId, pinpoint};
use crate::workspace::{BuildFault, BuiltObject, ObjectId, PartKind};

/// An entry, and the sites that it still needs lines for.
struct Draft {
    entry: Entry,
    site: Site,
    /// By finding: its own, and those of its related objects.
    findings: Vec<(Site, Vec<(Key, Site)>)>,
}

/// In the order of the files, and within a file of its documents.
pub fn entries(
    analysis: &Analysis,
    judged: Vec<Judged<'_>>,
    faults: Vec<(&BuildFault, Finding)>,
) -> Vec<Entry> {
    let mut drafts = merged(analysis, judged);
    drafts.sort_by_cached_key(|draft| rank_of(&draft.site));
    let mut pinpoints = pinpoint(&sites_of(&drafts)).into_iter();
    let mut entries: Vec<_> = drafts
        .into_iter()
        .map(|draft| (rank_of(&draft.site), placed(draft, &mut pinpoints)))
        .collect();

    // A file that does not parse may be a Secret, so these have no excerpt.
    let sites: Vec<_> = faults
        .iter()
        .map(|(fault, _)| (fault.site.clone(), false))
        .collect();
    for ((fault, finding), mut place) in faults.into_iter().zip(pinpoint(&sites)) {
        place.position = fault.position.or(place.position);
        entries.push((rank_of(&fault.site), Entry::of_place(finding, place)));
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// Each with whether a report shows its text, which it does only for the first finding of a cause.
fn sites_of(drafts: &[Draft]) -> Vec<(Site, bool)> {
    let findings = drafts.iter().flat_map(|draft| &draft.findings);
    let count: usize = findings.map(|(_, related)| 1 + related.len()).sum();
    let mut sites = Vec::with_capacity(drafts.len() + count);
    let mut causes = HashSet::new();
    for draft in drafts {
        sites.push((draft.site.clone(), false));
        for (located, (own, related)) in draft.entry.findings.iter().zip(&draft.findings) {
            let is_shown = located.shared_cause().is_none_or(|it| causes.insert(it));
            sites.push((own.clone(), is_shown));
            sites.extend(related.iter().map(|(_, site)| (site.clone(), is_shown)));
        }
    }
    sites
}

fn rank_of(site: &Site) -> (usize, SiteId) {
    (site.file().rank.unwrap_or(usize::MAX), site.id())
}

/// A base's object is one entry, however many overlays use it. So is a fault that they share, at
/// its gravest.
fn merged(analysis: &Analysis, judged: Vec<Judged<'_>>) -> Vec<Draft> {
    let is_one_of_many = analysis
        .head
        .scopes
        .iter()
        .filter(|scope| scope.kind.is_build())
        .count()
        > 1;
    let mut drafts: Vec<Draft> = Vec::with_capacity(judged.len());
    let mut draft_of = HashMap::new();
    let mut finding_of = HashMap::new();
    for Judged {
        scope,
        object,
        mut entry,
        sites,
    } in judged
    {
        let findings = std::mem::take(&mut entry.findings);
        let may_recur =
            scope.kind.is_build() || scope.kind == PartKind::Parked || object.site().is_rendered();
        let identity = may_recur.then(|| {
            (
                object.site().id(),
                object.id.kind.clone(),
                object.id.name.clone(),
            )
        });
        let index = identity.map_or(drafts.len(), |identity| {
            *draft_of.entry(identity).or_insert(drafts.len())
        });
        match drafts.get_mut(index) {
            // An entry names the namespace in which its first finding holds.
            Some(draft) if draft.findings.is_empty() && !findings.is_empty() => draft.entry = entry,
            Some(_) => {}
            None => {
                entry.findings.reserve_exact(findings.len());
                drafts.push(Draft {
                    entry,
                    site: object.site().clone(),
                    findings: Vec::with_capacity(findings.len()),
                });
            }
        }
        let mut own = HashSet::new();
        for (mut located, site) in findings.into_iter().zip(sites) {
            let finding = &located.finding;
            let cause = may_recur.then(|| {
                (
                    finding.rule,
                    site.id(),
                    finding.path.clone(),
                    finding.message.clone(),
                    site.is_rendered().then_some(index),
                )
            });
            let next = (index, drafts[index].findings.len());
            let (holder, position) = match cause.filter(|cause| own.insert(cause.clone())) {
                Some(cause) => *finding_of.entry(cause).or_insert(next),
                None => next,
            };
            if let Some(earlier) = drafts[holder].entry.findings.get_mut(position) {
                add_scope(earlier, located, scope);
                continue;
            }
            let related = related_sites(analysis, scope, &located.finding.related);
            located.scopes.push(scope.name.clone());
            located.is_one_of_many = is_one_of_many && scope.kind.is_build();
            drafts[index].entry.findings.push(located);
            drafts[index].findings.push((site, related));
        }
    }
    drafts
}

fn add_scope(earlier: &mut Located, same: Located, scope: &Scope) {
    if same.finding.severity > earlier.finding.severity {
        earlier.finding = same.finding;
    }
    if earlier.scopes.last() != Some(&scope.name) {
        earlier.scopes.push(scope.name.clone());
    }
}

/// Where the name of each of these objects is written, for those that are in a file.
fn related_sites(analysis: &Analysis, scope: &Scope, keys: &[Key]) -> Vec<(Key, Site)> {
    let name = FieldPath::of(&["metadata", "name"]);
    let site_of = |key: &Key| {
        let own = scope
            .definitions(key)
            .iter()
            .rev()
            .find_map(|one| one.object.as_deref());
        let id = ObjectId {
            group: key.kind.group().into(),
            kind: key.kind.name().into(),
            namespace: key.namespace.clone(),
            name: key.name.clone(),
        };
        let object: &BuiltObject =
            own.or_else(|| analysis.context.get(&id).map(|object| &**object))?;
        Some((
            key.clone(),
            object.site_of(
                &name,
                &serde_json::json!({"metadata": {"name": key.name.as_str()}}),
            ),
        ))
    };
    keys.iter().filter_map(site_of).collect()
}

/// Takes the draft's places from `pinpoints`, in the order in which they were asked for.
fn placed(draft: Draft, pinpoints: &mut impl Iterator<Item = Pinpoint>) -> Entry {
    let mut entry = draft.entry;
    if let Some(own) = pinpoints.next() {
        entry.file = Some(own.file);
        entry.line = own.position.map(|position| position.line);
    }
    for (located, (_, related)) in entry.findings.iter_mut().zip(draft.findings) {
        let Some(place) = pinpoints.next() else {
            break;
        };
        located.set_place(place);
        for (
            (key, _),
            Pinpoint {
                file,
                position,
                excerpt,
            },
        ) in related.into_iter().zip(pinpoints.by_ref())
        {
            located.places.extend(position.map(|position| RelatedPlace {
                key,
                file,
                position,
                excerpt,
            }));
        }
    }
    entry
        .findings
        .sort_by_key(|located| !located.finding.is_error());
    entry
}
