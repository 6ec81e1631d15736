//! Which of the rules that fit a request comes first, under each controller.

use super::conditions::{Conditions, RequestPart, ValueTest};
use super::table::Rank;
use crate::engine::model::behaviour::RuleOrder;

/// What only Traefik counts.
#[derive(Default)]
pub struct WrittenOrder {
    pub longest_hostname: usize,
    pub later_rules: usize,
}

pub fn rank(order: RuleOrder, conditions: &Conditions, position: &WrittenOrder) -> Rank {
    let count = |is_counted: fn(&RequestPart) -> bool| {
        let tests = conditions.others.iter().filter(|(it, _)| is_counted(it));
        let exact = tests
            .clone()
            .filter(|(_, it)| matches!(it, ValueTest::Exact(_)));
        (tests.count() as i64, exact.count() as i64)
    };
    let (methods, _) = count(|it| *it == RequestPart::Method);
    let (headers, exact_headers) = count(|it| matches!(it, RequestPart::Header(_)));
    let (parameters, exact_parameters) = count(|it| matches!(it, RequestPart::Parameter(_)));
    let (cookies, exact_cookies) = count(|it| matches!(it, RequestPart::Cookie(_)));
    let text = conditions.path.text().unwrap_or_default();
    let length = if text == "/" { 0 } else { text.len() as i64 };
    let sort = match conditions.path {
        // It may be any, so it must be looked at before the rest.
        ValueTest::Unknown => return [i64::MAX; 8],
        ValueTest::Exact(_) => 2,
        ValueTest::Regex { .. } => 1,
        ValueTest::Segments(_) | ValueTest::Starts(_) => 0,
    };
    match order {
        RuleOrder::Specification | RuleOrder::RegexSecond => {
            let length = text.trim_end_matches('/').len() as i64;
            [sort, length, methods, headers, parameters, cookies, 0, 0]
        }
        RuleOrder::ExactHeadersFirst => [
            sort,
            length,
            methods + headers,
            methods + exact_headers,
            cookies,
            exact_cookies,
            parameters,
            exact_parameters,
        ],
        RuleOrder::Points => {
            let for_path = match (sort, length) {
                (2, _) => 100_000,
                (0, 0) => 1,
                _ => 10_000 + 100 * text.len() as i64,
            };
            let for_position = (position.longest_hostname + position.later_rules) as i64;
            of_points(for_path + 1000 * methods + 100 * headers + 10 * parameters + for_position)
        }
    }
}

pub fn of_points(points: i64) -> Rank {
    [points, 0, 0, 0, 0, 0, 0, 0]
}
