//! Reads helm's reason for refusing a chart. `helm template` has no cluster to look into, so some
//! charts fail under it and install well.

use super::chart::Chart;

/// How helm words the failures that values cause. It has no codes for them.
const DEMANDED: &str = "execution error at";
const OTHER_FAULTS_OF_VALUES: [&str; 3] = [
    "YAML parse error",
    "nil pointer evaluating",
    "wrong type for value",
];

/// Whether the chart itself said no, with `fail` or `required`.
pub fn is_own_check(reason: &str) -> bool {
    reason.contains(DEMANDED)
}

/// Whether the same values would fail in a cluster too.
pub fn is_about_values(reason: &str, chart: &Chart) -> bool {
    let Ok(templates) = chart.templates() else {
        return false;
    };
    if !is_own_check(reason) {
        let looks_into_cluster = templates.iter().any(|text| text.contains("lookup "));
        return !looks_into_cluster
            && OTHER_FAULTS_OF_VALUES
                .iter()
                .any(|words| reason.contains(words));
    }
    // The chart's own words show which of its checks failed.
    let words: Vec<_> = gist(reason).split_whitespace().take(2).collect();
    let words = words.join(" ");
    let mut checks = templates
        .iter()
        .filter(|text| text.contains(&words))
        .peekable();
    checks.peek().is_some() && !checks.any(|text| asks_cluster_near(text, &words))
}

fn asks_cluster_near(template: &str, words: &str) -> bool {
    let lines: Vec<_> = template.lines().collect();
    let asks = |(index, line): (usize, &&str)| {
        let mut near = lines.iter().take(index + 1).skip(index.saturating_sub(2));
        line.contains(words) && near.any(|line| line.contains(".Capabilities"))
    };
    template.contains("lookup ") || lines.iter().enumerate().any(asks)
}

/// The reason without helm's framing.
pub fn gist(reason: &str) -> &str {
    let error = reason
        .split_once("Error: ")
        .map_or(reason, |(_, error)| error);
    let error = error.split("\n\nUse --debug").next().unwrap_or(error);
    match error
        .strip_prefix(DEMANDED)
        .and_then(|rest| rest.split_once("): "))
    {
        Some((_, message)) => message.trim(),
        None => error.trim(),
    }
}
