//! The pages' scripts. A page is one file, so its modules are joined into one.

macro_rules! modules {
    ($($name:literal),*) => {
        [$(include_str!(concat!("../../../templates/script/", $name, ".js"))),*]
    };
}

/// Each comes after those that it needs while it loads. They share one scope, so no two may
/// declare the same name.
pub const INDEX: &[&str] = &modules![
    "dom",
    "copy",
    "place",
    "model",
    "names",
    "tags",
    "cost",
    "address",
    "page",
    "list",
    "dialog",
    "views",
    "filter",
    "search",
    "table",
    "tables",
    "grid",
    "heat-map",
    "side-by-side",
    "changes",
    "sections",
    "main"
];

pub const FEEDBACK: &[&str] = &modules!["dom", "copy", "feedback"];

pub fn joined(modules: &[&str]) -> String {
    let mut script = String::new();
    let mut is_in_import = false;
    for line in modules.iter().flat_map(|module| module.split_inclusive('\n')) {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.trim_end().ends_with(';');
        } else {
            script += line;
        }
    }
    script
}
