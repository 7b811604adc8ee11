//! What the JSON reports on cities share.

use farlands_load::Notice;
use serde_json::{Value, json};

/// Of the reports for programs. Later versions may add fields, and keep these.
pub const JSON_VERSION: u32 = 1;

pub fn warnings(notices: &[Notice]) -> Value {
    let warning = |it: &Notice| json!({ "file": it.path.display().to_string(), "line": it.line, "message": it.message });
    notices.iter().map(warning).collect()
}
