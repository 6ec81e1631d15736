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

/// The only candidate that is one slip away from `name`: a letter added, dropped, changed or swapped.
/// `cart-v1` is no slip for `cart-v2`, nor is any short name for another.
pub fn only_slip_of<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let is_slip = |candidate: &&str| {
        candidate.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(name, candidate) == 1
            && digits(name) == digits(candidate)
    };
    let mut slips = candidates.into_iter().filter(is_slip);
    slips
        .next()
        .filter(|only| only.len() > 3 && slips.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_slip_of_the_hand_is_sure() {
        assert_eq!(only_slip_of("crat", ["cart", "shop"]), Some("cart"));
        assert_eq!(only_slip_of("carts", ["cart", "parts"]), None);
        assert_eq!(only_slip_of("cart-v1", ["cart-v2"]), None);
        assert_eq!(only_slip_of("db", ["dc"]), None);
    }
}
