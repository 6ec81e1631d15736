//! Telling a slip of the hand from another name.

/// The candidate that `name` is most likely a typo of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed_edits = (name.len() / 3).clamp(1, 3);
    let name = name.to_lowercase();
    let (edits, nearest) = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed_edits)
        .map(|candidate| {
            (
                strsim::osa_distance(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .min()?;
    (edits <= allowed_edits).then_some(nearest)
}
