//! The text functions whose result can be far larger than their arguments. Each pays first.

use cel::ExecutionError;
use cel::common::types::{CelInt, CelList, CelString};
use cel::common::value::{CowVal, Val};

use super::functions::{Arguments, Returned, gap, text};
use super::meter;
use super::view::each;
use crate::engine::model::budget::VALUE_BYTES;

/// The optional count at `position`. A negative one is no limit.
fn limit(args: &Arguments<'_, '_>, position: usize) -> Result<usize, ExecutionError> {
    let Some(count) = args.get(position) else {
        return Ok(usize::MAX);
    };
    let count = count
        .downcast_ref::<CelInt>()
        .ok_or_else(|| gap("this count"))?;
    Ok(usize::try_from(*count.inner()).unwrap_or(usize::MAX))
}

pub fn replace<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let whole = text(&args, 0)?;
    let old = text(&args, 1)?;
    let new = text(&args, 2)?;
    let count = whole.matches(old).take(limit(&args, 3)?).count();
    meter::charge(count.saturating_mul(new.len()).saturating_add(whole.len()))?;
    Ok(CowVal::owned(CelString::from(
        whole.replacen(old, new, count),
    )))
}

pub fn join<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let separator = if args.len() > 1 { text(&args, 1)? } else { "" };
    let list = args.first().filter(|list| list.as_iterable().is_some());
    let mut parts = Vec::new();
    for item in each(list.ok_or_else(|| gap("this join"))?.as_ref()) {
        let part = item
            .downcast_ref::<CelString>()
            .ok_or_else(|| gap("this join"))?;
        meter::charge(part.inner().len() + separator.len())?;
        parts.push(part.inner());
    }
    Ok(CowVal::owned(CelString::from(parts.join(separator))))
}

/// As Go's `strings.SplitN`, where an empty separator parts every character.
pub fn split<'b, 'v>(args: Arguments<'b, 'v>) -> Returned<'b, 'v> {
    let separator = text(&args, 1)?;
    let most = limit(&args, 2)?;
    let mut rest = Some(text(&args, 0)?).filter(|whole| !whole.is_empty() || !separator.is_empty());
    let mut parts: Vec<Box<dyn Val + 'v>> = Vec::new();
    while let Some(whole) = rest.filter(|_| parts.len() < most) {
        let halves = cut(whole, separator).filter(|_| parts.len() + 1 < most);
        let part = halves.map_or(whole, |(part, _)| part);
        meter::charge(VALUE_BYTES + part.len())?;
        parts.push(Box::new(CelString::from(part.to_owned())));
        rest = halves.map(|(_, after)| after);
    }
    Ok(CowVal::owned(CelList::from(parts)))
}

fn cut<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    if !separator.is_empty() {
        return text.split_once(separator);
    }
    let (second, _) = text.char_indices().nth(1)?;
    text.split_at_checked(second)
}
