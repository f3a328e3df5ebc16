//! Keeps the window's API types equal to the Rust ones.

use std::collections::BTreeMap;
use std::path::Path;

use berth_protocol::api::{MachineMethods, Methods, Settings};
use berth_protocol::window::{
    About, Clipping, NewRelease, TerminalEvent, TerminalSource, UpdateProgress, WindowEvent,
};
use ts_rs::{Config, TS, TypeVisitor};

const HEADER: &str = "// Generated from crates/protocol by `npm run generate`. Do not edit.\n";

/// Collects the declaration of every type that it meets, by name.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.by_name.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration =
            format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        self.by_name.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_typescript_types_are_current() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<Methods>();
    declarations.visit::<MachineMethods>();
    declarations.visit::<WindowEvent>();
    declarations.visit::<TerminalEvent>();
    declarations.visit::<TerminalSource>();
    declarations.visit::<Clipping>();
    declarations.visit::<About>();
    declarations.visit::<NewRelease>();
    declarations.visit::<UpdateProgress>();
    let mut expected = String::from(HEADER);
    for declaration in declarations.by_name.values() {
        expected.push('\n');
        declaration.lines().for_each(|line| expected.extend([line.trim_end(), "\n"]));
    }
    let defaults = serde_json::to_string_pretty(&Settings::default()).unwrap();
    expected += &format!("\nexport const DEFAULT_SETTINGS: Settings = {defaults};\n");

    let path = Path::new("../../ui/src/api/generated.ts");
    if std::env::var_os("BERTH_GENERATE").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    let actual = std::fs::read_to_string(path).unwrap();
    assert!(actual == expected, "{} is out of date: run `npm run generate`", path.display());
}
