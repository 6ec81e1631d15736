//! Users' Lua, as Envoy's LuaJIT reads it. It is compiled, and never run.

mod calls;
mod tokens;

use mlua::chunk::ChunkMode;
use mlua::{Error, Lua, LuaOptions, StdLib};

pub use self::calls::missing_methods;
use crate::engine::model::budget::Budget;
use crate::engine::model::finding::shortened;

/// What one compilation may allocate. A script of 1 MB takes about 13 MiB.
const MOST_BYTES: usize = 16 << 20;

/// What setting up a compiler is counted as, which bounds how many one review sets up.
const SETUP_BYTES: usize = 16 << 10;

/// The compiler's complaint, with its line. `None` also when the script is too large to tell.
pub fn syntax_error(script: &str, budget: &Budget) -> Option<String> {
    budget.draw(SETUP_BYTES).ok()?;
    match compile(script, MOST_BYTES.min(budget.left())) {
        Ok(()) => None,
        Err(Error::SyntaxError { message, .. }) => Some(described(&message)),
        Err(_) => {
            budget.give_up();
            None
        }
    }
}

fn compile(script: &str, most_bytes: usize) -> mlua::Result<()> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
    // Zero would lift the limit.
    lua.set_memory_limit(most_bytes.max(1))?;
    // Envoy hands the script over as a C string.
    let script = script.split('\0').next().unwrap_or_default();
    let chunk = lua.load(script).set_name("=").set_mode(ChunkMode::Text);
    chunk.into_function().map(drop)
}

/// The message without the text of a string that it stops at, which may be a credential.
fn described(message: &str) -> String {
    let mut message = message.trim_start_matches(':');
    for start in [" near '\"", " near ''", " near '[[", " near '[="] {
        message = message.split(start).next().unwrap_or(message);
    }
    let has_line = message.starts_with(|c: char| c.is_ascii_digit());
    let prefix = if has_line { "line " } else { "" };
    format!("{prefix}{}", shortened(message, 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(script: &str) -> Option<String> {
        syntax_error(script, &Budget::default())
    }

    #[test]
    fn a_script_is_not_run() {
        assert_eq!(error("while true do end"), None);
        assert_eq!(error("error('ran')"), None);
    }

    #[test]
    fn the_dialect_is_envoys() {
        assert_eq!(
            error("for i = 1, 2 do goto next ::next:: end local a = 1LL"),
            None
        );
        for script in [
            "if a != b then end",
            "a += 1",
            "local goto",
            "a = 7 // 2",
            "\x1bLJ",
        ] {
            assert!(error(script).is_some(), "{script}");
        }
    }

    #[test]
    fn an_error_has_its_line_and_no_text_of_a_string() {
        let message = error("\nlocal token = \"hunter2\n").unwrap();
        assert_eq!(message, "line 2: unfinished string");
    }

    #[test]
    fn deep_nesting_is_an_error_and_a_script_past_the_limit_is_not() {
        assert!(error(&format!("a = {}", "(".repeat(100_000))).is_some());
        let strings: String = (0..50_000).map(|n| format!("'{n}',")).collect();
        let result = compile(&format!("a = {{{strings}}}"), 256 << 10);
        assert!(matches!(result, Err(Error::MemoryError(_))), "{result:?}");
    }
}
